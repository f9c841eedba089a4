// The scalar cache. On gfx6 and gfx7 an immediate offset counts dwords.

class ScalarLoad<string mnemonic, string space, Operand base, int dwords, string addressing, list<Operand> offsets>
    : Instruction<mnemonic, "Smem", [Sgpr<"dst", Tuples[dwords]>], !listconcat([base], offsets, [Policy])>,
      Access<space, "Load", !mul(dwords, 4), addressing> {
  let MayLoad = 1;
}

multiclass ScalarLoads<string mnemonic, string space, Operand base, int dwords> {
  def _IMM : ScalarLoad<mnemonic, space, base, dwords, "Immediate", [Offset]>;
  def _IMM_ci : ScalarLoad<mnemonic, space, base, dwords, "Literal", [Operand<"offset", i32, LiteralField>]> {
    let Requires = [Gfx7];
  }
  def _SGPR : ScalarLoad<mnemonic, space, base, dwords, "Sgpr", [Sgpr<"scalar_offset">]>;
  def _SGPR_IMM : ScalarLoad<mnemonic, space, base, dwords, "SgprImmediate", [Sgpr<"scalar_offset">, Offset]> {
    let Requires = [Gfx9Plus];
  }
}

foreach dwords = [1, 2, 4, 8, 16] in {
  defvar size = !if(!eq(dwords, 1), "DWORD", "DWORDX"#dwords);
  defm S_LOAD_#size : ScalarLoads<"s_load_"#!tolower(size), "Scalar", Sgpr<"base", i64>, dwords>;
  defm S_BUFFER_LOAD_#size : ScalarLoads<"s_buffer_load_"#!tolower(size), "ScalarBuffer", Descriptor, dwords>;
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
def S_MEMTIME : ScalarCacheControl<"s_memtime", [], [], [Sgpr<"dst", i64>]>;
def S_MEMREALTIME : ScalarCacheControl<"s_memrealtime", [Gfx8Plus], [], [Sgpr<"dst", i64>]>;
