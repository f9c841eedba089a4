// A byte or a half that is loaded straight into one half of a register. With SRAM ECC these instructions clear the
// other half. Two loaded halves stay apart, since they may merge, and the second would have to wait for the first.

multiclass IntoHalves<dag loaded, Instruction low, Instruction high, dag operands> {
  let Unless = [SupportsSramEcc] in {
    def Low : Pat<(pack (folded loaded), (lshr $kept, 16)), !con((low), operands, (ins $kept))>;
    def High : Pat<(pack (not_narrow_load $kept), (folded loaded)), !con((high), operands, (ins $kept))>;
  }
}

foreach row = [[load_u8, "UBYTE", "U8"], [load_i8, "SBYTE", "I8"], [load_u16, "SHORT", "U16"]] in {
  defvar operation = row[0];
  foreach mode = !listconcat(ScratchModes, PrivateModes, [GlobalModes[0], GlobalModes[1], GlobalModes[2]]) in {
    defvar name = mode.Prefix#"LOAD_"#row[1]#"_D16";
    defvar policy = !if(!eq(mode.Prefix, "BUFFER_"), (ins 0, 0), (ins 0));
    defm mode.Name#_#row[1]#_Into : IntoHalves<(operation mode.Address), !cast<Instruction>(name#mode.Suffix),
                                               !cast<Instruction>(name#"_HI"#mode.Suffix), !con(mode.Place, policy)>;
  }
  defvar name = "DS_READ_"#row[2]#"_D16";
  defm Lds_#row[2]#_Into : IntoHalves<(operation Lds), !cast<Instruction>(name), !cast<Instruction>(name#"_HI"),
                                      (ins $address, $offset, 0)>;
}
