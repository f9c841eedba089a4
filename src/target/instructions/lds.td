// The local data share.

class Ds<string name, list<Operand> results, list<Operand> sources>
    : Instruction<"ds_"#!tolower(name), "Ds", results, !listconcat([Vgpr<"address">], sources)> {
  let Reads = [EXEC];
}

class LdsAccess<string name, string action, int bytes, list<Operand> results, list<Operand> data,
                string addressing = "Vector", list<Operand> offsets = [Offset]>
    : Ds<name, results, !listconcat(data, offsets, [Immediate<"gds">])>, Access<"Lds", action, bytes, addressing> {
  let Inputs = [M0];
  let MirNames = [MirName<Gfx9Plus, "DS_"#name#"_gfx9">];
  let MayLoad = !ne(action, "Store");
  let MayStore = !ne(action, "Load");
}

class LdsTransfer<Transfer transfer, bit loads = !eq(transfer.Action, "Load")>
    : LdsAccess<transfer.Name, transfer.Action, transfer.Bytes, !if(loads, [Vgpr<"dst", transfer.Type>], []),
                !if(loads, [], [Vgpr<"data", transfer.Type>])> {
  let Signed = transfer.Signed;
  let Requires = !if(!lt(8, transfer.Bytes), [Gfx7Plus], transfer.Requires);
}

foreach transfer = !listconcat(
    [Narrow<"READ_U8", "Load", 1>, Narrow<"READ_I8", "Load", 1, 1>, Narrow<"READ_U16", "Load", 2>,
     Narrow<"READ_I16", "Load", 2, 1>, Narrow<"WRITE_B8", "Store", 1>, Narrow<"WRITE_B16", "Store", 2>],
    !foreach(dwords, [1, 2, 3, 4], Wide<"READ_B"#!mul(dwords, 32), "Load", dwords>),
    !foreach(dwords, [1, 2, 3, 4], Wide<"WRITE_B"#!mul(dwords, 32), "Store", dwords>)) in
  def DS_#transfer.Name : LdsTransfer<transfer>;

let Inputs = [], MirNames = [] in {
  foreach transfer = [
      HalfTransfer<"READ_U8_D16", "Load", 1, "Low">, HalfTransfer<"READ_U8_D16_HI", "Load", 1, "High">,
      HalfTransfer<"READ_I8_D16", "Load", 1, "Low", 1>, HalfTransfer<"READ_I8_D16_HI", "Load", 1, "High", 1>,
      HalfTransfer<"READ_U16_D16", "Load", 2, "Low">, HalfTransfer<"READ_U16_D16_HI", "Load", 2, "High">] in
    def DS_#transfer.Name : LdsTransfer<transfer> {
      let Sources = [Vgpr<"address">, Offset, Immediate<"gds">, Vgpr<"old">];
      let Tied = "old";
      let Half = transfer.Half;
    }
  foreach transfer = [HalfTransfer<"WRITE_B8_D16_HI", "Store", 1, "High">,
                      HalfTransfer<"WRITE_B16_D16_HI", "Store", 2, "High">] in
    def DS_#transfer.Name : LdsTransfer<transfer> { let Half = "High"; }
}

foreach dwords = [1, 2] in
  foreach stride = ["", "64"] in {
    defvar suffix = !if(!eq(stride, ""), "2", "2ST64")#"_B"#!mul(dwords, 32);
    defvar offsets = [Offset, Immediate<"offset1">];
    def DS_READ#suffix : LdsAccess<"READ"#suffix, "Load", !mul(dwords, 4), [Vgpr<"dst", Tuples[!mul(dwords, 2)]>], [],
                                   "Pair"#stride, offsets>;
    def DS_WRITE#suffix : LdsAccess<"WRITE"#suffix, "Store", !mul(dwords, 4), [],
                                    [Vgpr<"data", Tuples[dwords]>, Vgpr<"data1", Tuples[dwords]>], "Pair"#stride, offsets>;
  }

class LdsAtomic<string name, string kind, int dwords, bit returns>
    : LdsAccess<name, kind, !mul(dwords, 4), !if(returns, [Vgpr<"dst", Tuples[dwords]>], []),
                !foreach(field, !if(!or(!eq(kind, "CompareSwap"), !eq(kind, "CompareStore")), ["data", "data1"], ["data"]), Vgpr<field, Tuples[dwords]>)>;

// The operation, the letter of its type, and its kind.
foreach row = [["ADD", "U", "Add"], ["SUB", "U", "Sub"], ["INC", "U", "Inc"], ["DEC", "U", "Dec"], ["MIN", "I", "Smin"],
               ["MAX", "I", "Smax"], ["MIN", "U", "Umin"], ["MAX", "U", "Umax"], ["AND", "B", "And"], ["OR", "B", "Or"],
               ["XOR", "B", "Xor"], ["MIN", "F", "Fmin"], ["MAX", "F", "Fmax"], ["CMPST", "B", "CompareSwap"],
               ["CMPSTORE", "B", "CompareStore"]] in
  foreach dwords = [1, 2] in
    foreach returns = [0, 1] in {
      defvar name = row[0]#!if(returns, "_RTN_", "_")#row[1]#!mul(dwords, 32);
      def DS_#name : LdsAtomic<name, row[2], dwords, returns> {
        let Requires = !if(!eq(row[2], "CompareStore"), [Gfx11Plus], []);
        let Unless = !if(!eq(row[2], "CompareSwap"), [Gfx11Plus], []);
      }
    }
def DS_WRXCHG_RTN_B32 : LdsAtomic<"WRXCHG_RTN_B32", "Swap", 1, 1>;
def DS_WRXCHG_RTN_B64 : LdsAtomic<"WRXCHG_RTN_B64", "Swap", 2, 1>;

let Requires = [Gfx8Plus] in {
  def DS_ADD_F32 : LdsAtomic<"ADD_F32", "Fadd", 1, 0>;
  def DS_ADD_RTN_F32 : LdsAtomic<"ADD_RTN_F32", "Fadd", 1, 1>;
}

let Requires = [Cdna2Plus], MirNames = [] in {
  def DS_ADD_F64 : LdsAtomic<"ADD_F64", "Fadd", 2, 0>;
  def DS_ADD_RTN_F64 : LdsAtomic<"ADD_RTN_F64", "Fadd", 2, 1>;
}

foreach row = [["PK_ADD", "F16", "PackedFadd"], ["PK_ADD", "BF16", "PackedBfloatAdd"], ["COND_SUB", "U32", "SubIfAbove"],
               ["SUB_CLAMP", "U32", "SubSaturating"]] in
  foreach returns = [0, 1] in {
    defvar name = row[0]#!if(returns, "_RTN_", "_")#row[1];
    def DS_#name : LdsAtomic<name, row[2], 1, returns> {
      let Requires = [!if(!eq(row[0], "PK_ADD"), Gfx9Plus, Gfx12Plus)];
      let Unless = [Vega, Cdna1, Cdna2, Gfx10, Gfx11];
      let MirNames = [];
    }
  }

// These move values between lanes, and touch no memory.
let Convergent = 1 in {
  def DS_SWIZZLE_B32 : Ds<"SWIZZLE_B32", [Vgpr<"dst">], [Offset, Immediate<"gds">]>;
  foreach name = ["PERMUTE_B32", "BPERMUTE_B32"] in
    def DS_#name : Ds<name, [Vgpr<"dst">], [Vgpr<"data">, Offset]> { let Requires = [Gfx8Plus]; }
}

// Counters. m0 has the address, and for the ordered one the wave's turn too.
class Counter<string name, list<Operand> sources, list<Feature> unless = []>
    : Instruction<"ds_"#!tolower(name), "Ds", [Vgpr<"dst">], !listconcat(sources, [Offset, Immediate<"gds">])>, Structural {
  let Inputs = [M0];
  let Reads = [EXEC];
  let Unless = unless;
  let SideEffects = 1;
  let Convergent = 1;
}
def DS_APPEND : Counter<"APPEND", []>;
def DS_CONSUME : Counter<"CONSUME", []>;
def DS_ORDERED_COUNT : Counter<"ORDERED_COUNT", [Vgpr<"address">], [Cdna2Plus, Gfx12Plus]> {
  let MirSlots = [MirField<"Address">, MirField<"Offset">];
  let Notation = "OnlyGds";
}
/// The counters of streamed output. The offset picks one.
foreach name = ["ADD_GS_REG_RTN", "SUB_GS_REG_RTN"] in
  def DS_#name : Counter<name, [Vgpr<"data">]> {
    let Results = [Vgpr<"dst", i64>];
    let Requires = [Gfx11];
    let Inputs = [];
    let Reads = [EXEC, M0];
    let MirSlots = [MirField<"Data">, MirField<"Offset">];
    let Notation = "OnlyGds";
  }

// Loads that exchange items of so many bits between lanes, all of which have to be on.
foreach row = [[4, 2], [6, 3], [8, 2], [16, 2]] in {
  defvar name = "READ_B"#!mul(row[1], 32)#"_TR_B"#row[0];
  def DS_#name : Ds<name, [Vgpr<"dst", Tuples[row[1]]>], [Offset, Immediate<"gds">]> {
    let Requires = [Cdna4];
    let Convergent = 1;
    let MayLoad = 1;
    let SideEffects = 1;
  }
}
