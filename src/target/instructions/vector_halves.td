// 16-bit integers, packed pairs and mixed precision.

/// On gfx10 it has only the long encoding, which selects halves and has another name in MIR.
class HalfBinary<string name, dag meaning, string gfx10_name = "V_"#name#"_opsel">
    : Vop2<"v_"#!tolower(name), i16, meaning> {
  let Requires = [Gfx8Plus];
  let ShortUnless = [Gfx10Plus];
  let MirNames = !listconcat(!if(!eq(gfx10_name, "V_"#name#"_opsel"), [MirName<Gfx11Plus, "V_"#name#"_fake16">], []),
                             [MirName<Gfx10Plus, gfx10_name, 1>]);
}

def V_ADD_U16 : HalfBinary<"ADD_U16", (add $src0, $src1), "V_ADD_NC_U16"> {
  let Spellings = [Spelling<Gfx10Plus, "v_add_nc_u16">];
  let ClampMeaning = (uaddsat $src0, $src1);
  let Commutative = 1;
}
def V_SUB_U16 : HalfBinary<"SUB_U16", (sub $src0, $src1), "V_SUB_NC_U16"> {
  let Spellings = [Spelling<Gfx10Plus, "v_sub_nc_u16">];
  let ClampMeaning = (usubsat $src0, $src1);
}
def V_SUBREV_U16 : HalfBinary<"SUBREV_U16", (sub $src1, $src0)> {
  let Unless = [Gfx10Plus];
  let MirNames = [];
  let ClampMeaning = (usubsat $src1, $src0);
  let Commuted = V_SUB_U16;
}
let OpSel = 1, SourceModifiers = 1 in {
  def V_ADD_I16 : SignedSum<"add", i16, (add $src0, $src1), (saddsat $src0, $src1)> { let Commutative = 1; }
  def V_SUB_I16 : SignedSum<"sub", i16, (sub $src0, $src1), (ssubsat $src0, $src1)>;
}

def mad_saturating_unsigned : Fragment<(ins $x, $y, $z), [
  (i16 (trunc (umin (i32 (add (mul (zext $x), (zext $y)), (zext $z))), 65535)))]>;
def mad_saturating_signed : Fragment<(ins $x, $y, $z), [
  (i16 (trunc (clamp_between (i32 (add (mul (sext $x), (sext $y)), (sext $z))), -32768, 32767)))]>;
defvar IntegerMad = (add (mul $src0, $src1), $src2);

let Commutative = 1 in {
  def V_MUL_LO_U16 : HalfBinary<"MUL_LO_U16", (mul $src0, $src1)>;
  def V_MIN_I16 : HalfBinary<"MIN_I16", (smin $src0, $src1)>;
  def V_MIN_U16 : HalfBinary<"MIN_U16", (umin $src0, $src1)>;
  def V_MAX_I16 : HalfBinary<"MAX_I16", (smax $src0, $src1)>;
  def V_MAX_U16 : HalfBinary<"MAX_U16", (umax $src0, $src1)>;
  defm V_ : HalfTernary<"MAD", "U16", i16, IntegerMad, (mad_saturating_unsigned $src0, $src1, $src2)>;
  defm V_ : HalfTernary<"MAD", "I16", i16, IntegerMad, (mad_saturating_signed $src0, $src1, $src2)>;

  let Requires = [Gfx9Plus], OpSel = 1, SourceModifiers = 1 in {
    def V_MAD_U32_U16 : Vop3<"v_mad_u32_u16", i32, (add (mul (zext $src0), (zext $src1)), $src2), [i16, i16, i32]> {
      let ClampMeaning = (uaddsat (mul (zext $src0), (zext $src1)), $src2);
    }
    def V_MAD_I32_I16 : Vop3<"v_mad_i32_i16", i32, (add (mul (sext $src0), (sext $src1)), $src2), [i16, i16, i32]> {
      let ClampMeaning = (saddsat (mul (sext $src0), (sext $src1)), $src2);
    }
  }
}

foreach kind = Shifts in {
  defvar shift = kind.Operation;
  defvar shift_halves = !cast<Operation>(shift#"_halves");
  defvar name = kind.Name#"REV_"#kind.Letter#"16";
  def V_#name : HalfBinary<name, (shift $src1, (zext (and $src0, 15)))>;
  def V_PK_#name : Vop3p<"v_pk_"#!tolower(name), v2i16, (shift_halves $src1, $src0)> { let Requires = [Gfx9Plus]; }
}

class Packed<string name, ValueType type, Operation operation>
    : Vop3p<"v_pk_"#name, type, (operation $src0, $src1)> {
  let Requires = [Gfx9Plus];
  let Commutative = operation.Commutative;
}
def V_PK_ADD_U16 : Packed<"add_u16", v2i16, add> { let ClampMeaning = (uaddsat $src0, $src1); }
def V_PK_ADD_I16 : Packed<"add_i16", v2i16, add> { let ClampMeaning = (saddsat $src0, $src1); }
def V_PK_SUB_U16 : Packed<"sub_u16", v2i16, sub> { let ClampMeaning = (usubsat $src0, $src1); }
def V_PK_SUB_I16 : Packed<"sub_i16", v2i16, sub> { let ClampMeaning = (ssubsat $src0, $src1); }
def V_PK_MUL_LO_U16 : Packed<"mul_lo_u16", v2i16, mul>;
def V_PK_MIN_I16 : Packed<"min_i16", v2i16, smin>;
def V_PK_MIN_U16 : Packed<"min_u16", v2i16, umin>;
def V_PK_MAX_I16 : Packed<"max_i16", v2i16, smax>;
def V_PK_MAX_U16 : Packed<"max_u16", v2i16, umax>;
def V_PK_ADD_F16 : Packed<"add_f16", v2f16, fadd>;
def V_PK_MUL_F16 : Packed<"mul_f16", v2f16, fmul>;
def V_PK_MIN_F16 : Packed<"min_f16", v2f16, native_min>;
def V_PK_MAX_F16 : Packed<"max_f16", v2f16, native_max>;
let Requires = [Gfx12Plus] in {
  def V_PK_MINIMUM_F16 : Packed<"minimum_f16", v2f16, minimum>;
  def V_PK_MAXIMUM_F16 : Packed<"maximum_f16", v2f16, maximum>;
}

class PackedMad<string mnemonic, Fragment saturated> : Vop3p<mnemonic, v2i16, IntegerMad, [v2i16, v2i16, v2i16]> {
  let ClampMeaning = (bitcast (halves
      (saturated (low_half (bitcast $src0)), (low_half (bitcast $src1)), (low_half (bitcast $src2))),
      (saturated (high_half (bitcast $src0)), (high_half (bitcast $src1)), (high_half (bitcast $src2)))));
}
let Requires = [Gfx9Plus], Commutative = 1 in {
  def V_PK_MAD_U16 : PackedMad<"v_pk_mad_u16", mad_saturating_unsigned>;
  def V_PK_MAD_I16 : PackedMad<"v_pk_mad_i16", mad_saturating_signed>;
  def V_PK_FMA_F16 : Vop3p<"v_pk_fma_f16", v2f16, Fma, [v2f16, v2f16, v2f16]>;
}
def V_PK_FMAC_F16 : Vop2Accumulate<"v_pk_fmac_f16", v2f16, Fma> {
  let Requires = [Gfx10Plus];
  let Long = 0;
  let Dpp = 0;
}

def as_half : Fragment<(ins $x), [(i16 (bitcast (f16 (fptrunc $x))))]>;

/// A source whose bit of `op_sel_hi` is set is the f16 that `op_sel` selects, converted; any other is an f32. The `lo`
/// and `hi` forms round to f16, and replace that half of $old.
multiclass MixedPrecision<string name, dag meaning> {
  def _F32 : Vop3p<"v_"#name#"_mix_f32", f32, meaning, [f32, f32, f32]>;
  let Sources = !listconcat(!foreach(n, [0, 1, 2], VectorOperand<"src"#n, f32>), [Vgpr<"old">]), Tied = "old" in {
    def LO_F16 : Vop3p<"v_"#name#"_mixlo_f16", i32, (halves (as_half meaning), (high_half $old)), [f32]> {
      let ClampMeaning = (halves (as_half (saturate meaning)), (high_half $old));
    }
    def HI_F16 : Vop3p<"v_"#name#"_mixhi_f16", i32, (halves (low_half $old), (as_half meaning)), [f32]> {
      let ClampMeaning = (halves (low_half $old), (as_half (saturate meaning)));
    }
  }
}
let Requires = [MadMix], Commutative = 1, Mixes = 1 in
  defm V_MAD_MIX : MixedPrecision<"mad", Mad>;
let Requires = [FmaMix], Commutative = 1, Mixes = 1 in
  defm V_FMA_MIX : MixedPrecision<"fma", Fma>;

// From gfx11 bitwise operations work on halves too, and two halves become words.

let Requires = [Gfx11Plus] in {
  let AlwaysNamesHalves = 1 in {
    def V_MOV_B16 : Vop1<"v_mov_b16", i16, (value $src0)>;
    /// Exchanges two halves.
    def V_SWAP_B16 : Instruction<"v_swap_b16", "Vop1", [Vgpr<"dst", i16>], [Vgpr<"src0", i16>]> {
      let Reads = [EXEC];
      let SideEffects = 1;
    }
  }
  def V_NOT_B16 : Vop1<"v_not_b16", i16, (inverted $src0)>;
  foreach operation = [and, or, xor] in
    def V_#!toupper(operation)#_B16 : Vop3<"v_"#operation#"_b16", i16, (operation $src0, $src1), [i16, i16]> {
      let Commutative = 1;
    }
  def V_CNDMASK_B16 : Vop3<"v_cndmask_b16", i16, (select $src2, $src1, $src0), [i16, i16, i1]> {
    let SourceModifiers = 1;
  }
  def V_CVT_I32_I16 : Vop1<"v_cvt_i32_i16", i32, (sext $src0), [i16]>;
  def V_CVT_U32_U16 : Vop1<"v_cvt_u32_u16", i32, (zext $src0), [i16]>;
}

// Two floats become halves or bfloats, each rounded to nearest.
let Requires = [Cdna4] in {
  def V_CVT_PK_F16_F32 : Vop3<"v_cvt_pk_f16_f32", i32, (halves (as_half $src0), (as_half $src1)), [f32, f32]> {
    let OutputModifier = 1;
  }
  def V_CVT_PK_BF16_F32 : Vop3<"v_cvt_pk_bf16_f32", i32, (halves (nearest_bfloat $src0), (nearest_bfloat $src1)), [f32, f32]> {
    let OutputModifier = 1;
    let Reads = [EXEC];
  }
}
