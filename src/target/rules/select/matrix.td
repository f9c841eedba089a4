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

// Products in blocks are selected with their sums in AGPRs. The fixup may move those to VGPRs.

foreach matrices = AllBlockMatrices in {
  defvar product = !cast<Operation>(matrices.Operation);
  defvar instruction = !cast<Instruction>(BlockName<matrices>.Text);
  defvar first = instruction.Sources[0].Type;
  defvar second = instruction.Sources[1].Type;
  defvar sum = instruction.Results[0].Type;
  def Product_#product : Pat<(sum !if(matrices.IsSparse, (product first:$x, second:$y, $z, $a, imm:$b, imm:$c),
                                      (product first:$x, second:$y, $z, imm:$a, imm:$b, imm:$c))),
                             (instruction $x, $y, $z, $a, $b, $c)>;
}

// As in LLVM, two scales that are the constant zero mean that there are none.
foreach matrices = ChosenMatrices in
  foreach first_dwords = [8, 6, 4] in
    foreach second_dwords = [8, 6, 4] in {
      defvar product = !cast<Operation>("mfma_scale_f32_"#matrices.Dimensions);
      defvar plain = !cast<Instruction>(ChosenName<matrices, "", first_dwords, second_dwords>.Text);
      defvar scaled = !cast<Instruction>(ChosenName<matrices, "scale_", first_dwords, second_dwords>.Text);
      defvar first = Tuples[first_dwords];
      defvar second = Tuples[second_dwords];
      defvar sum = plain.Results[0].Type;
      def Product_#scaled : Pat<(sum (product first:$x, second:$y, $z, imm:$f, imm:$g, imm:$i, $s, imm:$j, $t)),
                                (scaled $x, $y, $z, $s, $t, $f, $g, $i, $j)>;
      def Product_#plain : Pat<(sum (product first:$x, second:$y, $z, imm:$f, imm:$g, imm:$i, 0, imm:$j, 0)),
                               (plain $x, $y, $z, $f, $g)>;
    }
