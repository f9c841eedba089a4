// Matrix products. Each accumulates in place.

multiclass Multiply<Operation product, Instruction instruction> {
  defvar factor = instruction.Sources[0].Type;
  defvar sum = instruction.Results[0].Type;
  foreach controls = !if(instruction.IsInteger, [0, 1, 2, 3], !if(instruction.HasHalves, [0, 1], [0])) in {
    defvar result = !con((instruction $x, $y, $z), !if(!or(instruction.IsInteger, instruction.HasHalves), (ins controls), (ins)));
    def _#controls : Pat<(sum (product factor:$x, $y, $z, controls, 0)), result>;
    if instruction.IsInteger then
      def _#controls#_saturating : Pat<(sum (product factor:$x, $y, $z, controls, -1)), (clamp result)>;
  }
}

foreach matrices = AllMatrices in
  foreach generation = !if(!and(!eq(matrices.Depth, 16), !not(matrices.HasSmallFloats)), ["", "_gfx11"], [""]) in
    foreach wave = ["_w32", "_w64"] in {
      defvar name = MatrixName<matrices>.Text#generation#wave;
      defm Product_#name : Multiply<!cast<Operation>(matrices.Operation), !cast<Instruction>("V_"#name)>;
    }
