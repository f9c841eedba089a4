// Loads, stores and atomics through pointers.

/// What a scalar load moves: the suffix of its operation, its type, and the end of its instruction's name.
class ScalarMove<string suffix, ValueType type, string size, bit is_odd = 1> {
  string Suffix = suffix;
  ValueType Type = type;
  string Size = size;
  string Name = !if(!eq(suffix, ""), "_"#type, suffix);
  /// Only `OddScalarLoads` has it, and so it has none of the older forms.
  bit IsOdd = is_odd;
}
defvar ScalarMoves = !listconcat(
    !foreach(n, [1, 2, 4, 8, 16], ScalarMove<"", Tuples[n], !if(!eq(n, 1), "DWORD", "DWORDX"#n), 0>),
    [ScalarMove<"", v3i32, "DWORDX3">], !foreach(size, ["u8", "i8", "u16", "i16"], ScalarMove<"_"#size, i32, !toupper(size)>));

foreach move = ScalarMoves in {
  defvar type = move.Type;
  defvar operation = !cast<Operation>("scalar_load"#move.Suffix);
  defvar name = "S_LOAD_"#move.Size;
  def ScalarLoadImm#move.Name : Pat<(type (operation (ScalarImm $base, $offset))), (!cast<Instruction>(name#"_IMM") $base, $offset)>;
  if !not(move.IsOdd) then {
    def ScalarLoadLiteral#move.Name
        : Pat<(type (operation (ScalarLiteral $base, $offset))), (!cast<Instruction>(name#"_IMM_ci") $base, $offset)>;
    def ScalarLoadSgpr#move.Name
        : Pat<(type (operation (ScalarSgpr $base, $register))), (!cast<Instruction>(name#"_SGPR") $base, $register)> {
      let Unless = [Gfx12Plus];
    }
  }
  // From gfx12 LLVM knows only the form that has both.
  def ScalarLoadSgprAlone#move.Name
      : Pat<(type (operation (ScalarSgpr $base, $register))), (!cast<Instruction>(name#"_SGPR_IMM") $base, $register, 0)> {
    let Requires = [Gfx12Plus];
  }
  def ScalarLoadSgprImm#move.Name : Pat<(type (operation (ScalarSgprImm $base, $register, $offset))),
                                        (!cast<Instruction>(name#"_SGPR_IMM") $base, $register, $offset)>;
}

/// A way to address vector memory, and what its instructions are called. `Place` lists a load's operands; an update
/// has its data between `Lead` and `Trail`.
class Mode<string name, string prefix, string suffix, dag address, dag place, dag lead = (ins), dag trail = place> {
  string Name = name;
  string Prefix = prefix;
  string Suffix = suffix;
  dag Address = address;
  dag Place = place;
  dag Lead = lead;
  dag Trail = trail;
}

/// A descriptor for all of memory. Only an access without a 64-bit VGPR address is range-checked.
def everything_from : Fragment<(ins $base, $bytes), [(v4i32 (build_vector (lo $base), (hi $base), (i32 $bytes), (global_format)))]>;

defvar ScratchModes = [
  Mode<"ScratchImm", "BUFFER_", "_OFFSET", (ScratchImm $descriptor, $scalar, $offset), (ins $descriptor, $scalar, $offset)>,
  Mode<"ScratchVgpr", "BUFFER_", "_OFFEN", (ScratchVgpr $vector, $descriptor, $scalar, $offset),
       (ins $vector, $descriptor, $scalar, $offset)>];
defvar PrivateModes = [
  Mode<"PrivateImm", "SCRATCH_", "_ST", (PrivateImm $offset), (ins $offset)>,
  Mode<"PrivateSgpr", "SCRATCH_", "_SADDR", (PrivateSgpr $base, $offset), (ins $base, $offset)>,
  Mode<"PrivateVgpr", "SCRATCH_", "", (PrivateVgpr $address, $offset), (ins $address, $offset)>];
defvar GlobalModes = [
  Mode<"Flat", "FLAT_", "", (FlatAddress $address, $offset), (ins $address, $offset), (ins $address), (ins $offset)>,
  Mode<"Global", "GLOBAL_", "", (GlobalVector $address, $offset), (ins $address, $offset), (ins $address), (ins $offset)>,
  Mode<"GlobalScalar", "GLOBAL_", "_SADDR", (GlobalScalar $base, $vector, $offset), (ins $base, $vector, $offset),
       (ins $vector), (ins $base, $offset)>,
  Mode<"Uniform", "BUFFER_", "_OFFSET", (UniformAddress $base, $scalar, $offset),
       (ins (everything_from $base, -1), $scalar, $offset)>,
  Mode<"Based", "BUFFER_", "_ADDR64", (BasedAddress $base, $address, $scalar, $offset),
       (ins $address, (everything_from $base, 0), $scalar, $offset)>,
  Mode<"PerLane", "BUFFER_", "_ADDR64", (PerLaneAddress $address, $scalar, $offset),
       (ins $address, (everything_from (i64 0), 0), $scalar, $offset)>];

/// An access by its operation, the type of its data, and its name in vector memory and in LDS.
class Move<Operation operation, ValueType type, string name, string lds> {
  Operation Operation = operation;
  ValueType Type = type;
  string Name = name;
  string Lds = lds;
}
defvar NarrowLoads = [Move<load_u8, i32, "LOAD_UBYTE", "READ_U8">, Move<load_i8, i32, "LOAD_SBYTE", "READ_I8">,
                      Move<load_u16, i32, "LOAD_USHORT", "READ_U16">, Move<load_i16, i32, "LOAD_SSHORT", "READ_I16">,
                      Move<load, i32, "LOAD_DWORD", "READ_B32">];
defvar AllLoads = !listconcat(NarrowLoads, [Move<load, i64, "LOAD_DWORDX2", "READ_B64">,
                              Move<load, v3i32, "LOAD_DWORDX3", "READ_B96">, Move<load, v4i32, "LOAD_DWORDX4", "READ_B128">]);
defvar NarrowStores = [Move<store_b8, i32, "STORE_BYTE", "WRITE_B8">, Move<store_b16, i32, "STORE_SHORT", "WRITE_B16">,
                       Move<store, i32, "STORE_DWORD", "WRITE_B32">];
defvar AllStores = !listconcat(NarrowStores, [Move<store, i64, "STORE_DWORDX2", "WRITE_B64">,
                               Move<store, v3i32, "STORE_DWORDX3", "WRITE_B96">, Move<store, v4i32, "STORE_DWORDX4", "WRITE_B128">]);
defvar HighStores = [Move<store_b8, i32, "STORE_BYTE_D16_HI", "WRITE_B8_D16_HI">,
                     Move<store_b16, i32, "STORE_SHORT_D16_HI", "WRITE_B16_D16_HI">];

multiclass Moves<Mode mode, list<Move> loads, list<Move> stores, list<Move> high_stores> {
  foreach move = loads in {
    defvar operation = move.Operation;
    defvar type = move.Type;
    def _#move.Name : Pat<(type (operation mode.Address)),
                          !con((!cast<Instruction>(mode.Prefix#move.Name#mode.Suffix)), mode.Place)>;
  }
  foreach move = !listconcat(stores, high_stores) in {
    defvar operation = move.Operation;
    defvar type = move.Type;
    defvar data = !if(!eq(move.Name, "STORE_BYTE_D16_HI"), (lshr $data, 16), !if(!eq(move.Name, "STORE_SHORT_D16_HI"), (lshr $data, 16), (value $data)));
    def _#move.Name : Pat<(operation (type data), mode.Address),
                          !con((!cast<Instruction>(mode.Prefix#move.Name#mode.Suffix)), !con(mode.Lead, (ins $data), mode.Trail))>;
  }
}
foreach mode = ScratchModes in
  defm mode.Name : Moves<mode, NarrowLoads, NarrowStores, HighStores>;
foreach mode = !listconcat(GlobalModes, PrivateModes) in
  defm mode.Name : Moves<mode, AllLoads, AllStores, !if(!eq(mode.Prefix, "BUFFER_"), [], HighStores)>;

/// glc makes an atomic return what was there before.
multiclass Update<dag from, string instruction, dag operands, ValueType type, bit pairs_values = 0, dag policy = (i32 0)> {
  defvar returned = !con((!cast<Instruction>(instruction#"_RTN")), !con(operands, (ins (or policy, 1))));
  def "" : Pat<(unused (type from)), !con((!cast<Instruction>(instruction)), !con(operands, (ins (and policy, -2))))>;
  def _RTN : Pat<(type from), !if(!not(pairs_values), returned,
                                  !if(!eq(type.Bits, 32), (lo returned), (with returned:$both, (pair (extract $both, 0), (extract $both, 1)))))>;
}

foreach type = [i32, i64] in {
  defvar wide = !if(!eq(type.Bits, 64), "_X2", "");
  defvar both = !if(!eq(type.Bits, 64), (v4i32 (build_vector $data, $expected)), (pair $data, $expected));
  foreach mode = GlobalModes in {
    foreach kind = AtomicKinds in
      defm mode.Name#_#kind#_#type : Update<(!cast<Operation>("atomic_"#kind) $data, mode.Address),
          mode.Prefix#"ATOMIC_"#!toupper(kind)#wide#mode.Suffix, !con(mode.Lead, (ins $data), mode.Trail), type>;
    defm mode.Name#_cmpswap_#type : Update<(atomic_cmpswap $data, $expected, mode.Address),
        mode.Prefix#"ATOMIC_CMPSWAP"#wide#mode.Suffix, !con(mode.Lead, (ins both), mode.Trail), type, !eq(mode.Prefix, "BUFFER_")>;
  }
}

foreach row = [[atomic_fadd, f32, "ADD_F32"], [atomic_fadd, f64, "ADD_F64"], [atomic_fmin, f32, "FMIN"], [atomic_fmax, f32, "FMAX"],
               [atomic_fmin, f64, "MIN_F64"], [atomic_fmax, f64, "MAX_F64"], [atomic_pk_add_f16, i32, "PK_ADD_F16"],
               [atomic_pk_add_bf16, i32, "PK_ADD_BF16"]] in
  foreach mode = [GlobalModes[0], GlobalModes[1], GlobalModes[2]] in {
    defvar operation = row[0];
    defm mode.Name#_#row[2] : Update<(operation $data, mode.Address), mode.Prefix#"ATOMIC_"#row[2]#mode.Suffix,
                                     !con(mode.Lead, (ins $data), mode.Trail), row[1]>;
  }

def Fence : Pat<(fence), (ATOMIC_FENCE)>;


// LDS.

defvar Lds = (LdsAddress $address, $offset);
foreach move = AllLoads in {
  defvar operation = move.Operation;
  defvar type = move.Type;
  def Lds_#move.Lds : Pat<(type (operation Lds)), (!cast<Instruction>("DS_"#move.Lds) $address, $offset, 0)>;
}
foreach move = AllStores in {
  defvar operation = move.Operation;
  defvar type = move.Type;
  def Lds_#move.Lds : Pat<(operation type:$data, Lds), (!cast<Instruction>("DS_"#move.Lds) $address, $data, $offset, 0)>;
}
foreach move = HighStores in {
  defvar operation = move.Operation;
  def Lds_#move.Lds : Pat<(operation (lshr $data, 16), Lds), (!cast<Instruction>("DS_"#move.Lds) $address, $data, $offset, 0)>;
}

multiclass LdsUpdate<dag from, string name, string suffix, dag data = (ins $data)> {
  defvar operands = !con((ins $address), data, (ins $offset, 0));
  def "" : Pat<(unused from), !con((!cast<Instruction>("DS_"#name#"_"#suffix)), operands)>;
  def _RTN : Pat<from, !con((!cast<Instruction>("DS_"#name#"_RTN_"#suffix)), operands)>;
}
foreach bits = [32, 64] in {
  defvar type = !cast<ValueType>("i"#bits);
  defvar float = !cast<ValueType>("f"#bits);
  foreach row = [["add", "ADD", "U"], ["sub", "SUB", "U"], ["inc", "INC", "U"], ["dec", "DEC", "U"], ["smin", "MIN", "I"],
                 ["smax", "MAX", "I"], ["umin", "MIN", "U"], ["umax", "MAX", "U"], ["and", "AND", "B"], ["or", "OR", "B"],
                 ["xor", "XOR", "B"]] in
    defm Lds_#row[0]#_#type : LdsUpdate<(type (!cast<Operation>("atomic_"#row[0]) $data, Lds)), row[1], row[2]#bits>;
  defm Lds_cmpswap_#type : LdsUpdate<(type (atomic_cmpswap $data, $expected, Lds)), "CMPST", "B"#bits, (ins $expected, $data)>;
  defm Lds_cmpstore_#type : LdsUpdate<(type (atomic_cmpswap $data, $expected, Lds)), "CMPSTORE", "B"#bits, (ins $data, $expected)>;
  def Lds_swap_#type : Pat<(type (atomic_swap $data, Lds)), (!cast<Instruction>("DS_WRXCHG_RTN_B"#bits) $address, $data, $offset, 0)>;
  defm Lds_fmin_#float : LdsUpdate<(float (atomic_fmin $data, Lds)), "MIN", "F"#bits>;
  defm Lds_fmax_#float : LdsUpdate<(float (atomic_fmax $data, Lds)), "MAX", "F"#bits>;
}
defm Lds_fadd_f32 : LdsUpdate<(f32 (atomic_fadd $data, Lds)), "ADD", "F32">;
defm Lds_fadd_f64 : LdsUpdate<(f64 (atomic_fadd $data, Lds)), "ADD", "F64">;
defm Lds_pk_add_f16 : LdsUpdate<(i32 (atomic_pk_add_f16 $data, Lds)), "PK_ADD", "F16">;
defm Lds_pk_add_bf16 : LdsUpdate<(i32 (atomic_pk_add_bf16 $data, Lds)), "PK_ADD", "BF16">;

foreach row = [[4, 2], [6, 3], [8, 2], [16, 2]] in {
  defvar type = Tuples[row[1]];
  def Transposed_b#row[0] : Pat<(type (!cast<Operation>("transposed_b"#row[0]) $address)),
                                (!cast<Instruction>("DS_READ_B"#!mul(row[1], 32)#"_TR_B"#row[0]) $address, 0, 0)>;
}

foreach transfer = LdsTransfers in {
  defvar bytes = transfer.Bytes;
  defvar buffer = "BUFFER_LOAD_"#transfer.Name#"_LDS_";
  def IntoLds_#transfer.Name : Pat<(global_to_lds $address, $lds, bytes, imm:$offset, imm:$policy),
                                   (!cast<Instruction>("GLOBAL_LOAD_LDS_"#transfer.Name) $address, $offset, $policy, $lds)>;
  foreach form = [["OFFEN", (absent $index), (value $vector)], ["BOTHEN", (present $index), (pair $index, $vector)]] in
    def IntoLds_#transfer.Name#_#form[0]
        : Pat<(buffer_to_lds $buffer, $lds, bytes, form[1], $vector, $scalar, imm:$offset, imm:$policy, imm:$swizzled),
              (!cast<Instruction>(buffer#form[0]) form[2], $buffer, $scalar, $offset, $policy, $swizzled, $lds)>;
}
