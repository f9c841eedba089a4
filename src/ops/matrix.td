// Matrix products across the wave.

/// The elements of the two factors and of the sum, each an `Element` of target/matrix/; the dwords in a row of a
/// factor; and the elements in it.
class Matrices<string first, string second, string sum, int row_dwords, int depth = 16> {
  string First = first;
  string Second = second;
  string Sum = sum;
  int RowDwords = row_dwords;
  int Depth = depth;
  bit HasSmallFloats = !or(!eq(first, "FP8"), !eq(first, "BF8"));
  bit HasNarrowSum = !or(!eq(sum, "F16"), !eq(sum, "BF16"));
  string Name = !tolower(sum#".16x16x"#depth#"."#first#!if(HasSmallFloats, "."#second, ""));
  string Operation = !tolower("wmma_"#sum#"_"#first#!if(!eq(first, second), "", "_"#second)#!if(!eq(depth, 16), "", "_k"#depth));
}
defvar AllMatrices = [
  Matrices<"F16", "F16", "F32", 8>, Matrices<"BF16", "BF16", "F32", 8>,
  Matrices<"F16", "F16", "F16", 8>, Matrices<"BF16", "BF16", "BF16", 8>,
  Matrices<"IU8", "IU8", "I32", 4>, Matrices<"IU4", "IU4", "I32", 2>, Matrices<"IU4", "IU4", "I32", 4, 32>,
  Matrices<"FP8", "FP8", "F32", 4>, Matrices<"FP8", "BF8", "F32", 4>,
  Matrices<"BF8", "FP8", "F32", 4>, Matrices<"BF8", "BF8", "F32", 4>];

// The two factors and the addend, as dwords; then the controls; then whether an integer sum saturates. For integers bit n
// of the controls says that factor n is signed. For a 16-bit sum they say that it is in the high halves.
foreach matrices = AllMatrices in
  def ""#matrices.Operation : CrossLane<T, [U, U, T, i32, i1], ["llvm.amdgcn.wmma."#matrices.Name]> {
    let SourceOfDivergence = 1;
  }
