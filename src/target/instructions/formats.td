// The classes that instructions are written with. A record's name is LLVM's, without the suffix of an encoding.
//
// A record holds what is known of its instruction. Its opcode numbers and bit layouts are in ../encodings, which the
// build script joins to it by mnemonic. shapes.td names the lists of operands that Rust code writes out.

/// A lane mask: one SGPR in wave32, two in wave64.
def mask : ValueType<"int", 1>;

/// What may stand in an operand.
class Accepts;
def InSgpr : Accepts;
def InVgpr : Accepts;
def InAgpr : Accepts;
/// An SGPR or an inline constant.
def SgprOrInline : Accepts;
def VgprOrInline : Accepts;
/// An SGPR or any constant.
def ScalarSource : Accepts;
/// Any register or constant, within the limits of the encoding and the constant bus.
def VectorSource : Accepts;
/// A constant that always takes the literal.
def LiteralField : Accepts;
/// A number in the instruction word.
def ImmediateField : Accepts;
def BranchTarget : Accepts;
/// A register of either bank and any size.
def AnyRegister : Accepts;

/// `Name` is a `Field` of operands.rs, in snake case.
class Operand<string name, ValueType type, Accepts accepts> {
  string Name = name;
  ValueType Type = type;
  Accepts Accepts = accepts;
}
class Sgpr<string name, ValueType type = i32> : Operand<name, type, InSgpr>;
class Vgpr<string name, ValueType type = i32> : Operand<name, type, InVgpr>;
class Immediate<string name> : Operand<name, i32, ImmediateField>;
defvar Number = Immediate<"value">;
/// The bits that assembly writes as a modifier, and that choose what the instruction does.
defvar Controls = Immediate<"controls">;
defvar Label = Operand<"target", void, BranchTarget>;

/// A register that instructions read or write without naming it.
class Implicit;
foreach name = ["SCC", "VCC", "M0", "EXEC", "MODE", "FLAT_SCRATCH"] in
  def ""#name : Implicit;

/// The mnemonic on the GPUs that have a feature.
class Spelling<Feature feature, string text> {
  Feature Feature = feature;
  string Text = text;
}

/// One operand of LLVM's MIR: a `MirSlot` of instruction.rs.
class MirSlot<string slot> {
  string Slot = slot;
}
class MirField<string field> : MirSlot<"Operand(Field::"#field#")">;
class MirModifiers<int source> : MirSlot<"SourceModifiers("#source#")">;
/// The modifiers of a source, in which `flag` stands for a bit of $controls.
class MirControl<int source, int control, int flag>
    : MirSlot<"Control { source: "#source#", bit: "#control#", flag: "#flag#" }">;
class MirSelection<int source, int result_bit> : MirSlot<"Selection { source: "#source#", result_bit: "#result_bit#" }">;
class MirByte<string field> : MirSlot<"Byte(Field::"#field#")">;
defvar MirSources = !foreach(n, [0, 1, 2], MirField<"Src"#n>);
defvar MirModified = !foreach(n, [0, 1, 2], [MirModifiers<n>, MirSources[n]]);
defvar MirOld = MirField<"Old">;
defvar MirClamp = MirSlot<"Clamp">;
defvar MirZero = MirSlot<"Zero">;

/// Another opcode that LLVM uses on the GPUs that have a feature. With `opSel` it has source modifiers, a clamp and
/// an `op_sel`, whatever the record has.
class MirName<Feature feature, string text, bit opSel = 0> {
  Feature Feature = feature;
  string Text = text;
  bit OpSel = opSel;
}

class Instruction<string mnemonic, string format, list<Operand> results = [], list<Operand> sources = []> {
  string Mnemonic = mnemonic;
  /// The first that applies replaces the mnemonic.
  list<Spelling> Spellings = [];
  list<MirName> MirNames = [];
  /// What follows the results in MIR, where that does not follow from the operands and modifiers.
  list<MirSlot> MirSlots = [];
  /// A `Format` of instruction.rs.
  string Format = format;
  list<Operand> Results = results;
  list<Operand> Sources = sources;
  /// The name of the source that shares the first result's registers.
  string Tied = "";
  /// How assembly writes $value or $controls: a `Notation` of fields.rs.
  string Notation = "Number";

  /// The instruction exists where all of the first and none of the second are present.
  list<Feature> Requires = [];
  list<Feature> Unless = [];

  /// The implicit reads that a pattern supplies after the sources: SCC, VCC or M0.
  list<Implicit> Inputs = [];
  /// The other implicit reads.
  list<Implicit> Reads = [];
  list<Implicit> Writes = [];

  // Meanings are generic operations on the sources by name, and on $scc, $vcc and $m0 if those are inputs.
  dag Meaning = ?;
  dag SecondMeaning = ?;
  dag SccMeaning = ?;
  /// The new exec. In a scalar instruction that has one, every meaning may read the old one as $exec.
  dag ExecMeaning = ?;
  /// The first result when the clamp bit is set. Unset, a float result is saturated to [0, 1].
  dag ClampMeaning = ?;

  /// The first two sources may change places.
  bit Commutative = 0;
  /// The instruction that does the same when the first two sources change places.
  Instruction Commuted = ?;
  /// Vector instructions with this scalar one's first result, or its SCC if it has none. The first that exists is used.
  list<Instruction> Twins = [];
  /// The first two sources are in the opposite order from a scalar twin's.
  bit Reversed = 0;

  // Instructions that can replace this one. Each is a `Relation` of relatives.rs.
  /// The form whose result replaces one of the sources. In a scalar one, the other source is a signed 16-bit $value.
  Instruction InPlace = ?;
  /// The forms whose last source is a 16-bit $value, with a sign and without.
  Instruction SignedValueForm = ?;
  Instruction UnsignedValueForm = ?;
  /// The same operation on the complement of $src1.
  Instruction InvertedSource = ?;
  /// The forms for a $src1 with just one bit clear, and with just one set. They take its number, and leave SCC alone.
  Instruction ClearsBit = ?;
  Instruction SetsBit = ?;
  /// It gives the same result, and another SCC.
  Instruction OtherScc = ?;
  /// The branch that is taken just when this one is not.
  Instruction Opposite = ?;
  /// For a DPP form, the instruction that reads its own lane.
  Instruction WithoutDpp = ?;
  /// For a form that only the compiler knows, and whose addend is its result: the instruction that names both.
  Instruction Untied = ?;
  /// For one half of a dual instruction, the instruction that does the same alone.
  Instruction Single = ?;
  /// For a product whose sum is in AGPRs, the form that has it in VGPRs.
  Instruction InVgprs = ?;
  /// The instruction that does the same on each register of a pair.
  Instruction OnPairs = ?;
  /// For an image load, the form that also gives a status. For an image atomic, the form that gives nothing.
  Instruction WithStatus = ?;
  Instruction WithoutResult = ?;

  /// Its parts in hazards, as `Roles` of hazards/roles.rs, beyond those that follow from its format and operands.
  list<string> Roles = [];

  bit Terminator = 0;
  bit Branch = 0;
  /// Control never reaches the next instruction.
  bit Barrier = 0;
  bit SideEffects = 0;
  /// Finished code may hold it, although it takes neither bytes nor time.
  bit EmitsNothing = 0;
  /// Its result is its source.
  bit PlainMove = 0;
  /// It drops what a cache of vector memory holds.
  bit InvalidatesVectorCache = 0;
  /// It drops what the scalar cache holds.
  bit InvalidatesScalarCache = 0;
  /// It writes back what a cache holds, and counts as an access until that is done.
  bit WritesBack = 0;
  /// What it loads goes to LDS, from the address in m0 on.
  bit LoadsIntoLds = 0;
  /// It sends the message that $value numbers.
  bit SendsMessage = 0;
  bit MayLoad = 0;
  bit MayStore = 0;
  /// The result depends on other lanes, or on which are active.
  bit Convergent = 0;
  /// It reads and writes lanes whether or not they are active. Its results then share no register with a value that is
  /// live in other lanes, and a region that has it is always skipped when no lane enters.
  bit IgnoresExec = 0;
  /// The results may not share registers with the sources, apart from a tied one.
  bit EarlyClobber = 0;
  /// A literal in a 64-bit integer source is extended with its sign, and not with zeros.
  bit SignedLiteral = 0;
  /// Assembly names the half of each 16-bit VGPR, as in `v0.l`.
  bit AlwaysNamesHalves = 0;
  /// It stands for the first of `ByWave` in wave32, and for the second in wave64.
  bit LaneMask = 0;
  list<Instruction> ByWave = [];
}

// The scalar ALU. Results are $dst; sources are $src0 and $src1. Giving an `SccMeaning` declares that SCC is written.

class ScalarAlu<string mnemonic, string format, list<ValueType> results, list<ValueType> sources, dag meaning>
    : Instruction<mnemonic, format, !foreach(type, results, Sgpr<"dst", type>),
                  !foreach(n, [[], [0], [0, 1]][!size(sources)], Operand<"src"#n, sources[n], ScalarSource>)> {
  let Meaning = meaning;
}
class Sop1<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type]>
    : ScalarAlu<mnemonic, "Sop1", [type], sources, meaning>;
class Sop2<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type, type]>
    : ScalarAlu<mnemonic, "Sop2", [type], sources, meaning>;
/// The meaning is that of SCC.
class Sopc<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type, type]>
    : ScalarAlu<mnemonic, "Sopc", [], sources, ?> {
  let SccMeaning = meaning;
}

/// $value is the 16-bit constant, which MIR holds extended to 32 bits as the instruction extends it.
class Sopk<string mnemonic, dag meaning> : Instruction<mnemonic, "Sopk", [Sgpr<"dst">], [Immediate<"value">]> {
  let Meaning = meaning;
}
/// The result is also $src0.
class SopkUpdate<string mnemonic, dag meaning> : Sopk<mnemonic, meaning> {
  let Sources = [Sgpr<"src0">, Immediate<"value">];
  let Tied = "src0";
}
class SopkCompare<string mnemonic, dag meaning> : Instruction<mnemonic, "Sopk", [], [Sgpr<"src0">, Immediate<"value">]> {
  let SccMeaning = meaning;
}

class Sopp<string mnemonic, list<Operand> sources = []> : Instruction<mnemonic, "Sopp", [], sources> {
  let SideEffects = 1;
}

/// For patterns on `i1`: one of two scalar instructions, by the size of the wave. It never appears in MIR.
class MaskAlu<Instruction wave32, Instruction wave64, dag meaning, list<ValueType> sources = [i1, i1]>
    : ScalarAlu<"", "Pseudo", [i1], sources, meaning> {
  let LaneMask = 1;
  let ByWave = [wave32, wave64];
  let Inputs = wave64.Inputs;
}

// The vector ALU. Results are $dst and $dst2; sources are $src0 to $src2. Operands of type `i1` or `mask` are in SGPRs,
// and in the short encoding are vcc.

class VectorResult<string name, ValueType type> : Operand<name, type, !if(!eq(type.Bits, 1), InSgpr, InVgpr)>;
class VectorOperand<string name, ValueType type> : Operand<name, type, !if(!eq(type.Bits, 1), InSgpr, VectorSource)>;

class VectorAlu<string mnemonic, string format, ValueType type, list<ValueType> sources, dag meaning>
    : Instruction<mnemonic, format, [VectorResult<"dst", type>],
                  !foreach(n, [[], [0], [0, 1], [0, 1, 2]][!size(sources)], VectorOperand<"src"#n, sources[n]>)> {
  let Meaning = meaning;
  let Reads = !if(!or(FloatSource, FloatResult), [MODE, EXEC], [EXEC]);
  bit FloatSource = !eq(sources[0].Kind, "float");
  bit FloatResult = !eq(type.Kind, "float");

  /// Which encodings exist. The short one is missing on the GPUs that have a feature of `ShortUnless`.
  bit Short = 0;
  bit Long = 1;
  list<Feature> ShortUnless = [];
  /// From gfx8, wherever the short encoding exists and no operand is wider than a dword.
  bit Sdwa = Short;
  /// It has an SDWA form that selects only from its source. The compiler does not use that.
  bit SourceSdwa = 0;
  /// The same for DPP, which before gfx11 comparisons lack.
  bit Dpp = Short;
  /// From gfx11 the long encoding has DPP too.
  bit LongDpp = !if(Short, Dpp, 1);
  /// It reads only one SGPR or literal, on any GPU.
  bit NarrowBus = 0;
  /// The forms of a multiply-add whose second factor, and whose addend, is a literal.
  Instruction LiteralFactor = ?;
  Instruction LiteralAddend = ?;

  // The modifier operands of the long encoding in MIR. Negation and absolute value apply to float sources, and to
  // those of v_cndmask_b32.
  bit SourceModifiers = FloatSource;
  /// Giving a `ClampMeaning` sets this too.
  bit Clamp = !or(FloatSource, FloatResult);
  bit OutputModifier = FloatResult;
  bit OpSel = 0;

  /// On the GPUs with this feature, a 16-bit result keeps the other half of its register. On the rest it zeroes it.
  Feature KeepsHalfWith = !if(OpSel, Gfx9Plus, Gfx10Plus);
}
class Vop1<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type]>
    : VectorAlu<mnemonic, "Vop1", type, sources, meaning> {
  let Short = 1;
}
class Vop2<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type, type]>
    : VectorAlu<mnemonic, "Vop2", type, sources, meaning> {
  let Short = 1;
}
class Vopc<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type, type]>
    : VectorAlu<mnemonic, "Vopc", i1, sources, meaning> {
  let Short = 1;
}
class Vop3<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type, type, type]>
    : VectorAlu<mnemonic, "Vop3", type, sources, meaning>;
class Vop3p<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type, type]>
    : VectorAlu<mnemonic, "Vop3p", type, sources, meaning> {
  let SourceModifiers = 1;
  let Clamp = 1;
  let OutputModifier = 0;
  let OpSel = 1;
  let LongDpp = Mixes;
  /// Each source is an f32 or an f16, as `op_sel_hi` says.
  bit Mixes = 0;
  /// The modifiers treat the halves of each source apart.
  bit PackedMath = !if(Mixes, 0, 1);
}

/// With a lane mask as second result, such as a carry.
class Vop2Flag<string mnemonic, ValueType type, dag meaning, dag second, list<ValueType> sources = [type, type]>
    : Vop2<mnemonic, type, meaning, sources> {
  let Results = [Vgpr<"dst", type>, Sgpr<"dst2", i1>];
  let SecondMeaning = second;
  let Clamp = 1;
}
class Vop3Flag<string mnemonic, ValueType type, dag meaning, dag second, list<ValueType> sources = [type, type, type]>
    : Vop3<mnemonic, type, meaning, sources> {
  let Results = [Vgpr<"dst", type>, Sgpr<"dst2", i1>];
  let SecondMeaning = second;
  let Clamp = 1;
}

/// The result is also $src2.
class Vop2Accumulate<string mnemonic, ValueType type, dag meaning, ValueType factor = type>
    : Vop2<mnemonic, type, meaning, [factor, factor, type]> {
  let Sources = [VectorOperand<"src0", factor>, !if(Long, VectorOperand<"src1", factor>, Vgpr<"src1", factor>),
                 Vgpr<"src2", type>];
  let Tied = "src2";
  let Commutative = 1;
  let Sdwa = 0;
  let KeepsHalfWith = Gfx9Plus;
}

/// One encoding, with a literal as $src1 (`place` 1, madmk) or $src2 (`place` 2, madak) and a VGPR as the other.
class Vop2Literal<string mnemonic, ValueType type, dag meaning, int place>
    : VectorAlu<mnemonic, "Vop2", type, [type, type, type], meaning> {
  let Sources = !listconcat([VectorOperand<"src0", type>],
                            !foreach(n, [1, 2], Operand<"src"#n, type, !if(!eq(n, place), LiteralField, InVgpr)>));
  let Long = 0;
  let SourceModifiers = 0;
  let Clamp = 0;
  let OutputModifier = 0;
  let KeepsHalfWith = Gfx9Plus;
}
