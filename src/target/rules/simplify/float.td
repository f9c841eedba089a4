// Signs and identities of floating-point values.

def NegateTwice : Rewrite<(fneg (fneg $x)), $x>;
def NegatePairTwice : Rewrite<(v2f16 (fneg (fneg $x))), $x>;
def MagnitudeOfNegated : Rewrite<(fabs (fneg $x)), (fabs $x)>;
def MagnitudeTwice : Rewrite<(fabs (fabs $x)), (fabs $x)>;
def SubFromNegativeZero : Rewrite<(fsub -0.0, $x), (fneg $x)>;
def SubPairFromNegativeZero : Rewrite<(v2f16 (fsub -0.0, $x)), (fneg $x)>;
def SubFromZero : Rewrite<(nsz (fsub 0.0, $x)), (fneg $x)>;
def AddNegativeZero : Rewrite<(fadd $x, -0.0), $x>;
def AddPositiveZero : Rewrite<(nsz (fadd $x, 0.0)), $x>;
def MulByOne : Rewrite<(fmul $x, 1.0), $x>;
def MulByMinusOne : Rewrite<(fmul $x, -1.0), (fneg $x)>;

// These leave out a modifier, and with it the long encoding.
def AddOfNegated : Rewrite<(f32 (fadd $x, (fneg $y))), (inherit (fsub $x, $y))>;
def AddOfNegatedHalf : Rewrite<(f16 (fadd $x, (fneg $y))), (inherit (fsub $x, $y))>;
def SubOfNegated : Rewrite<(fsub $x, (fneg $y)), (inherit (fadd $x, $y))>;
def MulOfNegations : Rewrite<(fmul (fneg $x), (fneg $y)), (inherit (fmul $x, $y))>;
def MulNegatedByConstant : Rewrite<(fmul (fneg $x), imm:$c), (inherit (fmul $x, (fneg $c)))>;
def SubFloatConstant : Rewrite<(fsub $x, imm:$c), (inherit (fadd $x, (fneg $c)))>;
def : Order<[SubFromNegativeZero, [SubOfNegated, SubFloatConstant]]>;

def AlreadyCanonical : Rewrite<(canonicalize (canonical $x)), $x>;
def PairAlreadyCanonical : Rewrite<(v2f16 (canonicalize (canonical $x))), $x>;
def ExtendThenRound : Rewrite<(fptrunc (fpext $x)), $x>;
def CopyPositiveSign : Rewrite<(copysign $x, imm:$c), (fabs $x)> { let When = [(fogt (copysign 1.0, $c), 0.0)]; }

// A reciprocal that is exact, because the divisor is a power of two whose inverse is normal.
def DivideByPowerOfTwo : Rewrite<(fdiv $x, imm:$c), (fmul $x, (fdiv 1.0, $c))> {
  let When = [(foeq (fabs (frexp_mant $c)), 0.5), (is_class $c, 0x108), (is_class (fdiv 1.0, $c), 0x108)];
}

let Unless = [ClampKeepsNan] in {
  foreach type = [f16, f32, f64] in
    def ClampToUnit_#type : Rewrite<(type (native_min (native_max (canonical $x), 0.0), 1.0)), (saturate $x)>;
  def MedianOfUnit : Rewrite<(fmed3 (canonical $x), 0.0, 1.0), (saturate $x)>;
  def MedianOfUnitFirst : Rewrite<(fmed3 0.0, 1.0, (canonical $x)), (saturate $x)>;
}
def SaturateCanonicalized : Rewrite<(saturate (canonicalize $x)), (saturate $x)>;
def DivideByReciprocal : Rewrite<(arcp (fdiv $x, imm:$c)), (fmul $x, (fdiv 1.0, $c))> {
  let When = [(is_class (fdiv 1.0, $c), 0x108)];
}

foreach row = [[folt, fogt], [fogt, folt], [fole, foge], [foge, fole], [foeq, foeq], [fune, fune]] in {
  defvar compare = row[0];
  defvar mirrored = row[1];
  def NegatedAgainstConstant_#compare : Rewrite<(compare (fneg $x), imm:$c), (mirrored $x, (fneg $c))>;
}
def SelectOfNegations : Rewrite<(select $c, (fneg $x), (fneg $y)), (fneg (select $c, $x, $y))> {
  let Before = [SelectInverted];
}
// The hardware orders the zeros, so the constant may be only that zero which it would pick too.
foreach row = [[fogt, native_max, 0x148, folt], [folt, native_min, 0x128, fogt]] in {
  defvar compare = row[0];
  defvar pick = row[1];
  def SelectAgainstConstant_#compare : Rewrite<(f32 (select (compare (canonical $x), imm:$c), $x, $c)), (pick $x, $c)> {
    let When = [(is_class $c, row[2])];
  }
  defvar mirrored = row[3];
  def SelectAgainstFirstConstant_#compare : Rewrite<(f32 (select (mirrored imm:$c, (canonical $x)), $x, $c)), (pick $x, $c)> {
    let When = [(is_class $c, row[2])];
  }
}
/// The instruction takes a denormal for zero, so a small operand is scaled.
def DivideByRoot : Rewrite<(f32 (afn (fdiv $x, (fsqrt $y)))),
  (with (folt $y, (f32 (bitcast (i32 0x00800000)))):$is_tiny,
        (fmul $x, (ldexp (rsq (ldexp $y, (select $is_tiny, 24, 0))), (select $is_tiny, 12, 0))))> {
  let Ulps = 3;
}
def NoClass : Rewrite<(is_class $x, 0), 0>;
foreach operation = [and, or] in
  def Classes_#operation : Rewrite<(operation (is_class $x, imm:$c), (is_class $x, imm:$d)), (is_class $x, (operation $c, $d))>;
