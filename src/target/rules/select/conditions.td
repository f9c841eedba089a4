// Comparisons, selects and branches.
//
// An i1 is a lane mask whose inactive lanes are unspecified. SCC never outlives the pattern that sets it, so a uniform
// comparison is made again for each select and branch on it.

def MaskAnd : Pat<(i1 (and $x, $y)), (S_AND_MASK $x, $y)>;
def MaskOr : Pat<(i1 (or $x, $y)), (S_OR_MASK $x, $y)>;
def MaskXor : Pat<(i1 (xor $x, $y)), (S_XOR_MASK $x, $y)>;

/// The users of a uniform condition, given how to get it into SCC. A branch's operand numbers its edge.
multiclass OnScc<dag condition, dag in_scc> {
  def Select : Pat<(uniform (i32 (select condition, $yes, $no))), (S_CSELECT_B32 $yes, $no, in_scc)>;
  def SelectLong : Pat<(uniform (i64 (select condition, $yes, $no))), (S_CSELECT_B64 $yes, $no, in_scc)>;
  def Branch : Pat<(branch condition), (S_CBRANCH_SCC1 0, in_scc)>;
}
multiclass ScalarComparison<dag condition, dag in_scc> {
  defm "" : OnScc<(uniform condition), in_scc>;
  def Scalar : Pat<(uniform condition), (as_mask in_scc)>;
}

defm OnMask : OnScc<(value $c), (as_scc $c)>;
def BranchInverted : Pat<(branch (inverted $c)), (S_CBRANCH_SCC0 0, (as_scc $c))>;

foreach relation = IntegerRelations in {
  defvar holds = relation.Holds;
  defm relation.Name : ScalarComparison<(holds i32:$x, $y), (scc (!cast<Instruction>("S_CMP_"#relation.Scalar#"32") $x, $y))>;
  foreach type = [i32, i64] in
    def relation.Name#Vector_#type : Pat<(holds type:$x, $y), (!cast<Instruction>("V_CMP_"#relation.Vector#type.Bits) $x, $y)>;
}
foreach relation = Equalities in {
  defvar holds = relation.Holds;
  defm relation.Name#Long : ScalarComparison<(holds i64:$x, $y), (scc (!cast<Instruction>("S_CMP_"#relation.Scalar#"64") $x, $y))>;
}
// Without s_cmp_eq_u64, a test of a ballot must still stay scalar: a vector comparison gives 0 when no lane is on.
let Unless = [Gfx8Plus] in {
  defm LongZero : ScalarComparison<(eq i64:$x, 0), (scc (S_CMP_EQ_U32 (S_OR_B32 (lo $x), (hi $x)), 0))>;
  defm LongNonzero : ScalarComparison<(ne i64:$x, 0), (scc (S_OR_B32 (lo $x), (hi $x)))>;
}
let When = [(is_power_of_two $bit)] in {
  defm BitSet : ScalarComparison<(ne (one_use (and i32:$x, imm:$bit)), 0), (scc (S_BITCMP1_B32 $x, (cttz $bit)))>;
  defm BitClear : ScalarComparison<(eq (one_use (and i32:$x, imm:$bit)), 0), (scc (S_BITCMP0_B32 $x, (cttz $bit)))>;
}

foreach type = [f16, f32, f64] in {
  foreach relation = FloatRelations in {
    defvar holds = relation.Holds;
    def relation.Name#_#type : Pat<(holds type:$x, $y), (!cast<Instruction>("V_CMP_"#relation.Vector#type.Bits) $x, $y)>;
  }
  def Class_#type : Pat<(is_class type:$x, $classes), (!cast<Instruction>("V_CMP_CLASS_F"#type.Bits) $x, $classes)>;
}

def SelectVector : Pat<(i32 (select $c, $yes, $no)), (V_CNDMASK_B32 $no, $yes, $c)>;
def SelectFloat : Pat<(f32 (select $c, $yes, $no)), (V_CNDMASK_B32 $no, $yes, $c)>;
def SelectLongVector : Pat<(i64 (select $c, $yes, $no)),
                           (pair (V_CNDMASK_B32 (lo $no), (lo $yes), $c), (V_CNDMASK_B32 (hi $no), (hi $yes), $c))>;

def MergeLanes : Pat<(merge_lanes $old, $new), (S_OR_MASK (S_ANDN2_MASK $old, (exec)), (S_AND_MASK $new, (exec)))>;
def MergeSetting : Pat<(merge_lanes $old, -1), (S_OR_MASK $old, (exec))>;
def MergeClearing : Pat<(merge_lanes $old, 0), (S_ANDN2_MASK $old, (exec))>;
def MergeIntoClear : Pat<(merge_lanes 0, $new), (S_AND_MASK $new, (exec))>;
def MergeIntoSet : Pat<(merge_lanes -1, $new), (S_ORN2_MASK $new, (exec))>;
def : Order<[[MergeSetting, MergeClearing], [MergeIntoClear, MergeIntoSet]]>;

def Jump : Pat<(jump), (S_BRANCH 0)>;
def If : Pat<(divergent_if $c), (SI_IF $c, 1)>;
def Else : Pat<(divergent_else $saved), (SI_ELSE $saved, 1)>;
def Loop : Pat<(divergent_loop $gone), (SI_LOOP $gone, 0)>;
def IfBreak : Pat<(if_break $c, $gone), (SI_IF_BREAK $c, $gone)>;
def EndControlFlow : Pat<(end_cf $saved), (SI_END_CF $saved)>;

// These leave in SCC whether their result is not zero. Where the result is needed too, one instruction gives both.
foreach row = [[and, S_AND_B32], [or, S_OR_B32], [xor, S_XOR_B32], [lshr, S_LSHR_B32]] in {
  defvar operation = row[0];
  defvar result = (uniform (operation i32:$x, $y));
  defvar instruction = row[1];
  defvar is_set = (scc (instruction $x, $y));
  defm Nonzero_#operation : OnScc<(uniform (ne result, 0)), is_set>;
  def BranchOnZero_#operation : Pat<(branch (uniform (eq result, 0))), (S_CBRANCH_SCC0 0, is_set)>;
}
