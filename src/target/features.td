// What tells one GPU, or one function's modes, from another. gpu.rs says which GPU has what.

/// Whatever has this feature has those that it implies.
class Feature<list<Feature> implies = [], list<Feature> excludes = []> {
  list<Feature> Implies = implies;
  /// Features that nothing with this one has.
  list<Feature> Excludes = excludes;
}

// Generations. A GPU has exactly one of Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx11 and Gfx12. Only records, rules and the
// tables of this folder name them. Every later GPU has those that end in `Plus`, so they are not for what a later GPU
// has dropped.
def Gfx7Plus : Feature;
def Gfx8Plus : Feature<[Gfx7Plus]>;
def Gfx9Plus : Feature<[Gfx8Plus]>;
def Gfx10Plus : Feature<[Gfx9Plus]>;
def Gfx1030Plus : Feature<[Gfx10Plus]>;
def Gfx11Plus : Feature<[Gfx1030Plus]>;
def Gfx12Plus : Feature<[Gfx11Plus]>;
def Gfx6 : Feature<[], [Gfx7Plus]>;
def Gfx7 : Feature<[Gfx7Plus], [Gfx8Plus]>;
def Gfx8 : Feature<[Gfx8Plus], [Gfx9Plus]>;
def Gfx9 : Feature<[Gfx9Plus], [Gfx10Plus]>;
/// A gfx9 GPU has exactly one of Vega and Cdna1 to Cdna4: gfx900 to gfx90c, gfx908, gfx90a, gfx942, and gfx950.
def Vega : Feature<[Gfx9]>;
def Cdna : Feature<[Gfx9], [Vega]>;
def Cdna2Plus : Feature<[Cdna]>;
def Cdna3Plus : Feature<[Cdna2Plus]>;
def Cdna1 : Feature<[Cdna], [Cdna2Plus]>;
def Cdna2 : Feature<[Cdna2Plus], [Cdna3Plus]>;
def Cdna3 : Feature<[Cdna3Plus]>;
def Cdna4 : Feature<[Cdna3Plus], [Cdna3]>;
def Gfx10 : Feature<[Gfx10Plus], [Gfx11Plus]>;
/// gfx1030 to gfx1036.
def Gfx103 : Feature<[Gfx10, Gfx1030Plus]>;
def Gfx11 : Feature<[Gfx11Plus], [Gfx12Plus]>;
def Gfx12 : Feature<[Gfx12Plus]>;

// Instructions.
/// Buffer instructions take a 64-bit address in VGPRs.
def Addr64 : Feature;
/// The flat_* instructions.
def FlatInstructions : Feature<[Gfx7Plus]>;
/// The global_* instructions.
def GlobalInstructions : Feature<[Gfx9Plus, FlatInstructions]>;
/// A vector memory or LDS access may move three dwords.
def ThreeDwordAccesses : Feature<[Gfx7Plus]>;
/// An LDS access may move more than two dwords from one address.
def WideLdsAccesses : Feature<[Gfx7Plus]>;
/// Vector instructions on 16-bit integers and floats.
def HalfArithmetic : Feature<[Gfx8Plus]>;
/// The v_pk_* instructions, which work on two 16-bit lanes at once.
def PackedArithmetic : Feature<[Gfx9Plus, HalfArithmetic]>;
/// A short instruction may take its first source from another lane of its row.
def DppEncoding : Feature<[Gfx8Plus]>;
/// The DPP controls wave_* and row_bcast.
def DppAcrossRows : Feature<[DppEncoding]>;
/// The DPP controls row_share and row_xmask.
def DppRowSharing : Feature<[DppEncoding]>;
/// With DPP, the second source of the long encoding need not be a VGPR.
def DppScalarSource : Feature<[Gfx11Plus]>;
/// v_fma_f32 is as fast as a multiplication.
def FastFma32 : Feature;
/// v_mad_f32, v_mac_f32, v_madak_f32 and v_madmk_f32.
def MadMac32 : Feature;
/// v_fmac_f32 and v_xnor_b32.
def Fmac32 : Feature<[Gfx9Plus]>;
def DotProducts : Feature<[Fmac32]>;
/// v_mad_mix_f32 and its kin.
def MadMix : Feature<[Gfx9]>;
/// v_fma_mix_f32 and its kin.
def FmaMix : Feature<[Gfx9Plus]>;
/// A mixed-precision instruction keeps f16 denormals where the mode does. Without this it may flush them.
def MixKeepsDenormals : Feature<[FmaMix]>;
/// Format accesses with 16-bit components take a register for each.
def UnpackedD16 : Feature<[Gfx8]>;
/// Each 16-bit result has zeros above it.
def ZeroesHighHalf : Feature<[Gfx8]>;
/// The long encoding takes a literal.
def LongLiteral : Feature<[Gfx10Plus]>;
/// 1/(2 pi) is an inline constant.
def InlineInverseTwoPi : Feature<[Gfx8Plus]>;
/// An instruction whose result is no float may have the clamp bit.
def IntegerClamp : Feature<[Gfx8Plus]>;
/// Short vector ALU instructions have a form that selects bytes and words.
def SdwaEncoding : Feature<[Gfx8Plus]>;
/// That form reads SGPRs as well as VGPRs.
def SdwaScalarSources : Feature<[SdwaEncoding, Gfx9Plus]>;
/// A source of type f16 takes inline constants.
def InlineF16 : Feature<[Gfx8Plus]>;
/// Scalar loads have a glc bit.
def ScalarGlc : Feature<[Gfx8Plus]>;
/// Typed accesses name their format with one number, not with a data format and a number format.
def UnifiedFormats : Feature<[Gfx10Plus]>;
/// A field of a buffer descriptor chooses its range check. Without it, the stride and the addressing mode do.
def ChosenRangeCheck : Feature<[Gfx10Plus]>;
/// A field of a buffer descriptor gives the size of a swizzled element. Without it, that is a dword.
def ChosenSwizzleElement : Feature;
/// Stores count on vscnt, not on vmcnt.
def StoreCounter : Feature<[Gfx10Plus]>;
def SupportsWave32 : Feature<[Gfx10Plus]>;
/// Compute units come in pairs, and a workgroup spans both unless it is in `CuMode`.
def WorkgroupProcessors : Feature<[Gfx10Plus]>;
def SupportsXnack : Feature;
/// A comparison in the SDWA encoding may write any SGPRs, not only vcc.
def SdwaCompareAnyMask : Feature<[Gfx9Plus]>;
/// A pixel shader that the driver expects no colour and no depth from may end without an export.
def OptionalExport : Feature;
def SupportsSramEcc : Feature;
/// The scalar unit adds, multiplies, compares and converts floats of 16 and 32 bits.
def ScalarFloats : Feature<[Gfx11Plus]>;
/// A scalar load may move a byte, a half or three dwords.
def OddScalarLoads : Feature<[Gfx12Plus]>;
/// The hardware gives each wave its scratch, which the scratch_* instructions reach without a descriptor.
def ArchitectedScratch : Feature<[Gfx9Plus]>;
/// In the short encoding, bit 7 of a 16-bit operand's VGPR number picks the high half.
def NamedHalves : Feature<[Gfx11Plus]>;
/// Two short instructions of a wave32 may issue as one.
def DualIssue : Feature<[Gfx11Plus]>;
/// In a pair of moves the second reads through another port, so their sources may share a bank.
def PairedMovesShareBanks : Feature<[DualIssue]>;
/// Cache bits are a hint and a scope, and not glc, slc and dlc.
def CacheScopes : Feature<[Gfx12Plus]>;
/// The scalar offset of a buffer access is a register, or null for zero.
def ScalarOffsetIsRegister : Feature<[Gfx12Plus]>;
/// There is no IEEE mode, and clamping always turns a NaN into zero.
def FixedNanModes : Feature<[Gfx12Plus]>;
/// A buffer descriptor may multiply its stride.
def ScaledStrides : Feature<[Gfx12Plus]>;
/// Typed accesses number their formats in six bits. The rest of a buffer descriptor has changed with that.
def CompactFormats : Feature<[Gfx11Plus, UnifiedFormats]>;
/// There are AGPRs, a second bank of registers with lanes, for the sums of matrix products.
def Accumulators : Feature<[Cdna]>;
/// A wave's AGPRs follow its VGPRs in one file. Either may hold a sum, and tuples start at even numbers.
def UnifiedRegisters : Feature<[Cdna2Plus, Accumulators]>;
/// The firmware may put a kernel's first arguments in SGPRs.
def PreloadedArguments : Feature;
/// The conversions and matrix products of 8-bit floats.
def EightBitFloats : Feature<[Gfx9Plus]>;
/// Those floats have one zero, one NaN and no infinity, and half the value for the same bits.
def UnsignedZeroFloats : Feature<[Cdna3, EightBitFloats]>;
/// Matrix products of floats with ten bits of fraction.
def ReducedFloats : Feature<[Cdna3]>;
/// In a matrix product of doubles, the bits of `blgp` negate the sources.
def NegatedDoubles : Feature<[Cdna3Plus]>;
/// Float atomics work on fine-grained memory too, as long as it is the device's own or only the device takes part.
def FineGrainedFloatAtomics : Feature;

// Quirks.
/// An atomic sum of f32 in global memory flushes denormals in every mode.
def AtomicSumFlushes : Feature;
/// A scratch access goes wrong if the low two bits of its VGPR and of the rest of its address carry.
def ScratchCarryBug : Feature<[Gfx11]>;
/// A 64-bit shift may misread an amount that is in the last VGPR of a group of eight, if the wave has no further group.
def ShiftAmountBug : Feature<[Cdna2]>;
/// A dot product cannot choose among the halves of its sources.
def DotSelectionBug : Feature<[Cdna3Plus]>;
/// Several kinds of vector result come too late for the next instruction, and every wide store reads its data late.
def LateForwarding : Feature<[Cdna3Plus]>;
/// m0 bounds LDS addresses.
def LdsNeedsM0 : Feature;
/// A negative LDS base is out of range, whatever offset is added.
def LdsBaseRangeChecked : Feature;
/// A negative VGPR offset into scratch is out of range, whatever offset is added.
def ScratchBaseRangeChecked : Feature;
/// A flat access reaches scratch only a dword at a time.
def DwordFlatScratch : Feature;
/// A fault replays a whole run of vector memory instructions, as it does one of scalar loads.
def ReplaysVectorClauses : Feature;
/// The GPU is one of those reported to hang when a scalar buffer load spans into an unmapped page.
def SbufferPageHang : Feature<[Gfx9]>;
/// A buffer access with a scalar offset is not clamped to the buffer's range.
def ScalarOffsetBreaksClamp : Feature;
/// vccz is right only if vcc was written after the last scalar load returned.
def StaleVcczBug : Feature;
/// v_frexp_* are wrong for infinities and NaNs.
def FrexpBug : Feature;
/// Minimum, maximum and median pass a denormal on in every mode.
def MinMaxKeepDenormals : Feature;
/// v_interp_p1_f32 may not overwrite its source.
def SixteenLdsBanks : Feature;
/// Every function has to declare 96 SGPRs.
def SgprInitBug : Feature;
/// A store of more than two dwords is still reading its data when the next instruction starts.
def WideStoreReadsLate : Feature;
/// A flat access of several dwords that reaches LDS has to be naturally aligned.
def LdsMisalignedBug : Feature;
/// Some instructions overtake earlier ones, however far back those are.
def MissingInterlocks : Feature<[Gfx10]>;
/// A vector ALU instruction runs a wave64 as two halves, so the first must not write an SGPR that the second reads.
def TwoPassWave64 : Feature;
/// ds_permute_b32 and ds_bpermute_b32 stay within each 32 lanes.
def PermutesWithinHalves : Feature;
/// A branch whose offset is 0x3f misbehaves.
def BranchOffsetBug : Feature<[Gfx10]>;
/// The result of a 64-bit multiply-add may not overlap its sources.
def WideMadBug : Feature<[Gfx11]>;
/// A vector instruction may read a transcendental result before it is written.
def TranscendentalUseBug : Feature<[Gfx11]>;
/// `s_trap 2` may act as a no-op.
def TrapIgnoredBug : Feature<[Gfx11]>;
/// A kernel in wave32 has to be given at least 16 SGPRs.
def SixteenSgprsBug : Feature<[Gfx11]>;
/// A shader has to run at a raised priority, and to lower it after its exports.
def ExportPriorityBug : Feature<[Gfx11]>;
/// Once a vector instruction has read an SGPR, as a lane mask in wave64 or in any way, later results in it may be late.
def MaskRewriteBug : Feature<[Gfx11]>;
def SgprRewriteBug : Feature<[Gfx12]>;
/// Vector loads finish in order, but may write their results in any.
def UnorderedLoadWrites : Feature<[Gfx12Plus]>;
/// s_getpc_b64 extends the 48 bits of an address with zeros, and not with their sign.
def UnsignedProgramCounter : Feature<[Gfx12Plus]>;

// Modes of a function.
def Wave32 : Feature<[Gfx10Plus], [Wave64]>;
def Wave64 : Feature;
/// A faulting access may be replayed.
def Xnack : Feature;
/// A workgroup stays on one compute unit.
def CuMode : Feature;
def Ieee : Feature;
def F32Denormals : Feature;
def F16F64Denormals : Feature;
/// The caller or the driver may flush the denormals that the two features above keep.
def DynamicDenormals : Feature;
/// The clamp bit passes a NaN on. With DX10 clamping it gives 0.
def ClampKeepsNan : Feature;
def NoTrapHandler : Feature;
def Hsa : Feature;
def UnalignedGlobalAccess : Feature;
def UnalignedLdsAccess : Feature;
def UnalignedScratchAccess : Feature;
/// Global memory is reached with FLAT instructions.
def FlatForGlobal : Feature<[Gfx7Plus]>;
/// A scalar buffer load of several dwords must not span two pages.
def BuggySbufferXn : Feature;
