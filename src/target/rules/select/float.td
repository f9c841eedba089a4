// Floating point. Negations and absolute values become modifiers of the sources that take them, without a rule.

class Direct1<Operation operation, ValueType type, Instruction instruction> : Pat<(type (operation $x)), (instruction $x)>;
class Direct2<Operation operation, ValueType type, Instruction instruction>
    : Pat<(type (operation $x, $y)), (instruction $x, $y)>;
class Direct3<Operation operation, ValueType type, Instruction instruction>
    : Pat<(type (operation $x, $y, $z)), (instruction $x, $y, $z)>;

foreach type = [f16, f32, f64] in {
  defvar suffix = "_F"#type.Bits;
  foreach row = [[ftrunc, "TRUNC"], [ceil, "CEIL"], [floor, "FLOOR"], [rint, "RNDNE"], [fract, "FRACT"], [rcp, "RCP"],
                 [rsq, "RSQ"], [native_sqrt, "SQRT"], [frexp_mant, "FREXP_MANT"]] in
    def Float_#row[0]#_#type : Direct1<row[0], type, !cast<Instruction>("V_"#row[1]#suffix)>;
  foreach row = [[fadd, "ADD"], [fmul, "MUL"], [native_min, "MIN"], [native_max, "MAX"], [minimum, "MINIMUM"],
                 [maximum, "MAXIMUM"]] in
    def Float_#row[0]#_#type : Direct2<row[0], type, !cast<Instruction>("V_"#row[1]#suffix)>;
  foreach row = [[fma, "FMA"], [div_fixup, "DIV_FIXUP"]] in
    def Float_#row[0]#_#type : Direct3<row[0], type, !cast<Instruction>("V_"#row[1]#suffix)>;

  defvar add = !cast<Instruction>("V_ADD"#suffix);
  defvar multiply = !cast<Instruction>("V_MUL"#suffix);
  defvar greatest = !cast<Instruction>("V_MAX"#suffix);
  defvar fused = !cast<Instruction>("V_FMA"#suffix);
  // Before gfx9 a maximum leaves denormals as they are.
  def Canonicalize_#type : Pat<(type (canonicalize $x)), (greatest $x, $x)> { let Requires = [Gfx9Plus]; }
  def CanonicalizeByProduct_#type : Pat<(type (canonicalize $x)), (multiply 1.0, $x)> { let Unless = [Gfx9Plus]; }

  def Saturate_#type : Pat<(type (saturate $x)), (clamp (greatest $x, $x))>;
  def SaturateSum_#type : Pat<(type (saturate (one_use (fadd $x, $y)))), (clamp (add $x, $y))>;
  def SaturateProduct_#type : Pat<(type (saturate (one_use (fmul $x, $y)))), (clamp (multiply $x, $y))>;
  def SaturateFused_#type : Pat<(type (saturate (one_use (fma $x, $y, $z)))), (clamp (fused $x, $y, $z))>;

  def NegatedProduct_#type : Pat<(type (fneg (one_use (fmul $x, $y)))), (multiply $x, (fneg $y))>;
  def NegatedSum_#type : Pat<(type (fneg (one_use (nsz (fadd $x, $y))))), (add (fneg $x), (fneg $y))>;
  def NegatedFused_#type : Pat<(type (fneg (one_use (nsz (fma $x, $y, $z))))), (fused $x, (fneg $y), (fneg $z))>;
  def NegatedReciprocal_#type : Pat<(type (fneg (one_use (rcp $x)))), (!cast<Instruction>("V_RCP"#suffix) (fneg $x))>;
}

/// A product and a sum as one instruction. `guard` says of each whether it may be part of that.
multiclass MultiplyAdd<ValueType type, Instruction instruction, Fragment guard> {
  defvar product = (one_use (guard (fmul $x, $y)));
  def Add : Pat<(type (guard (fadd product, $z))), (instruction $x, $y, $z)>;
  if !lt(type.Bits, 64) then {
    def Sub : Pat<(type (guard (fsub product, $z))), (instruction $x, $y, (fneg $z))>;
    def SubFrom : Pat<(type (guard (fsub $z, product))), (instruction (fneg $x), $y, $z)> {
      let Before = [!cast<Rule>(NAME#"Sub")];
    }
  }
}
def if_contract : Fragment<(ins $x), [(contract $x)]>;
// v_mad_f32 rounds twice, so it gives the same bits wherever denormals are flushed anyway.
let Unless = [F32Denormals] in
  defm Flushing : MultiplyAdd<f32, V_MAD_F32, always>;
let Requires = [FastFma32] in
  defm FuseFloat : MultiplyAdd<f32, V_FMA_F32, if_contract>;
defm FuseHalf : MultiplyAdd<f16, V_FMA_F16, if_contract>;
defm FuseDouble : MultiplyAdd<f64, V_FMA_F64, if_contract>;
def FuseDoubleNegated : Pat<(f64 (contract (fadd (one_use (fneg (one_use (contract (fmul $x, $y))))), $z))), (V_FMA_F64 (fneg $x), $y, $z)>;

foreach type = [f16, f32] in {
  defvar suffix = "_F"#type.Bits;
  foreach row = [[native_exp2, "EXP"], [native_log2, "LOG"], [native_sin, "SIN"], [native_cos, "COS"]] in
    def Float_#row[0]#_#type : Direct1<row[0], type, !cast<Instruction>("V_"#row[1]#suffix)>;
  def Float_fsub_#type : Direct2<fsub, type, !cast<Instruction>("V_SUB"#suffix)>;
  foreach row = [[fmad, "MAD"], [fmed3, "MED3"]] in
    def Float_#row[0]#_#type : Direct3<row[0], type, !cast<Instruction>("V_"#row[1]#suffix)>;
  def LeastOfThree_#type : Pat<(type (native_min (one_use (native_min $x, $y)), $z)), (!cast<Instruction>("V_MIN3"#suffix) $x, $y, $z)>;
  def GreatestOfThree_#type : Pat<(type (native_max (one_use (native_max $x, $y)), $z)), (!cast<Instruction>("V_MAX3"#suffix) $x, $y, $z)>;
  def Between_#type : Pat<(type (native_min (one_use (native_max (canonical $x), imm:$low)), imm:$high)),
                          (!cast<Instruction>("V_MED3"#suffix) $x, $low, $high)> {
    let When = [(folt $low, $high)];
  }
}

foreach type = [f32, f64] in {
  defvar suffix = "_F"#type.Bits;
  defvar scale = !cast<Instruction>("V_DIV_SCALE"#suffix);
  def Ldexp_#type : Direct2<ldexp, type, !cast<Instruction>("V_LDEXP"#suffix)>;
  def Exponent_#type : Pat<(frexp_exp type:$x), (!cast<Instruction>("V_FREXP_EXP_I32"#suffix) $x)>;
  def DivScale_#type : Direct3<div_scale, type, scale>;
  def DivScaleFlag_#type : Pat<(div_scale_flag type:$x, $y, $z), (second (scale $x, $y, $z))>;
  def DivFmas_#type : Pat<(type (div_fmas $x, $y, $z, $flag)), (!cast<Instruction>("V_DIV_FMAS"#suffix) $x, $y, $z, $flag)>;
  def RsqClamp_#type : Direct1<rsq_clamp, type, !cast<Instruction>("V_RSQ_CLAMP"#suffix)>;

  foreach row = [[fptoui, "U32"], [fptosi, "I32"], [fptoui_sat, "U32"], [fptosi_sat, "I32"]] in {
    defvar conversion = row[0];
    def Convert_#conversion#_#type : Pat<(i32 (conversion type:$x)), (!cast<Instruction>("V_CVT_"#row[1]#suffix) $x)>;
  }
  def Convert_uitofp_#type : Pat<(type (uitofp i32:$x)), (!cast<Instruction>("V_CVT"#suffix#"_U32") $x)>;
  def Convert_sitofp_#type : Pat<(type (sitofp i32:$x)), (!cast<Instruction>("V_CVT"#suffix#"_I32") $x)>;
}
def LdexpHalf : Pat<(f16 (ldexp $x, $n)), (V_LDEXP_F16 $x, (V_MED3_I32 $n, -64, 64))>;
def LdexpHalfSmall : Pat<(f16 (ldexp $x, $n)), (V_LDEXP_F16 $x, $n)> { let When = [(fits_signed $n, 16)]; }
def ExponentHalf : Pat<(frexp_exp f16:$x), (V_BFE_I32 (V_FREXP_EXP_I16_F16 $x), 0, 16)>;

def ExtendHalf : Pat<(f32 (fpext f16:$x)), (V_CVT_F32_F16 $x)>;
def ExtendFloat : Pat<(f64 (fpext f32:$x)), (V_CVT_F64_F32 $x)>;
def RoundFloat : Pat<(f16 (fptrunc f32:$x)), (V_CVT_F16_F32 $x)>;
def RoundDouble : Pat<(f32 (fptrunc f64:$x)), (V_CVT_F32_F64 $x)>;
def ConvertByte0 : Pat<(f32 (uitofp (i32 (and $x, 255)))), (V_CVT_F32_UBYTE0 $x)>;
def ConvertByte1 : Pat<(f32 (uitofp (ubfe $x, 8, 8))), (V_CVT_F32_UBYTE1 $x)>;
def ConvertByte2 : Pat<(f32 (uitofp (ubfe $x, 16, 8))), (V_CVT_F32_UBYTE2 $x)>;
def ConvertByte3 : Pat<(f32 (uitofp (i32 (lshr $x, 24)))), (V_CVT_F32_UBYTE3 $x)>;

// A sign that no modifier takes is changed in the bits.
multiclass SignBit<ValueType type, int sign, int rest> {
  foreach row = [["Negate", (fneg $x), "XOR", sign], ["Magnitude", (fabs $x), "AND", rest], ["Negative", (fneg (fabs $x)), "OR", sign]] in
    foreach unit = ["S", "V"] in {
      defvar instruction = !cast<Instruction>(unit#"_"#row[2]#"_B32");
      defvar bits = (i64 (bitcast $x));
      def ""#row[0]#!if(!eq(unit, "S"), "Scalar", "Vector")
          : Pat<!if(!eq(unit, "S"), (uniform (type row[1])), (divergent (type row[1]))),
                !if(!eq(type.Bits, 64), (bitcast (pair (lo bits), (instruction row[3], (hi bits)))), (instruction row[3], $x))>;
    }
}
defm Half : SignBit<f16, 0x8000, 0x7fff>;
defm Pair : SignBit<v2f16, 0x80008000, 0x7fff7fff>;
defm Float : SignBit<f32, 0x80000000, 0x7fffffff>;
defm Double : SignBit<f64, 0x80000000, 0x7fffffff>;

// The reciprocal of a root rounds once instead of twice.
def if_approximate : Fragment<(ins $x), [(afn $x)]>;
def reciprocal_root : Fragment<(ins $x), !foreach(guard, [if_approximate, if_contract],
                                                  (guard (rcp (one_use (guard (native_sqrt $x))))))>;
foreach type = [f16, f32] in
  def ReciprocalRoot_#type : Pat<(type (reciprocal_root $x)), (!cast<Instruction>("V_RSQ_F"#type.Bits) $x)> { let Ulps = 2; }
