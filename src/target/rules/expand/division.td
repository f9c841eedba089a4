// Integer division. There is no instruction for it: a quotient is estimated from a reciprocal and then corrected.

foreach type = [i32, i64] in {
  defvar bits = type.Bits;
  defvar last = !sub(bits, 1);
  defvar narrow = !eq(bits, 32);
  // The exponent of the least power of two that is at least $c, and that of the absolute value.
  defvar log = (sub bits, !if(narrow, (ctlz (sub $c, 1)), (lo (ctlz (sub $c, 1)))));
  defvar log_abs = (sub bits, !if(narrow, (ctlz (sub (abs $c), 1)), (lo (ctlz (sub (abs $c), 1)))));
  defvar long_c = !if(narrow, (i64 (zext $c)), (value $c));
  defvar long_abs = !if(narrow, (i64 (zext (abs $c))), (abs $c));

  def DivideByShift_#type : Expand<(type (udiv $x, imm:$c)), (lshr $x, log)> { let When = [(is_power_of_two $c)]; }
  def RemainderByMask_#type : Expand<(type (urem $x, imm:$c)), (and $x, (sub $c, 1))> {
    let When = [(is_power_of_two $c)];
  }
  def DivideByLarge_#type : Expand<(type (udiv $x, imm:$c)), (select (uge $x, $c), 1, 0)> { let When = [(slt $c, 0)]; }

  // Multiplying by a rounded-up reciprocal is exact while its excess, times the dividend, stays below one unit.
  defvar short = (add (scaled_reciprocal long_c, (add log, last)), 1);
  defvar short_factor = !if(narrow, (lo short), short);
  def DivideByReciprocal_#type : Expand<(type (udiv $x, imm:$c)), (lshr (mulhu $x, short_factor), (sub log, 1))> {
    let When = [(sgt $c, 2), (ult (mulhu (mul short_factor, $c), (most $x)), (shl 1, (sub log, 1)))];
  }
  // Otherwise the reciprocal needs one bit more than a register has.
  defvar long = (add (scaled_reciprocal long_c, (add log, bits)), 1);
  def DivideByLongReciprocal_#type : Expand<(type (udiv $x, imm:$c)),
    (with (mulhu $x, !if(narrow, (lo long), long)):$part, (lshr (add (lshr (sub $x, $part), 1), $part), (sub log, 1)))> {
    let When = [(sgt $c, 2)];
  }
  def : Order<!foreach(name, ["DivideByShift_", "DivideByLarge_", "DivideByReciprocal_", "DivideByLongReciprocal_"],
                       !cast<Rule>(name#type))>;

  defvar with_sign_of_divisor = (select (slt $c, 0), (sub 0, $quotient), $quotient);
  def SignedDivideByShift_#type : Expand<(type (sdiv $x, imm:$c)),
    (with (ashr (add $x, (and (ashr $x, last), (sub (abs $c), 1))), log_abs):$quotient, with_sign_of_divisor)> {
    let When = [(is_power_of_two (abs $c))];
  }
  defvar signed = (add (scaled_reciprocal long_abs, (add log_abs, last)), 1);
  def SignedDivideByReciprocal_#type : Expand<(type (sdiv $x, imm:$c)),
    (with (ashr (add (mulhs $x, !if(narrow, (lo signed), signed)), $x), (sub log_abs, 1)):$floor,
          (add $floor, (lshr $x, last)):$quotient, with_sign_of_divisor)> {
    let When = [(ugt (abs $c), 1)];
  }
  def SignedDivideOfPositive_#type : Expand<(type (sdiv $x, $y)), (udiv $x, $y)> {
    let When = [(sge (most $x), 0), (sge (most $y), 0)];
  }
  def SignedRemainderOfPositive_#type : Expand<(type (srem $x, $y)), (urem $x, $y)> {
    let When = [(sge (most $x), 0), (sge (most $y), 0)];
  }
  def RemainderByConstant_#type : Expand<(type (urem $x, imm:$c)), (sub $x, (mul (udiv $x, $c), $c))>;
  def SignedRemainderByConstant_#type : Expand<(type (srem $x, imm:$c)), (sub $x, (mul (sdiv $x, $c), $c))>;
  def : Order<!foreach(name, ["SignedDivideOfPositive_", "SignedDivideByShift_", "SignedDivideByReciprocal_"],
                       !cast<Rule>(name#type))>;

  def SignedDivide_#type : Expand<(type (sdiv $x, $y)),
    (with (ashr (xor $x, $y), last):$sign, (sub (xor (udiv (abs $x), (abs $y)), $sign), $sign))>;
  def SignedRemainder_#type : Expand<(type (srem $x, $y)),
    (with (ashr $x, last):$sign, (sub (xor (urem (abs $x), (abs $y)), $sign), $sign))>;
}

/// A Newton step on `$z`, which is a little below 2 to the width over `$y`.
def improved : Fragment<(ins $z, $y), [(add $z, (mulhu $z, (mul (sub 0, $y), $z)))]>;
def float_bits : Fragment<(ins $bits), [(f32 (bitcast (i32 $bits)))]>;
/// The factor is a little below 2^32, so that the estimate is never too large.
def word_reciprocal : Fragment<(ins $y), [
  (improved (i32 (fptoui_sat (fmul (rcp (f32 (uitofp $y))), (float_bits 0x4f7ffffe)))), $y)]>;
def long_reciprocal : Fragment<(ins $y), [
  (with (fmuladd (f32 (uitofp (hi $y))), 4294967296.0, (uitofp (lo $y))):$divisor,
        (fmul (rcp $divisor), (float_bits 0x5f7ffffc)):$scaled,
        (ftrunc (fmul $scaled, (float_bits 0x2f800000))):$high,
        (pair (fptoui_sat (fmuladd $high, -4294967296.0, $scaled)), (fptoui_sat $high)):$estimate,
        (improved $estimate, $y):$better, (improved $better, $y))]>;

// The estimate of the quotient is at most two too small.
def reduced : Fragment<(ins $remainder, $y), [(select (uge $remainder, $y), (sub $remainder, $y), $remainder)]>;
foreach row = [[i32, word_reciprocal], [i64, long_reciprocal]] in {
  defvar type = row[0];
  defvar reciprocal = row[1];
  def Divide_#type : Expand<(type (udiv $x, $y)),
    (with (mulhu $x, (reciprocal $y)):$estimate, (sub $x, (mul $estimate, $y)):$remainder,
          (select (uge $remainder, $y), (add $estimate, 1), $estimate):$better,
          (select (uge (reduced $remainder, $y), $y), (add $better, 1), $better))>;
  def Remainder_#type : Expand<(type (urem $x, $y)),
    (with (sub $x, (mul (mulhu $x, (reciprocal $y)), $y)):$remainder, (reduced $remainder, $y):$less, (reduced $less, $y))>;
}

foreach operation = [udiv, urem] in
  def OfWords_#operation : Expand<(i64 (operation $x, $y)), (widened (operation (lo $x), (lo $y)))> {
    let When = [(is_word $x), (is_word $y)];
    let Before = !if(!eq(operation, udiv), [DivideByShift_i64], [RemainderByMask_i64]);
  }

// Small numbers are exact as floats. Half a unit added to the dividend keeps the product's error, of less than
// 2^-21 of it, from crossing a whole number.
let When = [(at_most $x, 0x7ffff), (at_most $y, 0xffffff)] in {
  def DivideSmall : Expand<(i32 (udiv $x, $y)),
    (assume_unsigned (fptoui_sat (fmul (fadd (f32 (uitofp $x)), 0.5), (rcp (uitofp $y)))), 19)>;
  def RemainderSmall : Expand<(i32 (urem $x, $y)), (assume_unsigned (sub $x, (mul (udiv $x, $y), $y)), 19)>;
}
let When = [(fits_signed $x, 19), (fits_signed $y, 24)] in {
  def SignedDivideSmall : Expand<(i32 (sdiv $x, $y)),
    (with (f32 (sitofp $x)):$dividend,
          (assume_signed (fptosi_sat (fmul (fadd $dividend, (copysign 0.5, $dividend)), (rcp (sitofp $y)))), 20))>;
  def SignedRemainderSmall : Expand<(i32 (srem $x, $y)), (assume_signed (sub $x, (mul (sdiv $x, $y), $y)), 19)>;
}
def : Order<[DivideByLongReciprocal_i32, DivideSmall]>;
def : Order<[RemainderByMask_i32, RemainderByConstant_i32, RemainderSmall]>;
def : Order<[SignedDivideByReciprocal_i32, SignedDivideSmall]>;
def : Order<[SignedRemainderOfPositive_i32, SignedRemainderByConstant_i32, SignedRemainderSmall]>;

// One bit is left over, so that the least word over -1 does not overflow.
foreach operation = [sdiv, srem] in
  def OfWords_#operation : Expand<(i64 (operation $x, $y)), (sext (operation (lo $x), (lo $y)))> {
    let When = [(fits_signed $x, 31), (is_signed_word $y)];
    let Before = !if(!eq(operation, sdiv), [SignedDivideOfPositive_i64], [SignedRemainderOfPositive_i64]);
  }
