// A product with 0.5, 2 or 4 as the output modifier of the instruction that gives the other factor. The hardware
// ignores the modifier in IEEE mode and while it keeps denormals, and it loses the sign of a zero.

multiclass Scaled<ValueType type, dag from, dag to> {
  defvar omod = !cast<Operation>("omod_"#type);
  foreach row = [["Halved", 0.5], ["Doubled", 2.0], ["Quadrupled", 4.0]] in
    def ""#row[0] : Pat<(type (nsz (fmul (one_use from), row[1]))), (omod to, row[1])> {
      let Unless = [Ieee, !if(!eq(type.Bits, 32), F32Denormals, F16F64Denormals)];
    }
}

foreach type = [f16, f32, f64] in {
  defm Sum_#type#_ : Scaled<type, (fadd $x, $y), (!cast<Instruction>("V_ADD_F"#type.Bits) $x, $y)>;
  defm Product_#type#_ : Scaled<type, (fmul $x, $y), (!cast<Instruction>("V_MUL_F"#type.Bits) $x, $y)>;
}
defm Difference_f32_ : Scaled<f32, (fsub $x, $y), (V_SUB_F32 $x, $y)>;
defm Fused_f32_ : Scaled<f32, (fma $x, $y, $z), (V_FMA_F32 $x, $y, $z)>;
defm Fused_f64_ : Scaled<f64, (fma $x, $y, $z), (V_FMA_F64 $x, $y, $z)>;
defm Mad_f32_ : Scaled<f32, (fmad $x, $y, $z), (V_MAD_F32 $x, $y, $z)>;
defm Reciprocal_f32_ : Scaled<f32, (rcp $x), (V_RCP_F32 $x)>;
