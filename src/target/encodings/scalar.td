// The layouts of the scalar ALU.

defvar ScalarResult = OperandAt<"dst", "Source", 22, 16>;
defvar FirstScalar = OperandAt<"src0", "Source", 7, 0>;
defvar SecondScalar = OperandAt<"src1", "Source", 15, 8>;
defvar ShortConstant = OperandAt<"value", "AnySign", 15, 0>;

let Literal = 1 in {
  def : Layout<"Sop2", 1, [Fixed<31, 30, 0x2>, OpcodeAt<[At<29, 23>]>, ScalarResult, SecondScalar, FirstScalar,
                           OperandAt<"src2", "Source", 15, 8>]>;
  def : Layout<"Sop1", 1, [Fixed<31, 23, 0x17d>, ScalarResult, OpcodeAt<[At<15, 8>]>, FirstScalar,
                           OperandAt<"value", "Unsigned", 7, 0>]>;
  def : Layout<"Sopc", 1, [Fixed<31, 23, 0x17e>, OpcodeAt<[At<22, 16>]>, SecondScalar,
                           OperandAt<"value", "Unsigned", 11, 8>, FirstScalar]>;
  def : Layout<"Sopk", 1, [Fixed<31, 28, 0xb>, OpcodeAt<[At<27, 23>]>, ScalarResult,
                           OperandAt<"src0", "Source", 22, 16>, ShortConstant]>;
}
def : Layout<"Sopp", 1, [Fixed<31, 23, 0x17f>, OpcodeAt<[At<22, 16>]>, ShortConstant,
                         OperandAt<"target", "Signed", 15, 0>]>;
