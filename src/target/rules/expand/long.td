// 64-bit integers. They are split into words, unless the hardware does as well with the pair.

def TruncLong : Expand<(i32 (trunc i64:$x)), (lo $x)>;
def ZextWord : Expand<(i64 (zero_extension i32:$x)), (pair $x, 0)>;
def SextWord : Expand<(i64 (sext i32:$x)), (pair $x, (ashr $x, 31))>;

def is_word : Fragment<(ins $x), [(at_most (i64 $x), 0xffffffff)]>;
def is_signed_word : Fragment<(ins $x), [(fits_signed $x, 32)]>;
def widened : Fragment<(ins $x), [(pair $x, 0)]>;

foreach operation = [and, or, xor] in {
  defvar split = (pair (operation (lo $x), (lo $y)), (operation (hi $x), (hi $y)));
  def SplitPerLane_#operation : Expand<(i64 (divergent (operation $x, $y))), split>;
  def SplitPair_#operation : Expand<(uniform (operation (pair $low, $high):$x, $y)), split>;
  // A literal is a word, and often one half is left as it is.
  def SplitConstant_#operation : Expand<(i64 (uniform (operation $x, imm:$y))), split> {
    let When = [(ugt (add $y, 16), 80)];
  }
}
def SplitSelect : Expand<(i64 (divergent (select $c, $x, $y))), (pair (select $c, (lo $x), (lo $y)), (select $c, (hi $x), (hi $y)))>;
def SplitSelectOfWords : Expand<(i64 (select $c, $x, $y)), (widened (select $c, (lo $x), (lo $y)))> {
  let When = [(is_word $x), (is_word $y)];
}

// Sums that one word's instruction computes.
def AddToHighWord : Expand<(i64 (add $x, $y)), (pair (lo $x), (add (hi $x), (hi $y)))> {
  let When = [(has_none_of $y, 0xffffffff)];
}
def AddSmall : Expand<(i64 (add $x, $y)), (widened (nuw (add (lo $x), (lo $y))))> {
  let When = [(at_most $x, 0x7fffffff), (at_most $y, 0x7fffffff)];
}

// Shifts by a word or more, and shifts of a word.
def is_past_word : Fragment<(ins $n), [(ne (and (known_one $n), 32), 0)]>;
let When = [(is_past_word $n)] in {
  def ShiftLeftFar : Expand<(i64 (shl $x, $n)), (pair 0, (shl (lo $x), (and $n, 31)))>;
  def ShiftRightFar : Expand<(i64 (lshr $x, $n)), (widened (lshr (hi $x), (and $n, 31)))>;
  def ShiftSignedFar : Expand<(i64 (ashr $x, $n)), (pair (ashr (hi $x), (and $n, 31)), (ashr (hi $x), 31))>;
}
def ShiftLeftWithinWord : Expand<(i64 (shl $x, imm:$n)), (widened (nuw (shl (lo $x), $n)))> {
  let When = [(ult $n, 32), (at_most $x, (lshr 0xffffffff, $n))];
}
def ShiftRightWithinWord : Expand<(i64 (lshr $x, $n)), (widened (lshr (lo $x), $n))> {
  let When = [(is_word $x), (at_most $n, 31)];
}

def FunnelLeftLongByConstant
    : Expand<(i64 (fshl $x, $y, imm:$n)), (select (eq (and $n, 63), 0), $x, (fshr $x, $y, (sub 0, $n)))>;
def FunnelLeftLong : Expand<(i64 (fshl $x, $y, $n)),
                            (or (shl $x, (and (lo $n), 63)), (lshr (lshr $y, 1), (and (inverted (lo $n)), 63)))>;
def FunnelRightLong : Expand<(i64 (fshr $x, $y, $n)),
                             (or (lshr $y, (and (lo $n), 63)), (shl (shl $x, 1), (and (inverted (lo $n)), 63)))>;
def FunnelRightLongByConstant : Expand<(i64 (fshr $x, $y, imm:$n)),
  (with (eq (and $n, 32), 0):$near, (and (lo $n), 31):$bits,
        (select $near, (lo $y), (hi $y)):$first, (select $near, (hi $y), (lo $x)):$second,
        (pair (fshr $second, $first, $bits), (fshr (select $near, (lo $x), (hi $x)), $second, $bits)))>;

def MulLong : Expand<(i64 (mul $x, $y)),
  (with (mul_wide_u (lo $x), (lo $y)):$low,
        (pair (lo $low), (add (add (hi $low), (mul (lo $x), (hi $y))), (mul (hi $x), (lo $y)))))>;
def MulOfWords : Expand<(i64 (mul $x, $y)), (mul_wide_u (lo $x), (lo $y))> { let When = [(is_word $x), (is_word $y)]; }
def MulOfSignedWords : Expand<(i64 (mul $x, $y)), (mul_wide_s (lo $x), (lo $y))> {
  let When = [(is_signed_word $x), (is_signed_word $y)];
}
def : Order<[MulOfWords, MulOfSignedWords]>;
def MulWideByOne : Rewrite<(mul_wide_u $x, 1), (widened $x)>;

def MulHighLong : Expand<(i64 (mulhu $x, $y)),
  (with (add (mul_wide_u (hi $x), (lo $y)), (widened (mulhu (lo $x), (lo $y)))):$first,
        (add (mul_wide_u (lo $x), (hi $y)), (widened (lo $first))):$second,
        (add (add (mul_wide_u (hi $x), (hi $y)), (widened (hi $first))), (widened (hi $second))))>;
def MulHighSignedLong : Expand<(i64 (mulhs $x, $y)), (sub (sub (mulhu $x, $y), (and (ashr $x, 63), $y)), (and (ashr $y, 63), $x))>;

foreach row = [[umin, ult], [umax, ugt], [smin, slt], [smax, sgt]] in {
  defvar extreme = row[0];
  defvar compare = row[1];
  def Long_#extreme : Expand<(i64 (extreme $x, $y)), (select (compare $x, $y), $x, $y)>;
}
def AbsLong : Expand<(i64 (abs $x)), (sub (xor $x, (ashr $x, 63)), (ashr $x, 63))>;
def AddSaturatingLong : Expand<(i64 (uaddsat $x, $y)), (select (ult (add $x, $y), $x), -1, (add $x, $y))>;
def SubSaturatingLong : Expand<(i64 (usubsat $x, $y)), (select (ult $x, $y), 0, (sub $x, $y))>;
def SignedAddSaturatingLong : Expand<(i64 (saddsat $x, $y)), (signed_add_saturating $x, $y)>;
def SignedSubSaturatingLong : Expand<(i64 (ssubsat $x, $y)), (signed_sub_saturating $x, $y)>;

def SwapBytesLong : Expand<(i64 (bswap $x)), (pair (bswap (hi $x)), (bswap (lo $x)))>;
def ReverseLong : Expand<(i64 (divergent (bitreverse $x))), (pair (bitreverse (hi $x)), (bitreverse (lo $x)))>;
def CountOnesLong : Expand<(i64 (divergent (ctpop $x))), (widened (add (ctpop (hi $x)), (ctpop (lo $x))))>;
def CountLeadingLong : Expand<(i64 (ctlz $x)), (widened (umin (ffbh $x), 64))>;
def CountTrailingLong : Expand<(i64 (cttz $x)), (widened (umin (ffbl $x), 64))>;
def CountLeadingLongNonzero : Expand<(i64 (ctlz_nonzero $x)), (widened (ffbh $x))>;
def CountTrailingLongNonzero : Expand<(i64 (cttz_nonzero $x)), (widened (ffbl $x))>;
// A word without a one gives -1, which stays -1 when 32 is set in it.
def FindHighLong : Expand<(divergent (ffbh i64:$x)), (umin (ffbh (hi $x)), (or (ffbh (lo $x)), 32))>;
def FindLowLong : Expand<(divergent (ffbl i64:$x)), (umin (ffbl (lo $x)), (or (ffbl (hi $x)), 32))>;

foreach relation = !listconcat(Equalities, UnsignedOrders) in {
  defvar holds = relation.Holds;
  def relation.Name#OfWords : Expand<(holds i64:$x, $y), (holds (lo $x), (lo $y))> {
    let When = [(is_word $x), (is_word $y)];
  }
}
foreach relation = SignedOrders in {
  defvar holds = relation.Holds;
  def relation.Name#OfWords : Expand<(holds i64:$x, $y), (holds (lo $x), (lo $y))> {
    let When = [(is_signed_word $x), (is_signed_word $y)];
  }
}
def IsNegativeLong : Expand<(slt i64:$x, 0), (slt (hi $x), 0)>;
def IsPositiveLong : Expand<(sgt i64:$x, -1), (sgt (hi $x), -1)>;
