// The layouts of the vector ALU, of interpolation and of exports.

// The first dword of the short forms, without the sources. A lane mask that has no bits is vcc. The multiply-adds with
// a literal factor have their addend in the place of the second source.

class ShortWord<string table, list<Part> parts, list<string> seconds> {
  string Table = table;
  list<Part> Parts = parts;
  list<string> Seconds = seconds;
}
defvar ShortResult = OperandAt<"dst", "Register", 24, 17>;
defvar Vop1Word = ShortWord<"Vop1", [Fixed<31, 25, 0x3f>, ShortResult, OpcodeAt<[At<16, 9>]>], []>;
defvar Vop2Word = ShortWord<"Vop2", [Fixed<31, 31, 0>, OpcodeAt<[At<30, 25>]>, ShortResult], ["src1", "src2"]>;
defvar VopcWord = ShortWord<"Vopc", [Fixed<31, 25, 0x3e>, OpcodeAt<[At<24, 17>]>], ["src1"]>;

/// The second source is a VGPR.
class ShortLayout<ShortWord word, string form, int dwords, list<Part> parts>
    : Layout<word.Table, dwords, !listconcat(word.Parts, parts,
                                             !foreach(name, word.Seconds, OperandAt<name, "Register", 16, 9>))> {
  let Form = form;
}
foreach word = [Vop1Word, Vop2Word, VopcWord] in
  def : ShortLayout<word, "Short", 1, [OperandAt<"src0", "Source", 8, 0>]> { let Literal = 1; }

// SDWA. From gfx9 a source may be scalar, and a comparison may write any SGPRs.

defvar Selectors = [Fixed<8, 0, 0xf9>, ModifierAt<"first_selector", 50, 48>, ModifierAt<"second_selector", 58, 56>,
                    SplitModifier<"sign_extend", [At<51>, At<59>]>, SplitModifier<"negate", [At<52>, At<60>]>,
                    SplitModifier<"absolute", [At<53>, At<61>]>];
defvar SelectedResult = [ModifierAt<"result_selector", 42, 40>, ModifierAt<"unused", 44, 43>, ModifierAt<"clamp", 45>];
defvar ExtendedSource = OperandAt<"src0", "Register", 39, 32>;

let Sets = [Isa8] in {
  foreach word = [Vop1Word, Vop2Word] in
    def : ShortLayout<word, "Sdwa", 2, !listconcat(Selectors, SelectedResult, [ExtendedSource])>;
  def : ShortLayout<VopcWord, "Sdwa", 2, !listconcat(Selectors, [ModifierAt<"clamp", 45>, ExtendedSource])>;
}

class ScalarSdwa<ShortWord word, list<Part> result>
    : Layout<word.Table, 2, !listconcat(word.Parts, Selectors, result,
                                        [SplitOperand<"src0", "SdwaSource", [At<39, 32>, At<55>]>,
                                         SplitOperand<"src1", "SdwaSource", [At<16, 9>, At<63>]>])> {
  let Sets = !listconcat(Isas9, Isas10);
  let Form = "Sdwa";
}
foreach word = [Vop1Word, Vop2Word] in
  def : ScalarSdwa<word, !listconcat(SelectedResult, [ModifierAt<"output", 47, 46>])>;
def : ScalarSdwa<Vop1Word, [Fixed<44, 40, 6>, ModifierAt<"clamp", 45>, ModifierAt<"output", 47, 46>]> {
  let Sets = [Isa942];
  let When = ["SourceSdwa"];
}
def : ScalarSdwa<VopcWord, [OperandAt<"dst", "MaskOrVcc", 47, 40>]>;

// DPP. With eight lanes, the code in the place of the first source is 0xe9, or 0xea to read inactive lanes too.

defvar LaneControls = [Fixed<8, 0, 0xfa>, ExtendedSource, ModifierAt<"dpp_control", 48, 40>,
                       ModifierAt<"bound_control", 51>, SplitModifier<"negate", [At<52>, At<54>]>,
                       SplitModifier<"absolute", [At<53>, At<55>]>, ModifierAt<"bank_mask", 59, 56>,
                       ModifierAt<"row_mask", 63, 60>];
foreach word = [Vop1Word, Vop2Word] in {
  def : ShortLayout<word, "Dpp", 2, LaneControls> { let Sets = Isas8To9; }
}
multiclass RdnaDppLayouts<ShortWord word> {
  def _16 : ShortLayout<word, "Dpp", 2, !listconcat(LaneControls, [ModifierAt<"fetch_inactive", 50>])>;
  def _8 : ShortLayout<word, "Dpp8", 2, [Fixed<8, 2, 0x3a>, SplitModifier<"fetch_inactive", [At<1, 0>], "PlusOne">,
                                         ExtendedSource, ModifierAt<"dpp_control", 63, 40>]>;
}
let Sets = !listconcat(Isas10, Isas11To12) in {
  defm Vop1Dpp : RdnaDppLayouts<Vop1Word>;
  defm Vop2Dpp : RdnaDppLayouts<Vop2Word>;
}
let Sets = Isas11To12 in
  defm VopcDpp : RdnaDppLayouts<VopcWord>;

// The long form. The instructions of the short tables have it too, each table from a number of its own on.

defvar LongOperands = [OperandAt<"dst", "Register", 7, 0>, OperandAt<"src0", "Source", 40, 32>,
                       OperandAt<"src1", "Source", 49, 41>, OperandAt<"src2", "Source", 58, 50>];
defvar Negate = ModifierAt<"negate", 63, 61>;
defvar Absolute = ModifierAt<"absolute", 10, 8>;
defvar HalfSelection = ModifierAt<"select_high", 14, 11>;
defvar Clamp = ModifierAt<"clamp", 15>;

class LongLayout<string table, int prefix, At opcode, int base, list<Part> parts>
    : Layout<table, 2, !listconcat([Fixed<31, 26, prefix>, OpcodeAt<[opcode], base>, ModifierAt<"output", 60, 59>],
                                   LongOperands, [Negate], parts)>;

/// A second result takes the bits of the absolute values. `plain` is for the others, and `shared` for both.
multiclass LongLayouts<int prefix, At opcode, int vop1_base, list<Part> plain, list<Part> shared> {
  def _vop1 : LongLayout<"Vop1", prefix, opcode, vop1_base, !listconcat(plain, shared)>;
  foreach table = ["Vopc", "Vop2", "Vop3"] in {
    defvar base = !if(!eq(table, "Vop2"), 0x100, 0);
    def _#table : LongLayout<table, prefix, opcode, base, !listconcat(plain, shared)>;
    def _flag#table : LongLayout<table, prefix, opcode, base, !listconcat([OperandAt<"dst2", "Source", 14, 8>], shared)> {
      let When = ["TwoResults"];
    }
  }
}
let Sets = Isas6To7 in
  defm Long6 : LongLayouts<0x34, At<25, 17>, 0x180, [Absolute, ModifierAt<"clamp", 11>], []>;
let Sets = [Isa8] in
  defm Long8 : LongLayouts<0x34, At<25, 16>, 0x140, [Absolute], [Clamp]>;
let Sets = Isas9 in
  defm Long9 : LongLayouts<0x34, At<25, 16>, 0x140, [Absolute, HalfSelection], [Clamp]>;
let Sets = [Isa942] in {
  foreach row = [["ResultHalf", At<14>], ["ResultQuarter", At<14, 13>]] in
    def : LongLayout<"Vop3", 0x34, At<25, 16>, 0, [Absolute, SplitOperand<"controls", "Unsigned", [row[1]]>]> {
      let When = [row[0]];
    }
  foreach row = [["ThreeSelections", [At<12, 11>, At<14>]], ["FourSelections", [At<14, 11>]]] in
    def : LongLayout<"Vop3", 0x34, At<25, 16>, 0, [Absolute, SplitOperand<"controls", "Unsigned", row[1]>]> {
      let When = [row[0]];
    }
  // The truth table takes the bits of the negations, the absolute values and the scale.
  def : Layout<"Vop3", 2, !listconcat(LongOperands, [Fixed<31, 26, 0x34>, OpcodeAt<[At<25, 16>]>, HalfSelection,
                                                     SplitOperand<"controls", "Unsigned", [At<63, 61>, At<10, 8>, At<60, 59>]>])> {
    let When = ["TruthTable"];
  }
}

/// A comparison that writes only exec has that register's code as its result.
multiclass RdnaLayouts<list<Part> parts> {
  defm "" : LongLayouts<0x35, At<25, 16>, 0x180, [Absolute, HalfSelection], !listconcat([Clamp], parts)>;
  def _exec : LongLayout<"Vopc", 0x35, At<25, 16>, 0, !listconcat([Fixed<7, 0, 0x7e>, Absolute, HalfSelection, Clamp], parts)> {
    let When = ["NoResult"];
  }
}
let Sets = !listconcat(Isas10, Isas11To12), Literal = 1 in {
  defm Long10 : RdnaLayouts<[]>;
  // Controls take the place of `op_sel`. Each row has a notation, a table, its base and the bits.
  foreach row = [["FirstHalves", "Vop3", 0, [At<12, 11>]], ["FirstHalf", "Vop1", 0x180, [At<11>]],
                 ["SourceByte", "Vop1", 0x180, [At<12>, At<11>]], ["ResultHalf", "Vop3", 0, [At<14>]],
                 ["ResultByte", "Vop3", 0, [At<14, 13>]]] in
    def : LongLayout<row[1], 0x35, At<25, 16>, row[2], [Absolute, SplitOperand<"controls", "Unsigned", row[3]>]> {
      let When = [row[0]];
    }
}

// From gfx11 a third dword gives the long form DPP. It holds the first source.
defvar ThirdDwordSource = OperandAt<"src0", "Register", 71, 64>;
defvar LongLaneControls = [Fixed<40, 32, 0xfa>, ThirdDwordSource, ModifierAt<"dpp_control", 80, 72>,
                           ModifierAt<"fetch_inactive", 82>, ModifierAt<"bound_control", 83>,
                           ModifierAt<"bank_mask", 91, 88>, ModifierAt<"row_mask", 95, 92>];
defvar LongEightLanes = [Fixed<40, 34, 0x3a>, SplitModifier<"fetch_inactive", [At<33, 32>], "PlusOne">, ThirdDwordSource,
                         ModifierAt<"dpp_control", 95, 72>];
let Sets = Isas11To12, Dwords = 3 in {
  let Form = "LongDpp" in
    defm LongDpp : RdnaLayouts<LongLaneControls>;
  let Form = "LongDpp8" in
    defm LongDpp8 : RdnaLayouts<LongEightLanes>;
}

/// A mixed-precision instruction has its absolute values where a packed one negates its high halves.
class PackedLayout<int prefix, list<Part> parts = [Negate], string table = "Vop3p">
    : Layout<table, 2, !listconcat([Fixed<31, 23, prefix>, OpcodeAt<[At<22, 16>]>, Absolute,
                                    ModifierAt<"negate_high", 10, 8>, ModifierAt<"select_high", 13, 11>,
                                    SplitModifier<"high_from_high", [At<60, 59>, At<14>]>, Clamp], LongOperands, parts)>;
defvar SignControls = OperandAt<"controls", "Unsigned", 62, 61>;
def : PackedLayout<0x1a7> { let Sets = Isas9; }
def : PackedLayout<0x198> {
  let Sets = !listconcat(Isas10, Isas11To12);
  let Literal = 1;
}
let Sets = Isas11To12 in {
  def : PackedLayout<0x198, [SignControls]> {
    let When = ["Signs"];
    let Literal = 1;
  }
  let Dwords = 3 in {
    def : PackedLayout<0x198, !listconcat([Negate], LongLaneControls)> { let Form = "LongDpp"; }
    def : PackedLayout<0x198, !listconcat([Negate], LongEightLanes)> { let Form = "LongDpp8"; }
  }
}

class MatrixLayout<list<string> when, list<Part> parts>
    : Layout<"Matrix", 2, !listconcat([Fixed<31, 23, 0x198>, OpcodeAt<[At<22, 16>]>, Fixed<14, 14, 1>, Fixed<60, 59, 3>],
                                      LongOperands, parts)> {
  let Sets = Isas11To12;
  let When = when;
}
defvar MatrixSigns = [Negate, ModifierAt<"negate_high", 10, 8>];
def : MatrixLayout<[], MatrixSigns>;
def : MatrixLayout<["SumHalf"], !listconcat(MatrixSigns, [OperandAt<"controls", "Unsigned", 13>])>;
def : MatrixLayout<["Signs"], [SignControls, Clamp]>;

// Moves between VGPRs and AGPRs.
foreach row = [["V_ACCVGPR_READ_B32", "src0"], ["V_ACCVGPR_WRITE_B32", "dst"]] in
  def : Layout<"AccumulatorMove", 2, [Fixed<31, 23, 0x1a7>, OpcodeAt<[At<22, 16>]>, Fixed<14, 14, 1>, Fixed<60, 59, 3>,
                                      LongOperands[0], LongOperands[1], AgprsAt<row[1]>]> {
    let Sets = Isas9;
    let When = [row[0]];
  }
def : ShortLayout<Vop1Word, "Short", 1, [OperandAt<"src0", "Source", 8, 0>, AgprsAt<"dst">, AgprsAt<"src0">]> {
  let Sets = UnifiedIsas;
  let When = ["V_ACCVGPR_MOV_B32"];
}

/// A product in blocks, from bit `at` on. `third` is the operand in the place of the third source.
class BlockLayout<int at, list<At> sum_bit, string third, list<Part> parts>
    : Layout<"Mfma", !if(at, 4, 2), !listconcat(parts, [
          Fixed<!add(at, 31), !add(at, 23), 0x1a7>, OpcodeAt<[At<!add(at, 22), !add(at, 16)>]>,
          OperandAt<"dst", "Register", !add(at, 7), at>, OperandAt<"cbsz", "Unsigned", !add(at, 10), !add(at, 8)>,
          OperandAt<"src0", "Source", !add(at, 40), !add(at, 32)>, OperandAt<"src1", "Source", !add(at, 49), !add(at, 41)>,
          OperandAt<third, "Source", !add(at, 58), !add(at, 50)>, OperandAt<"blgp", "Unsigned", !add(at, 63), !add(at, 61)>,
          AgprsAt<"src0", [At<!add(at, 59)>]>, AgprsAt<"src1", [At<!add(at, 60)>]>, AgprsAt<"dst", sum_bit>,
          AgprsAt<"src2", sum_bit>])>;
defvar BroadcastBlock = OperandAt<"abid", "Unsigned", 14, 11>;
def : BlockLayout<0, [], "src2", [BroadcastBlock]> { let Sets = [Isa9]; }
def : BlockLayout<0, [At<15>], "src2", [BroadcastBlock]> { let Sets = UnifiedIsas; }
let Sets = [Isa942] in {
  def : BlockLayout<0, [At<15>], "src3", [BroadcastBlock]> { let When = ["Sparse"]; }
  // Two dwords with the scales come first.
  def : BlockLayout<64, [At<79>], "src2", [Fixed<31, 16, 0xd3ac>, Fixed<78, 75, 1>, OperandAt<"src3", "Source", 40, 32>,
                                           OperandAt<"src4", "Source", 49, 41>,
                                           SplitOperand<"first_byte", "Unsigned", [At<11>, At<59>]>,
                                           SplitOperand<"second_byte", "Unsigned", [At<12>, At<60>]>]> {
    let When = ["Scaled"];
  }
}

// The two halves of a dual instruction share its dwords and its literal. The second result is odd if the first is even.
class DualLayout<string form, At opcode, Part result, int source>
    : Layout<"Dual", 2, !listconcat([Fixed<31, 26, 0x32>, OpcodeAt<[opcode]>, result,
                                     OperandAt<"src0", "Source", !add(source, 8), source>],
                                    !foreach(name, ["src1", "src2"],
                                             OperandAt<name, "Register", !add(source, 16), !add(source, 9)>))> {
  let Sets = Isas11To12;
  let Form = form;
  let Literal = 1;
}
def : DualLayout<"FirstOfPair", At<25, 22>, OperandAt<"dst", "Register", 63, 56>, 0>;
def : DualLayout<"SecondOfPair", At<21, 17>, OperandAt<"dst", "HalfNumber", 55, 49>, 32>;

class InterpLayout<int prefix>
    : Layout<"Interp", 1, [Fixed<31, 26, prefix>, OperandAt<"dst", "Register", 25, 18>, OpcodeAt<[At<17, 16>]>,
                           OperandAt<"attribute", "Unsigned", 15, 10>, OperandAt<"channel", "Unsigned", 9, 8>,
                           OperandAt<"src0", "Register", 7, 0>, OperandAt<"value", "Unsigned", 1, 0>]>;
def : InterpLayout<0x32> { let Sets = Isas6To7; }
let Suffixed = 1 in {
  def : InterpLayout<0x35> { let Sets = Isas8To9; }
  def : InterpLayout<0x32> { let Sets = Isas10; }
}

// An interpolation of halves is a long instruction whose first source is the attribute.
foreach row = [[Isas8To9, 0x34], [Isas10, 0x35]] in
  def : Layout<"Vop3", 2, [Fixed<31, 26, row[1]>, OpcodeAt<[At<25, 16>]>, LongOperands[0], LongOperands[3],
                           OperandAt<"attribute", "Unsigned", 37, 32>, OperandAt<"channel", "Unsigned", 39, 38>,
                           OperandAt<"high", "Unsigned", 40>, OperandAt<"src0", "Source", 49, 41>]> {
    let Sets = row[0];
    let When = ["HalfAttribute"];
  }

let Sets = Isas11To12 in {
  def : Layout<"QuadInterp", 2, !listconcat(LongOperands, [Fixed<31, 23, 0x19a>, OpcodeAt<[At<22, 16>]>,
                                                           OperandAt<"controls", "Unsigned", 14, 11>,
                                                           OperandAt<"wait_exports", "Unsigned", 10, 8>])>;
  def : Layout<"Parameter", 1, [Fixed<31, 24, 0xce>, OperandAt<"wait_sources", "Unsigned", 23>, OpcodeAt<[At<21, 20>]>,
                                OperandAt<"wait_vectors", "Unsigned", 19, 16>, OperandAt<"attribute", "Unsigned", 15, 10>,
                                OperandAt<"channel", "Unsigned", 9, 8>, LongOperands[0]]>;
}

class ExportLayout<int prefix, int done,
                   list<Part> flags = [OperandAt<"valid_mask", "Unsigned", 12>, OperandAt<"compressed", "Unsigned", 10>]>
    : Layout<"Export", 2, !listconcat(flags, [Fixed<31, 26, prefix>, Fixed<11, 11, done>,
                                              OperandAt<"export_target", "Unsigned", 9, 4>, OperandAt<"enable", "Unsigned", 3, 0>,
                                              OperandAt<"src0", "Register", 39, 32>, OperandAt<"src1", "Register", 47, 40>,
                                              OperandAt<"src2", "Register", 55, 48>, OperandAt<"src3", "Register", 63, 56>])> {
  let When = !if(done, ["EXP_DONE"], []);
}
foreach done = [0, 1] in {
  def : ExportLayout<0x3e, done> { let Sets = !listconcat(Isas6To7, Isas10); }
  def : ExportLayout<0x31, done> { let Sets = Isas8To9; }
  def : ExportLayout<0x3e, done, []> { let Sets = Isas11To12; }
}
