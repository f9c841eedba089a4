// Matrix products that may be several at once, each in a block of lanes.

/// The elements are each an `Element` of target/matrix/. `Size` counts the rows and the columns of the sum, and `Depth`
/// the products in one of its elements. The numbers of dwords are those in one lane.
class BlockMatrices<string intrinsic, string first, string second, string sum, int size, int depth, int blocks,
                    int factor_dwords, bit is_sparse = 0> {
  string First = first;
  string Second = second;
  string Sum = sum;
  int Size = size;
  int Depth = depth;
  int Blocks = blocks;
  bit IsSparse = is_sparse;
  int FactorDwords = factor_dwords;
  int SumDwords = !if(!eq(sum, "F64"), !if(!eq(size, 4), 2, 8),
                      !if(!eq(size, 4), 4, !mul(blocks, !if(!eq(size, 32), 16, 4))));
  string Family = !if(is_sparse, "smfmac", "mfma");
  string Dimensions = size#"x"#size#"x"#depth;
  string Elements = !tolower(first#!if(!or(!eq(first, "FP8"), !eq(first, "BF8")), "_"#second, ""));
  string Intrinsic = "llvm.amdgcn."#Family#"."#!tolower(sum)#"."#Dimensions#intrinsic;
  string Operation = Family#"_"#!tolower(sum)#"_"#Dimensions#"_"#Elements#!if(!eq(intrinsic, "bf16.1k"), "_1k", "");
  /// The first CDNA generation that has it, and the last.
  int From = 1;
  int Until = 4;
  /// What follows the dimensions in LLVM's name for the instruction.
  string MirSuffix = !toupper(intrinsic);
}
class Lasting<int from, int until, string intrinsic, string element, int size, int depth, int blocks, int dwords,
              string mir = !toupper(intrinsic)>
    : BlockMatrices<intrinsic, element, element, !if(!eq(element, "I8"), "I32", !if(!eq(element, "F64"), "F64", "F32")),
                    size, depth, blocks, dwords> {
  let From = from;
  let Until = until;
  let MirSuffix = mir;
}
class SmallFloats<string first, string second, int size, int depth, int dwords, bit is_sparse, int from = 3>
    : BlockMatrices<!tolower("."#first#"."#second), first, second, "F32", size, depth, 1, dwords, is_sparse> {
  let From = from;
  let MirSuffix = "_"#first#"_"#second;
}
class SparseMatrices<string element, int size, int depth, int dwords>
    : BlockMatrices<"."#!tolower(element), element, element, !if(!eq(element, "I8"), "I32", "F32"), size, depth, 1, dwords, 1> {
  let From = !if(!eq(dwords, 2), 3, 4);
  let MirSuffix = "_"#element;
}

/// Several blocks of a small depth.
class InBlocks<int size, int blocks> {
  list<BlockMatrices> All = [
    Lasting<1, 4, "f32", "F32", size, 1, blocks, 1>, Lasting<1, 4, "f16", "F16", size, 4, blocks, 2>,
    Lasting<1, 4, "i8", "I8", size, 4, blocks, 1>, Lasting<1, 2, "bf16", "BF16", size, 2, blocks, 1>,
    Lasting<2, 4, "bf16.1k", "BF16", size, 4, blocks, 2, "BF16_1K">];
}
/// One block. With a dword of each factor in each lane, it has a depth of `words` dwords.
class Whole<int size, int words> {
  list<list<string>> Pairs = [["FP8", "FP8"], ["FP8", "BF8"], ["BF8", "FP8"], ["BF8", "BF8"]];
  list<BlockMatrices> All = !listconcat([
    Lasting<1, 4, "f32", "F32", size, words, 1, 1>, Lasting<1, 4, "f16", "F16", size, !mul(words, 4), 1, 2>,
    Lasting<1, 2, "i8", "I8", size, !mul(words, 4), 1, 1>, Lasting<1, 2, "bf16", "BF16", size, !mul(words, 2), 1, 1>,
    Lasting<2, 4, "bf16.1k", "BF16", size, !mul(words, 4), 1, 2, "BF16_1K">,
    Lasting<3, 4, ".i8", "I8", size, !mul(words, 8), 1, 2, "I8">,
    Lasting<3, 3, ".xf32", "XF32", size, !mul(words, 2), 1, 2, "XF32">,
    Lasting<4, 4, ".f16", "F16", size, !mul(words, 8), 1, 4, "_F16">,
    Lasting<4, 4, ".bf16", "BF16", size, !mul(words, 8), 1, 4, "_BF16">,
    Lasting<4, 4, ".i8", "I8", size, !mul(words, 16), 1, 4, "_I8">],
    !foreach(pair, Pairs, SmallFloats<pair[0], pair[1], size, !mul(words, 8), 2, 0>),
    !foreach(dwords, [2, 4], SparseMatrices<"F16", size, !mul(words, !mul(dwords, 4)), dwords>),
    !foreach(dwords, [2, 4], SparseMatrices<"BF16", size, !mul(words, !mul(dwords, 4)), dwords>),
    !foreach(dwords, [2, 4], SparseMatrices<"I8", size, !mul(words, !mul(dwords, 8)), dwords>),
    !foreach(pair, Pairs, SmallFloats<pair[0], pair[1], size, !mul(words, 16), 2, 1>),
    !foreach(pair, Pairs, SmallFloats<pair[0], pair[1], size, !mul(words, 32), 4, 1, 4>));
}
defvar AllBlockMatrices = !listconcat(
    InBlocks<32, 2>.All, InBlocks<16, 4>.All, InBlocks<4, 16>.All, Whole<32, 2>.All, Whole<16, 4>.All,
    [Lasting<2, 4, "f64", "F64", 16, 4, 1, 2>, Lasting<2, 4, "f64", "F64", 4, 4, 4, 2>]);

let SourceOfDivergence = 1 in {
  // The two factors and the addend, as dwords. Then `cbsz`, `abid` and `blgp`; or the indices, `cbsz` and `abid`.
  foreach matrices = AllBlockMatrices in
    def ""#matrices.Operation : CrossLane<T, [U, ThirdType, T, i32, i32, i32], [matrices.Intrinsic]>;

  // The factors and the addend; the formats of the factors; and for each factor the byte of its scale, and the scale.
  foreach dimensions = ["16x16x128", "32x32x64"] in
    def "mfma_scale_f32_"#dimensions : CrossLane<T, [U, ThirdType, T, i32, i32, i32, i32, i32, i32],
                                                 ["llvm.amdgcn.mfma.scale.f32."#dimensions#".f8f6f4"]>;
}
