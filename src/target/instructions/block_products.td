// AGPRs, and the matrix products that have their sums there. target/matrix/blocks.rs says where the elements lie.

class AccumulatorMove<string name, string format, Operand result, Operand source>
    : Instruction<"v_accvgpr_"#name, format, [result], [source]>, Structural {
  let Requires = [Accumulators];
  let Reads = [EXEC];
  let Roles = ["ACCUMULATOR_MOVE"];
  bit Long = !eq(format, "Vop3");
}
def V_ACCVGPR_READ_B32 : AccumulatorMove<"read", "Vop3", Vgpr<"dst">, Operand<"src0", i32, InAgpr>>;
def V_ACCVGPR_WRITE_B32 : AccumulatorMove<"write", "Vop3", Operand<"dst", i32, InAgpr>, VectorOperand<"src0", i32>>;
def V_ACCVGPR_MOV_B32 : AccumulatorMove<"mov_b32", "Vop1", Operand<"dst", i32, InAgpr>, Operand<"src0", i32, InAgpr>> {
  let Requires = [UnifiedRegisters];
}

/// What tells one instruction from another, apart from where its sum is. `others` follow the addend.
class BlockVariant<BlockMatrices matrices, string name, string operation, string mnemonic, string newer, int first, int second,
                   list<Operand> others, list<MirSlot> slots, string notation> {
  BlockMatrices Matrices = matrices;
  string Name = name;
  string Operation = operation;
  string Mnemonic = mnemonic;
  string NewerMnemonic = newer;
  list<Operand> Factors = [Vgpr<"src0", Tuples[first]>, Vgpr<"src1", Tuples[second]>];
  ValueType Sum = !if(!eq(matrices.SumDwords, 32), v32i32, Tuples[!if(!eq(matrices.SumDwords, 32), 0, matrices.SumDwords)]);
  list<Operand> Others = others;
  list<MirSlot> Slots = !listconcat([MirSources[0], MirSources[1]], slots);
  string Notation = notation;
}

class BlockProduct<BlockVariant variant, Accepts result, Accepts addend>
    : Instruction<variant.Mnemonic, "Mfma", [Operand<"dst", variant.Sum, result>],
                  !listconcat(variant.Factors, [Operand<"src2", variant.Sum, addend>], variant.Others)> {
  BlockMatrices Matrices = variant.Matrices;
  string Product = variant.Operation;
  let Spellings = [Spelling<Cdna3Plus, variant.NewerMnemonic>];
  let Requires = !listconcat([[Cdna, Cdna, Cdna2Plus, Cdna3Plus, Cdna4][Matrices.From]],
                             !if(!or(!eq(Matrices.First, "FP8"), !eq(Matrices.First, "BF8")), [EightBitFloats], []),
                             !if(!eq(Matrices.First, "XF32"), [ReducedFloats], []));
  let Unless = !if(!eq(Matrices.Until, 2), [Cdna3Plus], []);
  let Notation = variant.Notation;
  let Reads = [MODE, EXEC];
  let Roles = !if(!eq(Matrices.Sum, "F64"), ["MATRIX", "DOUBLE_MATRIX"], ["MATRIX"]);
  let Convergent = 1;
  let IgnoresExec = 1;
  let EarlyClobber = 1;
  bit Long = 1;
}

/// The compiler's two forms accumulate in place. The hardware's may have any operand in AGPRs, where its layout has a bit.
multiclass BlockForms<BlockVariant variant> {
  defvar is_sparse = variant.Matrices.IsSparse;
  defvar mir = variant.Name#!if(!and(!lt(4, variant.Matrices.SumDwords), !not(is_sparse)), "_mac", "");
  def _any : BlockProduct<variant, InVgpr, !if(is_sparse, InVgpr, VgprOrInline)> { let Tied = !if(is_sparse, "src2", ""); }
  let Untied = !cast<Instruction>(NAME#"_any"), Tied = "src2", MirSlots = variant.Slots in {
    def "" : BlockProduct<variant, InAgpr, InAgpr> {
      let MirNames = [MirName<Cdna, mir>];
      let InVgprs = !cast<Instruction>(NAME#"_vgprcd");
    }
    def _vgprcd : BlockProduct<variant, InVgpr, InVgpr> {
      let MirNames = [MirName<Cdna, mir#!if(is_sparse, "", "_vgprcd")>];
      let Unless = !if(!eq(variant.Matrices.Until, 2), [Cdna1, Cdna3Plus], [Cdna1]);
    }
  }
}

defvar Cbsz = Immediate<"cbsz">;
defvar Abid = Immediate<"abid">;
defvar Blgp = Immediate<"blgp">;

class BlockName<BlockMatrices matrices> {
  string Stem = "v_"#matrices.Family#"_"#!tolower(matrices.Sum)#"_"#matrices.Dimensions;
  string Text = !toupper(Stem)#matrices.MirSuffix;
  string Newer = Stem#!if(!eq(matrices.Blocks, 1), "", "_"#matrices.Blocks#"b")#"_"#matrices.Elements;
}
foreach matrices = AllBlockMatrices in {
  defvar name = BlockName<matrices>;
  defvar dwords = matrices.FactorDwords;
  defm name.Text : BlockForms<!if(matrices.IsSparse,
      BlockVariant<matrices, name.Text, matrices.Operation, name.Newer, name.Newer, dwords, !mul(dwords, 2),
                   [Vgpr<"src3">, Cbsz, Abid], [MirField<"Src3">, MirField<"Cbsz">, MirField<"Abid">, MirSources[2]], "Sparse">,
      BlockVariant<matrices, name.Text, matrices.Operation, !if(!lt(matrices.From, 3), !tolower(name.Text), name.Newer), name.Newer,
                   dwords, dwords, [Cbsz, Abid, Blgp], [MirSources[2], MirField<"Cbsz">, MirField<"Abid">, MirField<"Blgp">],
                   !if(!eq(matrices.Sum, "F64"), "Doubles", "Number")>)>;
}

// Here $cbsz and $blgp choose the formats of the factors, of 8, 6 or 4 bits and so of as many dwords. $src3 and $src4 are
// the scales.
defvar ChosenMatrices = [Lasting<4, 4, "", "CHOSEN", 16, 128, 1, 8>, Lasting<4, 4, "", "CHOSEN", 32, 64, 1, 8>];
class ChosenName<BlockMatrices matrices, string scale, int first, int second> {
  string Mnemonic = "v_mfma_"#scale#"f32_"#matrices.Dimensions#"_f8f6f4";
  string Text = !toupper(Mnemonic)#"_f"#first#"_f"#second;
}
foreach matrices = ChosenMatrices in
  foreach first = [8, 6, 4] in
    foreach second = [8, 6, 4] in {
      defvar operation = "mfma_scale_f32_"#matrices.Dimensions;
      defvar slots = [MirSources[2], MirField<"Cbsz">, MirField<"Blgp">];
      defvar plain = ChosenName<matrices, "", first, second>;
      defvar scaled = ChosenName<matrices, "scale_", first, second>;
      defm plain.Text : BlockForms<BlockVariant<matrices, plain.Text, operation, plain.Mnemonic, plain.Mnemonic, first, second,
                                                [Cbsz, Blgp], slots, "Formats">>;
      defm scaled.Text : BlockForms<BlockVariant<matrices, scaled.Text, operation, scaled.Mnemonic, scaled.Mnemonic, first, second,
          [Vgpr<"src3">, Vgpr<"src4">, Cbsz, Blgp, Immediate<"first_byte">, Immediate<"second_byte">],
          !listconcat(slots, [MirField<"Src3">, MirField<"Src4">, MirByte<"FirstByte">, MirByte<"SecondByte">]), "Scaled">>;
    }
