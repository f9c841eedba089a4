// Operations on words that have no instruction, or a cheaper one.

def is_unsigned24 : Fragment<(ins $x), [(at_most $x, 0xffffff)]>;
def is_signed24 : Fragment<(ins $x), [(fits_signed $x, 24)]>;

// The vector unit multiplies 24 bits at four times the rate of 32.
let When = [(is_unsigned24 $x), (is_unsigned24 $y)] in {
  def Mul24 : Expand<(i32 (divergent (mul $x, $y))), (mul_u24 $x, $y)>;
  def MulHigh24 : Expand<(i32 (divergent (mulhu $x, $y))), (mulhi_u24 $x, $y)>;
  def MulWide24 : Expand<(divergent (mul_wide_u $x, $y)), (pair (mul_u24 $x, $y), (mulhi_u24 $x, $y))>;
}
let When = [(is_signed24 $x), (is_signed24 $y)] in {
  def MulSigned24 : Expand<(i32 (divergent (mul $x, $y))), (mul_i24 $x, $y)>;
  def MulHighSigned24 : Expand<(i32 (divergent (mulhs $x, $y))), (mulhi_i24 $x, $y)>;
}
def : Order<[Mul24, MulSigned24]>;

def CountLeading : Expand<(i32 (ctlz $x)), (umin (ffbh $x), 32)>;
def CountTrailing : Expand<(i32 (cttz $x)), (umin (ffbl $x), 32)>;
def CountLeadingNonzero : Expand<(i32 (ctlz_nonzero $x)), (ffbh $x)>;
def CountTrailingNonzero : Expand<(i32 (cttz_nonzero $x)), (ffbl $x)>;
foreach find = [ffbh, ffbl] in {
  def FindOrMinusOne_#find : Rewrite<(select (eq i32:$x, 0), -1, (find $x)), (find $x)>;
  def FindUnlessZero_#find : Rewrite<(select (ne i32:$x, 0), (find $x), -1), (find $x)>;
}

def SwapBytesByPermute : Expand<(i32 (bswap $x)), (perm 0, $x, 0x00010203)> { let Requires = [Gfx8Plus]; }
def SwapBytes : Expand<(i32 (bswap $x)), (bfi 0x00ff00ff, (fshr $x, $x, 24), (fshr $x, $x, 8))>;

def FunnelLeftByConstant : Expand<(i32 (fshl $x, $y, imm:$n)), (select (eq (and $n, 31), 0), $x, (fshr $x, $y, (and (sub 0, $n), 31)))>;
def RotateLeft : Expand<(i32 (fshl $x, $x, $n)), (fshr $x, $x, (sub 0, $n))>;
def FunnelLeft : Expand<(i32 (fshl $x, $y, $n)), (fshr (lshr $x, 1), (fshr $x, $y, 1), (inverted $n))>;
def : Order<[FunnelLeftByConstant, RotateLeft]>;

def PackByShift : Expand<(pack $x, $y), (or (and $x, 0xffff), (shl $y, 16))> { let Unless = [Gfx9Plus]; }

// Saturation. From gfx8 for unsigned and gfx9 for signed words, the vector unit clamps.
def add_saturating : Fragment<(ins $x, $y), [(add (umin $x, (inverted $y)), $y)]>;
def sub_saturating : Fragment<(ins $x, $y), [(sub (umax $x, $y), $y)]>;
/// The bound toward which a sum or difference with this first operand overflows.
def bound_beside : Fragment<(ins $x), [(xor (ashr $x, (sub (i32 (width $x)), 1)), (lshr -1, 1))]>;
def signed_add_saturating : Fragment<(ins $x, $y), [
  (select (xor (slt (add $x, $y), $x), (slt $y, 0)), (bound_beside $x), (add $x, $y))]>;
def signed_sub_saturating : Fragment<(ins $x, $y), [
  (select (xor (slt (sub $x, $y), $x), (sgt $y, 0)), (bound_beside $x), (sub $x, $y))]>;

let Unless = [Gfx8Plus] in {
  def AddSaturating : Expand<(i32 (uaddsat $x, $y)), (add_saturating $x, $y)>;
  def SubSaturating : Expand<(i32 (usubsat $x, $y)), (sub_saturating $x, $y)>;
}
let Unless = [Gfx9Plus] in {
  def SignedAddSaturating : Expand<(i32 (saddsat $x, $y)), (signed_add_saturating $x, $y)>;
  def SignedSubSaturating : Expand<(i32 (ssubsat $x, $y)), (signed_sub_saturating $x, $y)>;
}

def AbsOfPair : Expand<(v2i16 (abs $x)), (smax $x, (sub 0, $x))>;

def AddWithoutCarry : Rewrite<(addc $x, 0, 0), $x>;
def CarryOfZero : Rewrite<(carry $x, 0, 0), 0>;
def SubWithoutBorrow : Rewrite<(subb $x, 0, 0), $x>;
def BorrowOfZero : Rewrite<(borrow $x, 0, 0), 0>;
def SumIsBelowAddend : Expand<(divergent (ult (i32 (add $x, $y)), $x)), (carry $x, $y, 0)>;
