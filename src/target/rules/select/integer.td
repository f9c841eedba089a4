// Integer arithmetic.

/// An operation of two words that has an instruction on each unit.
multiclass OnBothUnits<Operation operation, Instruction scalar, Instruction vector> {
  def Scalar : Pat<(uniform (i32 (operation $x, $y))), (scalar $x, $y)>;
  def Vector : Pat<(i32 (operation $x, $y)), (vector $x, $y)>;
}

defm Add : OnBothUnits<add, S_ADD_I32, V_ADD_U32>;
defm Sub : OnBothUnits<sub, S_SUB_I32, V_SUB_U32>;
def AddCarrying : Pat<(i32 (add $x, $y)), (V_ADD_CO_U32 $x, $y)>;
def SubCarrying : Pat<(i32 (sub $x, $y)), (V_SUB_CO_U32 $x, $y)>;
defm Mul : OnBothUnits<mul, S_MUL_I32, V_MUL_LO_U32>;
defm MulHigh : OnBothUnits<mulhu, S_MUL_HI_U32, V_MUL_HI_U32>;
defm MulHighSigned : OnBothUnits<mulhs, S_MUL_HI_I32, V_MUL_HI_I32>;
defm Umin : OnBothUnits<umin, S_MIN_U32, V_MIN_U32>;
defm Umax : OnBothUnits<umax, S_MAX_U32, V_MAX_U32>;
defm Smin : OnBothUnits<smin, S_MIN_I32, V_MIN_I32>;
defm Smax : OnBothUnits<smax, S_MAX_I32, V_MAX_I32>;

/// A sum with a constant whose negation is inline.
def has_inline_negation : Fragment<(ins $c), [(ult (add $c, 64), 48)]>;
let When = [(has_inline_negation $c)] in {
  def AddAsSubScalar : Pat<(uniform (i32 (add $x, imm:$c))), (S_SUB_I32 $x, (sub 0, $c))>;
  def AddAsSubVector : Pat<(divergent (i32 (add $x, imm:$c))), (V_SUB_U32 $x, (sub 0, $c))>;
}

def AbsScalar : Pat<(uniform (i32 (abs $x))), (S_ABS_I32 $x)>;
def AbsVector : Pat<(i32 (abs $x)), (V_MAX_I32 $x, (V_SUB_U32 0, $x))>;
def AbsCarrying : Pat<(i32 (abs $x)), (V_MAX_I32 $x, (V_SUB_CO_U32 0, $x))>;

def AddClamped : Pat<(i32 (uaddsat $x, $y)), (clamp (V_ADD_U32 $x, $y))>;
def SubClamped : Pat<(i32 (usubsat $x, $y)), (clamp (V_SUB_U32 $x, $y))>;
def AddCarryingClamped : Pat<(i32 (uaddsat $x, $y)), (clamp (V_ADD_CO_U32 $x, $y))>;
def SubCarryingClamped : Pat<(i32 (usubsat $x, $y)), (clamp (V_SUB_CO_U32 $x, $y))>;
def SignedAddClamped : Pat<(i32 (saddsat $x, $y)), (clamp (V_ADD_I32 $x, $y))>;
def SignedSubClamped : Pat<(i32 (ssubsat $x, $y)), (clamp (V_SUB_I32 $x, $y))>;

def Mul24Unsigned : Pat<(mul_u24 $x, $y), (V_MUL_U32_U24 $x, $y)>;
def Mul24Signed : Pat<(mul_i24 $x, $y), (V_MUL_I32_I24 $x, $y)>;
def MulHigh24Unsigned : Pat<(mulhi_u24 $x, $y), (V_MUL_HI_U32_U24 $x, $y)>;
def MulHigh24Signed : Pat<(mulhi_i24 $x, $y), (V_MUL_HI_I32_I24 $x, $y)>;

// Three operands. The inner operation is the vector unit's too, or the scalar unit would do it for nothing.
def inner : Fragment<(ins $x), [(one_use (divergent $x))]>;
def Mad24Unsigned : Pat<(add (one_use (mul_u24 $x, $y)), $z), (V_MAD_U32_U24 $x, $y, $z)>;
def Mad24Signed : Pat<(add (one_use (mul_i24 $x, $y)), $z), (V_MAD_I32_I24 $x, $y, $z)>;
def AddThree : Pat<(i32 (add (inner (add $x, $y)), $z)), (V_ADD3_U32 $x, $y, $z)>;
def ShiftThenAdd : Pat<(i32 (add (inner (shl $x, $n)), $y)), (V_LSHL_ADD_U32 $x, $n, $y)>;
def XorThenAdd : Pat<(i32 (add (inner (xor $x, $y)), $z)), (V_XAD_U32 $x, $y, $z)>;
def AddThenShift : Pat<(i32 (shl (inner (add $x, $y)), $n)), (V_ADD_LSHL_U32 $x, $y, $n)>;
def CountThenAdd : Pat<(i32 (add (inner (ctpop $x)), $y)), (V_BCNT_U32_B32 $x, $y)>;
def AddCondition : Pat<(divergent (i32 (add (one_use (select $c, 1, 0)), $x))), (V_ADDC_U32 0, $x, $c)>;
def SubCondition : Pat<(divergent (i32 (sub $x, (one_use (select $c, 1, 0))))), (V_SUBB_U32 $x, 0, $c)>;
def AddDifference : Pat<(divergent (i32 (add (one_use (sub (umax $x, $y), (umin $x, $y))), $z))), (V_SAD_U32 $x, $y, $z)>;
def : Order<[AddDifference, AddCondition, [Mad24Unsigned, Mad24Signed], [ShiftThenAdd, AddThree, XorThenAdd, CountThenAdd],
             [AddAsSubVector, AddAsSubScalar]]>;
foreach n = [1, 2, 3, 4] in
  def ShiftThenAddScalar#n : Pat<(uniform (i32 (add (one_use (shl $x, n)), $y))), (!cast<Instruction>("S_LSHL"#n#"_ADD_U32") $x, $y)> {
    let Before = [AddAsSubScalar];
  }

multiclass OfThreeWords<Operation least, Operation greatest, Operation is_below, string suffix> {
  defvar median = !cast<Instruction>("V_MED3_"#suffix);
  def Least : Pat<(i32 (least (inner (least $x, $y)), $z)), (!cast<Instruction>("V_MIN3_"#suffix) $x, $y, $z)>;
  def Greatest : Pat<(i32 (greatest (inner (greatest $x, $y)), $z)), (!cast<Instruction>("V_MAX3_"#suffix) $x, $y, $z)>;
  def Median : Pat<(divergent (i32 (greatest (least $x, $y), (least (greatest $x, $y), $z)))), (median $x, $y, $z)>;
  let When = [(is_below $low, $high)] in {
    def RaiseThenCap : Pat<(i32 (least (inner (greatest $x, imm:$low)), imm:$high)), (median $x, $low, $high)>;
    def CapThenRaise : Pat<(i32 (greatest (inner (least $x, imm:$high)), imm:$low)), (median $x, $low, $high)>;
  }
}
defm Unsigned : OfThreeWords<umin, umax, ule, "U32">;
defm Signed : OfThreeWords<smin, smax, sle, "I32">;

// Carries. Two patterns that ask for the same instruction share it.
def as_scc : Fragment<(ins $c), [(scc (S_AND_MASK $c, (exec)))]>;
def as_mask : Fragment<(ins $scc), [(S_CSELECT_MASK -1, 0, $scc)]>;

multiclass Carrying<Operation whole, Operation word, Operation out, Instruction scalar_first, Instruction scalar_next,
                    Instruction vector_first, Instruction vector_next> {
  def LongScalar : Pat<(uniform (i64 (whole $x, $y))),
    (with (scalar_first (lo $x), (lo $y)):$low, (pair $low, (scalar_next (hi $x), (hi $y), (scc $low))))>;
  def LongVector : Pat<(i64 (whole $x, $y)),
    (with (vector_first (lo $x), (lo $y)):$low, (pair $low, (vector_next (hi $x), (hi $y), (second $low))))>;
  def First : Pat<(word $x, $y, 0), (vector_first $x, $y)>;
  def FirstOut : Pat<(out $x, $y, 0), (second (vector_first $x, $y))>;
  def Next : Pat<(word $x, $y, $c), (vector_next $x, $y, $c)>;
  def NextOut : Pat<(out $x, $y, $c), (second (vector_next $x, $y, $c))>;
}
defm Sum : Carrying<add, addc, carry, S_ADD_U32, S_ADDC_U32, V_ADD_CO_U32, V_ADDC_U32>;
defm Difference : Carrying<sub, subb, borrow, S_SUB_U32, S_SUBB_U32, V_SUB_CO_U32, V_SUBB_U32>;

def WholeSum : Pat<(uniform (i64 (add $x, $y))), (S_ADD_U64 $x, $y)> { let Before = [SumLongScalar]; }
def WholeVectorSum : Pat<(i64 (add $x, $y)), (V_LSHL_ADD_U64 $x, 0, $y)> { let Before = [SumLongVector]; }
def ShiftedLongSum : Pat<(divergent (i64 (add (one_use (shl $x, imm:$n)), $y))), (V_LSHL_ADD_U64 $x, $n, $y)> {
  let When = [(ule $n, 4)];
}
def WholeDifference : Pat<(uniform (i64 (sub $x, $y))), (S_SUB_U64 $x, $y)> { let Before = [DifferenceLongScalar]; }

multiclass WideProduct<Operation product, Instruction scalar_high, Instruction vector_high, string name> {
  def Scalar : Pat<(uniform (product $x, $y)), (pair (S_MUL_I32 $x, $y), (scalar_high $x, $y))>;
  def InTwo : Pat<(product $x, $y), (pair (V_MUL_LO_U32 $x, $y), (vector_high $x, $y))>;
  foreach suffix = ["", "_gfx11"] in {
    defvar multiply_add = !cast<Instruction>(name#suffix);
    def InOne#suffix : Pat<(product $x, $y), (multiply_add $x, $y, 0)>;
    def ThenAdd#suffix : Pat<(divergent (add (one_use (product $x, $y)), $z)), (multiply_add $x, $y, $z)>;
  }
}
// An extended index, scaled and added to a base.
foreach suffix = ["", "_gfx11"] in {
  defvar unsigned = !cast<Instruction>("V_MAD_U64_U32"#suffix);
  defvar signed = !cast<Instruction>("V_MAD_I64_I32"#suffix);
  let Requires = [Gfx9Plus] in {
    let When = [(ule $n, 6)] in {
      def ScaledIndex#suffix : Pat<(divergent (i64 (add (shl (pair (divergent $x), 0), imm:$n), $z))), (unsigned $x, (shl 1, $n), $z)>;
      def ScaledSignedIndex#suffix
          : Pat<(divergent (i64 (add (shl (pair (divergent $x), (ashr $x, 31)), imm:$n), $z))), (signed $x, (shl 1, $n), $z)>;
    }
    def ScaledHighIndex#suffix
        : Pat<(divergent (i64 (add (ashr (pair 0, (divergent $x)), imm:$n), $z))), (signed $x, (shl 1, (sub 32, $n)), $z)> {
      let When = [(ule (sub 32, $n), 6)];
    }
  }
}
defm Product : WideProduct<mul_wide_u, S_MUL_HI_U32, V_MUL_HI_U32, "V_MAD_U64_U32">;
defm SignedProduct : WideProduct<mul_wide_s, S_MUL_HI_I32, V_MUL_HI_I32, "V_MAD_I64_I32">;
