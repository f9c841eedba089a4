// How instructions become bytes. Only the build reads this file: it gives each instruction's record its number and its
// layouts in every instruction set, and the encoder and the decoder both follow those.

include "../features.td"

/// The operand code of a register with a name of its own. `Name` is a constant of `Physical`.
class Special<string name, int code, int dwords = 1> {
  string Name = name;
  int Code = code;
  int Dwords = dwords;
}

/// The GPUs that number and lay out their instructions alike. A GPU uses the last set whose feature it has.
class InstructionSet<Feature feature, list<Special> specials, int m0 = 124> {
  Feature Feature = feature;
  list<Special> Specials = !listconcat([Special<"VCC", 106, 2>, Special<"M0", m0>, Special<"EXEC", 126, 2>,
                                        Special<"SCC", 253>], specials);
}

defvar Gfx8Specials = [Special<"FLAT_SCRATCH", 102, 2>, Special<"XNACK_MASK", 104, 2>];
defvar Apertures = [Special<"SHARED_BASE", 235>, Special<"PRIVATE_BASE", 237>];
defvar Gfx10Specials = !listconcat([Special<"NULL", 125>], Apertures);
defvar Gfx11Specials = !listconcat([Special<"NULL", 124>, Special<"TRAP_REGISTERS", 108, 16>], Apertures);

def Isa6 : InstructionSet<Gfx6, []>;
def Isa7 : InstructionSet<Gfx7, [Special<"FLAT_SCRATCH", 104, 2>]>;
def Isa8 : InstructionSet<Gfx8, Gfx8Specials>;
def Isa9 : InstructionSet<Gfx9, !listconcat(Gfx8Specials, Apertures)>;
def Isa90a : InstructionSet<Cdna2Plus, !listconcat(Gfx8Specials, Apertures)>;
def Isa942 : InstructionSet<Cdna3Plus, !listconcat(Gfx8Specials, Apertures)>;
def Isa10_1 : InstructionSet<Gfx10, Gfx10Specials>;
def Isa10_3 : InstructionSet<Gfx103, Gfx10Specials>;
def Isa11 : InstructionSet<Gfx11, Gfx11Specials, 125>;
def Isa12 : InstructionSet<Gfx12, Gfx11Specials, 125>;

defvar Isas6To7 = [Isa6, Isa7];
defvar UnifiedIsas = [Isa90a, Isa942];
defvar Isas9 = !listconcat([Isa9], UnifiedIsas);
defvar Isas8To9 = !listconcat([Isa8], Isas9);
defvar Isas10 = [Isa10_1, Isa10_3];
defvar Isas11To12 = [Isa11, Isa12];
defvar AllIsas = !listconcat(Isas6To7, Isas8To9, Isas10, Isas11To12);

/// Consecutive rows of one of the manual's opcode tables. A record finds its number here by its mnemonic.
class Numbers<string table, int first, list<string> mnemonics> {
  list<InstructionSet> Sets = [];
  string Table = table;
  int First = first;
  list<string> Mnemonics = mnemonics;
}

/// A range of bits of an instruction, as the manuals write it. The second dword begins at bit 32, the third at 64.
class At<int high, int low = high> {
  int High = high;
  int Low = low;
}

/// Something that an instruction's bits hold. A value that is split has its low part first.
class Part<list<At> bits> {
  list<At> Bits = bits;
}
/// Bits that are the same in every instruction of the layout.
class Fixed<int high, int low, int value> : Part<[At<high, low>]> {
  int Value = value;
}
/// The opcode number, plus `base`.
class OpcodeAt<list<At> bits, int base = 0> : Part<bits> {
  int Base = base;
}
/// An operand of the record, by its name. `Coding` is a `Coding` of encoding.rs. Two operands may share their bits if
/// no record has both, or if they are tied.
class SplitOperand<string name, string coding, list<At> bits> : Part<bits> {
  string Name = name;
  string Coding = coding;
}
class OperandAt<string name, string coding, int high, int low = high> : SplitOperand<name, coding, [At<high, low>]>;
/// The bit that says that an operand's number is that of an AGPR. Without a bit, it always is.
class AgprsAt<string name, list<At> place = []> : Part<place> {
  string Name = name;
}
/// A `Modifier` of encoding.rs, in snake case.
class SplitModifier<string name, list<At> bits, string coding = "Unsigned"> : Part<bits> {
  string Name = name;
  string Coding = coding;
}
class ModifierAt<string name, int high, int low = high> : SplitModifier<name, [At<high, low>]>;

/// One form of the instructions of an opcode table.
class Layout<string table, int dwords, list<Part> parts> {
  list<InstructionSet> Sets = AllIsas;
  string Table = table;
  /// A `Form` of encoding.rs.
  string Form = "Long";
  int Dwords = dwords;
  list<Part> Parts = parts;
  /// What has to be true of a record: its name, its addressing, its class of memory or its notation, "Atomic",
  /// "NoResult", "TwoResults", "SourceSdwa" or "LoadsIntoLds". Of the layouts that suit a record, the one that asks most is taken.
  list<string> When = [];
  /// A literal may follow.
  bit Literal = 0;
  /// Assembly writes `_e32` even where the record has no other form.
  bit Suffixed = 0;
}

include "scalar.td"
include "vector.td"
include "memory.td"
include "images.td"
include "gfx6.td"
include "gfx8.td"
include "cdna.td"
include "gfx10.td"
include "gfx11.td"
include "renames.td"
