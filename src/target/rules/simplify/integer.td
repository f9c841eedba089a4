// Sums, differences and products.

def AddZero : Rewrite<(add $x, 0), $x>;
def SubSelf : Rewrite<(sub $x, $x), 0>;
def SubConstant : Rewrite<(sub $x, imm:$c), (add $x, (sub 0, $c))>;
def AddNegated : Rewrite<(add $x, (sub 0, $y)), (sub $x, $y)>;
def SubNegated : Rewrite<(sub $x, (sub 0, $y)), (add $x, $y)>;
def SubAddend : Rewrite<(sub (add $x, $y), $y), $x>;
def AddSubtrahend : Rewrite<(add (sub $x, $y), $y), $x>;
def AddToDifference : Rewrite<(add (sub imm:$c, $x), imm:$d), (sub (add $c, $d), $x)>;

// The flags that address folding asks for survive where both sums have them.
def AddConstants : Rewrite<(add (add $x, imm:$c), imm:$d), (add $x, (add $c, $d))>;
def AddConstantsUnsigned : Rewrite<(i32 (nuw (add (nuw (add $x, imm:$c)), imm:$d))), (nuw (add $x, (add $c, $d)))>;
def AddConstantsInBounds
    : Rewrite<(i64 (inbounds (add (inbounds (add $x, imm:$c)), imm:$d))), (inbounds (add $x, (add $c, $d)))>;

// An address is a sum, even where a front end has seen that nothing carries.
def DisjointOrIsAdd : Combine<(disjoint (or $x, imm:$c)), (nuw (nsw (add $x, $c)))>;
def CarrylessOrIsAdd : Combine<(or $x, imm:$c), (nuw (nsw (add $x, $c)))> {
  let When = [(has_none_of $x, $c), (ult $c, (and (most $x), (sub 0, (most $x)))), (ne $c, 0)];
}

def MulOne : Rewrite<(mul $x, 1), $x>;
def MulMinusOne : Rewrite<(mul $x, -1), (sub 0, $x)>;
def MulPowerOfTwo : Rewrite<(i32 (mul $x, imm:$c)), (shl $x, (cttz $c))> { let When = [(is_power_of_two $c)]; }
def MulPowerOfTwo64 : Rewrite<(i64 (mul $x, imm:$c)), (shl $x, (lo (cttz $c)))> { let When = [(is_power_of_two $c)]; }
def : Order<[MulOne, MulMinusOne, [MulPowerOfTwo, MulPowerOfTwo64]]>;

def UminOfSmall : Rewrite<(umin $x, imm:$c), $x> { let When = [(at_most $x, $c)]; }
def UmaxZero : Rewrite<(umax $x, 0), $x>;
def AbsOfPositive : Rewrite<(abs $x), $x> { let When = [(sge (most $x), 0)]; }

foreach operation = [add, sub, xor] in
  def UndefinedOperand_#operation : Rewrite<(operation $x, (undef)), (undef)>;
def AndUndefined : Rewrite<(and $x, (undef)), 0>;
def OrUndefined : Rewrite<(or $x, (undef)), $x>;
foreach operation = [shl, lshr, ashr] in
  def ShiftUndefined_#operation : Rewrite<(operation (undef), $n), 0>;
def : Order<[[SubSelf, SubAddend, AddSubtrahend], [UndefinedOperand_sub, SubNegated, AddNegated]]>;
