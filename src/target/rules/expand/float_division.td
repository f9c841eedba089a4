// Division and square root, as accurate as the operation's flags ask.

/// A Newton step on a reciprocal.
def refined : Fragment<(ins $r, $divisor), [(fma (fma (fneg $divisor), $r, 1.0), $r, $r)]>;
def residual : Fragment<(ins $q, $dividend, $divisor), [(fma (fneg $divisor), $q, $dividend)]>;
def corrected : Fragment<(ins $q, $r, $dividend, $divisor), [(fma (residual $q, $dividend, $divisor), $r, $q)]>;

def scaled_quotient : Fragment<(ins $x, $y), [
  (with (div_scale $y, $y, $x):$divisor, (div_scale $x, $y, $x):$dividend, (refined (rcp $divisor), $divisor):$r,
        (corrected (fmul $dividend, $r), $r, $dividend, $divisor):$q,
        (div_fmas (residual $q, $dividend, $divisor), $r, $q, (div_scale_flag $x, $y, $x)))]>;
/// The steps above pass through denormals. Those on the significands alone do not, but round a denormal result twice.
def quotient_of_significands : Fragment<(ins $x, $y), [
  (with (frexp_mant $y):$divisor, (frexp_mant $x):$dividend, (refined (rcp $divisor), $divisor):$r,
        (corrected (fmul $dividend, $r), $r, $dividend, $divisor):$q,
        (ldexp (corrected $q, $r, $dividend, $divisor), (sub (frexp_exp $x), (frexp_exp $y))))]>;

def DivideFloat : Expand<(f32 (fdiv $x, $y)), (div_fixup (scaled_quotient $x, $y), $y, $x)> {
  let Requires = [F32Denormals];
  let Unless = [DynamicDenormals];
}
def DivideFloatFlushing : Expand<(f32 (fdiv $x, $y)), (div_fixup (quotient_of_significands $x, $y), $y, $x)> {
  let Unless = [F32Denormals];
}
/// What becomes of the least denormal shows the mode.
def DivideFloatInAnyMode : Expand<(f32 (fdiv $x, $y)),
  (with (eq (i32 (bitcast (canonicalize (float_bits 1)))), 0):$flushes,
        (div_fixup (select $flushes, (quotient_of_significands $x, $y), (scaled_quotient $x, $y)), $y, $x))> {
  let Requires = [F32Denormals, DynamicDenormals];
}

foreach type = [f16, f32] in {
  def ReciprocalApproximate_#type : Expand<(type (afn (fdiv 1.0, $y))), (rcp $y)>;
  def DivideApproximate_#type : Expand<(type (afn (fdiv $x, $y))), (fmul $x, (rcp $y))>;
}
let Unless = [F32Denormals] in {
  def ReciprocalRelaxed : Expand<(f32 (relaxed (fdiv 1.0, $y))), (rcp $y)>;
  def DivideRelaxedFlushing : Expand<(f32 (relaxed (fdiv $x, $y))), (fdiv_fast $x, $y)>;
}
def DivideRelaxed : Expand<(f32 (relaxed (fdiv $x, $y))),
                           (ldexp (fmul (frexp_mant $x), (rcp (frexp_mant $y))), (sub (frexp_exp $x), (frexp_exp $y)))> {
  let Requires = [F32Denormals, Gfx7Plus];
}
def : Order<[ReciprocalApproximate_f32, DivideApproximate_f32, ReciprocalRelaxed, [DivideRelaxed, DivideRelaxedFlushing]]>;
/// A large divisor is scaled down, or its reciprocal would be flushed.
def DivideFast : Expand<(fdiv_fast $x, $y),
  (with (select (fogt (fabs $y), (float_bits 0x6f800000)), (float_bits 0x2f800000), 1.0):$scale,
        (fmul $scale, (fmul $x, (rcp (fmul $y, $scale)))))> {
  let Approximate = 1;
}

/// One correction in floats leaves an error that no half can show.
def half_quotient : Fragment<(ins $x, $y), [
  (with (rcp (single $y)):$r, (corrected (fmul (single $x), $r), $r, (single $x), (single $y)))]>;
def DivideHalf : Expand<(f16 (fdiv $x, $y)), (div_fixup (fptrunc (half_quotient $x, $y)), $y, $x)> {
  let Requires = [Gfx8Plus];
}
def DivideHalfAsFloat : Expand<(f16 (fdiv $x, $y)), (fptrunc (div_fixup (half_quotient $x, $y), (single $y), (single $x)))> {
  let Unless = [Gfx8Plus];
}

def double_quotient : Fragment<(ins $x, $y, $divisor, $dividend, $flag), [
  (with (refined (rcp $divisor), $divisor):$rough, (refined $rough, $divisor):$r, (fmul $dividend, $r):$q,
        (div_fixup (div_fmas (residual $q, $dividend, $divisor), $r, $q, $flag), $y, $x))]>;
def DivideDouble : Expand<(f64 (fdiv $x, $y)),
  (double_quotient $x, $y, (div_scale $y, $y, $x), (div_scale $x, $y, $x), (div_scale_flag $x, $y, $x))>;
/// The flag is unusable on gfx6. It would be set where just one of the two was scaled.
def DivideDoubleGfx6 : Expand<(f64 (fdiv $x, $y)),
  (with (div_scale $y, $y, $x):$divisor, (div_scale $x, $y, $x):$dividend,
        (xor (eq (high_word $divisor), (high_word $y)), (eq (high_word $dividend), (high_word $x))):$flag,
        (double_quotient $x, $y, $divisor, $dividend, $flag))> {
  let Requires = [Gfx6];
}
def DivideDoubleApproximate : Expand<(f64 (afn (fdiv $x, $y))),
  (with (refined (rcp $y), $y):$rough, (refined $rough, $y):$r, (corrected (fmul $x, $r), $r, $x, $y))>;

/// Exact only while the quotient is small, which `afn` permits.
def RemainderApproximate : Expand<(afn (frem $x, $y)), (fma (fneg (ftrunc (fdiv $x, $y))), $y, $x)>;

def SqrtHalf : Expand<(f16 (fsqrt $x)), (native_sqrt $x)> { let Requires = [Gfx8Plus]; }
def SqrtApproximate : Expand<(f32 (afn (fsqrt $x))), (native_sqrt $x)>;
/// The instruction flushes a denormal, so one is scaled up first.
def SqrtRelaxed : Expand<(f32 (relaxed (fsqrt $x))),
  (with (folt $x, (float_bits 0x00800000)):$is_tiny,
        (ldexp (native_sqrt (ldexp $x, (select $is_tiny, 32, 0))), (select $is_tiny, -16, 0)))>;
def : Order<[SqrtApproximate, SqrtRelaxed]>;

/// From an estimate `$r` of the reciprocal root: a root, and half its reciprocal, after one coupled Newton step.
def root_error : Fragment<(ins $x, $r), [(fma (fneg (fmul $r, 0.5)), (fmul $x, $r), 0.5)]>;
def better_root : Fragment<(ins $x, $r), [(fma (fmul $x, $r), (root_error $x, $r), (fmul $x, $r))]>;
def half_reciprocal : Fragment<(ins $x, $r), [(fma (fmul $r, 0.5), (root_error $x, $r), (fmul $r, 0.5))]>;
def corrected_root : Fragment<(ins $root, $x, $r), [(fma (fma (fneg $root), $root, $x), (half_reciprocal $x, $r), $root)]>;
/// Zeros and positive infinity are their own roots.
def unless_own_root : Fragment<(ins $x, $root), [(select (is_class $x, 0x260), $x, $root)]>;

def SqrtFloat : Expand<(f32 (fsqrt $x)),
  (with (folt $x, (float_bits 0x0f800000)):$is_tiny, (ldexp $x, (select $is_tiny, 64, 0)):$scaled, (rsq $scaled):$r,
        (corrected_root (better_root $scaled, $r), $scaled, $r):$root,
        (unless_own_root $scaled, (select $is_tiny, (fmul $root, (float_bits 0x2f800000)), $root)))>;
def SqrtDouble : Expand<(f64 (fsqrt $x)),
  (with (folt $x, (f64 (bitcast (i64 0x1000000000000000)))):$is_tiny, (ldexp $x, (select $is_tiny, 256, 0)):$scaled,
        (rsq $scaled):$r, (corrected_root (better_root $scaled, $r), $scaled, $r):$rough,
        (unless_own_root $scaled, (ldexp (corrected_root $rough, $scaled, $r), (select $is_tiny, -128, 0))))>;
