// Shorthands for the meanings of operations and instructions.

def low_half : Fragment<(ins $x), [(i16 (trunc (i32 $x)))]>;
def high_half : Fragment<(ins $x), [(i16 (trunc (lshr (i32 $x), 16)))]>;
/// Two 16-bit values in a word, the first lowest.
def halves : Fragment<(ins $low, $high), [(i32 (or (zext $low), (shl (i32 (zext $high)), 16)))]>;
def low_ones : Fragment<(ins $count), [(sub (shl 1, $count), 1)]>;
def unsigned24 : Fragment<(ins $x), [(and (i32 $x), 0xffffff)]>;
def signed24 : Fragment<(ins $x), [(ashr (shl (i32 $x), 8), 8)]>;
def unsigned_product : Fragment<(ins $x, $y), [(i64 (mul (zext $x), (zext $y)))]>;
def signed_product : Fragment<(ins $x, $y), [(i64 (mul (sext $x), (sext $y)))]>;
/// The low bits of a word, sign-extended.
def sign_extend_low : Fragment<(ins $x, $count), [(ashr (shl (i32 $x), (sub 32, $count)), (sub 32, $count))]>;
def clamp_between : Fragment<(ins $x, $least, $greatest), [(smin (smax $x, $least), $greatest)]>;
def has_zero_factor : Fragment<(ins $x, $y), [(or (foeq $x, 0.0), (foeq $y, 0.0))]>;
/// A float in [-1, 1] as a signed 16-bit fraction, and one in [0, 1] as an unsigned one.
def to_snorm16 : Fragment<(ins $x), [(smax (i16 (fptosi_sat (rint (fmul (f64 (fpext $x)), 32767.0)))), -32767)]>;
def to_unorm16 : Fragment<(ins $x), [(i16 (fptoui_sat (rint (fmul (f64 (fpext $x)), 65535.0))))]>;
def lane_as_f32 : Fragment<(ins $x, $at), [(f32 (fpext (f16 (bitcast (low_half (lshr (bitcast $x), $at))))))]>;
def saturate_if : Fragment<(ins $saturates, $x), [(select $saturates, (saturate $x), $x)]>;

// One byte of the result of `perm`, in place.
def perm_byte : Fragment<(ins $bytes, $selectors, $at), [
  (shl (and (perm_choice $bytes, (and (lshr (i32 $selectors), $at), 255)), 255), $at)]>;
def perm_choice : Fragment<(ins $bytes, $selector), [
  (i32 (select (ult $selector, 8), (trunc (lshr $bytes, (shl $selector, 3))),
       (select (ult $selector, 12), (sext (i1 (trunc (lshr $bytes, (or (shl (and $selector, 3), 4), 15))))),
       (sext (ne $selector, 12)))))]>;
