// The layouts of the memory instructions.

// Scalar memory. Each addressing has a layout of its own.

class ScalarMemory<int dwords, list<Part> word, At base, list<string> when, list<Part> offsets>
    : Layout<"Smem", dwords, !listconcat(word, [SplitOperand<"base", "Pair", [base]>,
                                                SplitOperand<"descriptor", "Pair", [base]>], offsets)> {
  let When = when;
}

class ScalarMemory6<list<string> when, list<Part> offsets>
    : ScalarMemory<1, [Fixed<31, 27, 0x18>, OpcodeAt<[At<26, 22>]>, OperandAt<"dst", "Source", 21, 15>], At<14, 9>,
                   when, offsets>;
let Sets = Isas6To7 in {
  def : ScalarMemory6<[], [OperandAt<"scalar_offset", "Source", 7, 0>]>;
  def : ScalarMemory6<["Immediate"], [Fixed<8, 8, 1>, OperandAt<"offset", "Unsigned", 7, 0>]>;
  def : ScalarMemory6<["Literal"], [Fixed<8, 0, 0xff>]> { let Literal = 1; }
}

class WideScalarMemory<int prefix, list<string> when, list<Part> offsets>
    : ScalarMemory<2, [Fixed<31, 26, prefix>, OpcodeAt<[At<25, 18>]>, ModifierAt<"glc", 16>,
                       OperandAt<"dst", "Source", 12, 6>], At<5, 0>, when, offsets>;
defvar HasImmediate = Fixed<17, 17, 1>;
defvar UnsignedScalarOffset = OperandAt<"offset", "Unsigned", 51, 32>;
defvar SeparateScalarOffset = OperandAt<"scalar_offset", "Source", 63, 57>;
defvar ScalarDlc = ModifierAt<"dlc", 14>;

def : WideScalarMemory<0x30, [], [OperandAt<"scalar_offset", "Source", 38, 32>]> { let Sets = Isas8To9; }
def : WideScalarMemory<0x30, ["Immediate"], [HasImmediate, UnsignedScalarOffset]> { let Sets = [Isa8]; }
def : WideScalarMemory<0x3d, [], [ScalarDlc, SeparateScalarOffset]> { let Sets = Isas10; }
foreach space = ["Scalar", "ScalarBuffer"] in {
  defvar offset = !if(!eq(space, "Scalar"), OperandAt<"offset", "Signed", 52, 32>, UnsignedScalarOffset);
  let Sets = Isas9 in {
    def : WideScalarMemory<0x30, [space, "Immediate"], [HasImmediate, offset]>;
    def : WideScalarMemory<0x30, [space, "SgprImmediate"], [HasImmediate, Fixed<14, 14, 1>, offset, SeparateScalarOffset]>;
  }
  let Sets = Isas10 in {
    def : WideScalarMemory<0x3d, [space, "Immediate"], [ScalarDlc, offset, Fixed<63, 57, 0x7d>]>;
    def : WideScalarMemory<0x3d, [space, "SgprImmediate"], [ScalarDlc, offset, SeparateScalarOffset]>;
  }
}

// From gfx11 null is 0x7c, and the cache bits move. gfx12's hint takes the place of glc, slc and dlc.
class Hint<int first> {
  list<Part> Bits = [ModifierAt<"glc", first>, ModifierAt<"slc", !add(first, 1)>, ModifierAt<"dlc", !add(first, 2)>];
}
multiclass RdnaScalarMemory<list<Part> word, int last> {
  defvar common = !listconcat([Fixed<31, 26, 0x3d>, OperandAt<"dst", "Source", 12, 6>], word);
  def _sgpr : ScalarMemory<2, common, At<5, 0>, [], [SeparateScalarOffset]>;
  def _cache : ScalarMemory<2, common, At<5, 0>, ["NoResult"], []>;
  foreach space = ["Scalar", "ScalarBuffer"] in {
    defvar offset = !if(!eq(space, "Scalar"), OperandAt<"offset", "Signed", last, 32>,
                        OperandAt<"offset", "Unsigned", !sub(last, 1), 32>);
    def _#space : ScalarMemory<2, common, At<5, 0>, [space, "Immediate"], [offset, Fixed<63, 57, 0x7c>]>;
    def _both#space : ScalarMemory<2, common, At<5, 0>, [space, "SgprImmediate"], [offset, SeparateScalarOffset]>;
  }
}
let Sets = [Isa11] in
  defm Smem11 : RdnaScalarMemory<[OpcodeAt<[At<25, 18>]>, ModifierAt<"glc", 14>, ModifierAt<"dlc", 13>], 52>;
let Sets = [Isa12] in
  defm Smem12 : RdnaScalarMemory<[OpcodeAt<[At<18, 13>]>, ModifierAt<"scope", 22, 21>, ModifierAt<"glc", 23>,
                                  ModifierAt<"slc", 24>], 55>;

// The local data share.

/// One bit says whether all the data of an access is in AGPRs.
class DataInAgprs<int place> {
  list<Part> Bits = !foreach(name, ["dst", "data", "data1"], AgprsAt<name, [At<place>]>);
}

class DsLayout<int opcode, string addressing, list<Part> more>
    : Layout<"Ds", 2, !listconcat([Fixed<31, 26, 0x36>, OpcodeAt<[At<!add(opcode, 7), opcode>]>,
                                   OperandAt<"offset", "Unsigned", !if(!eq(addressing, ""), 15, 7), 0>,
                                   OperandAt<"offset1", "Unsigned", 15, 8>, OperandAt<"address", "Register", 39, 32>,
                                   OperandAt<"data", "Register", 47, 40>, OperandAt<"data1", "Register", 55, 48>,
                                   OperandAt<"dst", "Register", 63, 56>], more)> {
  let When = !if(!eq(addressing, ""), [], [addressing]);
}
foreach addressing = ["", "Pair", "Pair64"] in {
  def : DsLayout<18, addressing, [OperandAt<"gds", "Unsigned", 17>]> { let Sets = !listconcat(Isas6To7, Isas10, [Isa11]); }
  def : DsLayout<17, addressing, [OperandAt<"gds", "Unsigned", 16>]> { let Sets = [Isa8, Isa9]; }
  def : DsLayout<17, addressing, DataInAgprs<25>.Bits> { let Sets = UnifiedIsas; }
  def : DsLayout<18, addressing, []> { let Sets = [Isa12]; }
}

// Buffers. Bits 13:12 say whether the address holds an index and an offset.

class BufferAddressing<list<string> when, list<Part> bits> {
  list<string> When = when;
  list<Part> Bits = bits;
}
class BufferLayout<string table, BufferAddressing addressing, list<Part> parts>
    : Layout<table, 2, !listconcat(
          !if(!eq(table, "Mubuf"), [Fixed<31, 26, 0x38>], [Fixed<31, 26, 0x3a>, OperandAt<"format", "Unsigned", 25, 19>]),
          [ModifierAt<"glc", 14>, OperandAt<"offset", "Unsigned", 11, 0>, OperandAt<"address", "Register", 39, 32>,
           OperandAt<"dst", "Register", 47, 40>, OperandAt<"data", "Register", 47, 40>,
           OperandAt<"descriptor", "Quad", 52, 48>, OperandAt<"scalar_offset", "Source", 63, 56>],
          addressing.Bits, parts)> {
  let When = addressing.When;
}

defvar BufferAddressings = [BufferAddressing<[], []>, BufferAddressing<["Offen"], [Fixed<13, 12, 1>]>,
                            BufferAddressing<["Idxen"], [Fixed<13, 12, 2>]>, BufferAddressing<["Bothen"], [Fixed<13, 12, 3>]>];
defvar LateSlc = ModifierAt<"slc", 54>;
defvar BufferStatus = ModifierAt<"status", 55>;
defvar BufferOpcode = OpcodeAt<[At<24, 18>]>;

let Sets = Isas6To7 in
  foreach addressing = !listconcat(BufferAddressings, [BufferAddressing<["Addr64"], [Fixed<15, 15, 1>]>]) in {
    def : BufferLayout<"Mubuf", addressing, [BufferOpcode, LateSlc, BufferStatus]>;
    def : BufferLayout<"Mtbuf", addressing, [OpcodeAt<[At<18, 16>]>, LateSlc]>;
  }
foreach addressing = BufferAddressings in {
  foreach row = [[[Isa8, Isa9], [BufferStatus], []],
                 [UnifiedIsas, !listconcat([ModifierAt<"scc", 15>], DataInAgprs<55>.Bits),
                               !listconcat([ModifierAt<"scc", 53>], DataInAgprs<55>.Bits)]] in
    let Sets = row[0] in {
      defvar untyped = !listconcat([BufferOpcode, ModifierAt<"slc", 17>], row[1]);
      def : BufferLayout<"Mubuf", addressing, untyped>;
      def : BufferLayout<"Mubuf", addressing, !listconcat(untyped, [Fixed<16, 16, 1>])> {
        let When = !listconcat(addressing.When, ["LoadsIntoLds"]);
      }
      def : BufferLayout<"Mtbuf", addressing, !listconcat([OpcodeAt<[At<18, 15>]>, LateSlc], row[2])>;
    }
  let Sets = Isas10 in {
    def : BufferLayout<"Mubuf", addressing, [OpcodeAt<[At<25, 18>]>, LateSlc, ModifierAt<"dlc", 15>, BufferStatus]>;
    def : BufferLayout<"Mubuf", addressing, [OpcodeAt<[At<25, 18>]>, LateSlc]> {
      let When = !listconcat(addressing.When, ["Atomic"]);
    }
    def : BufferLayout<"Mubuf", addressing, [OpcodeAt<[At<25, 18>]>, LateSlc, ModifierAt<"dlc", 15>, Fixed<16, 16, 1>]> {
      let When = !listconcat(addressing.When, ["LoadsIntoLds"]);
    }
    def : BufferLayout<"Mtbuf", addressing, [OpcodeAt<[At<18, 16>, At<53>]>, LateSlc, ModifierAt<"dlc", 15>]>;
  }
}

// This write-back has no scope.
def : Layout<"Mubuf", 2, [Fixed<31, 26, 0x38>, BufferOpcode]> {
  let Sets = [Isa90a];
  let When = ["BUFFER_WBL2"];
}

defvar Policy11 = [ModifierAt<"dlc", 13>, ModifierAt<"slc", 12>];
defvar Policy12 = !listconcat(Hint<52>.Bits, [ModifierAt<"scope", 51, 50>]);
/// An untyped access has the format 1.
class WideBufferLayout<string table, list<string> when, int addressing, list<Part> parts>
    : Layout<table, 3, !listconcat([Fixed<31, 26, 0x31>, Fixed<63, 62, addressing>, OperandAt<"scalar_offset", "Source", 6, 0>,
                                    OperandAt<"dst", "Register", 39, 32>, OperandAt<"data", "Register", 39, 32>,
                                    OperandAt<"descriptor", "Source", 49, 41>, OperandAt<"address", "Register", 71, 64>,
                                    OperandAt<"offset", "Unsigned", 94, 72>], Policy12, parts)> {
  let Sets = [Isa12];
  let When = when;
}
foreach row = [[[], 0], [["Offen"], 1], [["Idxen"], 2], [["Bothen"], 3]] in {
  defvar addressing = BufferAddressing<row[0], [Fixed<55, 54, row[1]>]>;
  let Sets = [Isa11] in {
    def : BufferLayout<"Mubuf", addressing, !listconcat([OpcodeAt<[At<25, 18>]>, ModifierAt<"status", 53>], Policy11)>;
    def : BufferLayout<"Mtbuf", addressing, !listconcat([OpcodeAt<[At<18, 15>]>], Policy11)>;
  }
  def : WideBufferLayout<"Mubuf", row[0], row[1], [OpcodeAt<[At<21, 14>]>, Fixed<61, 55, 1>, ModifierAt<"status", 22>]>;
  def : WideBufferLayout<"Mtbuf", row[0], row[1], [OpcodeAt<[At<21, 14>], 0x80>, OperandAt<"format", "Unsigned", 61, 55>]>;
}

// Flat and global accesses. Bits 54:48 hold the scalar base, or a code for having none.

class FlatLayout<string table, list<Part> parts>
    : Layout<table, 2, !listconcat([Fixed<31, 26, 0x37>, OpcodeAt<[At<24, 18>]>, ModifierAt<"slc", 17>,
                                    ModifierAt<"glc", 16>, Fixed<15, 14, !if(!eq(table, "Global"), 2, !if(!eq(table, "Scratch"), 1, 0))>,
                                    OperandAt<"address", "Register", 39, 32>, OperandAt<"data", "Register", 47, 40>,
                                    OperandAt<"dst", "Register", 63, 56>], parts)>;

multiclass GlobalLayouts<int no_base, list<Part> parts, list<string> when = []> {
  def _vector : FlatLayout<"Global", !listconcat([Fixed<54, 48, no_base>], parts)> { let When = when; }
  def _scalar : FlatLayout<"Global", !listconcat([OperandAt<"base", "Source", 54, 48>], parts)> {
    let When = !listconcat(["ScalarBase"], when);
  }
}

def : FlatLayout<"Flat", []> { let Sets = [Isa7, Isa8]; }
defvar SignedOffset = OperandAt<"offset", "Signed", 12, 0>;
defvar UnifiedFlat = !listconcat([ModifierAt<"scc", 25>], DataInAgprs<55>.Bits);
foreach row = [[Isa9, [], 1], [Isa90a, UnifiedFlat, 1], [Isa942, UnifiedFlat, 0]] in
  let Sets = [row[0]] in {
    def : FlatLayout<"Flat", !listconcat([OperandAt<"offset", "Unsigned", 11, 0>], row[1])>;
    defm Global#row[0] : GlobalLayouts<0x7f, !listconcat([SignedOffset], row[1])>;
    // Before gfx942 a bit turns a load into one into LDS.
    defm IntoLds#row[0] : GlobalLayouts<0x7f, !listconcat([SignedOffset, Fixed<13, 13, row[2]>], row[1]), ["LoadsIntoLds"]>;
  }
// The addressing, and whether it has an SGPR and a VGPR.
foreach row = [["Immediate", 0, 0], ["Sgpr", 1, 0], ["Vector", 0, 1], ["ScalarBase", 1, 1]] in
  def : FlatLayout<"Scratch", !listconcat([SignedOffset, Fixed<13, 13, row[2]>,
                                           !if(row[1], OperandAt<"base", "Source", 54, 48>, Fixed<54, 48, 0x7f>)], UnifiedFlat)> {
    let Sets = [Isa942];
    let When = [row[0]];
  }
let Sets = Isas10 in {
  def : FlatLayout<"Flat", [Fixed<54, 48, 0x7d>, ModifierAt<"dlc", 12>, OperandAt<"offset", "Unsigned", 10, 0>]>;
  defm IntoLds10 : GlobalLayouts<0x7d, [ModifierAt<"dlc", 12>, OperandAt<"offset", "Signed", 11, 0>, Fixed<13, 13, 1>],
                                 ["LoadsIntoLds"]>;
  defm Global10 : GlobalLayouts<0x7d, [ModifierAt<"dlc", 12>, OperandAt<"offset", "Signed", 11, 0>]>;
}

// From gfx11 scratch is a third segment, and has a bit that says whether there is a VGPR.

class Segment<string table, int number, list<string> when, bit has_base, bit has_vgpr = 0> {
  string Table = table;
  int Number = number;
  list<string> When = when;
  bit HasBase = has_base;
  bit HasVgpr = has_vgpr;
}
foreach segment = [Segment<"Flat", 0, [], 0>, Segment<"Global", 2, [], 0>, Segment<"Global", 2, ["ScalarBase"], 1>,
                   Segment<"Scratch", 1, ["Immediate"], 0>, Segment<"Scratch", 1, ["Sgpr"], 1>,
                   Segment<"Scratch", 1, ["Vector"], 0, 1>, Segment<"Scratch", 1, ["ScalarBase"], 1, 1>] in
  let When = segment.When in {
    def : Layout<segment.Table, 2,
                 [Fixed<31, 26, 0x37>, OpcodeAt<[At<24, 18>]>, Fixed<17, 16, segment.Number>, ModifierAt<"slc", 15>,
                  ModifierAt<"glc", 14>, ModifierAt<"dlc", 13>,
                  !if(segment.Number, OperandAt<"offset", "Signed", 12, 0>, OperandAt<"offset", "Unsigned", 11, 0>),
                  OperandAt<"address", "Register", 39, 32>, OperandAt<"data", "Register", 47, 40>,
                  !if(segment.HasBase, OperandAt<"base", "Source", 54, 48>, Fixed<54, 48, 0x7c>),
                  Fixed<55, 55, !if(segment.HasVgpr, 1, 0)>, OperandAt<"dst", "Register", 63, 56>]> { let Sets = [Isa11]; }
    def : Layout<segment.Table, 3, !listconcat(Policy12,
                 [Fixed<31, 26, 0x3b>, Fixed<25, 24, segment.Number>, OpcodeAt<[At<21, 14>]>,
                  !if(segment.HasBase, OperandAt<"base", "Source", 6, 0>, Fixed<6, 0, 0x7c>),
                  OperandAt<"dst", "Register", 39, 32>, Fixed<49, 49, !if(segment.HasVgpr, 1, 0)>,
                  OperandAt<"data", "Register", 62, 55>, OperandAt<"address", "Register", 71, 64>,
                  OperandAt<"offset", "Signed", 95, 72>])> { let Sets = [Isa12]; }
  }
