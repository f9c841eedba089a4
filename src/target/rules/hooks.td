// The addressing modes. An offset is given in the unit of the instruction's field.

// A scalar load's base, and its offset: in the field, as gfx7's literal, in an SGPR, or in both an SGPR and the field.
def ScalarImm : Hook<[i64, i32]>;
def ScalarLiteral : Hook<[i64, i32]>;
def ScalarSgpr : Hook<[i64, i32]>;
def ScalarSgprImm : Hook<[i64, i32, i32]>;

// The same for the offset of a scalar buffer load. The register of `SmemSgpr` may be per-lane.
def SmemImm : Hook<[i32]>;
def SmemLiteral : Hook<[i32]>;
def SmemSgpr : Hook<[i32]>;
def SmemSgprImm : Hook<[i32, i32]>;

/// A buffer offset that is all immediate.
def BufferImm : Hook<[i32]>;
/// A buffer offset as a VGPR and an immediate.
def BufferVgpr : Hook<[i32, i32]>;

/// Descriptor, scalar offset, immediate.
def ScratchImm : Hook<[v4i32, i32, i32]>;
/// VGPR, descriptor, scalar offset, immediate.
def ScratchVgpr : Hook<[i32, v4i32, i32, i32]>;

/// Where scratch is architected: an address that is all immediate.
def PrivateImm : Hook<[i32]>;

// A register and an immediate.
def PrivateSgpr : Hook<[i32, i32]>;
def PrivateVgpr : Hook<[i32, i32]>;
def LdsAddress : Hook<[i32, i32]>;
def FlatAddress : Hook<[i64, i32]>;
def GlobalVector : Hook<[i64, i32]>;
/// Uniform base, unsigned VGPR offset, immediate.
def GlobalScalar : Hook<[i64, i32, i32]>;

// Global memory on gfx6 and gfx7: a uniform base, a per-lane address, or both; then a scalar offset and an immediate.
def UniformAddress : Hook<[i64, i32, i32]>;
def PerLaneAddress : Hook<[i64, i32, i32]>;
def BasedAddress : Hook<[i64, i64, i32, i32]>;

// A product that nothing else uses, of the same byte of two words: the words, and 1 shifted left by the byte's number.
def UnsignedByteProduct : Hook<[i32, i32, i32]>;
def SignedByteProduct : Hook<[i32, i32, i32]>;
