// The mnemonics that a generation changed, each as the old one and the new. Assembly may still use the old one.

class Renames<Feature feature, list<list<string>> pairs> {
  Feature Feature = feature;
  list<list<string>> Pairs = pairs;
}

defvar Widths = [["dword", "b32"], ["dwordx2", "b64"], ["dwordx3", "b96"], ["dwordx4", "b128"]];

foreach family = ["buffer_", "flat_", "global_", "scratch_"] in {
  foreach action = ["load_", "store_"] in
    def : Renames<Gfx11Plus, !foreach(pair, Widths, [family#action#pair[0], family#action#pair[1]])>;
  def : Renames<Gfx11Plus, !foreach(pair, [
    ["load_ubyte", "load_u8"], ["load_sbyte", "load_i8"], ["load_ushort", "load_u16"], ["load_sshort", "load_i16"],
    ["load_ubyte_d16", "load_d16_u8"], ["load_ubyte_d16_hi", "load_d16_hi_u8"], ["load_sbyte_d16", "load_d16_i8"],
    ["load_sbyte_d16_hi", "load_d16_hi_i8"], ["load_short_d16", "load_d16_b16"], ["load_short_d16_hi", "load_d16_hi_b16"],
    ["store_byte", "store_b8"], ["store_short", "store_b16"], ["store_byte_d16_hi", "store_d16_hi_b8"],
    ["store_short_d16_hi", "store_d16_hi_b16"], ["atomic_fmin", "atomic_min_f32"], ["atomic_fmax", "atomic_max_f32"]],
    [family#pair[0], family#pair[1]])>;
  foreach pair = [["swap", "swap_b"], ["cmpswap", "cmpswap_b"], ["add", "add_u"], ["sub", "sub_u"], ["smin", "min_i"],
                  ["umin", "min_u"], ["smax", "max_i"], ["umax", "max_u"], ["and", "and_b"], ["or", "or_b"],
                  ["xor", "xor_b"], ["inc", "inc_u"], ["dec", "dec_u"]] in
    def : Renames<Gfx11Plus, [[family#"atomic_"#pair[0], family#"atomic_"#pair[1]#"32"],
                              [family#"atomic_"#pair[0]#"_x2", family#"atomic_"#pair[1]#"64"]]>;
}
foreach start = ["buffer_load_", "buffer_store_", "tbuffer_load_", "tbuffer_store_"] in
  def : Renames<Gfx11Plus, !foreach(parts, ["x", "xy", "xyz", "xyzw"], [start#"format_d16_"#parts, start#"d16_format_"#parts])>;
foreach start = ["s_load_", "s_buffer_load_"] in
  def : Renames<Gfx11Plus, !foreach(pair, !listconcat(Widths, [["dwordx8", "b256"], ["dwordx16", "b512"]]),
                                    [start#pair[0], start#pair[1]])>;

def : Renames<Gfx11Plus, !foreach(end, ["u8", "i8", "u16", "i16", "b32", "b64", "b96", "b128", "u8_d16", "u8_d16_hi",
                                        "i8_d16", "i8_d16_hi", "u16_d16", "u16_d16_hi"], ["ds_read_"#end, "ds_load_"#end])>;
def : Renames<Gfx11Plus, !foreach(end, ["b8", "b16", "b32", "b64", "b96", "b128", "b8_d16_hi", "b16_d16_hi"],
                                  ["ds_write_"#end, "ds_store_"#end])>;
foreach bits = ["32", "64"] in
  def : Renames<Gfx11Plus, !foreach(pair, [
    ["ds_read2", "ds_load_2addr"], ["ds_read2st64", "ds_load_2addr_stride64"], ["ds_write2", "ds_store_2addr"],
    ["ds_write2st64", "ds_store_2addr_stride64"], ["ds_wrxchg_rtn", "ds_storexchg_rtn"], ["s_andn2", "s_and_not1"],
    ["s_orn2", "s_or_not1"], ["s_andn1_saveexec", "s_and_not0_saveexec"], ["s_andn2_saveexec", "s_and_not1_saveexec"],
    ["s_orn1_saveexec", "s_or_not0_saveexec"], ["s_orn2_saveexec", "s_or_not1_saveexec"],
    ["s_andn1_wrexec", "s_and_not0_wrexec"], ["s_andn2_wrexec", "s_and_not1_wrexec"], ["s_ff1_i32", "s_ctz_i32"]],
    [pair[0]#"_b"#bits, pair[1]#"_b"#bits])>;

def : Renames<Gfx11Plus, [
  ["s_flbit_i32_b32", "s_clz_i32_u32"], ["s_flbit_i32_b64", "s_clz_i32_u64"], ["s_flbit_i32", "s_cls_i32"],
  ["s_flbit_i32_i64", "s_cls_i32_i64"], ["s_inst_prefetch", "s_set_inst_prefetch_distance"],
  ["v_ffbh_u32", "v_clz_i32_u32"], ["v_ffbl_b32", "v_ctz_i32_b32"], ["v_ffbh_i32", "v_cls_i32"],
  ["v_cvt_flr_i32_f32", "v_cvt_floor_i32_f32"], ["v_cvt_rpi_i32_f32", "v_cvt_nearest_i32_f32"],
  ["v_cvt_pkrtz_f16_f32", "v_cvt_pk_rtz_f16_f32"], ["v_cvt_pknorm_i16_f32", "v_cvt_pk_norm_i16_f32"],
  ["v_cvt_pknorm_u16_f32", "v_cvt_pk_norm_u16_f32"], ["v_cvt_pknorm_i16_f16", "v_cvt_pk_norm_i16_f16"],
  ["v_cvt_pknorm_u16_f16", "v_cvt_pk_norm_u16_f16"], ["v_dot2c_f32_f16", "v_dot2acc_f32_f16"],
  ["v_mul_legacy_f32", "v_mul_dx9_zero_f32"], ["v_fma_legacy_f32", "v_fma_dx9_zero_f32"],
  ["v_fmac_legacy_f32", "v_fmac_dx9_zero_f32"]]>;

def : Renames<Gfx12Plus, [
  ["s_add_u32", "s_add_co_u32"], ["s_sub_u32", "s_sub_co_u32"], ["s_add_i32", "s_add_co_i32"], ["s_sub_i32", "s_sub_co_i32"],
  ["s_addc_u32", "s_add_co_ci_u32"], ["s_subb_u32", "s_sub_co_ci_u32"], ["s_addk_i32", "s_addk_co_i32"],
  ["s_waitcnt_depctr", "s_wait_alu"], ["v_mad_u64_u32", "v_mad_co_u64_u32"], ["v_mad_i64_i32", "v_mad_co_i64_i32"],
  ["exp", "export"]]>;
// Minima and maxima that prefer a number to a NaN say so.
foreach end = ["f16", "f32", "f64", "rtn_f32", "rtn_f64"] in
  def : Renames<Gfx12Plus, !foreach(start, [
    "s_min", "s_max", "v_min", "v_max", "v_min3", "v_max3", "v_med3", "v_minmax", "v_maxmin", "v_pk_min", "v_pk_max",
    "v_dual_min", "v_dual_max", "ds_min", "ds_max", "buffer_atomic_min", "buffer_atomic_max", "flat_atomic_min",
    "flat_atomic_max", "global_atomic_min", "global_atomic_max"], [start#"_"#end, start#"_num_"#end])>;

def : Renames<Cdna, [["v_accvgpr_read", "v_accvgpr_read_b32"], ["v_accvgpr_write", "v_accvgpr_write_b32"]]>;
foreach family = ["buffer", "flat", "global"] in
  def : Renames<Cdna2Plus, !foreach(kind, ["min", "max"], [family#"_atomic_f"#kind#"_x2", family#"_atomic_"#kind#"_f64"])>;
