// Conversions that take more than one instruction.

def HalfToDouble : Expand<(f64 (fpext f16:$x)), (fpext (single $x))>;
/// Rounds to an odd float first, which keeps the second rounding from going the wrong way.
def DoubleToHalf : Expand<(f16 (fptrunc f64:$x)),
  (with (f32 (fptrunc $x)):$near, (f64 (fpext $near)):$back, (i32 (bitcast $near)):$bits,
        (or (fueq $back, $x), (ne (and $bits, 1), 0)):$is_right,
        (add $bits, (select (fogt (fabs $x), (fabs $back)), 1, -1)):$odd,
        (fptrunc (f32 (bitcast (select $is_right, $bits, $odd)))))>;

// An integer that a float has to round is infinite as a half.
foreach conversion = [uitofp, sitofp] in
  foreach type = [i32, i64] in
    def ToHalf_#conversion#_#type : Expand<(f16 (conversion type:$x)), (fptrunc (f32 (conversion $x)))>;
foreach conversion = [fptoui, fptosi, fptoui_sat, fptosi_sat] in
  def FromHalf_#conversion : Expand<(i32 (conversion f16:$x)), (conversion (single $x))>;
def HalfToLong : Expand<(i64 (fptoui f16:$x)), (zext (i32 (fptoui $x)))>;
def HalfToSignedLong : Expand<(i64 (fptosi f16:$x)), (sext (i32 (fptosi $x)))>;
def SignedOfPositive : Rewrite<(sitofp $x), (uitofp $x)> { let When = [(sge (most $x), 0)]; }

foreach type = [f32, f64] in {
  def WordInLongToFloat_#type : Expand<(type (uitofp i64:$x)), (uitofp (lo $x))> { let When = [(is_word $x)]; }
  def SignedWordInLongToFloat_#type : Expand<(type (sitofp i64:$x)), (sitofp (lo $x))> { let When = [(is_signed_word $x)]; }
}
foreach conversion = [uitofp, sitofp] in
  def LongToDouble_#conversion : Expand<(f64 (conversion i64:$x)), (fadd (ldexp (conversion (hi $x)), 32), (uitofp (lo $x)))>;
/// The leading word after a shift, with a one at the bottom if anything lies below it.
def leading_word : Fragment<(ins $x, $n), [(with (shl $x, $n):$normal, (or (hi $normal), (umin (lo $normal), 1)))]>;
def LongToFloat : Expand<(f32 (uitofp i64:$x)),
  (with (umin (ffbh (hi $x)), 32):$n, (ldexp (uitofp (leading_word $x, $n)), (sub 32, $n)))>;
/// The shift leaves one copy of the sign, which is the top of the low word if the high word is all sign.
def SignedLongToFloat : Expand<(f32 (sitofp i64:$x)),
  (with (umin (add (ffbh_signed (hi $x)), -1), (add (ashr (xor (lo $x), (hi $x)), 31), 32)):$n,
        (ldexp (sitofp (leading_word $x, $n)), (sub 32, $n)))>;

/// The two words of a whole number. What the high one leaves is exact, unless the number is a negative float.
def words_of : Fragment<(ins $whole, $high), [(fptoui_sat (fma $high, -4294967296.0, $whole))]>;
foreach type = [f32, f64] in
  def ToLong_#type : Expand<(i64 (fptoui type:$x)),
    (with (ftrunc $x):$whole, (floor (fmul $whole, 0.00000000023283064365386962890625)):$high,
          (pair (words_of $whole, $high), (fptoui_sat $high)))>;
def DoubleToSignedLong : Expand<(i64 (fptosi f64:$x)),
  (with (ftrunc $x):$whole, (floor (ldexp $whole, -32)):$high, (pair (words_of $whole, $high), (fptosi_sat $high)))>;
def FloatToSignedLong : Expand<(i64 (fptosi f32:$x)),
  (with (ashr (i32 (bitcast $x)), 31):$sign, (sub (xor (i64 (fptoui (fabs $x))), (pair $sign, $sign)), (pair $sign, $sign)))>;

foreach conversion = [fptoui_sat, fptosi_sat] in
  def HalfToLong_#conversion : Expand<(i64 (conversion f16:$x)), (conversion (single $x))>;
foreach type = [f32, f64] in {
  def ToLongSaturating_#type : Expand<(i64 (fptoui_sat type:$x)),
    (select (foge $x, 18446744073709551616.0), -1, (select (fogt $x, 0.0), (fptoui $x), 0))>;
  def ToSignedLongSaturating_#type : Expand<(i64 (fptosi_sat type:$x)),
    (select (foge $x, 9223372036854775808.0), 0x7fffffffffffffff,
            (select (fole $x, -9223372036854775808.0), 0x8000000000000000, (select (funo $x, $x), 0, (fptosi $x))))>;
}
