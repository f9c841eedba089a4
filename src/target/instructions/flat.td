// Accesses by a 64-bit address. A flat one may also reach LDS and scratch.

class FlatMode<string space, string suffix, string addressing, ValueType address, list<Operand> base, Feature requires> {
  string Space = space;
  string Suffix = suffix;
  string Addressing = addressing;
  Operand Address = Vgpr<"address", address>;
  list<Operand> Base = base;
  Feature Requires = requires;
}

class FlatAccess<FlatMode mode, Transfer transfer, list<Operand> results, list<Operand> place>
    : VectorAccess<!tolower(mode.Space)#"_", mode.Space, mode.Space, transfer, mode.Addressing, [mode.Requires], results,
                   !listconcat(place, [Offset, Policy], transfer.Kept)> {
  let Reads = !if(!eq(mode.Space, "Flat"), [EXEC, FLAT_SCRATCH], [EXEC]);
}
class FlatUpdate<FlatMode mode, Transfer transfer, list<Operand> results = []>
    : FlatAccess<mode, transfer, results, !listconcat([mode.Address, Vgpr<"data", transfer.Type>], mode.Base)>;

foreach mode = [FlatMode<"Flat", "", "Vector", i64, [], Gfx7Plus>,
                FlatMode<"Global", "", "Vector", i64, [], Gfx9Plus>,
                FlatMode<"Global", "_SADDR", "ScalarBase", i32, [Sgpr<"base", i64>], Gfx9Plus>] in {
  defvar prefix = !toupper(mode.Space)#"_";
  foreach transfer = Loads in
    def ""#prefix#transfer.Name#mode.Suffix
        : FlatAccess<mode, transfer, [Vgpr<"dst", transfer.Type>], !listconcat(mode.Base, [mode.Address])>;
  foreach transfer = !listconcat(Stores, Atomics) in
    def ""#prefix#transfer.Name#mode.Suffix : FlatUpdate<mode, transfer>;
  foreach atomic = Atomics in
    def ""#prefix#atomic.Name#mode.Suffix#"_RTN" : FlatUpdate<mode, atomic, [Vgpr<"dst", !if(!eq(atomic.Bytes, 4), i32, i64)>]>;
}
