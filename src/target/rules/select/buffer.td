// Accesses through a buffer descriptor.

// The scalar load is chosen whatever the offset; the fixup moves one whose offset is per-lane.
foreach move = ScalarMoves in {
  defvar type = move.Type;
  defvar operation = !cast<Operation>("sbuffer_load"#move.Suffix);
  defvar name = "S_BUFFER_LOAD_"#move.Size;
  foreach form = [["Imm", "_IMM", (SmemImm $offset), (ins $offset)], ["Literal", "_IMM_ci", (SmemLiteral $offset), (ins $offset)],
                  ["Sgpr", "_SGPR", (SmemSgpr $register), (ins $register)],
                  ["SgprAlone", "_SGPR_IMM", (SmemSgpr $register), (ins $register, 0)],
                  ["SgprImm", "_SGPR_IMM", (SmemSgprImm $register, $offset), (ins $register, $offset)]] in
    if !not(!and(move.IsOdd, !or(!eq(form[0], "Literal"), !eq(form[0], "Sgpr")))) then
      def ScalarBuffer#form[0]#move.Name : Pat<(type (operation $buffer, form[2], imm:$policy)),
                                               !con((!cast<Instruction>(name#form[1])), !con((ins $buffer), form[3], (ins $policy)))> {
        let Requires = !if(!eq(form[0], "SgprAlone"), [Gfx12Plus], []);
        let Unless = !if(!eq(form[0], "Sgpr"), [Gfx12Plus], []);
      }
}

/// An index of 0 is not the same as none: it is range-checked differently.
class Indexing<string name, dag index, dag offset, dag address> {
  string Name = name;
  dag From = (ins $buffer, index, offset, $scalar, imm:$policy, imm:$swizzled);
  dag To = !con(address, (ins $buffer, $scalar, $offset));
}
defvar Indexings = [
  Indexing<"OFFSET", (absent $index), (BufferImm $offset), (ins)>,
  Indexing<"OFFEN", (absent $index), (BufferVgpr $vector, $offset), (ins $vector)>,
  Indexing<"IDXEN", (present $index), (BufferImm $offset), (ins $index)>,
  Indexing<"BOTHEN", (present $index), (BufferVgpr $vector, $offset), (ins (pair $index, $vector))>];

/// `count` is the operand that counts 16-bit components, if there is one.
multiclass BufferMove<string instruction, Operation operation, ValueType type, bit stores, bit typed = 0, dag count = (ins)> {
  foreach indexing = Indexings in {
    defvar from = !con((operation), !con(!if(stores, (ins type:$data), (ins)), indexing.From, !if(typed, (ins imm:$format), (ins)), count));
    def _#indexing.Name : Pat<!if(stores, from, (type from)),
        !con((!cast<Instruction>(instruction#"_"#indexing.Name)),
               !con(!if(stores, (ins $data), (ins)), indexing.To, !if(typed, (ins $format), (ins)), (ins $policy, $swizzled)))>;
  }
}

foreach move = !listconcat(AllLoads, AllStores) in
  defm Buffer_#move.Name : BufferMove<"BUFFER_"#move.Name, !cast<Operation>("buffer_"#move.Operation), move.Type,
                                      move.Operation.HasEffects>;

foreach row = [["LOAD", 0], ["STORE", 1]] in
  foreach n = [1, 2, 3, 4] in {
    defvar action = !tolower(row[0]);
    defvar components = ["", "X", "XY", "XYZ", "XYZW"][n];
    foreach kind = [["BUFFER_", "buffer_"#action#"_format", "buffer_"#action#"_d16", 0],
                    ["TBUFFER_", "tbuffer_"#action, "tbuffer_"#action#"_d16", 1]] in {
      defvar name = kind[0]#row[0]#"_FORMAT_";
      defvar halves = !cast<Operation>(kind[2]);
      defm Typed_#name#components : BufferMove<name#components, !cast<Operation>(kind[1]), Tuples[n], row[1], kind[3]>;
      defm Typed_#name#D16_#components : BufferMove<name#"D16_"#components, halves, Tuples[[0, 1, 1, 2, 2][n]], row[1], kind[3], (ins n)>;
      defm Unpacked_#name#D16_#components : BufferMove<name#"D16_"#components#"_gfx80", halves, Tuples[n], row[1], kind[3], (ins n)>;
    }
  }

multiclass BufferUpdate<string kind, ValueType type, dag from, dag data,
                        string name = !toupper(kind)#!if(!eq(type.Bits, 64), "_X2", "")> {
  foreach indexing = Indexings in {
    defvar instruction = "BUFFER_ATOMIC_"#name#"_"#indexing.Name;
    defm _#indexing.Name : Update<!con((!cast<Operation>("buffer_atomic_"#kind)), !con(from, indexing.From)), instruction,
                                  !con(data, indexing.To), type, !eq(kind, "cmpswap"), (value $policy)>;
  }
}
foreach type = [i32, i64] in {
  foreach kind = AtomicKinds in
    defm Buffer_#kind#_#type : BufferUpdate<kind, type, (ins $data), (ins $data)>;
  defm Buffer_cmpswap_#type : BufferUpdate<"cmpswap", type, (ins $data, $expected),
      (ins !if(!eq(type.Bits, 64), (v4i32 (build_vector $data, $expected)), (pair $data, $expected)))>;
}
foreach row = [["fadd", i32, "ADD_F32"], ["fadd", i64, "ADD_F64"], ["fmin", i32, "FMIN"], ["fmax", i32, "FMAX"], ["fmin", i64, "MIN_F64"],
               ["fmax", i64, "MAX_F64"], ["pk_add_f16", i32, "PK_ADD_F16"], ["pk_add_bf16", i32, "PK_ADD_BF16"],
               ["cond_sub", i32, "COND_SUB_U32"]] in
  defm Buffer_#row[0]#_#row[1] : BufferUpdate<row[0], row[1], (ins $data), (ins $data), row[2]>;
