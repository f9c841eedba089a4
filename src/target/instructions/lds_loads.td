// Loads from global memory into LDS. Each lane's part is a dword, or four for a wider load. The immediate offset is added
// to both addresses.

class LoadIntoLds<string mnemonic, string format, string space, Transfer transfer, string addressing, list<Operand> sources>
    : Instruction<mnemonic, format, [], sources>, Access<space, "LoadIntoLds", transfer.Bytes, addressing> {
  let Requires = [!if(!lt(4, transfer.Bytes), Cdna4, Gfx9Plus)];
  let Unless = [Gfx11Plus];
  let Inputs = [M0];
  let Reads = [EXEC];
  let Roles = ["LOADS_INTO_LDS"];
  let LoadsIntoLds = 1;
  let MayLoad = 1;
  let MayStore = 1;
  let SideEffects = 1;
}

defvar LdsTransfers = [Narrow<"UBYTE", "Load", 1>, Narrow<"USHORT", "Load", 2>, Wide<"DWORD", "Load", 1>,
                       Wide<"DWORDX3", "Load", 3>, Wide<"DWORDX4", "Load", 4>];
foreach transfer = LdsTransfers in {
  foreach form = [["", "Vector", [Vgpr<"address", i64>]], ["_SADDR", "ScalarBase", [Sgpr<"base", i64>, Vgpr<"address">]]] in
    def GLOBAL_LOAD_LDS_#transfer.Name#form[0]
        : LoadIntoLds<"global_load_"#transfer.Mnemonic, "Global", "Global", transfer, form[1],
                      !listconcat(form[2], [Offset, Policy])> {
      let Spellings = [Spelling<Cdna3Plus, "global_load_lds_"#transfer.Mnemonic>];
    }
  foreach mode = PortableModes in
    def BUFFER_LOAD_#transfer.Name#_LDS_#!toupper(mode.Name)
        : LoadIntoLds<"buffer_load_"#transfer.Mnemonic, "Mubuf", "Buffer", transfer, mode.Name,
                      !listconcat(mode.Place, [Policy, Immediate<"swizzle">])>;
}
