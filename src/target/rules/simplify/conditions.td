// Comparisons and selects.

def SelectTrue : Rewrite<(select -1, $x, $y), $x>;
def SelectFalse : Rewrite<(select 0, $x, $y), $y>;
def SelectSame : Rewrite<(select $c, $x, $x), $x>;
// The arm that is not chosen may be poison, and `undef` need not be.
def SelectOrUndefined : Rewrite<(select $c, $x, (undef)), (freeze $x)>;
def SelectUndefinedOr : Rewrite<(select $c, (undef), $y), (freeze $y)>;
def SelectInverted : Rewrite<(select (inverted $c), $x, $y), (select $c, $y, $x)>;
def : Order<[[SelectTrue, SelectFalse], SelectSame, SelectOrUndefined, SelectUndefinedOr]>;

foreach relation = !listconcat(IntegerRelations, FloatRelations) in {
  defvar holds = relation.Holds;
  defvar opposite = relation.Opposite;
  def Not#relation.Name : Rewrite<(inverted (holds $x, $y)), (opposite $x, $y)>;
}

def EqSelf : Rewrite<(eq $x, $x), -1>;
def NeSelf : Rewrite<(ne $x, $x), 0>;
def has_other_bits : Fragment<(ins $x, $c), [(ne (or (and (known_zero $x), $c), (and_not (known_one $x), $c)), 0)]>;
def EqImpossible : Rewrite<(eq $x, imm:$c), 0> { let When = [(has_other_bits $x, $c)]; }
def NeCertain : Rewrite<(ne $x, imm:$c), -1> { let When = [(has_other_bits $x, $c)]; }
def UltCertain : Rewrite<(ult $x, imm:$c), -1> { let When = [(ult (most $x), $c)]; }
def UgtImpossible : Rewrite<(ugt $x, imm:$c), 0> { let When = [(at_most $x, $c)]; }

// A number that was made from a condition, compared with a constant, is that condition again.
foreach relation = IntegerRelations in {
  defvar holds = relation.Holds;
  def relation.Name#OfChoice : Rewrite<(holds (select $c, imm:$x, imm:$y), imm:$z), (select $c, (holds $x, $z), (holds $y, $z))>;
}
foreach operation = [xor, shl] in
  def OfChoice_#operation
      : Expand<(i32 (operation (select $c, 1, 0), imm:$z)), (select $c, (operation 1, $z), (operation 0, $z))>;
// And the other way round: a condition that was made from a bit, as a number.
let When = [(at_most $x, 1)] in {
  def SignFromBit : Expand<(i32 (select (ne i32:$x, 0), -1, 0)), (sbfe $x, 0, 1)>;
  def InverseOfBit : Expand<(i32 (select (eq i32:$x, 0), 1, 0)), (xor $x, 1)>;
}
def PowerFromBit : Expand<(i32 (select (ne i32:$x, 0), imm:$c, 0)), (shl $x, (cttz $c))> {
  let When = [(and (at_most $x, 1), (is_power_of_two $c))];
}
def : Order<[SignFromBit, PowerFromBit]>;
def NegatedChoice : Expand<(i32 (sub 0, (select $c, imm:$x, imm:$y))), (select $c, (sub 0, $x), (sub 0, $y))>;
def SignOfChoice : Expand<(ashr (i32 (select $c, imm:$x, imm:$y)), 31), (select $c, (ashr $x, 31), (ashr $y, 31))>;

def SelectConditionOr : Rewrite<(i1 (select $c, -1, $y)), (or $c, (freeze $y))>;
def SelectConditionAnd : Rewrite<(i1 (select $c, $x, 0)), (and $c, (freeze $x))>;
def SelectNotConditionAnd : Rewrite<(i1 (select $c, 0, $y)), (and (inverted $c), (freeze $y))>;
def SelectNotConditionOr : Rewrite<(i1 (select $c, $x, -1)), (or (inverted $c), (freeze $x))>;
def FreezeCondition : Expand<(i1 (freeze $c)), $c>;
def : Order<[SelectUndefinedOr, [SelectConditionOr, SelectNotConditionAnd], [SelectConditionAnd, SelectNotConditionOr]]>;

// The lesser or the greater of two values. At 64 bits there are no such instructions, and these would be undone.
foreach row = [[ult, umin, umax], [ule, umin, umax], [ugt, umax, umin], [uge, umax, umin],
               [slt, smin, smax], [sle, smin, smax], [sgt, smax, smin], [sge, smax, smin]] in {
  defvar compare = row[0];
  defvar straight = row[1];
  defvar crossed = row[2];
  let When = [(ule (i32 (width $x)), 32), (ugt (i32 (width $x)), 1)] in {
    def PickFirst_#compare : Rewrite<(select (compare $x, $y), $x, $y), (straight $x, $y)>;
    def PickSecond_#compare : Rewrite<(select (compare $x, $y), $y, $x), (crossed $x, $y)> {
      let Before = [!cast<Rule>("PickFirst_"#compare)];
    }
  }
}
def MaxWithNegation : Combine<(i32 (smax $x, (sub 0, $x))), (abs $x)>;

def MergeIntoUndefined : Rewrite<(merge_lanes (undef), $new), $new>;
def MergeUndefined : Rewrite<(merge_lanes $old, (undef)), $old> { let Before = [MergeIntoUndefined]; }
def BallotOfNothing : Rewrite<(ballot 0), 0>;
