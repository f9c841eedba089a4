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
  let Sets = [Isa9] in {
    def : WideScalarMemory<0x30, [space, "Immediate"], [HasImmediate, offset]>;
    def : WideScalarMemory<0x30, [space, "SgprImmediate"], [HasImmediate, Fixed<14, 14, 1>, offset, SeparateScalarOffset]>;
  }
  let Sets = Isas10 in {
    def : WideScalarMemory<0x3d, [space, "Immediate"], [ScalarDlc, offset, Fixed<63, 57, 0x7d>]>;
    def : WideScalarMemory<0x3d, [space, "SgprImmediate"], [ScalarDlc, offset, SeparateScalarOffset]>;
  }
}

// The local data share.

class DsLayout<int gds, string addressing>
    : Layout<"Ds", 2, [Fixed<31, 26, 0x36>, OpcodeAt<[At<!add(gds, 8), !add(gds, 1)>]>, OperandAt<"gds", "Unsigned", gds>,
                       OperandAt<"offset", "Unsigned", !if(!eq(addressing, ""), 15, 7), 0>,
                       OperandAt<"offset1", "Unsigned", 15, 8>, OperandAt<"address", "Register", 39, 32>,
                       OperandAt<"data", "Register", 47, 40>, OperandAt<"data1", "Register", 55, 48>,
                       OperandAt<"dst", "Register", 63, 56>]> {
  let When = !if(!eq(addressing, ""), [], [addressing]);
}
foreach addressing = ["", "Pair", "Pair64"] in {
  def : DsLayout<17, addressing> { let Sets = !listconcat(Isas6To7, Isas10); }
  def : DsLayout<16, addressing> { let Sets = Isas8To9; }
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
defvar BufferOpcode = OpcodeAt<[At<24, 18>]>;

let Sets = Isas6To7 in
  foreach addressing = !listconcat(BufferAddressings, [BufferAddressing<["Addr64"], [Fixed<15, 15, 1>]>]) in {
    def : BufferLayout<"Mubuf", addressing, [BufferOpcode, LateSlc]>;
    def : BufferLayout<"Mtbuf", addressing, [OpcodeAt<[At<18, 16>]>, LateSlc]>;
  }
foreach addressing = BufferAddressings in {
  let Sets = Isas8To9 in {
    def : BufferLayout<"Mubuf", addressing, [BufferOpcode, ModifierAt<"slc", 17>]>;
    def : BufferLayout<"Mtbuf", addressing, [OpcodeAt<[At<18, 15>]>, LateSlc]>;
  }
  let Sets = Isas10 in {
    def : BufferLayout<"Mubuf", addressing, [OpcodeAt<[At<25, 18>]>, LateSlc, ModifierAt<"dlc", 15>]>;
    def : BufferLayout<"Mubuf", addressing, [OpcodeAt<[At<25, 18>]>, LateSlc]> {
      let When = !listconcat(addressing.When, ["Atomic"]);
    }
    def : BufferLayout<"Mtbuf", addressing, [OpcodeAt<[At<18, 16>, At<53>]>, LateSlc, ModifierAt<"dlc", 15>]>;
  }
}

// Flat and global accesses. Bits 54:48 hold the scalar base, or a code for having none.

class FlatLayout<string table, list<Part> parts>
    : Layout<table, 2, !listconcat([Fixed<31, 26, 0x37>, OpcodeAt<[At<24, 18>]>, ModifierAt<"slc", 17>,
                                    ModifierAt<"glc", 16>, Fixed<15, 14, !if(!eq(table, "Global"), 2, 0)>,
                                    OperandAt<"address", "Register", 39, 32>, OperandAt<"data", "Register", 47, 40>,
                                    OperandAt<"dst", "Register", 63, 56>], parts)>;

multiclass GlobalLayouts<int no_base, list<Part> parts> {
  def _vector : FlatLayout<"Global", !listconcat([Fixed<54, 48, no_base>], parts)>;
  def _scalar : FlatLayout<"Global", !listconcat([OperandAt<"base", "Source", 54, 48>], parts)> {
    let When = ["ScalarBase"];
  }
}

def : FlatLayout<"Flat", []> { let Sets = [Isa7, Isa8]; }
let Sets = [Isa9] in {
  def : FlatLayout<"Flat", [OperandAt<"offset", "Unsigned", 11, 0>]>;
  defm Global9 : GlobalLayouts<0x7f, [OperandAt<"offset", "Signed", 12, 0>]>;
}
let Sets = Isas10 in {
  def : FlatLayout<"Flat", [Fixed<54, 48, 0x7d>, ModifierAt<"dlc", 12>, OperandAt<"offset", "Unsigned", 10, 0>]>;
  defm Global10 : GlobalLayouts<0x7d, [ModifierAt<"dlc", 12>, OperandAt<"offset", "Signed", 11, 0>]>;
}
