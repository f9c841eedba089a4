// Accesses through a buffer descriptor.

class BufferMode<string name, list<Operand> address, list<Feature> requires = []> {
  string Name = name;
  list<Operand> Place = !listconcat(address, [Descriptor, Operand<"scalar_offset", i32, SgprOrInline>, Offset]);
  list<Feature> Requires = requires;
}

defvar PortableModes = [BufferMode<"Offset", []>, BufferMode<"Offen", [Vgpr<"address">]>,
                        BufferMode<"Idxen", [Vgpr<"address">]>, BufferMode<"Bothen", [Vgpr<"address", i64>]>];
defvar BufferModes = !listconcat(PortableModes, [BufferMode<"Addr64", [Vgpr<"address", i64>], [Addr64]>]);

/// `typed` is the format operand, if there is one.
multiclass BufferTransfer<Transfer transfer, string space, list<Operand> typed = []> {
  defvar prefix = !if(!size(typed), "tbuffer_", "buffer_");
  defvar format = !if(!size(typed), "Mtbuf", "Mubuf");
  defvar loads = !eq(transfer.Action, "Load");
  foreach mode = !if(!eq(transfer.Half, "No"), BufferModes, PortableModes) in
    def "_"#!toupper(mode.Name)
        : VectorAccess<prefix, format, space, transfer, mode.Name, mode.Requires,
                       !if(loads, [Vgpr<"dst", transfer.Type>], []),
                       !listconcat(!if(loads, [], [Vgpr<"data", transfer.Type>]), mode.Place, typed,
                                   [Policy, Immediate<"swizzle">], transfer.Kept)> {
      let MirNames = [MirName<Gfx12Plus, NAME#"_VBUFFER_"#!toupper(mode.Name)>];
    }
}

foreach transfer = !listconcat(Loads, Stores) in
  defm BUFFER_#transfer.Name : BufferTransfer<transfer, "Buffer">;

class BufferAtomic<Transfer atomic, BufferMode mode, list<Operand> results>
    : VectorAccess<"buffer_", "Mubuf", "Buffer", atomic, mode.Name, mode.Requires, results,
                   !listconcat([Vgpr<"data", atomic.Type>], mode.Place, [Policy])> {
  let MirNames = [MirName<Gfx12Plus, "BUFFER_"#atomic.Name#"_VBUFFER_"#!toupper(mode.Name)#!if(!size(results), "_RTN", "")>];
}

foreach atomic = Atomics in
  foreach mode = !if(!size(atomic.Requires), PortableModes, BufferModes) in {
    def BUFFER_#atomic.Name#"_"#!toupper(mode.Name) : BufferAtomic<atomic, mode, []>;
    // The old value replaces the (first) operand.
    def BUFFER_#atomic.Name#"_"#!toupper(mode.Name)#"_RTN" : BufferAtomic<atomic, mode, [Vgpr<"dst", atomic.Type>]> {
      let Tied = "data";
    }
  }

// Accesses that convert their components.

class Formatted<string action, string infix, int components, int dwords, string half, list<Feature> requires = [],
                list<Feature> unless = []>
    : Transfer<!toupper(action)#"_FORMAT_"#infix#["", "X", "XY", "XYZ", "XYZW"][components], action, 0, Tuples[dwords],
               requires> {
  let Components = components;
  let Half = half;
  let Unless = unless;
}

foreach action = ["Load", "Store"] in
  foreach n = [1, 2, 3, 4] in
    foreach transfer = [Formatted<action, "", n, n, "No">,
                        Formatted<action, "D16_", n, [0, 1, 1, 2, 2][n], "Packed", [Gfx8Plus], [UnpackedD16]>,
                        Formatted<action, "D16_", n, n, "Unpacked", [UnpackedD16]>] in {
      defvar name = transfer.Name#!if(!eq(transfer.Half, "Unpacked"), "_gfx80", "");
      defm BUFFER_#name : BufferTransfer<transfer, "FormatBuffer">;
      defm TBUFFER_#name : BufferTransfer<transfer, "TypedBuffer", [Immediate<"format">]>;
    }

// Loads that also give a status. Where they fail only that is written, so they start from given values.
foreach transfer = !listconcat([Loads[0], Loads[2]], !foreach(n, [4, 5, 6, 7], Loads[n]),
                               !foreach(n, [1, 2, 3, 4], Formatted<"Load", "", n, n, "No">)) in
  foreach mode = PortableModes in {
    defvar type = Tuples[!add(!if(!eq(transfer.Type, i64), 2, transfer.Type.Lanes), 1)];
    def BUFFER_#transfer.Name#_TFE_#!toupper(mode.Name)
        : VectorAccess<"buffer_", "Mubuf", !if(transfer.Components, "FormatBuffer", "Buffer"), transfer, mode.Name, [],
                       [Vgpr<"dst", type>], !listconcat(mode.Place, [Policy, Immediate<"swizzle">, Vgpr<"old", type>])>,
          Structural {
      let HasStatus = 1;
      let Tied = "old";
      let Unless = [Cdna2Plus];
      let MirNames = [MirName<Gfx12Plus, "BUFFER_"#transfer.Name#"_TFE_VBUFFER_"#!toupper(mode.Name)>];
    }
  }

class Invalidate<string mnemonic, list<Feature> requires, list<Feature> unless> : Instruction<mnemonic, "Mubuf"> {
  let Reads = [EXEC];
  let SideEffects = 1;
  let InvalidatesVectorCache = 1;
  let Requires = requires;
  let Unless = unless;
}

def BUFFER_WBINVL1 : Invalidate<"buffer_wbinvl1", [], [Gfx10Plus, Cdna3Plus]>;
def BUFFER_WBINVL1_SC : Invalidate<"buffer_wbinvl1_sc", [Gfx6], []>;
def BUFFER_WBINVL1_VOL : Invalidate<"buffer_wbinvl1_vol", [Gfx7Plus], [Gfx10Plus, Cdna3Plus]>;
def BUFFER_GL0_INV : Invalidate<"buffer_gl0_inv", [Gfx10Plus], [Gfx12Plus]>;
def BUFFER_GL1_INV : Invalidate<"buffer_gl1_inv", [Gfx10Plus], [Gfx12Plus]>;
def BUFFER_INVL2 : Invalidate<"buffer_invl2", [Cdna2], []>;
let Sources = [Policy] in {
  def BUFFER_INV : Invalidate<"buffer_inv", [Cdna3Plus], []>;
  def BUFFER_WBL2 : Invalidate<"buffer_wbl2", [Cdna2Plus], []> {
    let InvalidatesVectorCache = 0;
    let WritesBack = 1;
  }
}
