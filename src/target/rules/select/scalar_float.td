// Floating point on the scalar unit, where all lanes agree and no operand is in a VGPR.

foreach type = [f16, f32] in {
  defvar suffix = "_F"#type.Bits;
  foreach row = [[fadd, "ADD"], [fsub, "SUB"], [fmul, "MUL"], [native_min, "MIN"], [native_max, "MAX"], [minimum, "MINIMUM"],
                 [maximum, "MAXIMUM"]] in {
    defvar operation = row[0];
    def Scalar_#operation#_#type : Pat<(uniform (type (operation $x, $y))), (!cast<Instruction>("S_"#row[1]#suffix) $x, $y)>;
  }
  foreach row = [[ftrunc, "TRUNC"], [ceil, "CEIL"], [floor, "FLOOR"], [rint, "RNDNE"]] in {
    defvar operation = row[0];
    def Scalar_#operation#_#type : Pat<(uniform (type (operation $x))), (!cast<Instruction>("S_"#row[1]#suffix) $x)>;
  }
  def Scalar_fma_#type : Pat<(uniform (type (fma $x, $y, $z))), (!cast<Instruction>("S_FMAC"#suffix) $x, $y, $z)>;
  foreach relation = FloatRelations in {
    defvar holds = relation.Holds;
    defm relation.Name#_#type#_
        : ScalarComparison<(holds type:$x, $y), (scc (!cast<Instruction>("S_CMP_"#relation.Vector#type.Bits) $x, $y))>;
  }
}

foreach row = [[fptoui, i32, f32, S_CVT_U32_F32], [fptosi, i32, f32, S_CVT_I32_F32], [fptoui_sat, i32, f32, S_CVT_U32_F32],
               [fptosi_sat, i32, f32, S_CVT_I32_F32], [uitofp, f32, i32, S_CVT_F32_U32], [sitofp, f32, i32, S_CVT_F32_I32],
               [fpext, f32, f16, S_CVT_F32_F16], [fptrunc, f16, f32, S_CVT_F16_F32]] in {
  defvar conversion = row[0];
  defvar to = row[1];
  defvar from = row[2];
  defvar instruction = row[3];
  def Scalar_#conversion : Pat<(uniform (to (conversion from:$x))), (instruction $x)>;
}
def ScalarSelectFloat : Pat<(uniform (f32 (select $c, $yes, $no))), (S_CSELECT_B32 $yes, $no, (as_scc $c))> {
  let Requires = [ScalarFloats];
}
