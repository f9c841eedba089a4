// Moves, logic, shifts and bit fields of the scalar ALU, and its operations on lane masks.

def inverted : Fragment<(ins $x), [(xor $x, -1)]>;
def and_not : Fragment<(ins $x, $y), [(and $x, (inverted $y))]>;
def or_not : Fragment<(ins $x, $y), [(or $x, (inverted $y))]>;
def not_and : Fragment<(ins $x, $y), [(inverted (and $x, $y))]>;
def not_or : Fragment<(ins $x, $y), [(inverted (or $x, $y))]>;
def not_xor : Fragment<(ins $x, $y), [(inverted (xor $x, $y))]>;
/// The lowest bit of each group of four tells whether any of the four is set.
def any_in_quad : Fragment<(ins $x, $lowest_bits), [
  (and (or (or $x, (lshr $x, 1)), (or (lshr $x, 2), (lshr $x, 3))), $lowest_bits)]>;
// One step of moving bits together, and one of moving them apart.
def gather_bits : Fragment<(ins $x, $distance, $kept), [(and (or $x, (lshr $x, $distance)), $kept)]>;
def spread_bits : Fragment<(ins $x, $distance, $kept), [(and (or $x, (shl $x, $distance)), $kept)]>;
def quad_mask : Fragment<(ins $x), [
  (gather_bits (gather_bits (gather_bits (gather_bits (any_in_quad (i64 $x), 0x1111111111111111),
               3, 0x0303030303030303), 6, 0x000f000f000f000f), 12, 0x000000ff000000ff), 24, 0xffff)]>;
/// The width of a scalar bit-field instruction's field.
def field_width : Fragment<(ins $control), [(and (lshr $control, 16), 127)]>;

/// A bitwise operation: its name, its meaning, the same of $src0 and $exec, and the name of the operation that inverts
/// $src1 first.
class Logic<string name, dag meaning, dag on_exec, bit commutative = 1, string inverting = ""> {
  string Name = name;
  dag Meaning = meaning;
  dag OnExec = on_exec;
  bit Commutative = commutative;
  string Inverting = inverting;
}
defvar Logics = [
  Logic<"AND", (and $src0, $src1), (and $src0, $exec), 1, "ANDN2">,
  Logic<"OR", (or $src0, $src1), (or $src0, $exec), 1, "ORN2">,
  Logic<"XOR", (xor $src0, $src1), (xor $src0, $exec), 1, "XNOR">,
  Logic<"ANDN2", (and_not $src0, $src1), (and_not $src0, $exec), 0>,
  Logic<"ORN2", (or_not $src0, $src1), (or_not $src0, $exec), 0>,
  Logic<"NAND", (not_and $src0, $src1), (not_and $src0, $exec)>,
  Logic<"NOR", (not_or $src0, $src1), (not_or $src0, $exec)>,
  Logic<"XNOR", (not_xor $src0, $src1), (not_xor $src0, $exec)>];

/// Changes exec, and yields its old value unless `result` says otherwise.
class ExecUpdate<string name, ValueType type, dag new_exec, list<Feature> requires = [], dag result = (value $exec)>
    : Sop1<!tolower("s_"#name#"_b"#type.Bits), type, result> {
  let Requires = !if(!eq(type.Bits, 32), [Gfx10Plus], requires);
  let Reads = [EXEC];
  let Writes = [EXEC];
  let SideEffects = 1;
  let ExecMeaning = new_exec;
  let SccMeaning = (ne new_exec, 0);
}

/// The result is also $old.
class Sop1Update<string mnemonic, ValueType type, dag meaning, ValueType source> : Sop1<mnemonic, type, meaning> {
  let Sources = [Operand<"src0", source, ScalarSource>, Sgpr<"old", type>];
  let Tied = "old";
}

foreach type = [i32, i64] in {
  defvar bits = type.Bits;
  defvar last = !sub(bits, 1);
  defvar narrow = !eq(bits, 32);

  def S_MOV_B#bits : Sop1<"s_mov_b"#bits, type, (value $src0)> {
    let Twins = !if(narrow, [V_MOV_B32], []);
    let SignedValueForm = !if(narrow, S_MOVK_I32, ?);
    let PlainMove = 1;
  }
  def S_CMOV_B#bits : Sop1Update<"s_cmov_b"#bits, type, (select $scc, $src0, $old), type> { let Inputs = [SCC]; }
  def S_CSELECT_B#bits : Sop2<"s_cselect_b"#bits, type, (select $scc, $src0, $src1)> {
    let Inputs = [SCC];
    let Twins = !if(narrow, [V_CNDMASK_B32], []);
  }

  def S_NOT_B#bits : Sop1Test<"s_not_b"#bits, type, (inverted $src0)> { let Twins = !if(narrow, [V_NOT_B32], []); }
  foreach logic = Logics in {
    defvar name = logic.Name;
    defvar has_twin = !and(narrow, !or(!eq(name, "AND"), !eq(name, "OR"), !eq(name, "XOR"), !eq(name, "XNOR")));
    def S_#name#_B#bits : Sop2Test<!tolower("s_"#name#"_b"#bits), type, logic.Meaning> {
      let Commutative = logic.Commutative;
      let Twins = !if(has_twin, [!cast<Instruction>("V_"#name#"_B32")], []);
      let InvertedSource
          = !if(!and(narrow, !ne(logic.Inverting, "")), !cast<Instruction>("S_"#logic.Inverting#"_B32"), ?);
      let ClearsBit = !if(!and(narrow, !eq(name, "AND")), S_BITSET0_B32, ?);
      let SetsBit = !if(!and(narrow, !eq(name, "OR")), S_BITSET1_B32, ?);
    }
    def S_#name#_SAVEEXEC_B#bits : ExecUpdate<name#"_saveexec", type, logic.OnExec>;
  }
  def S_ANDN1_SAVEEXEC_B#bits : ExecUpdate<"andn1_saveexec", type, (and_not $exec, $src0), [Gfx9Plus]>;
  def S_ORN1_SAVEEXEC_B#bits : ExecUpdate<"orn1_saveexec", type, (or_not $exec, $src0), [Gfx9Plus]>;
  def S_ANDN1_WREXEC_B#bits
      : ExecUpdate<"andn1_wrexec", type, (and_not $exec, $src0), [Gfx9Plus], (and_not $exec, $src0)>;
  def S_ANDN2_WREXEC_B#bits
      : ExecUpdate<"andn2_wrexec", type, (and_not $src0, $exec), [Gfx9Plus], (and_not $src0, $exec)>;

  def S_LSHL_B#bits : Sop2Test<"s_lshl_b"#bits, type, (shl $src0, (and $src1, last)), [type, i32]> {
    let Twins = !if(narrow, [V_LSHLREV_B32], [V_LSHLREV_B64, V_LSHL_B64]);
  }
  def S_LSHR_B#bits : Sop2Test<"s_lshr_b"#bits, type, (lshr $src0, (and $src1, last)), [type, i32]> {
    let Twins = !if(narrow, [V_LSHRREV_B32], [V_LSHRREV_B64, V_LSHR_B64]);
  }
  def S_ASHR_I#bits : Sop2Test<"s_ashr_i"#bits, type, (ashr $src0, (and $src1, last)), [type, i32]> {
    let Twins = !if(narrow, [V_ASHRREV_I32], [V_ASHRREV_I64, V_ASHR_I64]);
    let SignedLiteral = 1;
  }

  defvar field_bits = (field_width $src1);
  defvar spare = (sub bits, (umin field_bits, bits));
  def S_BFE_U#bits : Sop2Test<"s_bfe_u"#bits, type,
      (select (eq field_bits, 0), 0, (lshr (shl (lshr $src0, (and $src1, last)), spare), spare)), [type, i32]>;
  let SignedLiteral = 1 in
    def S_BFE_I#bits : Sop2Test<"s_bfe_i"#bits, type,
        (select (eq field_bits, 0), 0, (ashr (shl (ashr $src0, (and $src1, last)), spare), spare)), [type, i32]>;
  def S_BFM_B#bits : Sop2<"s_bfm_b"#bits, type, (shl (low_ones (and $src0, last)), (and $src1, last)), [i32, i32]> {
    let Twins = !if(narrow, [V_BFM_B32], []);
  }

  defvar one_bit = (type (shl 1, (and $src0, last)));
  def S_BITSET0_B#bits : Sop1Update<"s_bitset0_b"#bits, type, (and_not $old, one_bit), i32>;
  def S_BITSET1_B#bits : Sop1Update<"s_bitset1_b"#bits, type, (or $old, one_bit), i32>;
  foreach n = [0, 1] in
    def S_BITCMP#n#_B#bits
        : Sopc<"s_bitcmp"#n#"_b"#bits, type, (eq (and (lshr $src0, (and $src1, last)), 1), n), [type, i32]>;

  def S_BREV_B#bits : Sop1<"s_brev_b"#bits, type, (bitreverse $src0)> { let Twins = !if(narrow, [V_BFREV_B32], []); }
  foreach n = [0, 1] in {
    defvar ones = !if(n, (type (value $src0)), (type (inverted $src0)));
    def S_BCNT#n#_I32_B#bits
        : Sop1Test<"s_bcnt"#n#"_i32_b"#bits, i32, !if(narrow, (ctpop ones), (trunc (ctpop ones))), [type]>;
    def S_FF#n#_I32_B#bits : Sop1<"s_ff"#n#"_i32_b"#bits, i32, (ffbl ones), [type]> {
      let Twins = !if(!and(narrow, n), [V_FFBL_B32], []);
      let Unless = !if(n, [], [Gfx11Plus]);
    }
  }
  def S_FLBIT_I32_B#bits : Sop1<"s_flbit_i32_b"#bits, i32, (ffbh $src0), [type]> {
    let Twins = !if(narrow, [V_FFBH_U32], []);
  }

  def S_WQM_B#bits
      : Sop1Test<"s_wqm_b"#bits, type, (mul (any_in_quad $src0, !if(narrow, 0x11111111, 0x1111111111111111)), 15)>;
  def S_QUADMASK_B#bits
      : Sop1Test<"s_quadmask_b"#bits, type, !if(narrow, (trunc (quad_mask (zext $src0))), (quad_mask $src0))>;

  // m0 is added to the number of the source register, or of the result register.
  let Reads = [M0], SideEffects = 1 in {
    def S_MOVRELS_B#bits : Sop1<"s_movrels_b"#bits, type, ?> { let Sources = [Sgpr<"src0", type>]; }
    def S_MOVRELD_B#bits : Sop1<"s_movreld_b"#bits, type, ?>;
  }
}

def S_FLBIT_I32 : Sop1<"s_flbit_i32", i32, (ffbh_signed $src0)> { let Twins = [V_FFBH_I32]; }
def S_FLBIT_I32_I64 : Sop1<"s_flbit_i32_i64", i32, (ffbh_signed $src0), [i64]> { let SignedLiteral = 1; }
def S_SEXT_I32_I8 : Sop1<"s_sext_i32_i8", i32, (sign_extend_low $src0, 8)>;
def S_SEXT_I32_I16 : Sop1<"s_sext_i32_i16", i32, (sign_extend_low $src0, 16)>;

let Requires = [Gfx9Plus] in {
  def S_PACK_LL_B32_B16 : Sop2<"s_pack_ll_b32_b16", i32, (pack $src0, $src1)>;
  def S_PACK_LH_B32_B16 : Sop2<"s_pack_lh_b32_b16", i32, (pack $src0, (lshr $src1, 16))>;
  def S_PACK_HH_B32_B16 : Sop2<"s_pack_hh_b32_b16", i32, (pack (lshr $src0, 16), (lshr $src1, 16))>;
  def S_BITREPLICATE_B64_B32 : Sop1<"s_bitreplicate_b64_b32", i64,
      (mul (spread_bits (spread_bits (spread_bits (spread_bits (spread_bits (i64 (zext $src0)), 16, 0x0000ffff0000ffff),
           8, 0x00ff00ff00ff00ff), 4, 0x0f0f0f0f0f0f0f0f), 2, 0x3333333333333333), 1, 0x5555555555555555), 3), [i32]>;
}

def S_PACK_HL_B32_B16 : Sop2<"s_pack_hl_b32_b16", i32, (pack (lshr $src0, 16), $src1)> { let Requires = [Gfx11Plus]; }

// While indexing is on, the low byte of $src0 is added to the numbers of the VGPRs that $value selects.
let Requires = [Gfx8Plus], Unless = [Gfx10Plus], SideEffects = 1 in {
  def S_SET_GPR_IDX_ON : Instruction<"s_set_gpr_idx_on", "Sopc", [],
                                     [Operand<"src0", i32, ScalarSource>, Immediate<"value">]> {
    let Notation = "IndexedOperands";
    let Reads = [M0, MODE];
    let Writes = [M0, MODE];
  }
  def S_SET_GPR_IDX_OFF : Sopp<"s_set_gpr_idx_off"> {
    let Reads = [MODE];
    let Writes = [MODE];
  }
}

foreach logic = Logics in
  def S_#logic.Name#_MASK : MaskAlu<!cast<Instruction>("S_"#logic.Name#"_B32"),
                                    !cast<Instruction>("S_"#logic.Name#"_B64"), logic.Meaning>;
def S_NOT_MASK : MaskAlu<S_NOT_B32, S_NOT_B64, (inverted $src0), [i1]>;
def S_MOV_MASK : MaskAlu<S_MOV_B32, S_MOV_B64, (value $src0), [i1]>;
def S_CSELECT_MASK : MaskAlu<S_CSELECT_B32, S_CSELECT_B64, (select $scc, $src0, $src1)>;
