// The opcode numbers of gfx8 and gfx9.

let Sets = Isas8To9 in {
  def : Numbers<"Sop2", 0x0, ["s_add_u32", "s_sub_u32", "s_add_i32", "s_sub_i32", "s_addc_u32", "s_subb_u32",
      "s_min_i32", "s_min_u32", "s_max_i32", "s_max_u32", "s_cselect_b32", "s_cselect_b64", "s_and_b32", "s_and_b64",
      "s_or_b32", "s_or_b64"]>;
  def : Numbers<"Sop2", 0x10, ["s_xor_b32", "s_xor_b64", "s_andn2_b32", "s_andn2_b64", "s_orn2_b32", "s_orn2_b64",
      "s_nand_b32", "s_nand_b64", "s_nor_b32", "s_nor_b64", "s_xnor_b32", "s_xnor_b64", "s_lshl_b32", "s_lshl_b64",
      "s_lshr_b32", "s_lshr_b64"]>;
  def : Numbers<"Sop2", 0x20, ["s_ashr_i32", "s_ashr_i64", "s_bfm_b32", "s_bfm_b64", "s_mul_i32", "s_bfe_u32",
      "s_bfe_i32", "s_bfe_u64", "s_bfe_i64", "s_cbranch_g_fork", "s_absdiff_i32", "s_rfe_restore_b64"]>;
  def : Numbers<"Sopk", 0x0, ["s_movk_i32", "s_cmovk_i32", "s_cmpk_eq_i32", "s_cmpk_lg_i32", "s_cmpk_gt_i32",
      "s_cmpk_ge_i32", "s_cmpk_lt_i32", "s_cmpk_le_i32", "s_cmpk_eq_u32", "s_cmpk_lg_u32", "s_cmpk_gt_u32",
      "s_cmpk_ge_u32", "s_cmpk_lt_u32", "s_cmpk_le_u32", "s_addk_i32", "s_mulk_i32"]>;
  def : Numbers<"Sopk", 0x10, ["s_cbranch_i_fork", "s_getreg_b32", "s_setreg_b32"]>;
  def : Numbers<"Sopk", 0x14, ["s_setreg_imm32_b32"]>;
  def : Numbers<"Sop1", 0x0, ["s_mov_b32", "s_mov_b64", "s_cmov_b32", "s_cmov_b64", "s_not_b32", "s_not_b64",
      "s_wqm_b32", "s_wqm_b64", "s_brev_b32", "s_brev_b64", "s_bcnt0_i32_b32", "s_bcnt0_i32_b64", "s_bcnt1_i32_b32",
      "s_bcnt1_i32_b64", "s_ff0_i32_b32", "s_ff0_i32_b64"]>;
  def : Numbers<"Sop1", 0x10, ["s_ff1_i32_b32", "s_ff1_i32_b64", "s_flbit_i32_b32", "s_flbit_i32_b64", "s_flbit_i32",
      "s_flbit_i32_i64", "s_sext_i32_i8", "s_sext_i32_i16", "s_bitset0_b32", "s_bitset0_b64", "s_bitset1_b32",
      "s_bitset1_b64", "s_getpc_b64", "s_setpc_b64", "s_swappc_b64", "s_rfe_b64"]>;
  def : Numbers<"Sop1", 0x20, ["s_and_saveexec_b64", "s_or_saveexec_b64", "s_xor_saveexec_b64", "s_andn2_saveexec_b64",
      "s_orn2_saveexec_b64", "s_nand_saveexec_b64", "s_nor_saveexec_b64", "s_xnor_saveexec_b64", "s_quadmask_b32",
      "s_quadmask_b64", "s_movrels_b32", "s_movrels_b64", "s_movreld_b32", "s_movreld_b64", "s_cbranch_join"]>;
  def : Numbers<"Sop1", 0x30, ["s_abs_i32"]>;
  def : Numbers<"Sop1", 0x32, ["s_set_gpr_idx_idx"]>;
  def : Numbers<"Sopc", 0x0, ["s_cmp_eq_i32", "s_cmp_lg_i32", "s_cmp_gt_i32", "s_cmp_ge_i32", "s_cmp_lt_i32",
      "s_cmp_le_i32", "s_cmp_eq_u32", "s_cmp_lg_u32", "s_cmp_gt_u32", "s_cmp_ge_u32", "s_cmp_lt_u32", "s_cmp_le_u32",
      "s_bitcmp0_b32", "s_bitcmp1_b32", "s_bitcmp0_b64", "s_bitcmp1_b64"]>;
  def : Numbers<"Sopc", 0x10, ["s_setvskip", "s_set_gpr_idx_on", "s_cmp_eq_u64", "s_cmp_lg_u64"]>;
  def : Numbers<"Sopp", 0x0, ["s_nop", "s_endpgm", "s_branch", "s_wakeup", "s_cbranch_scc0", "s_cbranch_scc1",
      "s_cbranch_vccz", "s_cbranch_vccnz", "s_cbranch_execz", "s_cbranch_execnz", "s_barrier", "s_setkill", "s_waitcnt",
      "s_sethalt", "s_sleep", "s_setprio"]>;
  def : Numbers<"Sopp", 0x10, ["s_sendmsg", "s_sendmsghalt", "s_trap", "s_icache_inv", "s_incperflevel",
      "s_decperflevel", "s_ttracedata", "s_cbranch_cdbgsys", "s_cbranch_cdbguser", "s_cbranch_cdbgsys_or_user",
      "s_cbranch_cdbgsys_and_user", "s_endpgm_saved", "s_set_gpr_idx_off", "s_set_gpr_idx_mode"]>;
  def : Numbers<"Smem", 0x0, ["s_load_dword", "s_load_dwordx2", "s_load_dwordx4", "s_load_dwordx8", "s_load_dwordx16"]>;
  def : Numbers<"Smem", 0x8, ["s_buffer_load_dword", "s_buffer_load_dwordx2", "s_buffer_load_dwordx4",
      "s_buffer_load_dwordx8", "s_buffer_load_dwordx16"]>;
  def : Numbers<"Smem", 0x10, ["s_store_dword", "s_store_dwordx2", "s_store_dwordx4"]>;
  def : Numbers<"Smem", 0x18, ["s_buffer_store_dword", "s_buffer_store_dwordx2", "s_buffer_store_dwordx4"]>;
  def : Numbers<"Smem", 0x20, ["s_dcache_inv", "s_dcache_wb", "s_dcache_inv_vol", "s_dcache_wb_vol", "s_memtime",
      "s_memrealtime", "s_atc_probe", "s_atc_probe_buffer"]>;
  def : Numbers<"Vop2", 0x0, ["v_cndmask_b32", "v_add_f32", "v_sub_f32", "v_subrev_f32"]>;
  def : Numbers<"Vop2", 0x5, ["v_mul_f32", "v_mul_i32_i24", "v_mul_hi_i32_i24", "v_mul_u32_u24", "v_mul_hi_u32_u24",
      "v_min_f32", "v_max_f32", "v_min_i32", "v_max_i32", "v_min_u32", "v_max_u32"]>;
  def : Numbers<"Vop2", 0x10, ["v_lshrrev_b32", "v_ashrrev_i32", "v_lshlrev_b32", "v_and_b32", "v_or_b32", "v_xor_b32",
      "v_mac_f32", "v_madmk_f32", "v_madak_f32"]>;
  def : Numbers<"Vop2", 0x1f, ["v_add_f16", "v_sub_f16", "v_subrev_f16", "v_mul_f16", "v_mac_f16", "v_madmk_f16",
      "v_madak_f16", "v_add_u16", "v_sub_u16", "v_subrev_u16", "v_mul_lo_u16", "v_lshlrev_b16", "v_lshrrev_b16",
      "v_ashrrev_i16", "v_max_f16", "v_min_f16"]>;
  def : Numbers<"Vop2", 0x2f, ["v_max_u16", "v_max_i16", "v_min_u16", "v_min_i16", "v_ldexp_f16"]>;
  def : Numbers<"Vop1", 0x0, ["v_nop", "v_mov_b32", "v_readfirstlane_b32", "v_cvt_i32_f64", "v_cvt_f64_i32",
      "v_cvt_f32_i32", "v_cvt_f32_u32", "v_cvt_u32_f32", "v_cvt_i32_f32"]>;
  def : Numbers<"Vop1", 0xa, ["v_cvt_f16_f32", "v_cvt_f32_f16", "v_cvt_rpi_i32_f32", "v_cvt_flr_i32_f32",
      "v_cvt_off_f32_i4", "v_cvt_f32_f64", "v_cvt_f64_f32", "v_cvt_f32_ubyte0", "v_cvt_f32_ubyte1", "v_cvt_f32_ubyte2",
      "v_cvt_f32_ubyte3", "v_cvt_u32_f64", "v_cvt_f64_u32", "v_trunc_f64", "v_ceil_f64", "v_rndne_f64"]>;
  def : Numbers<"Vop1", 0x1a, ["v_floor_f64", "v_fract_f32", "v_trunc_f32", "v_ceil_f32", "v_rndne_f32", "v_floor_f32",
      "v_exp_f32", "v_log_f32", "v_rcp_f32", "v_rcp_iflag_f32", "v_rsq_f32", "v_rcp_f64", "v_rsq_f64", "v_sqrt_f32",
      "v_sqrt_f64", "v_sin_f32"]>;
  def : Numbers<"Vop1", 0x2a, ["v_cos_f32", "v_not_b32", "v_bfrev_b32", "v_ffbh_u32", "v_ffbl_b32", "v_ffbh_i32",
      "v_frexp_exp_i32_f64", "v_frexp_mant_f64", "v_fract_f64", "v_frexp_exp_i32_f32", "v_frexp_mant_f32",
      "v_clrexcp"]>;
  def : Numbers<"Vop1", 0x39, ["v_cvt_f16_u16", "v_cvt_f16_i16", "v_cvt_u16_f16", "v_cvt_i16_f16", "v_rcp_f16",
      "v_sqrt_f16", "v_rsq_f16", "v_log_f16", "v_exp_f16", "v_frexp_mant_f16", "v_frexp_exp_i16_f16", "v_floor_f16",
      "v_ceil_f16", "v_trunc_f16", "v_rndne_f16", "v_fract_f16"]>;
  def : Numbers<"Vop1", 0x49, ["v_sin_f16", "v_cos_f16", "v_exp_legacy_f32", "v_log_legacy_f32"]>;
  def : Numbers<"Vopc", 0x10, ["v_cmp_class_f32", "v_cmpx_class_f32", "v_cmp_class_f64", "v_cmpx_class_f64",
      "v_cmp_class_f16", "v_cmpx_class_f16"]>;
  def : Numbers<"Vopc", 0x20, ["v_cmp_f_f16", "v_cmp_lt_f16", "v_cmp_eq_f16", "v_cmp_le_f16", "v_cmp_gt_f16",
      "v_cmp_lg_f16", "v_cmp_ge_f16", "v_cmp_o_f16", "v_cmp_u_f16", "v_cmp_nge_f16", "v_cmp_nlg_f16", "v_cmp_ngt_f16",
      "v_cmp_nle_f16", "v_cmp_neq_f16", "v_cmp_nlt_f16", "v_cmp_tru_f16"]>;
  def : Numbers<"Vopc", 0x30, ["v_cmpx_f_f16", "v_cmpx_lt_f16", "v_cmpx_eq_f16", "v_cmpx_le_f16", "v_cmpx_gt_f16",
      "v_cmpx_lg_f16", "v_cmpx_ge_f16", "v_cmpx_o_f16", "v_cmpx_u_f16", "v_cmpx_nge_f16", "v_cmpx_nlg_f16",
      "v_cmpx_ngt_f16", "v_cmpx_nle_f16", "v_cmpx_neq_f16", "v_cmpx_nlt_f16", "v_cmpx_tru_f16"]>;
  def : Numbers<"Vopc", 0x40, ["v_cmp_f_f32", "v_cmp_lt_f32", "v_cmp_eq_f32", "v_cmp_le_f32", "v_cmp_gt_f32",
      "v_cmp_lg_f32", "v_cmp_ge_f32", "v_cmp_o_f32", "v_cmp_u_f32", "v_cmp_nge_f32", "v_cmp_nlg_f32", "v_cmp_ngt_f32",
      "v_cmp_nle_f32", "v_cmp_neq_f32", "v_cmp_nlt_f32", "v_cmp_tru_f32"]>;
  def : Numbers<"Vopc", 0x50, ["v_cmpx_f_f32", "v_cmpx_lt_f32", "v_cmpx_eq_f32", "v_cmpx_le_f32", "v_cmpx_gt_f32",
      "v_cmpx_lg_f32", "v_cmpx_ge_f32", "v_cmpx_o_f32", "v_cmpx_u_f32", "v_cmpx_nge_f32", "v_cmpx_nlg_f32",
      "v_cmpx_ngt_f32", "v_cmpx_nle_f32", "v_cmpx_neq_f32", "v_cmpx_nlt_f32", "v_cmpx_tru_f32"]>;
  def : Numbers<"Vopc", 0x60, ["v_cmp_f_f64", "v_cmp_lt_f64", "v_cmp_eq_f64", "v_cmp_le_f64", "v_cmp_gt_f64",
      "v_cmp_lg_f64", "v_cmp_ge_f64", "v_cmp_o_f64", "v_cmp_u_f64", "v_cmp_nge_f64", "v_cmp_nlg_f64", "v_cmp_ngt_f64",
      "v_cmp_nle_f64", "v_cmp_neq_f64", "v_cmp_nlt_f64", "v_cmp_tru_f64"]>;
  def : Numbers<"Vopc", 0x70, ["v_cmpx_f_f64", "v_cmpx_lt_f64", "v_cmpx_eq_f64", "v_cmpx_le_f64", "v_cmpx_gt_f64",
      "v_cmpx_lg_f64", "v_cmpx_ge_f64", "v_cmpx_o_f64", "v_cmpx_u_f64", "v_cmpx_nge_f64", "v_cmpx_nlg_f64",
      "v_cmpx_ngt_f64", "v_cmpx_nle_f64", "v_cmpx_neq_f64", "v_cmpx_nlt_f64", "v_cmpx_tru_f64"]>;
  def : Numbers<"Vopc", 0xa0, ["v_cmp_f_i16", "v_cmp_lt_i16", "v_cmp_eq_i16", "v_cmp_le_i16", "v_cmp_gt_i16",
      "v_cmp_ne_i16", "v_cmp_ge_i16", "v_cmp_t_i16", "v_cmp_f_u16", "v_cmp_lt_u16", "v_cmp_eq_u16", "v_cmp_le_u16",
      "v_cmp_gt_u16", "v_cmp_ne_u16", "v_cmp_ge_u16", "v_cmp_t_u16"]>;
  def : Numbers<"Vopc", 0xb0, ["v_cmpx_f_i16", "v_cmpx_lt_i16", "v_cmpx_eq_i16", "v_cmpx_le_i16", "v_cmpx_gt_i16",
      "v_cmpx_ne_i16", "v_cmpx_ge_i16", "v_cmpx_t_i16", "v_cmpx_f_u16", "v_cmpx_lt_u16", "v_cmpx_eq_u16",
      "v_cmpx_le_u16", "v_cmpx_gt_u16", "v_cmpx_ne_u16", "v_cmpx_ge_u16", "v_cmpx_t_u16"]>;
  def : Numbers<"Vopc", 0xc0, ["v_cmp_f_i32", "v_cmp_lt_i32", "v_cmp_eq_i32", "v_cmp_le_i32", "v_cmp_gt_i32",
      "v_cmp_ne_i32", "v_cmp_ge_i32", "v_cmp_t_i32", "v_cmp_f_u32", "v_cmp_lt_u32", "v_cmp_eq_u32", "v_cmp_le_u32",
      "v_cmp_gt_u32", "v_cmp_ne_u32", "v_cmp_ge_u32", "v_cmp_t_u32"]>;
  def : Numbers<"Vopc", 0xd0, ["v_cmpx_f_i32", "v_cmpx_lt_i32", "v_cmpx_eq_i32", "v_cmpx_le_i32", "v_cmpx_gt_i32",
      "v_cmpx_ne_i32", "v_cmpx_ge_i32", "v_cmpx_t_i32", "v_cmpx_f_u32", "v_cmpx_lt_u32", "v_cmpx_eq_u32",
      "v_cmpx_le_u32", "v_cmpx_gt_u32", "v_cmpx_ne_u32", "v_cmpx_ge_u32", "v_cmpx_t_u32"]>;
  def : Numbers<"Vopc", 0xe0, ["v_cmp_f_i64", "v_cmp_lt_i64", "v_cmp_eq_i64", "v_cmp_le_i64", "v_cmp_gt_i64",
      "v_cmp_ne_i64", "v_cmp_ge_i64", "v_cmp_t_i64", "v_cmp_f_u64", "v_cmp_lt_u64", "v_cmp_eq_u64", "v_cmp_le_u64",
      "v_cmp_gt_u64", "v_cmp_ne_u64", "v_cmp_ge_u64", "v_cmp_t_u64"]>;
  def : Numbers<"Vopc", 0xf0, ["v_cmpx_f_i64", "v_cmpx_lt_i64", "v_cmpx_eq_i64", "v_cmpx_le_i64", "v_cmpx_gt_i64",
      "v_cmpx_ne_i64", "v_cmpx_ge_i64", "v_cmpx_t_i64", "v_cmpx_f_u64", "v_cmpx_lt_u64", "v_cmpx_eq_u64",
      "v_cmpx_le_u64", "v_cmpx_gt_u64", "v_cmpx_ne_u64", "v_cmpx_ge_u64", "v_cmpx_t_u64"]>;
  def : Numbers<"Vop3", 0x1c0, ["v_mad_legacy_f32", "v_mad_f32", "v_mad_i32_i24", "v_mad_u32_u24", "v_cubeid_f32",
      "v_cubesc_f32", "v_cubetc_f32", "v_cubema_f32", "v_bfe_u32", "v_bfe_i32", "v_bfi_b32", "v_fma_f32", "v_fma_f64",
      "v_lerp_u8", "v_alignbit_b32", "v_alignbyte_b32"]>;
  def : Numbers<"Vop3", 0x1d0, ["v_min3_f32", "v_min3_i32", "v_min3_u32", "v_max3_f32", "v_max3_i32", "v_max3_u32",
      "v_med3_f32", "v_med3_i32", "v_med3_u32", "v_sad_u8", "v_sad_hi_u8", "v_sad_u16", "v_sad_u32", "v_cvt_pk_u8_f32",
      "v_div_fixup_f32", "v_div_fixup_f64"]>;
  def : Numbers<"Vop3", 0x1e0, ["v_div_scale_f32", "v_div_scale_f64", "v_div_fmas_f32", "v_div_fmas_f64", "v_msad_u8",
      "v_qsad_pk_u16_u8", "v_mqsad_pk_u16_u8", "v_mqsad_u32_u8", "v_mad_u64_u32", "v_mad_i64_i32"]>;
  def : Numbers<"Vop3", 0x1ed, ["v_perm_b32"]>;
  def : Numbers<"Vop3", 0x1f0, ["v_cvt_pkaccum_u8_f32"]>;
  def : Numbers<"Vop3", 0x274, ["v_interp_p1ll_f16", "v_interp_p1lv_f16"]>;
  def : Numbers<"Vop3", 0x280, ["v_add_f64", "v_mul_f64", "v_min_f64", "v_max_f64", "v_ldexp_f64", "v_mul_lo_u32",
      "v_mul_hi_u32", "v_mul_hi_i32", "v_ldexp_f32", "v_readlane_b32", "v_writelane_b32", "v_bcnt_u32_b32",
      "v_mbcnt_lo_u32_b32", "v_mbcnt_hi_u32_b32"]>;
  def : Numbers<"Vop3", 0x28f, ["v_lshlrev_b64", "v_lshrrev_b64", "v_ashrrev_i64", "v_trig_preop_f64", "v_bfm_b32",
      "v_cvt_pknorm_i16_f32", "v_cvt_pknorm_u16_f32", "v_cvt_pkrtz_f16_f32", "v_cvt_pk_u16_u32", "v_cvt_pk_i16_i32"]>;
  def : Numbers<"Interp", 0x0, ["v_interp_p1_f32", "v_interp_p2_f32", "v_interp_mov_f32"]>;
  def : Numbers<"Ds", 0x0, ["ds_add_u32", "ds_sub_u32", "ds_rsub_u32", "ds_inc_u32", "ds_dec_u32", "ds_min_i32",
      "ds_max_i32", "ds_min_u32", "ds_max_u32", "ds_and_b32", "ds_or_b32", "ds_xor_b32", "ds_mskor_b32", "ds_write_b32",
      "ds_write2_b32", "ds_write2st64_b32"]>;
  def : Numbers<"Ds", 0x10, ["ds_cmpst_b32", "ds_cmpst_f32", "ds_min_f32", "ds_max_f32", "ds_nop", "ds_add_f32"]>;
  def : Numbers<"Ds", 0x1e, ["ds_write_b8", "ds_write_b16", "ds_add_rtn_u32", "ds_sub_rtn_u32", "ds_rsub_rtn_u32",
      "ds_inc_rtn_u32", "ds_dec_rtn_u32", "ds_min_rtn_i32", "ds_max_rtn_i32", "ds_min_rtn_u32", "ds_max_rtn_u32",
      "ds_and_rtn_b32", "ds_or_rtn_b32", "ds_xor_rtn_b32", "ds_mskor_rtn_b32", "ds_wrxchg_rtn_b32"]>;
  def : Numbers<"Ds", 0x2e, ["ds_wrxchg2_rtn_b32", "ds_wrxchg2st64_rtn_b32", "ds_cmpst_rtn_b32", "ds_cmpst_rtn_f32",
      "ds_min_rtn_f32", "ds_max_rtn_f32", "ds_wrap_rtn_b32", "ds_add_rtn_f32", "ds_read_b32", "ds_read2_b32",
      "ds_read2st64_b32", "ds_read_i8", "ds_read_u8", "ds_read_i16", "ds_read_u16", "ds_swizzle_b32"]>;
  def : Numbers<"Ds", 0x3e, ["ds_permute_b32", "ds_bpermute_b32", "ds_add_u64", "ds_sub_u64", "ds_rsub_u64",
      "ds_inc_u64", "ds_dec_u64", "ds_min_i64", "ds_max_i64", "ds_min_u64", "ds_max_u64", "ds_and_b64", "ds_or_b64",
      "ds_xor_b64", "ds_mskor_b64", "ds_write_b64"]>;
  def : Numbers<"Ds", 0x4e, ["ds_write2_b64", "ds_write2st64_b64", "ds_cmpst_b64", "ds_cmpst_f64", "ds_min_f64",
      "ds_max_f64"]>;
  def : Numbers<"Ds", 0x60, ["ds_add_rtn_u64", "ds_sub_rtn_u64", "ds_rsub_rtn_u64", "ds_inc_rtn_u64", "ds_dec_rtn_u64",
      "ds_min_rtn_i64", "ds_max_rtn_i64", "ds_min_rtn_u64", "ds_max_rtn_u64", "ds_and_rtn_b64", "ds_or_rtn_b64",
      "ds_xor_rtn_b64", "ds_mskor_rtn_b64", "ds_wrxchg_rtn_b64", "ds_wrxchg2_rtn_b64", "ds_wrxchg2st64_rtn_b64"]>;
  def : Numbers<"Ds", 0x70, ["ds_cmpst_rtn_b64", "ds_cmpst_rtn_f64", "ds_min_rtn_f64", "ds_max_rtn_f64"]>;
  def : Numbers<"Ds", 0x76, ["ds_read_b64", "ds_read2_b64", "ds_read2st64_b64"]>;
  def : Numbers<"Ds", 0x7e, ["ds_condxchg32_rtn_b64"]>;
  def : Numbers<"Ds", 0x80, ["ds_add_src2_u32", "ds_sub_src2_u32", "ds_rsub_src2_u32", "ds_inc_src2_u32",
      "ds_dec_src2_u32", "ds_min_src2_i32", "ds_max_src2_i32", "ds_min_src2_u32", "ds_max_src2_u32", "ds_and_src2_b32",
      "ds_or_src2_b32", "ds_xor_src2_b32"]>;
  def : Numbers<"Ds", 0x8d, ["ds_write_src2_b32"]>;
  def : Numbers<"Ds", 0x92, ["ds_min_src2_f32", "ds_max_src2_f32"]>;
  def : Numbers<"Ds", 0x95, ["ds_add_src2_f32"]>;
  def : Numbers<"Ds", 0x98, ["ds_gws_sema_release_all", "ds_gws_init", "ds_gws_sema_v", "ds_gws_sema_br",
      "ds_gws_sema_p", "ds_gws_barrier"]>;
  def : Numbers<"Ds", 0xbd, ["ds_consume", "ds_append", "ds_ordered_count", "ds_add_src2_u64", "ds_sub_src2_u64",
      "ds_rsub_src2_u64", "ds_inc_src2_u64", "ds_dec_src2_u64", "ds_min_src2_i64", "ds_max_src2_i64", "ds_min_src2_u64",
      "ds_max_src2_u64", "ds_and_src2_b64", "ds_or_src2_b64", "ds_xor_src2_b64"]>;
  def : Numbers<"Ds", 0xcd, ["ds_write_src2_b64"]>;
  def : Numbers<"Ds", 0xd2, ["ds_min_src2_f64", "ds_max_src2_f64"]>;
  def : Numbers<"Ds", 0xde, ["ds_write_b96", "ds_write_b128"]>;
  def : Numbers<"Ds", 0xfe, ["ds_read_b96", "ds_read_b128"]>;
  def : Numbers<"Mubuf", 0x0, ["buffer_load_format_x", "buffer_load_format_xy", "buffer_load_format_xyz",
      "buffer_load_format_xyzw", "buffer_store_format_x", "buffer_store_format_xy", "buffer_store_format_xyz",
      "buffer_store_format_xyzw", "buffer_load_format_d16_x", "buffer_load_format_d16_xy", "buffer_load_format_d16_xyz",
      "buffer_load_format_d16_xyzw", "buffer_store_format_d16_x", "buffer_store_format_d16_xy",
      "buffer_store_format_d16_xyz", "buffer_store_format_d16_xyzw"]>;
  def : Numbers<"Mubuf", 0x10, ["buffer_load_ubyte", "buffer_load_sbyte", "buffer_load_ushort", "buffer_load_sshort",
      "buffer_load_dword", "buffer_load_dwordx2", "buffer_load_dwordx3", "buffer_load_dwordx4", "buffer_store_byte"]>;
  def : Numbers<"Mubuf", 0x1a, ["buffer_store_short"]>;
  def : Numbers<"Mubuf", 0x1c, ["buffer_store_dword", "buffer_store_dwordx2", "buffer_store_dwordx3",
      "buffer_store_dwordx4"]>;
  def : Numbers<"Mubuf", 0x3e, ["buffer_wbinvl1", "buffer_wbinvl1_vol", "buffer_atomic_swap", "buffer_atomic_cmpswap",
      "buffer_atomic_add", "buffer_atomic_sub", "buffer_atomic_smin", "buffer_atomic_umin", "buffer_atomic_smax",
      "buffer_atomic_umax", "buffer_atomic_and", "buffer_atomic_or", "buffer_atomic_xor", "buffer_atomic_inc",
      "buffer_atomic_dec"]>;
  def : Numbers<"Mubuf", 0x60, ["buffer_atomic_swap_x2", "buffer_atomic_cmpswap_x2", "buffer_atomic_add_x2",
      "buffer_atomic_sub_x2", "buffer_atomic_smin_x2", "buffer_atomic_umin_x2", "buffer_atomic_smax_x2",
      "buffer_atomic_umax_x2", "buffer_atomic_and_x2", "buffer_atomic_or_x2", "buffer_atomic_xor_x2",
      "buffer_atomic_inc_x2", "buffer_atomic_dec_x2"]>;
  def : Numbers<"Mtbuf", 0x0, ["tbuffer_load_format_x", "tbuffer_load_format_xy", "tbuffer_load_format_xyz",
      "tbuffer_load_format_xyzw", "tbuffer_store_format_x", "tbuffer_store_format_xy", "tbuffer_store_format_xyz",
      "tbuffer_store_format_xyzw", "tbuffer_load_format_d16_x", "tbuffer_load_format_d16_xy",
      "tbuffer_load_format_d16_xyz", "tbuffer_load_format_d16_xyzw", "tbuffer_store_format_d16_x",
      "tbuffer_store_format_d16_xy", "tbuffer_store_format_d16_xyz", "tbuffer_store_format_d16_xyzw"]>;
  def : Numbers<"Flat", 0x10, ["flat_load_ubyte", "flat_load_sbyte", "flat_load_ushort", "flat_load_sshort",
      "flat_load_dword", "flat_load_dwordx2", "flat_load_dwordx3", "flat_load_dwordx4", "flat_store_byte"]>;
  def : Numbers<"Flat", 0x1a, ["flat_store_short"]>;
  def : Numbers<"Flat", 0x1c, ["flat_store_dword", "flat_store_dwordx2", "flat_store_dwordx3", "flat_store_dwordx4"]>;
  def : Numbers<"Flat", 0x40, ["flat_atomic_swap", "flat_atomic_cmpswap", "flat_atomic_add", "flat_atomic_sub",
      "flat_atomic_smin", "flat_atomic_umin", "flat_atomic_smax", "flat_atomic_umax", "flat_atomic_and",
      "flat_atomic_or", "flat_atomic_xor", "flat_atomic_inc", "flat_atomic_dec"]>;
  def : Numbers<"Flat", 0x60, ["flat_atomic_swap_x2", "flat_atomic_cmpswap_x2", "flat_atomic_add_x2",
      "flat_atomic_sub_x2", "flat_atomic_smin_x2", "flat_atomic_umin_x2", "flat_atomic_smax_x2", "flat_atomic_umax_x2",
      "flat_atomic_and_x2", "flat_atomic_or_x2", "flat_atomic_xor_x2", "flat_atomic_inc_x2", "flat_atomic_dec_x2"]>;
  // The signed product has the same low half, and the same number.
  def : Numbers<"Vop3", 0x285, ["v_mul_lo_i32"]>;
  def : Numbers<"Export", 0x0, ["exp"]>;
}

let Sets = [Isa8, Isa9] in
  def : Numbers<"Vop2", 0x4, ["v_mul_legacy_f32"]>;

let Sets = [Isa8] in {
  def : Numbers<"Vop2", 0x19, ["v_add_u32", "v_sub_u32", "v_subrev_u32", "v_addc_u32", "v_subb_u32", "v_subbrev_u32"]>;
  def : Numbers<"Vop1", 0x36, ["v_movreld_b32", "v_movrels_b32", "v_movrelsd_b32"]>;
  def : Numbers<"Vop3", 0x1ea, ["v_mad_f16", "v_mad_u16", "v_mad_i16"]>;
  def : Numbers<"Vop3", 0x1ee, ["v_fma_f16", "v_div_fixup_f16"]>;
  def : Numbers<"Vop3", 0x276, ["v_interp_p2_f16"]>;
}

let Sets = Isas9 in {
  def : Numbers<"Sop2", 0x2c, ["s_mul_hi_u32", "s_mul_hi_i32", "s_lshl1_add_u32", "s_lshl2_add_u32", "s_lshl3_add_u32",
      "s_lshl4_add_u32", "s_pack_ll_b32_b16", "s_pack_lh_b32_b16", "s_pack_hh_b32_b16"]>;
  def : Numbers<"Sopk", 0x15, ["s_call_b64"]>;
  def : Numbers<"Sop1", 0x33, ["s_andn1_saveexec_b64", "s_orn1_saveexec_b64", "s_andn1_wrexec_b64",
      "s_andn2_wrexec_b64", "s_bitreplicate_b64_b32"]>;
  def : Numbers<"Sopp", 0x1e, ["s_endpgm_ordered_ps_done"]>;
  def : Numbers<"Smem", 0x5, ["s_scratch_load_dword", "s_scratch_load_dwordx2", "s_scratch_load_dwordx4"]>;
  def : Numbers<"Smem", 0x15, ["s_scratch_store_dword", "s_scratch_store_dwordx2", "s_scratch_store_dwordx4"]>;
  def : Numbers<"Smem", 0x28, ["s_dcache_discard", "s_dcache_discard_x2"]>;
  def : Numbers<"Smem", 0x40, ["s_buffer_atomic_swap", "s_buffer_atomic_cmpswap", "s_buffer_atomic_add",
      "s_buffer_atomic_sub", "s_buffer_atomic_smin", "s_buffer_atomic_umin", "s_buffer_atomic_smax",
      "s_buffer_atomic_umax", "s_buffer_atomic_and", "s_buffer_atomic_or", "s_buffer_atomic_xor", "s_buffer_atomic_inc",
      "s_buffer_atomic_dec"]>;
  def : Numbers<"Smem", 0x60, ["s_buffer_atomic_swap_x2", "s_buffer_atomic_cmpswap_x2", "s_buffer_atomic_add_x2",
      "s_buffer_atomic_sub_x2", "s_buffer_atomic_smin_x2", "s_buffer_atomic_umin_x2", "s_buffer_atomic_smax_x2",
      "s_buffer_atomic_umax_x2", "s_buffer_atomic_and_x2", "s_buffer_atomic_or_x2", "s_buffer_atomic_xor_x2",
      "s_buffer_atomic_inc_x2", "s_buffer_atomic_dec_x2"]>;
  def : Numbers<"Smem", 0x80, ["s_atomic_swap", "s_atomic_cmpswap", "s_atomic_add", "s_atomic_sub", "s_atomic_smin",
      "s_atomic_umin", "s_atomic_smax", "s_atomic_umax", "s_atomic_and", "s_atomic_or", "s_atomic_xor", "s_atomic_inc",
      "s_atomic_dec"]>;
  def : Numbers<"Smem", 0xa0, ["s_atomic_swap_x2", "s_atomic_cmpswap_x2", "s_atomic_add_x2", "s_atomic_sub_x2",
      "s_atomic_smin_x2", "s_atomic_umin_x2", "s_atomic_smax_x2", "s_atomic_umax_x2", "s_atomic_and_x2",
      "s_atomic_or_x2", "s_atomic_xor_x2", "s_atomic_inc_x2", "s_atomic_dec_x2"]>;
  def : Numbers<"Vop2", 0x19, ["v_add_co_u32", "v_sub_co_u32", "v_subrev_co_u32", "v_addc_co_u32", "v_subb_co_u32",
      "v_subbrev_co_u32"]>;
  def : Numbers<"Vop2", 0x34, ["v_add_u32", "v_sub_u32", "v_subrev_u32"]>;
  def : Numbers<"Vop2", 0x3b, ["v_fmac_f32"]>;
  def : Numbers<"Vop2", 0x3d, ["v_xnor_b32"]>;
  def : Numbers<"Vop1", 0x37, ["v_screen_partition_4se_b32"]>;
  def : Numbers<"Vop1", 0x4d, ["v_cvt_norm_i16_f16", "v_cvt_norm_u16_f16", "v_sat_pk_u8_i16"]>;
  def : Numbers<"Vop1", 0x51, ["v_swap_b32"]>;
  def : Numbers<"Vop3", 0x1ea, ["v_mad_legacy_f16", "v_mad_legacy_u16", "v_mad_legacy_i16"]>;
  def : Numbers<"Vop3", 0x1ee, ["v_fma_legacy_f16", "v_div_fixup_legacy_f16"]>;
  def : Numbers<"Vop3", 0x1f1, ["v_mad_u32_u16", "v_mad_i32_i16", "v_xad_u32", "v_min3_f16", "v_min3_i16", "v_min3_u16",
      "v_max3_f16", "v_max3_i16", "v_max3_u16", "v_med3_f16", "v_med3_i16", "v_med3_u16", "v_lshl_add_u32",
      "v_add_lshl_u32", "v_add3_u32", "v_lshl_or_b32"]>;
  def : Numbers<"Vop3", 0x201, ["v_and_or_b32", "v_or3_b32", "v_mad_f16", "v_mad_u16", "v_mad_i16", "v_fma_f16",
      "v_div_fixup_f16"]>;
  def : Numbers<"Vop3", 0x276, ["v_interp_p2_legacy_f16", "v_interp_p2_f16"]>;
  def : Numbers<"Vop3", 0x299, ["v_cvt_pknorm_i16_f16", "v_cvt_pknorm_u16_f16"]>;
  def : Numbers<"Vop3", 0x29c, ["v_add_i32", "v_sub_i32", "v_add_i16", "v_sub_i16", "v_pack_b32_f16"]>;
  def : Numbers<"Vop3p", 0x0, ["v_pk_mad_i16", "v_pk_mul_lo_u16", "v_pk_add_i16", "v_pk_sub_i16", "v_pk_lshlrev_b16",
      "v_pk_lshrrev_b16", "v_pk_ashrrev_i16", "v_pk_max_i16", "v_pk_min_i16", "v_pk_mad_u16", "v_pk_add_u16",
      "v_pk_sub_u16", "v_pk_max_u16", "v_pk_min_u16", "v_pk_fma_f16", "v_pk_add_f16"]>;
  def : Numbers<"Vop3p", 0x10, ["v_pk_mul_f16", "v_pk_min_f16", "v_pk_max_f16"]>;
  def : Numbers<"Vop3p", 0x20, ["v_mad_mix_f32", "v_mad_mixlo_f16", "v_mad_mixhi_f16", "v_dot2_f32_f16"]>;
  // A GPU has either these or `v_mad_mix_f32` and its kin.
  def : Numbers<"Vop3p", 0x20, ["v_fma_mix_f32", "v_fma_mixlo_f16", "v_fma_mixhi_f16"]>;
  def : Numbers<"Vop3p", 0x26, ["v_dot2_i32_i16", "v_dot2_u32_u16", "v_dot4_i32_i8", "v_dot4_u32_u8", "v_dot8_i32_i4",
      "v_dot8_u32_u4"]>;
  def : Numbers<"Ds", 0x1d, ["ds_write_addtid_b32"]>;
  def : Numbers<"Ds", 0x54, ["ds_write_b8_d16_hi", "ds_write_b16_d16_hi", "ds_read_u8_d16", "ds_read_u8_d16_hi",
      "ds_read_i8_d16", "ds_read_i8_d16_hi", "ds_read_u16_d16", "ds_read_u16_d16_hi"]>;
  def : Numbers<"Ds", 0xb6, ["ds_read_addtid_b32"]>;
  def : Numbers<"Mubuf", 0x19, ["buffer_store_byte_d16_hi"]>;
  def : Numbers<"Mubuf", 0x1b, ["buffer_store_short_d16_hi"]>;
  def : Numbers<"Mubuf", 0x20, ["buffer_load_ubyte_d16", "buffer_load_ubyte_d16_hi", "buffer_load_sbyte_d16",
      "buffer_load_sbyte_d16_hi", "buffer_load_short_d16", "buffer_load_short_d16_hi", "buffer_load_format_d16_hi_x",
      "buffer_store_format_d16_hi_x"]>;
  def : Numbers<"Flat", 0x19, ["flat_store_byte_d16_hi"]>;
  def : Numbers<"Flat", 0x1b, ["flat_store_short_d16_hi"]>;
  def : Numbers<"Flat", 0x20, ["flat_load_ubyte_d16", "flat_load_ubyte_d16_hi", "flat_load_sbyte_d16",
      "flat_load_sbyte_d16_hi", "flat_load_short_d16", "flat_load_short_d16_hi"]>;
  def : Numbers<"Global", 0x10, ["global_load_ubyte", "global_load_sbyte", "global_load_ushort", "global_load_sshort",
      "global_load_dword", "global_load_dwordx2", "global_load_dwordx3", "global_load_dwordx4", "global_store_byte",
      "global_store_byte_d16_hi", "global_store_short", "global_store_short_d16_hi", "global_store_dword",
      "global_store_dwordx2", "global_store_dwordx3", "global_store_dwordx4"]>;
  def : Numbers<"Global", 0x20, ["global_load_ubyte_d16", "global_load_ubyte_d16_hi", "global_load_sbyte_d16",
      "global_load_sbyte_d16_hi", "global_load_short_d16", "global_load_short_d16_hi"]>;
  def : Numbers<"Global", 0x40, ["global_atomic_swap", "global_atomic_cmpswap", "global_atomic_add",
      "global_atomic_sub", "global_atomic_smin", "global_atomic_umin", "global_atomic_smax", "global_atomic_umax",
      "global_atomic_and", "global_atomic_or", "global_atomic_xor", "global_atomic_inc", "global_atomic_dec"]>;
  def : Numbers<"Global", 0x60, ["global_atomic_swap_x2", "global_atomic_cmpswap_x2", "global_atomic_add_x2",
      "global_atomic_sub_x2", "global_atomic_smin_x2", "global_atomic_umin_x2", "global_atomic_smax_x2",
      "global_atomic_umax_x2", "global_atomic_and_x2", "global_atomic_or_x2", "global_atomic_xor_x2",
      "global_atomic_inc_x2", "global_atomic_dec_x2"]>;
}
