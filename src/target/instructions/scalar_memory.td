// The scalar cache. On gfx6 and gfx7 an immediate offset counts dwords.

class ScalarLoad<string mnemonic, string space, Operand base, Transfer transfer, string addressing, list<Operand> offsets,
                 list<Feature> requires = []>
    : Instruction<mnemonic#transfer.Mnemonic, "Smem", [Sgpr<"dst", transfer.Type>], !listconcat([base], offsets, [Policy])>,
      Access<space, "Load", transfer.Bytes, addressing> {
  let MayLoad = 1;
  let Signed = transfer.Signed;
  let Requires = !listconcat(requires, transfer.Requires);
}

multiclass ScalarLoads<string mnemonic, string space, Operand base, Transfer transfer> {
  def _IMM : ScalarLoad<mnemonic, space, base, transfer, "Immediate", [Offset]>;
  if !eq(!size(transfer.Requires), 0) then
    def _IMM_ci : ScalarLoad<mnemonic, space, base, transfer, "Literal", [Operand<"offset", i32, LiteralField>], [Gfx7]>;
  def _SGPR : ScalarLoad<mnemonic, space, base, transfer, "Sgpr", [Sgpr<"scalar_offset">]>;
  def _SGPR_IMM : ScalarLoad<mnemonic, space, base, transfer, "SgprImmediate", [Sgpr<"scalar_offset">, Offset], [Gfx9Plus]>;
}

class OddScalar<string name, int bytes, bit signed = 0>
    : Transfer<name, "Load", bytes, !if(!eq(bytes, 12), v3i32, i32), [OddScalarLoads]> {
  let Signed = signed;
}

foreach transfer = !listconcat(
    !foreach(dwords, [1, 2, 4, 8, 16], Wide<!if(!eq(dwords, 1), "DWORD", "DWORDX"#dwords), "Load", dwords>),
    [OddScalar<"DWORDX3", 12>, OddScalar<"U8", 1>, OddScalar<"I8", 1, 1>, OddScalar<"U16", 2>, OddScalar<"I16", 2, 1>]) in {
  defm S_LOAD_#transfer.Name : ScalarLoads<"s_load_", "Scalar", Sgpr<"base", i64>, transfer>;
  defm S_BUFFER_LOAD_#transfer.Name : ScalarLoads<"s_buffer_load_", "ScalarBuffer", Descriptor, transfer>;
}

class ScalarCacheControl<string mnemonic, list<Feature> requires, list<Feature> unless = [], list<Operand> results = []>
    : Instruction<mnemonic, "Smem", results> {
  let SideEffects = 1;
  let Requires = requires;
  let Unless = unless;
}

let InvalidatesScalarCache = 1 in {
  def S_DCACHE_INV : ScalarCacheControl<"s_dcache_inv", []>;
  def S_DCACHE_INV_VOL : ScalarCacheControl<"s_dcache_inv_vol", [Gfx7Plus], [Gfx10Plus]>;
}
def S_DCACHE_WB : ScalarCacheControl<"s_dcache_wb", [Gfx8Plus], [Gfx1030Plus]>;
def S_DCACHE_WB_VOL : ScalarCacheControl<"s_dcache_wb_vol", [Gfx8Plus], [Gfx10Plus]>;
def S_MEMTIME : ScalarCacheControl<"s_memtime", [], [Gfx11Plus], [Sgpr<"dst", i64>]>;
def S_MEMREALTIME : ScalarCacheControl<"s_memrealtime", [Gfx8Plus], [Gfx11Plus], [Sgpr<"dst", i64>]>;
