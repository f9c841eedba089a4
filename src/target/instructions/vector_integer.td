// Integer arithmetic of the vector ALU, on 32 and 64 bits.

/// gfx6 and gfx7 say `_i32`, gfx8 says `_u32`, and later GPUs give that name to the form without a carry.
class CarryOut<string name, dag meaning, dag flag, dag saturated>
    : Vop2Flag<"v_"#name#"_i32", i32, meaning, flag> {
  let Spellings = [Spelling<Gfx9Plus, "v_"#name#"_co_u32">, Spelling<Gfx8, "v_"#name#"_u32">];
  let ShortUnless = [Gfx10Plus];
  let ClampMeaning = saturated;
}
def V_ADD_CO_U32 : CarryOut<"add", (add $src0, $src1), (carry $src0, $src1, 0), (uaddsat $src0, $src1)> {
  let Commutative = 1;
}
def V_SUB_CO_U32 : CarryOut<"sub", (sub $src0, $src1), (ult $src0, $src1), (usubsat $src0, $src1)> {
  let Commuted = V_SUBREV_CO_U32;
}
def V_SUBREV_CO_U32 : CarryOut<"subrev", (sub $src1, $src0), (ult $src1, $src0), (usubsat $src1, $src0)> {
  let Commuted = V_SUB_CO_U32;
}

class CarryInOut<string name, string gfx10_name, dag meaning, dag flag>
    : Vop2Flag<"v_"#name#"_u32", i32, meaning, flag, [i32, i32, i1]> {
  let Spellings = [Spelling<Gfx10Plus, "v_"#gfx10_name#"_co_ci_u32">, Spelling<Gfx9, "v_"#name#"_co_u32">];
}
def V_ADDC_U32 : CarryInOut<"addc", "add", (addc $src0, $src1, $src2), (carry $src0, $src1, $src2)> {
  let Commutative = 1;
}
def V_SUBB_U32 : CarryInOut<"subb", "sub", (subb $src0, $src1, $src2), (borrow $src0, $src1, $src2)> {
  let Commuted = V_SUBBREV_U32;
}
def V_SUBBREV_U32 : CarryInOut<"subbrev", "subrev", (subb $src1, $src0, $src2), (borrow $src1, $src0, $src2)> {
  let Commuted = V_SUBB_U32;
}

class NoCarry<string name, dag meaning, dag saturated> : Vop2<"v_"#name#"_u32", i32, meaning> {
  let Requires = [Gfx9Plus];
  let Spellings = [Spelling<Gfx10Plus, "v_"#name#"_nc_u32">];
  let ClampMeaning = saturated;
}
def V_ADD_U32 : NoCarry<"add", (add $src0, $src1), (uaddsat $src0, $src1)> { let Commutative = 1; }
def V_SUB_U32 : NoCarry<"sub", (sub $src0, $src1), (usubsat $src0, $src1)> { let Commuted = V_SUBREV_U32; }
def V_SUBREV_U32 : NoCarry<"subrev", (sub $src1, $src0), (usubsat $src1, $src0)> { let Commuted = V_SUB_U32; }

/// It differs from the unsigned form only in how it clamps.
class SignedSum<string name, ValueType type, dag meaning, dag saturated>
    : Vop3<"v_"#name#"_i"#type.Bits, type, meaning, [type, type]> {
  let Requires = [Gfx9Plus];
  let Spellings = [Spelling<Gfx10Plus, "v_"#name#"_nc_i"#type.Bits>];
  let ClampMeaning = saturated;
}
def V_ADD_I32 : SignedSum<"add", i32, (add $src0, $src1), (saddsat $src0, $src1)> { let Commutative = 1; }
def V_SUB_I32 : SignedSum<"sub", i32, (sub $src0, $src1), (ssubsat $src0, $src1)>;

def saturate_unsigned : Fragment<(ins $x), [(i32 (trunc (umin (i64 $x), 0xffffffff)))]>;
def saturate_signed : Fragment<(ins $x), [(i32 (trunc (clamp_between (i64 $x), -2147483648, 2147483647)))]>;
defvar UnsignedProduct24 = (unsigned_product (unsigned24 $src0), (unsigned24 $src1));
defvar SignedProduct24 = (signed_product (signed24 $src0), (signed24 $src1));

let Commutative = 1 in {
  def V_MUL_U32_U24 : Vop2<"v_mul_u32_u24", i32, (mul_u24 $src0, $src1)> {
    let ClampMeaning = (saturate_unsigned UnsignedProduct24);
  }
  def V_MUL_I32_I24 : Vop2<"v_mul_i32_i24", i32, (mul_i24 $src0, $src1)> {
    let ClampMeaning = (saturate_signed SignedProduct24);
  }
  def V_MUL_HI_U32_U24 : Vop2<"v_mul_hi_u32_u24", i32, (mulhi_u24 $src0, $src1)>;
  def V_MUL_HI_I32_I24 : Vop2<"v_mul_hi_i32_i24", i32, (mulhi_i24 $src0, $src1)>;
  def V_MAD_U32_U24 : Vop3<"v_mad_u32_u24", i32, (add (mul_u24 $src0, $src1), $src2)> {
    let ClampMeaning = (saturate_unsigned (add UnsignedProduct24, (zext $src2)));
  }
  def V_MAD_I32_I24 : Vop3<"v_mad_i32_i24", i32, (add (mul_i24 $src0, $src1), $src2)> {
    let ClampMeaning = (saturate_signed (add SignedProduct24, (sext $src2)));
  }

  let LongDpp = 0, Roles = ["WHOLE_PRODUCT"] in {
    def V_MUL_LO_U32 : Vop3<"v_mul_lo_u32", i32, (mul $src0, $src1), [i32, i32]>;
    def V_MUL_LO_I32 : Vop3<"v_mul_lo_i32", i32, (mul $src0, $src1), [i32, i32]> { let Unless = [Gfx1030Plus]; }
    def V_MUL_HI_U32 : Vop3<"v_mul_hi_u32", i32, (mulhu $src0, $src1), [i32, i32]>;
    def V_MUL_HI_I32 : Vop3<"v_mul_hi_i32", i32, (mulhs $src0, $src1), [i32, i32]>;
  }

  // The second result is bit 64 of the exact sum.
  foreach row = [["", [Gfx7Plus], [WideMadBug]], ["_gfx11", [WideMadBug], []]] in
    let Requires = row[1], Unless = row[2], EarlyClobber = !ne(row[0], ""), Roles = ["WHOLE_PRODUCT"] in {
      def V_MAD_U64_U32#row[0] : Vop3Flag<"v_mad_u64_u32", i64, (add (unsigned_product $src0, $src1), $src2),
                                          (ult (add (unsigned_product $src0, $src1), $src2), $src2), [i32, i32, i64]>;
      def V_MAD_I64_I32#row[0] : Vop3Flag<"v_mad_i64_i32", i64, (add (signed_product $src0, $src1), $src2),
                                          (slt (saddsat (signed_product $src0, $src1), $src2), 0), [i32, i32, i64]> {
        let SignedLiteral = 1;
      }
    }

  def V_MIN_I32 : Vop2<"v_min_i32", i32, (smin $src0, $src1)>;
  def V_MIN_U32 : Vop2<"v_min_u32", i32, (umin $src0, $src1)>;
  def V_MAX_I32 : Vop2<"v_max_i32", i32, (smax $src0, $src1)>;
  def V_MAX_U32 : Vop2<"v_max_u32", i32, (umax $src0, $src1)>;

  let Requires = [Gfx9Plus] in {
    def V_ADD3_U32 : Vop3<"v_add3_u32", i32, (add (add $src0, $src1), $src2)>;
    def V_ADD_LSHL_U32 : Vop3<"v_add_lshl_u32", i32, (shl (add $src0, $src1), (and $src2, 31))>;
    def V_XAD_U32 : Vop3<"v_xad_u32", i32, (add (xor $src0, $src1), $src2)>;
  }
}
def V_LSHL_ADD_U32 : Vop3<"v_lshl_add_u32", i32, (add (shl $src0, (and $src1, 31)), $src2)> {
  let Requires = [Gfx9Plus];
}

/// The least, the greatest and the middle one of three. The 16-bit forms came with gfx9, and select halves.
class OfThree<string mnemonic, ValueType type, dag meaning> : Vop3<mnemonic, type, meaning> {
  let Commutative = !eq(type.Kind, "int");
  let Requires = !if(!eq(type.Bits, 16), [Gfx9Plus], []);
  let OpSel = !eq(type.Bits, 16);
  let SourceModifiers = !or(OpSel, FloatSource);
  let Clamp = SourceModifiers;
}
foreach type = [i16, i32] in
  foreach sign = ["I", "U"] in {
    defvar least = !if(!eq(sign, "I"), smin, umin);
    defvar greatest = !if(!eq(sign, "I"), smax, umax);
    defvar suffix = sign#type.Bits;
    def V_MIN3_#suffix : OfThree<"v_min3_"#!tolower(suffix), type, (least (least $src0, $src1), $src2)>;
    def V_MAX3_#suffix : OfThree<"v_max3_"#!tolower(suffix), type, (greatest (greatest $src0, $src1), $src2)>;
    def V_MED3_#suffix : OfThree<"v_med3_"#!tolower(suffix), type,
                                 (greatest (least $src0, $src1), (least (greatest $src0, $src1), $src2))>;
    if !eq(type.Bits, 32) then
      let Requires = [Gfx11Plus] in {
        def V_MINMAX_#suffix : OfThree<"v_minmax_"#!tolower(suffix), type, (greatest (least $src0, $src1), $src2)>;
        def V_MAXMIN_#suffix : OfThree<"v_maxmin_"#!tolower(suffix), type, (least (greatest $src0, $src1), $src2)>;
      }
  }

// Sums of absolute differences.

def V_LERP_U8 : Vop3<"v_lerp_u8", i32, (lerp $src0, $src1, $src2)>;
def absolute_difference : Fragment<(ins $x, $y, $addend), [(add (sub (umax $x, $y), (umin $x, $y)), $addend)]>;
class Differences<string mnemonic, dag sum, dag alone> : Vop3<mnemonic, i32, sum> {
  let ClampMeaning = (uaddsat alone, $src2);
}
def V_SAD_U8 : Differences<"v_sad_u8", (sad_u8 $src0, $src1, $src2), (sad_u8 $src0, $src1, 0)>;
def V_SAD_HI_U8 : Differences<"v_sad_hi_u8", (sad_hi_u8 $src0, $src1, $src2), (sad_hi_u8 $src0, $src1, 0)>;
def V_SAD_U16 : Differences<"v_sad_u16", (sad_u16 $src0, $src1, $src2), (sad_u16 $src0, $src1, 0)>;
def V_MSAD_U8 : Differences<"v_msad_u8", (msad_u8 $src0, $src1, $src2), (msad_u8 $src0, $src1, 0)>;
def V_SAD_U32
    : Differences<"v_sad_u32", (absolute_difference $src0, $src1, $src2), (absolute_difference $src0, $src1, 0)>;

/// Four sums, of the windows of $src0 that begin at its first four bytes, each with its own part of $src2.
class SlidingDifferences<string mnemonic, Operation sum, ValueType type, ValueType whole, ValueType part>
    : Vop3<mnemonic, type, ?, [i64, i32, type]> {
  defvar parts = !foreach(n, [0, 1, 2, 3], (shl (whole (zext (part (add
      (part (trunc (i64 (zext (sum (lo (lshr $src0, !mul(n, 8))), $src1, 0))))),
      (trunc (lshr (whole (bitcast $src2)), !mul(n, part.Bits))))))), !mul(n, part.Bits)));
  let Meaning = (bitcast (or (or parts[0], parts[1]), (or parts[2], parts[3])));
  let Clamp = 1;
  let EarlyClobber = 1;
}
def V_MQSAD_PK_U16_U8 : SlidingDifferences<"v_mqsad_pk_u16_u8", msad_u8, i64, i64, i16>;
let Requires = [Gfx7Plus] in {
  def V_QSAD_PK_U16_U8 : SlidingDifferences<"v_qsad_pk_u16_u8", sad_u8, i64, i64, i16>;
  def V_MQSAD_U32_U8 : SlidingDifferences<"v_mqsad_u32_u8", msad_u8, v4i32, i128, i32> {
    let Sources = [VectorOperand<"src0", i64>, VectorOperand<"src1", i32>, Vgpr<"src2", v4i32>];
  }
}
