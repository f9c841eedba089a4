// Moves, logic, shifts and bit fields of the vector ALU.

def V_MOV_B32 : Vop1<"v_mov_b32", i32, (value $src0)> { let PlainMove = 1; }
def V_CNDMASK_B32 : Vop2<"v_cndmask_b32", i32, (select $src2, $src1, $src0), [i32, i32, i1]> {
  let SourceModifiers = 1;
  let Reversed = 1;
}

/// Exchanges two registers.
def V_SWAP_B32 : Instruction<"v_swap_b32", "Vop1", [Vgpr<"dst">], [Vgpr<"src0">]> {
  let Requires = [Gfx9Plus];
  let Reads = [EXEC];
  let SideEffects = 1;
}

// m0 is added to the number of the source register, of the result register, or of both.
let Unless = [Gfx9], Reads = [M0, EXEC], SideEffects = 1, Sdwa = 0, Dpp = 0 in
  foreach which = ["S", "D", "SD"] in
    def V_MOVREL#which#_B32 : Vop1<"v_movrel"#!tolower(which)#"_b32", i32, ?> {
      let Sources = [!if(!eq(which, "D"), VectorOperand<"src0", i32>, Vgpr<"src0">)];
    }

// Each lane reads a lane of its own row of 16, or of the row beside it: the one that its four bits of $src2:$src1
// select, or in the `VAR` forms its own $src1. Bit 0 of $controls reads inactive lanes, and bit 1 gives zero for them.
class RowPermutation<string name, list<Operand> choices> : Vop3<"v_"#!tolower(name), i32, ?> {
  let Sources = !listconcat([Vgpr<"src0">], choices, [Vgpr<"old">, Controls]);
  let MirSlots = !listconcat([MirControl<0, 0, 4>, MirSources[0], MirControl<1, 1, 4>, MirSources[1]],
                             !if(!eq(!size(choices), 2), MirModified[2], []), [MirOld, MirZero]);
  let Notation = "FirstHalves";
  let Tied = "old";
  let Roles = ["PERMUTES_LANES"];
  let Convergent = 1;
  let LongDpp = 0;
}
foreach which = ["", "X"] in {
  def V_PERMLANE#which#"16_B32"
      : RowPermutation<"PERMLANE"#which#"16_B32", !foreach(n, [1, 2], Operand<"src"#n, i32, ScalarSource>)> {
    let Requires = [Gfx10Plus];
  }
  def V_PERMLANE#which#"16_VAR_B32" : RowPermutation<"PERMLANE"#which#"16_VAR_B32", [Vgpr<"src1">]> {
    let Requires = [Gfx12Plus];
  }
}

def V_NOT_B32 : Vop1<"v_not_b32", i32, (inverted $src0)>;
let Commutative = 1 in {
  def V_AND_B32 : Vop2<"v_and_b32", i32, (and $src0, $src1)>;
  def V_OR_B32 : Vop2<"v_or_b32", i32, (or $src0, $src1)>;
  def V_XOR_B32 : Vop2<"v_xor_b32", i32, (xor $src0, $src1)>;
  def V_XNOR_B32 : Vop2<"v_xnor_b32", i32, (not_xor $src0, $src1)> { let Requires = [Fmac32]; }
  def V_AND_OR_B32 : Vop3<"v_and_or_b32", i32, (or (and $src0, $src1), $src2)> { let Requires = [Gfx9Plus]; }
  def V_OR3_B32 : Vop3<"v_or3_b32", i32, (or (or $src0, $src1), $src2)> { let Requires = [Gfx9Plus]; }
  def V_XOR3_B32 : Vop3<"v_xor3_b32", i32, (xor (xor $src0, $src1), $src2)> { let Requires = [Gfx10Plus]; }
}
def V_LSHL_OR_B32 : Vop3<"v_lshl_or_b32", i32, (or (shl $src0, (and $src1, 31)), $src2)> { let Requires = [Gfx9Plus]; }

defvar BeforeGfx12 = [Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx11];

/// A shift: its name, the letter of its type, and its operation.
class Shift<string name, string letter, Operation operation> {
  string Name = name;
  string Letter = letter;
  Operation Operation = operation;
}
defvar Shifts = [Shift<"LSHL", "B", shl>, Shift<"LSHR", "B", lshr>, Shift<"ASHR", "I", ashr>];

foreach kind = Shifts in {
  defvar shift = kind.Operation;
  defvar plain = "V_"#kind.Name#"_"#kind.Letter;
  defvar reversed = "V_"#kind.Name#"REV_"#kind.Letter;
  let Unless = [Gfx8Plus], SignedLiteral = !eq(kind.Letter, "I") in {
    def ""#plain#"32" : Vop2<!tolower(plain)#"32", i32, (shift $src0, (and $src1, 31))>;
    def ""#plain#"64" : Vop3<!tolower(plain)#"64", i64, (shift $src0, (and $src1, 63)), [i64, i32]>;
  }
  let Reversed = 1, SignedLiteral = !eq(kind.Letter, "I") in {
    def ""#reversed#"32" : Vop2<!tolower(reversed)#"32", i32, (shift $src1, (and $src0, 31))>;
    def ""#reversed#"64" : Vop3<!tolower(reversed)#"64", i64, (shift $src1, (and $src0, 63)), [i32, i64]> {
      let Requires = [Gfx8Plus];
      let NarrowBus = 1;
      let Short = !eq(kind.Name, "LSHL");
      let Format = !if(Short, "Vop2", "Vop3");
      let ShortUnless = BeforeGfx12;
      let MirNames = !if(Short, [MirName<Gfx12Plus, reversed#"64_pseudo">], []);
    }
  }
}

def V_ALIGNBIT_B32 : Vop3<"v_alignbit_b32", i32, (fshr $src0, $src1, $src2)> {
  let MirNames = [MirName<Gfx11Plus, "V_ALIGNBIT_B32_fake16", 1>, MirName<Gfx9Plus, "V_ALIGNBIT_B32_opsel", 1>];
}
def V_ALIGNBYTE_B32 : Vop3<"v_alignbyte_b32", i32, (alignbyte $src0, $src1, $src2)> {
  let MirNames = [MirName<Gfx11Plus, "V_ALIGNBYTE_B32_fake16", 1>, MirName<Gfx9Plus, "V_ALIGNBYTE_B32_opsel", 1>];
}
def V_PERM_B32 : Vop3<"v_perm_b32", i32, (perm $src0, $src1, $src2)> { let Requires = [Gfx8Plus]; }
def V_BFE_U32 : Vop3<"v_bfe_u32", i32, (ubfe $src0, $src1, $src2)>;
def V_BFE_I32 : Vop3<"v_bfe_i32", i32, (sbfe $src0, $src1, $src2)>;
def V_BFI_B32 : Vop3<"v_bfi_b32", i32, (bfi $src0, $src1, $src2)>;

def V_BFREV_B32 : Vop1<"v_bfrev_b32", i32, (bitreverse $src0)>;
def V_FFBH_U32 : Vop1<"v_ffbh_u32", i32, (ffbh $src0)>;
def V_FFBL_B32 : Vop1<"v_ffbl_b32", i32, (ffbl $src0)>;
def V_FFBH_I32 : Vop1<"v_ffbh_i32", i32, (ffbh_signed $src0)>;

let ShortUnless = [Gfx8Plus] in {
  def V_BFM_B32 : Vop2<"v_bfm_b32", i32, (shl (low_ones (and $src0, 31)), (and $src1, 31))>;
  def V_BCNT_U32_B32 : Vop2<"v_bcnt_u32_b32", i32, (add (ctpop $src0), $src1)>;
  def V_MBCNT_LO_U32_B32 : Vop2<"v_mbcnt_lo_u32_b32", i32, (mbcnt_lo $src0, $src1)>;
  def V_MBCNT_HI_U32_B32 : Vop2<"v_mbcnt_hi_u32_b32", i32, (mbcnt_hi $src0, $src1)>;
}

let Requires = [Cdna3Plus] in {
  def V_MOV_B64 : Vop1<"v_mov_b64", i64, (value $src0)>;
  /// The hardware shifts by up to four.
  def V_LSHL_ADD_U64 : Vop3<"v_lshl_add_u64", i64, (add (shl $src0, (and $src1, 7)), $src2), [i64, i32, i64]>;
}

// Any function of three bits: bit 4 x + 2 y + z of $controls is its value.
def table_bit : Fragment<(ins $table, $n), [(i32 (sub 0, (and (lshr $table, $n), 1)))]>;
def table_pair : Fragment<(ins $table, $n, $z), [(bfi $z, (table_bit $table, (add $n, 1)), (table_bit $table, $n))]>;
def by_table : Fragment<(ins $x, $y, $z, $table), [
  (bfi $x, (bfi $y, (table_pair $table, (i32 6), $z), (table_pair $table, (i32 4), $z)),
           (bfi $y, (table_pair $table, (i32 2), $z), (table_pair $table, (i32 0), $z)))]>;
class TruthTable<ValueType type, dag meaning> : Vop3<"v_bitop3_b"#type.Bits, type, meaning> {
  let Requires = [Cdna4];
  let Sources = !listconcat(!foreach(n, [0, 1, 2], VectorOperand<"src"#n, type>), [Controls]);
  let Notation = "TruthTable";
}
def V_BITOP3_B32 : TruthTable<i32, (by_table $src0, $src1, $src2, $controls)>;
def V_BITOP3_B16 : TruthTable<i16, (trunc (by_table (i32 (zext $src0)), (i32 (zext $src1)), (i32 (zext $src2)), $controls))> {
  let OpSel = 1;
  let MirSlots = !listconcat(MirModified[0], MirModified[1], MirModified[2], [MirField<"Controls">, MirZero]);
}
