// Logic, shifts and bit fields. Results whose bits are all known become constants without a rule.

def AndSelf : Rewrite<(and $x, $x), $x>;
def OrSelf : Rewrite<(or $x, $x), $x>;
def XorSelf : Rewrite<(xor $x, $x), 0>;
def OrZero : Rewrite<(or $x, 0), $x>;
def XorZero : Rewrite<(xor $x, 0), $x>;
def AndKeepsAll : Rewrite<(and $x, imm:$c), $x> { let When = [(has_none_of $x, (inverted $c))]; }
def XorTwice : Rewrite<(xor (xor $x, $y), $y), $x>;
foreach operation = [and, or, xor] in
  def Constants_#operation : Rewrite<(operation (operation $x, imm:$c), imm:$d), (operation $x, (operation $c, $d))>;

foreach shift = [shl, lshr, ashr] in
  def ShiftByZero_#shift : Rewrite<(shift $x, 0), $x>;
def in_range : Fragment<(ins $x, $n), [(ult $n, (i32 (width $x)))]>;
foreach shift = [shl, lshr, ashr] in
  def ShiftTwice_#shift : Rewrite<(shift (shift $x, imm:$m), imm:$n), (shift $x, (add $m, $n))> {
    let When = [(in_range $x, $m), (in_range $x, $n), (in_range $x, (add $m, $n))];
  }
def AshrOfPositive : Rewrite<(ashr $x, $n), (lshr $x, $n)> { let When = [(sge (most $x), 0)]; }
def AshrOfSign : Rewrite<(ashr $x, $n), $x> { let When = [(eq (sign_bits $x), (width $x))]; }
def ClearHighBits : Rewrite<(lshr (shl $x, imm:$n), $n), (and $x, (lshr -1, $n))> { let When = [(in_range $x, $n)]; }
def ClearLowBits : Rewrite<(shl (lshr $x, imm:$n), $n), (and $x, (shl -1, $n))> { let When = [(in_range $x, $n)]; }

def FunnelByZero : Rewrite<(i32 (fshr $x, $y, imm:$n)), $y> { let When = [(eq (and $n, 31), 0)]; }
def FunnelFromZero : Rewrite<(i32 (fshr 0, $y, imm:$n)), (lshr $y, (and $n, 31))>;
def FunnelIntoZero : Rewrite<(i32 (fshr $x, 0, imm:$n)), (shl $x, (sub 32, (and $n, 31)))> {
  let When = [(ne (and $n, 31), 0)];
}
def ShiftsAreFunnel : Rewrite<(i32 (divergent (or (shl $x, imm:$m), (lshr $y, imm:$n)))), (fshr $x, $y, $n)> {
  let When = [(eq (add $m, $n), 32), (ult $m, 32), (ult $n, 32)];
}
def ShiftsAreRotation : Rewrite<(i32 (or (shl $x, (sub 32, $n)), (lshr $x, $n))), (fshr $x, $x, $n)>;
def ShiftsAreLeftRotation : Rewrite<(i32 (or (shl $x, $n), (lshr $x, (sub 32, $n)))), (fshr $x, $x, (sub 32, $n))>;
def ShiftsAreFunnel64 : Combine<(i64 (divergent (or (shl $x, imm:$m), (lshr $y, imm:$n)))), (fshr $x, $y, (zext $n))> {
  let When = [(eq (add $m, $n), 64), (ult $m, 64), (ult $n, 64)];
}

// Fields. One that begins at bit 0 or ends at bit 31 is cheaper as a mask or a shift.
def MaskedShiftIsField : Expand<(i32 (and (lshr $x, imm:$n), imm:$mask)), (ubfe $x, $n, (ctpop $mask))> {
  let When = [(is_low_mask $mask), (ult $n, 32)];
}
def ShiftedMaskIsField : Expand<(i32 (lshr (and $x, imm:$mask), imm:$n)), (ubfe $x, $n, (ctpop (lshr $mask, $n)))> {
  let When = [(ult $n, 32), (is_low_mask (lshr $mask, $n))];
}
foreach kind = [[lshr, ubfe], [ashr, sbfe]] in {
  defvar shift = kind[0];
  defvar field = kind[1];
  def ShiftsAreField_#field : Expand<(i32 (shift (shl $x, imm:$m), imm:$n)), (field $x, (sub $n, $m), (sub 32, $n))> {
    let When = [(and (and (ule $m, $n), (ult $n, 32)), (ne $m, 0))];
  }
  def TopField_#field : Rewrite<(field $x, imm:$at, imm:$bits), (shift $x, $at)> {
    let When = [(ult (or $at, $bits), 32), (uge (add $at, $bits), 32)];
  }
  def FieldOfShift_#field : Rewrite<(field (lshr $x, imm:$n), 0, imm:$bits), (field $x, $n, $bits)> {
    let When = [(ult (or $n, $bits), 32), (ule (add $n, $bits), 32)];
  }
}
def LowField : Rewrite<(ubfe $x, 0, imm:$bits), (and $x, (low_ones (and $bits, 31)))>;
def MaskOfField : Rewrite<(and (ubfe $x, imm:$at, imm:$bits), imm:$mask), (ubfe $x, $at, (umin $bits, (ctpop $mask)))> {
  let When = [(is_low_mask $mask), (ult $bits, 32)];
}
def ShiftOfField : Rewrite<(lshr (ubfe $x, imm:$at, imm:$bits), imm:$n), (ubfe $x, (add $at, $n), (sub $bits, $n))> {
  let When = [(ult (or (or $at, $bits), $n), 32), (ult $n, $bits), (ult (add $at, $n), 32)];
}
def SignAlreadyExtended : Rewrite<(sbfe $x, 0, imm:$bits), $x> {
  let When = [(ult (sub $bits, 1), 31), (fits_signed $x, $bits)];
}
def ShiftsKeepSign : Rewrite<(ashr (shl $x, imm:$n), $n), $x> { let When = [(ult $n, (sign_bits $x))]; }

// Two halves of a word.
def PackOfOwnHalves : Rewrite<(pack $x, (lshr $x, 16)), $x>;
def PackBesideUndefined : Rewrite<(pack $x, (undef)), $x>;
def PackAboveUndefined : Rewrite<(pack (undef), $y), (shl $y, 16)>;
def PackBesideZero : Rewrite<(pack $x, 0), (and $x, 0xffff)>;
def PackAboveZero : Rewrite<(pack 0, $y), (shl $y, 16)>;
def HighHalfOfPack : Rewrite<(lshr (pack $x, $y), 16), (and $y, 0xffff)>;
def LowHalfOfPack : Rewrite<(and (pack $x, $y), 0xffff), (and $x, 0xffff)>;
def : Order<[PackBesideUndefined, PackBesideZero, PackAboveUndefined, PackAboveZero]>;

def : Order<[[AndSelf, OrSelf, XorSelf], [AndUndefined, OrUndefined, UndefinedOperand_xor]]>;
def : Order<[[ShiftByZero_shl, ShiftByZero_lshr, ShiftByZero_ashr],
             [ShiftUndefined_shl, ShiftUndefined_lshr, ShiftUndefined_ashr], AshrOfSign, AshrOfPositive]>;
def : Order<[[FunnelByZero, SignAlreadyExtended, AndKeepsAll], [FunnelFromZero, TopField_sbfe, LowHalfOfPack]]>;

def OrOfMasks : Rewrite<(or (and $x, imm:$c), (and $x, imm:$d)), (and $x, (or $c, $d))>;
def SignOfField : Rewrite<(sbfe (ubfe $x, imm:$at, imm:$bits), 0, $bits), (sbfe $x, $at, $bits)> {
  let When = [(ult (or $at, $bits), 32), (ule (add $at, $bits), 32)];
}
