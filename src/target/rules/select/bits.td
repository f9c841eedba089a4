// Logic, shifts and bit fields, and what takes no instruction.

def Bitcast : Pat<(bitcast $x), (bitcast $x)>;
def Trunc : Pat<(i16 (trunc i32:$x)), (trunc $x)>;
def Anyext : Pat<(i32 (anyext i16:$x)), (anyext $x)>;
def Pair : Pat<(pair $x, $y), (pair $x, $y)>;
def Low : Pat<(lo $x), (lo $x)>;
def High : Pat<(hi $x), (hi $x)>;
def Anchor : Pat<(anchor $x), $x>;
def AssumeUnsigned : Pat<(assume_unsigned $x, $bits), $x>;
def AssumeSigned : Pat<(assume_signed $x, $bits), $x>;

defm And : OnBothUnits<and, S_AND_B32, V_AND_B32>;
defm Or : OnBothUnits<or, S_OR_B32, V_OR_B32>;
defm Xor : OnBothUnits<xor, S_XOR_B32, V_XOR_B32>;
def NotVector : Pat<(divergent (i32 (inverted $x))), (V_NOT_B32 $x)>;
def XnorVector : Pat<(i32 (inverted (inner (xor $x, $y)))), (V_XNOR_B32 $x, $y)>;

foreach row = [[and, S_AND_B64, V_AND_B32], [or, S_OR_B64, V_OR_B32], [xor, S_XOR_B64, V_XOR_B32]] in {
  defvar operation = row[0];
  defvar scalar = row[1];
  defvar vector = row[2];
  def LongScalar_#operation : Pat<(uniform (i64 (operation $x, $y))), (scalar $x, $y)>;
  def LongVector_#operation : Pat<(i64 (operation $x, $y)), (pair (vector (lo $x), (lo $y)), (vector (hi $x), (hi $y)))>;
}

/// The scalar unit's logic with a negation, on words, pairs of words and lane masks.
multiclass Negating<string suffix, ValueType type, Fragment guard> {
  def Not : Pat<(guard (type (inverted $x))), (!cast<Instruction>("S_NOT_"#suffix) $x)>;
  def AndNot : Pat<(guard (type (and_not $x, $y))), (!cast<Instruction>("S_ANDN2_"#suffix) $x, $y)>;
  def OrNot : Pat<(guard (type (or_not $x, $y))), (!cast<Instruction>("S_ORN2_"#suffix) $x, $y)>;
  foreach row = [[and, "NAND"], [or, "NOR"], [xor, "XNOR"]] in {
    defvar operation = row[0];
    def Not_#operation : Pat<(guard (type (inverted (one_use (operation $x, $y))))), (!cast<Instruction>("S_"#row[1]#"_"#suffix) $x, $y)>;
  }
}
def if_uniform : Fragment<(ins $x), [(uniform $x)]>;
def always : Fragment<(ins $x), [(value $x)]>;
defm Word : Negating<"B32", i32, if_uniform>;
defm Long : Negating<"B64", i64, if_uniform>;
defm Mask : Negating<"MASK", i1, always>;

def OrThree : Pat<(i32 (or (inner (or $x, $y)), $z)), (V_OR3_B32 $x, $y, $z)>;
def XorThree : Pat<(i32 (xor (inner (xor $x, $y)), $z)), (V_XOR3_B32 $x, $y, $z)>;
def AndThenOr : Pat<(i32 (or (inner (and $x, $y)), $z)), (V_AND_OR_B32 $x, $y, $z)>;
def ShiftThenOr : Pat<(i32 (or (inner (shl $x, $n)), $y)), (V_LSHL_OR_B32 $x, $n, $y)>;

// The ways to choose each bit from one of two words.
def Insert : Pat<(bfi $mask, $x, $y), (V_BFI_B32 $mask, $x, $y)>;
def InsertScalar : Pat<(uniform (bfi imm:$mask, $x, $y)), (S_OR_B32 (S_AND_B32 $x, $mask), (S_AND_B32 $y, (inverted $mask)))>;
def ChooseByMasks : Pat<(divergent (i32 (or (and $mask, $x), (and_not $y, $mask)))), (V_BFI_B32 $mask, $x, $y)>;
def ChooseByXor : Pat<(divergent (i32 (xor (one_use (and (xor $x, $y), $mask)), $y))), (V_BFI_B32 $mask, $x, $y)>;
def ChooseByConstants : Pat<(divergent (i32 (or (one_use (and $x, imm:$mask)), (one_use (and $y, imm:$rest))))),
                            (V_BFI_B32 $mask, $x, $y)> {
  let When = [(eq (xor $mask, $rest), -1)];
}
def Majority : Pat<(divergent (i32 (or (one_use (and $x, $y)), (one_use (and $z, (or $x, $y)))))),
                   (V_BFI_B32 (V_XOR_B32 $x, $y), $z, $y)>;
def AndNotVector : Pat<(divergent (i32 (and $x, (one_use (divergent (inverted $y)))))), (V_BFI_B32 $y, 0, $x)>;
def OrNotVector : Pat<(divergent (i32 (or $x, (one_use (divergent (inverted $y)))))), (V_BFI_B32 $y, $x, -1)>;
def : Order<[ChooseByMasks, ChooseByConstants, Majority, OrNotVector, [ShiftThenOr, AndThenOr, OrThree]]>;
def : Order<[ChooseByXor, XnorVector, NotVector, XorThree]>;

// The instructions take the amount modulo the width, so a mask that does the same is left out.
multiclass ShiftBy<Operation shift, string name> {
  foreach type = [i32, i64] in
    foreach masked = [0, 1] in {
      defvar suffix = type#!if(masked, "Masked", "");
      defvar from = (type (shift $x, !if(masked, (and $n, !sub(type.Bits, 1)), (value $n))));
      defvar letter = !if(!eq(shift, ashr), "I", "B")#type.Bits;
      def Scalar_#suffix : Pat<(uniform from), (!cast<Instruction>("S_"#name#"_"#letter) $x, $n)>;
      def Vector_#suffix : Pat<(divergent from), (!cast<Instruction>("V_"#name#"REV_"#letter) $n, $x)>;
    }
  def Unreversed : Pat<(i64 (shift $x, $n)), (!cast<Instruction>("V_"#name#"_"#!if(!eq(shift, ashr), "I", "B")#"64") $x, $n)>;
}
defm ShiftLeft : ShiftBy<shl, "LSHL">;
defm ShiftRight : ShiftBy<lshr, "LSHR">;
defm ShiftSigned : ShiftBy<ashr, "ASHR">;

def Funnel : Pat<(i32 (fshr $x, $y, $n)), (V_ALIGNBIT_B32 $x, $y, $n)>;
def FunnelScalar : Pat<(uniform (i32 (fshr $x, $y, imm:$n))), (S_OR_B32 (S_LSHL_B32 $x, (sub 32, $n)), (S_LSHR_B32 $y, $n))> {
  let When = [(ult (sub $n, 1), 31)];
}

multiclass Field<Operation field, Instruction scalar, Instruction vector> {
  def Scalar : Pat<(uniform (field $x, imm:$at, imm:$bits)), (scalar $x, (or (and $at, 31), (shl (and $bits, 31), 16)))>;
  def Vector : Pat<(field $x, $at, $bits), (vector $x, $at, $bits)>;
}
defm UnsignedField : Field<ubfe, S_BFE_U32, V_BFE_U32>;
defm SignedField : Field<sbfe, S_BFE_I32, V_BFE_I32>;
def SignExtendByte : Pat<(uniform (sbfe $x, 0, 8)), (S_SEXT_I32_I8 $x)> { let Before = [SignedFieldScalar]; }
def SignExtendHalf : Pat<(uniform (sbfe $x, 0, 16)), (S_SEXT_I32_I16 $x)> { let Before = [SignedFieldScalar]; }
def VariableField : Pat<(i32 (and (inner (lshr $x, $at)), imm:$mask)), (V_BFE_U32 $x, $at, (ctpop $mask))> {
  let When = [(is_low_mask $mask)];
}
def LowBits : Pat<(divergent (i32 (and $x, (one_use (add (shl 1, $bits), -1))))), (V_BFE_U32 $x, 0, $bits)>;
def LowOnes : Pat<(uniform (i32 (add (one_use (shl 1, $bits)), -1))), (S_BFM_B32 $bits, 0)>;

multiclass OnOneWord<Operation operation, Instruction scalar, Instruction vector> {
  def Scalar : Pat<(uniform (operation i32:$x)), (scalar $x)>;
  def Vector : Pat<(operation i32:$x), (vector $x)>;
}
defm Reverse : OnOneWord<bitreverse, S_BREV_B32, V_BFREV_B32>;
defm FindHigh : OnOneWord<ffbh, S_FLBIT_I32_B32, V_FFBH_U32>;
defm FindLow : OnOneWord<ffbl, S_FF1_I32_B32, V_FFBL_B32>;
defm FindSignChange : OnOneWord<ffbh_signed, S_FLBIT_I32, V_FFBH_I32>;
def CountScalar : Pat<(uniform (ctpop i32:$x)), (S_BCNT1_I32_B32 $x)>;
def CountVector : Pat<(ctpop i32:$x), (V_BCNT_U32_B32 $x, 0)>;
def CountLong : Pat<(uniform (ctpop i64:$x)), (pair (S_BCNT1_I32_B64 $x), 0)>;
def ReverseLongScalar : Pat<(uniform (bitreverse i64:$x)), (S_BREV_B64 $x)>;
def FindHighLongScalar : Pat<(uniform (ffbh i64:$x)), (S_FLBIT_I32_B64 $x)>;
def FindLowLongScalar : Pat<(uniform (ffbl i64:$x)), (S_FF1_I32_B64 $x)>;
def Permute : Pat<(perm $x, $y, $selectors), (V_PERM_B32 $x, $y, $selectors)>;
