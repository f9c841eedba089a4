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

// Scratch, where the hardware has set it up. The address is the sum of what the form has: a VGPR, an SGPR and an offset.

class ScratchAccess<Transfer transfer, string addressing, list<Operand> place, bit loads = !eq(transfer.Action, "Load")>
    : VectorAccess<"scratch_", "Scratch", "Scratch", transfer, addressing, [ArchitectedScratch],
                   !if(loads, [Vgpr<"dst", transfer.Type>], []),
                   !listconcat(!if(loads, [], [Vgpr<"data", transfer.Type>]), place, [Offset, Policy], transfer.Kept)> {
  let Reads = [EXEC, FLAT_SCRATCH];
}
foreach transfer = !listconcat(Loads, Stores) in {
  def SCRATCH_#transfer.Name : ScratchAccess<transfer, "Vector", [Vgpr<"address">]>;
  def SCRATCH_#transfer.Name#_SADDR : ScratchAccess<transfer, "Sgpr", [Sgpr<"base">]>;
  def SCRATCH_#transfer.Name#_SVS : ScratchAccess<transfer, "ScalarBase", [Vgpr<"address">, Sgpr<"base">]>;
  def SCRATCH_#transfer.Name#_ST : ScratchAccess<transfer, "Immediate", []>;
}

/// It acts on the caches within the scope of $policy.
class ScopedCacheControl<string mnemonic> : Instruction<mnemonic, "Global", [], [Policy]> {
  let Requires = [CacheScopes];
  let Reads = [EXEC];
  let SideEffects = 1;
}
def GLOBAL_INV : ScopedCacheControl<"global_inv"> { let InvalidatesVectorCache = 1; }
def GLOBAL_WB : ScopedCacheControl<"global_wb">;
