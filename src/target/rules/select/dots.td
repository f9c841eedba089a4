// Sums of the products of the halves, or of the bytes, of two words.

multiclass DotOfHalves<dag low, dag high, Instruction dot> {
  def LowFirst : Pat<(divergent (add (one_use (add low, $z)), high)), (dot $x, $y, $z)>;
  def HighFirst : Pat<(divergent (add (one_use (add high, $z)), low)), (dot $x, $y, $z)>;
  def ThenAdd : Pat<(divergent (add (one_use (add low, high)), $z)), (dot $x, $y, $z)>;
  def Alone : Pat<(divergent (add low, high)), (dot $x, $y, 0)>;
  def : Order<!foreach(shape, ["LowFirst", "HighFirst", "ThenAdd"], !cast<Rule>(NAME#shape))>;
}
defm UnsignedDot2 : DotOfHalves<(one_use (mul_u24 (unsigned_half $x), (unsigned_half $y))),
                                (one_use (mul_u24 (lshr $x, 16), (lshr $y, 16))), V_DOT2_U32_U16>;
defm SignedDot2 : DotOfHalves<(one_use (mul_i24 (signed_half $x), (signed_half $y))),
                              (one_use (mul_i24 (ashr $x, 16), (ashr $y, 16))), V_DOT2_I32_I16>;

multiclass DotOfBytes<Hook product, Instruction dot, dag signs = (ins)> {
  defvar sum = !con((dot $x, $y, $z), signs);
  defvar pair = (one_use (add (product $x, $y, $first), (product $x, $y, $second)));
  defvar four = (add (one_use (add pair, (product $x, $y, $third))), (product $x, $y, $fourth));
  defvar start = (one_use (add (one_use (add (product $x, $y, $first), $z)), (product $x, $y, $second)));
  let When = [(eq (or (or $first, $second), (or $third, $fourth)), 15)] in {
    def AddendFirst : Pat<(divergent (add (one_use (add start, (product $x, $y, $third))), (product $x, $y, $fourth))),
                          sum> { let Before = [!cast<Rule>(NAME#"ThenAdd")]; }
    def ThenAdd : Pat<(divergent (add (one_use four), $z)), sum>;
    def Alone : Pat<(divergent four), !con((dot $x, $y, 0), signs)>;
  }
}
defm UnsignedDot4 : DotOfBytes<UnsignedByteProduct, V_DOT4_U32_U8>;
defm SignedDot4 : DotOfBytes<SignedByteProduct, V_DOT4_I32_I8>;
defm BothSignedDot4 : DotOfBytes<SignedByteProduct, V_DOT4_I32_IU8, (ins 3)>;
def : Order<[UnsignedDot4, SignedDot4, BothSignedDot4, UnsignedDot2, SignedDot2]>;

// The instruction flushes f32 denormals, and the order of its sums and roundings is not documented.
def widened_low : Fragment<(ins $x), [(fpext (f16 (bitcast (i16 (trunc i32:$x)))))]>;
def widened_high : Fragment<(ins $x), [(widened_low (lshr $x, 16))]>;
def loose_fma : Fragment<(ins $x, $y, $z), [(f32 (contract (reassoc (fma $x, $y, $z))))]>;
def float_dot : Fragment<(ins $x, $y, $z), [
  (loose_fma (widened_low $x), (widened_low $y), (one_use (loose_fma (widened_high $x), (widened_high $y), $z))),
  (loose_fma (widened_high $x), (widened_high $y), (one_use (loose_fma (widened_low $x), (widened_low $y), $z)))]>;
def FloatDot2 : Pat<(float_dot $x, $y, $z), (V_DOT2_F32_F16 $x, $y, $z)> { let Unless = [F32Denormals]; }
