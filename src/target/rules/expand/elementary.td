// Exponentials, logarithms and sines of floats and halves. The instructions are good to 1 ulp, but flush denormals.

def Exp2Flushing : Expand<(f32 (exp2 $x)), (native_exp2 $x)> { let Unless = [F32Denormals]; }
def Exp2 : Expand<(f32 (exp2 $x)),
  (with (folt $x, -126.0):$is_tiny, (ldexp (native_exp2 (fadd $x, (select $is_tiny, 64.0, 0.0))), (select $is_tiny, -64, 0)))> {
  let Ulps = 1;
}
def Log2Flushing : Expand<(f32 (log2 $x)), (native_log2 $x)> { let Unless = [F32Denormals]; }
def Log2 : Expand<(f32 (log2 $x)),
  (with (folt $x, (float_bits 0x00800000)):$is_tiny,
        (fsub (native_log2 (ldexp $x, (select $is_tiny, 32, 0))), (select $is_tiny, 32.0, 0.0)))> {
  let Ulps = 1;
}

/// What `$x` times a constant has beyond its rounded product with the constant's leading float.
def product_error : Fragment<(ins $x, $leading, $rest), [(fma $x, $rest, (fma $x, $leading, (fneg (fmul $x, $leading))))]>;

/// A base by its binary logarithm and the reciprocal of that, each as the bits of a float and of what it leaves out.
/// Below `least` a power is 0, and above `greatest` infinite.
multiclass Base<Operation power, Operation logarithm, list<int> to_binary, list<int> from_binary, int least, int greatest> {
  defvar up = (float_bits to_binary[0]);
  defvar down = (float_bits from_binary[0]);
  def Power : Expand<(f32 (power $x)),
    (with (rint (fmul $x, up)):$whole,
          (fadd (fsub (fmul $x, up), $whole), (product_error $x, up, (float_bits to_binary[1]))):$fraction,
          (ldexp (native_exp2 $fraction), (fptosi_sat $whole)):$result,
          (select (fogt $x, (float_bits greatest)), (float_bits 0x7f800000),
                  (select (folt $x, (float_bits least)), 0.0, $result)))> {
    let Ulps = 2;
  }
  def PowerApproximate : Expand<(f32 (afn (power $x))), (exp2 (fmul $x, up))>;
  def PowerOfHalf : Expand<(f16 (power $x)), (fptrunc (native_exp2 (fmul (single $x), up)))>;
  def Logarithm : Expand<(f32 (logarithm $x)),
    (with (log2 $x):$binary,
          (select (is_class $binary, 0x207), $binary,
                  (fadd (fmul $binary, down), (product_error $binary, down, (float_bits from_binary[1])))))> {
    let Ulps = 2;
  }
  def LogarithmApproximate : Expand<(f32 (afn (logarithm $x))), (fmul (log2 $x), down)>;
  def LogarithmOfHalf : Expand<(f16 (logarithm $x)), (fptrunc (fmul (native_log2 (single $x)), down))>;
}
defm Natural : Base<exp, log, [0x3fb8aa3b, 0x32a5705f], [0x3f317217, 0x3377d1cf], 0xc2ce8ed0, 0x42b17218>;
defm Decimal : Base<exp10, log10, [0x40549a78, 0x33979a37], [0x3e9a209a, 0x3284fbcf], 0xc23369f4, 0x421a209b>;

foreach row = [[exp2, native_exp2], [log2, native_log2]] in {
  defvar operation = row[0];
  defvar native = row[1];
  def OfHalf_#operation : Expand<(f16 (operation $x)), (native $x)> { let Requires = [Gfx8Plus]; }
  def OfHalfAsFloat_#operation : Expand<(f16 (operation $x)), (fptrunc (native (single $x)))> { let Unless = [Gfx8Plus]; }
}

/// A negative base has a power only if the exponent is whole, and the power is negative if that is odd.
def is_whole : Fragment<(ins $x), [(foeq (ftrunc $x), $x)]>;
def Power : Expand<(f32 (pow $x, $y)),
  (with (native_exp2 (fmul_legacy $y, (native_log2 (fabs $x)))):$magnitude,
        (select (is_whole $y), (select (is_whole (fmul $y, 0.5)), $magnitude, (copysign $magnitude, $x)),
                (select (is_class $x, 0x18), (float_bits 0x7fc00000), $magnitude)))> {
  let Approximate = 1;
}
def PowerOfHalves : Expand<(f16 (pow $x, $y)), (fptrunc (pow (single $x), (single $y)))>;

// Before gfx9 the instructions take only a few turns.
def turns : Fragment<(ins $x), [(fmul $x, (float_bits 0x3e22f983))]>;
foreach row = [[sin, native_sin], [cos, native_cos]] in {
  defvar operation = row[0];
  defvar native = row[1];
  def InTurns_#operation : Expand<(f32 (operation $x)), (native (turns $x))> {
    let Requires = [Gfx9Plus];
    let Approximate = 1;
  }
  def InOneTurn_#operation : Expand<(f32 (operation $x)), (native (fract (turns $x)))> {
    let Unless = [Gfx9Plus];
    let Approximate = 1;
  }
  def OfHalf_#operation : Expand<(f16 (operation $x)), (fptrunc (operation (single $x)))>;
}
