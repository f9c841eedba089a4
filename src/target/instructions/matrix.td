// Matrix products across the wave: $dst = $src0 * $src1 + $src2, on matrices of 16 rows. The layout of each in lanes and
// registers is in matrix/mod.rs.

/// The fields are those of `MatrixShape` in matrix/mod.rs.
class MatrixProduct<Matrices matrices, Feature generation, Feature wave, ValueType factor, ValueType sum, Accepts addend,
                    string mnemonic>
    : Instruction<mnemonic, "Matrix", [Vgpr<"dst", sum>]> {
  bit IsInteger = !eq(matrices.Sum, "I32");
  bit HasHalves = !and(!eq(generation, Gfx11), matrices.HasNarrowSum);
  let Sources = !listconcat([Vgpr<"src0", factor>, Vgpr<"src1", factor>, Operand<"src2", sum, addend>],
                            !if(!or(IsInteger, HasHalves), [Controls], []));
  let Notation = !if(IsInteger, "Signs", !if(HasHalves, "SumHalf", "Number"));
  let Requires = [generation, wave];
  let Reads = [EXEC];
  let Roles = ["MATRIX"];
  let Convergent = 1;
  let IgnoresExec = 1;
  let EarlyClobber = 1;
  bit Long = 1;
  bit Clamp = IsInteger;
  list<string> Elements = [matrices.First, matrices.Second, matrices.Sum];
  string Product = matrices.Operation;
  int Depth = matrices.Depth;
  bit RepeatsFactors = !eq(generation, Gfx11);
}

class MatrixName<Matrices matrices> {
  string Text = "WMMA_"#matrices.Sum#"_16X16X"#matrices.Depth#"_"#matrices.First
                #!if(matrices.HasSmallFloats, "_"#matrices.Second, "");
}

defvar SignedFactors = [MirControl<0, 0, 1>, MirSources[0], MirControl<1, 1, 1>, MirSources[1]];
defvar PlainFactors = !listconcat(MirModified[0], MirModified[1]);

/// The compiler uses the form that accumulates in place. `factor` and `sum` count the dwords in each lane.
multiclass MatrixForms<Matrices matrices, Feature generation, Feature wave, int factor, int sum, list<MirSlot> slots,
                       string mir> {
  def _any : MatrixProduct<matrices, generation, wave, Tuples[factor], Tuples[sum], VgprOrInline,
                           "v_"#!tolower(MatrixName<matrices>.Text)>;
  def "" : MatrixProduct<matrices, generation, wave, Tuples[factor], Tuples[sum], InVgpr,
                         "v_"#!tolower(MatrixName<matrices>.Text)> {
    let Untied = !cast<Instruction>(NAME#"_any");
    let Tied = "src2";
    let MirNames = [MirName<generation, mir>];
    let MirSlots = slots;
  }
}

// Each wave size has the dwords of a sum of 32-bit and of 16-bit elements, and of a gfx12 factor by the dwords of its rows.
foreach matrices = AllMatrices in
  foreach row = [[Wave32, "w32", 8, 4, [0, 0, 1, 0, 2, 0, 0, 0, 4]], [Wave64, "w64", 4, 2, [0, 0, 1, 0, 1, 0, 0, 0, 2]]] in {
    defvar name = "V_"#MatrixName<matrices>.Text;
    defvar is_integer = !eq(matrices.Sum, "I32");
    if !and(!eq(matrices.Depth, 16), !not(matrices.HasSmallFloats)) then
      defm name#_gfx11_#row[1] : MatrixForms<matrices, Gfx11, row[0], matrices.RowDwords, row[2],
          !if(is_integer, !listconcat(SignedFactors, MirModified[2], [MirClamp, MirZero, MirZero]),
              !listconcat(PlainFactors, !if(matrices.HasNarrowSum, [MirControl<2, 0, 4>, MirSources[2], MirZero, MirZero], MirModified[2]),
                          [MirZero, MirZero])),
          name#"_twoaddr_"#row[1]>;
    defm name#_#row[1] : MatrixForms<matrices, Gfx12, row[0], row[4][matrices.RowDwords], !if(matrices.HasNarrowSum, row[3], row[2]),
        !if(is_integer, !listconcat(SignedFactors, [MirSources[2], MirClamp, MirZero]),
            !listconcat(!if(matrices.HasSmallFloats, [MirSources[0], MirSources[1]], PlainFactors), MirModified[2], [MirZero, MirZero])),
        name#"_"#row[1]#"_twoaddr">;
  }
