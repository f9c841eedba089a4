// The opcode numbers that CDNA adds to those of gfx9. gfx908 has the instruction set of gfx9.

let Sets = Isas9 in {
  def : Numbers<"AccumulatorMove", 0x58, ["v_accvgpr_read_b32", "v_accvgpr_write_b32"]>;
  def : Numbers<"Global", 0x4d, ["global_atomic_add_f32", "global_atomic_pk_add_f16"]>;
  def : Numbers<"Mubuf", 0x4d, ["buffer_atomic_add_f32", "buffer_atomic_pk_add_f16"]>;
  def : Numbers<"Vop2", 0x37, ["v_dot2c_f32_f16", "v_dot2c_i32_i16", "v_dot4c_i32_i8", "v_dot8c_i32_i4"]>;
  def : Numbers<"Vop2", 0x3c, ["v_pk_fmac_f16"]>;
}

// The instruction set of gfx908 goes by the first names of its records.
let Sets = [Isa9] in
  def : Numbers<"AccumulatorMove", 0x58, ["v_accvgpr_read", "v_accvgpr_write"]>;

let Sets = [Isa9, Isa90a] in {
  def : Numbers<"Mfma", 0x40, ["v_mfma_f32_32x32x1f32", "v_mfma_f32_16x16x1f32", "v_mfma_f32_4x4x1f32"]>;
  def : Numbers<"Mfma", 0x44, ["v_mfma_f32_32x32x2f32", "v_mfma_f32_16x16x4f32"]>;
  def : Numbers<"Mfma", 0x48, ["v_mfma_f32_32x32x4f16", "v_mfma_f32_16x16x4f16", "v_mfma_f32_4x4x4f16"]>;
  def : Numbers<"Mfma", 0x4c, ["v_mfma_f32_32x32x8f16", "v_mfma_f32_16x16x16f16"]>;
  def : Numbers<"Mfma", 0x50, ["v_mfma_i32_32x32x4i8", "v_mfma_i32_16x16x4i8", "v_mfma_i32_4x4x4i8"]>;
  def : Numbers<"Mfma", 0x54, ["v_mfma_i32_32x32x8i8", "v_mfma_i32_16x16x16i8"]>;
  def : Numbers<"Mfma", 0x68, ["v_mfma_f32_32x32x2bf16", "v_mfma_f32_16x16x2bf16"]>;
  def : Numbers<"Mfma", 0x6b, ["v_mfma_f32_4x4x2bf16", "v_mfma_f32_32x32x4bf16", "v_mfma_f32_16x16x8bf16"]>;
}

let Sets = UnifiedIsas in {
  def : Numbers<"Ds", 0x5c, ["ds_add_f64"]>;
  def : Numbers<"Ds", 0x7c, ["ds_add_rtn_f64"]>;
  def : Numbers<"Flat", 0x4f, ["flat_atomic_add_f64", "flat_atomic_min_f64", "flat_atomic_max_f64"]>;
  def : Numbers<"Global", 0x4f, ["global_atomic_add_f64", "global_atomic_min_f64", "global_atomic_max_f64"]>;
  def : Numbers<"Mubuf", 0x28, ["buffer_wbl2"]>;
  def : Numbers<"Mubuf", 0x4f, ["buffer_atomic_add_f64", "buffer_atomic_min_f64", "buffer_atomic_max_f64"]>;
  def : Numbers<"Vop1", 0x52, ["v_accvgpr_mov_b32"]>;
  def : Numbers<"Vop2", 0x4, ["v_fmac_f64"]>;
  def : Numbers<"Vop3", 0x2a1, ["v_mul_legacy_f32"]>;
  def : Numbers<"Vop3p", 0x30, ["v_pk_fma_f32", "v_pk_mul_f32", "v_pk_add_f32", "v_pk_mov_b32"]>;
}

let Sets = [Isa90a] in {
  def : Numbers<"Mfma", 0x63, ["v_mfma_f32_32x32x4bf16_1k", "v_mfma_f32_16x16x4bf16_1k", "v_mfma_f32_4x4x4bf16_1k",
      "v_mfma_f32_32x32x8bf16_1k", "v_mfma_f32_16x16x16bf16_1k"]>;
  def : Numbers<"Mfma", 0x6e, ["v_mfma_f64_16x16x4f64", "v_mfma_f64_4x4x4f64"]>;
  def : Numbers<"Mubuf", 0x29, ["buffer_invl2"]>;
}

let Sets = [Isa942] in {
  def : Numbers<"Ds", 0x17, ["ds_pk_add_f16", "ds_pk_add_bf16"]>;
  def : Numbers<"Ds", 0xb7, ["ds_pk_add_rtn_f16", "ds_pk_add_rtn_bf16"]>;
  def : Numbers<"Ds", 0xe0, ["ds_read_b64_tr_b4", "ds_read_b96_tr_b6", "ds_read_b64_tr_b8", "ds_read_b64_tr_b16"]>;
  def : Numbers<"Flat", 0x4d, ["flat_atomic_add_f32", "flat_atomic_pk_add_f16"]>;
  def : Numbers<"Flat", 0x52, ["flat_atomic_pk_add_bf16"]>;
  def : Numbers<"Global", 0x26, ["global_load_lds_ubyte", "global_load_lds_sbyte", "global_load_lds_ushort",
      "global_load_lds_sshort", "global_load_lds_dword"]>;
  def : Numbers<"Global", 0x52, ["global_atomic_pk_add_bf16"]>;
  def : Numbers<"Global", 0x7d, ["global_load_lds_dwordx4", "global_load_lds_dwordx3"]>;
  def : Numbers<"Mfma", 0x2d, ["v_mfma_f32_16x16x128_f8f6f4"]>;
  def : Numbers<"Mfma", 0x2d, ["v_mfma_scale_f32_16x16x128_f8f6f4", "v_mfma_f32_32x32x64_f8f6f4"]>;
  def : Numbers<"Mfma", 0x2e, ["v_mfma_scale_f32_32x32x64_f8f6f4"]>;
  def : Numbers<"Mfma", 0x35, ["v_mfma_f32_16x16x32_bf16", "v_mfma_i32_16x16x64_i8", "v_mfma_f32_32x32x16_bf16",
      "v_mfma_i32_32x32x32_i8", "v_smfmac_f32_16x16x64_bf16", "v_smfmac_i32_16x16x128_i8",
      "v_smfmac_f32_16x16x128_bf8_bf8", "v_smfmac_f32_16x16x128_bf8_fp8", "v_smfmac_f32_16x16x128_fp8_bf8",
      "v_mfma_f32_16x16x8_xf32", "v_mfma_f32_32x32x4_xf32", "v_mfma_f32_32x32x1_2b_f32", "v_mfma_f32_16x16x1_4b_f32",
      "v_mfma_f32_4x4x1_16b_f32", "v_smfmac_f32_16x16x128_fp8_fp8", "v_mfma_f32_32x32x2_f32", "v_mfma_f32_16x16x4_f32",
      "v_smfmac_f32_32x32x32_bf16", "v_smfmac_i32_32x32x64_i8", "v_mfma_f32_32x32x4_2b_f16",
      "v_mfma_f32_16x16x4_4b_f16", "v_mfma_f32_4x4x4_16b_f16", "v_smfmac_f32_32x32x64_bf8_bf8",
      "v_mfma_f32_32x32x8_f16", "v_mfma_f32_16x16x16_f16", "v_smfmac_f32_32x32x64_bf8_fp8",
      "v_smfmac_f32_32x32x64_fp8_bf8", "v_mfma_i32_32x32x4_2b_i8", "v_mfma_i32_16x16x4_4b_i8",
      "v_mfma_i32_4x4x4_16b_i8", "v_smfmac_f32_32x32x64_fp8_fp8", "v_mfma_f32_16x16x32_f16", "v_mfma_f32_32x32x16_f16",
      "v_mfma_i32_32x32x16_i8", "v_mfma_i32_16x16x32_i8"]>;
  def : Numbers<"Mfma", 0x5a, ["v_smfmac_f32_16x16x64_f16", "v_smfmac_f32_32x32x32_f16"]>;
  def : Numbers<"Mfma", 0x5d, ["v_mfma_f32_32x32x4_2b_bf16", "v_mfma_f32_16x16x4_4b_bf16", "v_mfma_f32_4x4x4_16b_bf16",
      "v_mfma_f32_32x32x8_bf16", "v_mfma_f32_16x16x16_bf16", "v_smfmac_f32_16x16x32_f16"]>;
  def : Numbers<"Mfma", 0x64, ["v_smfmac_f32_32x32x16_f16"]>;
  def : Numbers<"Mfma", 0x66, ["v_smfmac_f32_16x16x32_bf16"]>;
  def : Numbers<"Mfma", 0x68, ["v_smfmac_f32_32x32x16_bf16"]>;
  def : Numbers<"Mfma", 0x6a, ["v_smfmac_i32_16x16x64_i8"]>;
  def : Numbers<"Mfma", 0x6c, ["v_smfmac_i32_32x32x32_i8"]>;
  def : Numbers<"Mfma", 0x6e, ["v_mfma_f64_16x16x4_f64", "v_mfma_f64_4x4x4_4b_f64", "v_mfma_f32_16x16x32_bf8_bf8",
      "v_mfma_f32_16x16x32_bf8_fp8", "v_mfma_f32_16x16x32_fp8_bf8", "v_mfma_f32_16x16x32_fp8_fp8",
      "v_mfma_f32_32x32x16_bf8_bf8", "v_mfma_f32_32x32x16_bf8_fp8", "v_mfma_f32_32x32x16_fp8_bf8",
      "v_mfma_f32_32x32x16_fp8_fp8", "v_smfmac_f32_16x16x64_bf8_bf8", "v_smfmac_f32_16x16x64_bf8_fp8",
      "v_smfmac_f32_16x16x64_fp8_bf8", "v_smfmac_f32_16x16x64_fp8_fp8", "v_smfmac_f32_32x32x32_bf8_bf8",
      "v_smfmac_f32_32x32x32_bf8_fp8", "v_smfmac_f32_32x32x32_fp8_bf8", "v_smfmac_f32_32x32x32_fp8_fp8"]>;
  def : Numbers<"Mubuf", 0x29, ["buffer_inv"]>;
  def : Numbers<"Mubuf", 0x52, ["buffer_atomic_pk_add_bf16"]>;
  def : Numbers<"Scratch", 0x10, ["scratch_load_ubyte", "scratch_load_sbyte", "scratch_load_ushort",
      "scratch_load_sshort", "scratch_load_dword", "scratch_load_dwordx2", "scratch_load_dwordx3",
      "scratch_load_dwordx4", "scratch_store_byte", "scratch_store_byte_d16_hi", "scratch_store_short",
      "scratch_store_short_d16_hi", "scratch_store_dword", "scratch_store_dwordx2", "scratch_store_dwordx3",
      "scratch_store_dwordx4", "scratch_load_ubyte_d16", "scratch_load_ubyte_d16_hi", "scratch_load_sbyte_d16",
      "scratch_load_sbyte_d16_hi", "scratch_load_short_d16", "scratch_load_short_d16_hi"]>;
  def : Numbers<"Vop1", 0x38, ["v_mov_b64"]>;
  def : Numbers<"Vop1", 0x54, ["v_cvt_f32_fp8", "v_cvt_f32_bf8", "v_cvt_pk_f32_fp8", "v_cvt_pk_f32_bf8", "v_prng_b32",
      "v_permlane16_swap_b32", "v_permlane32_swap_b32", "v_cvt_f32_bf16"]>;
  def : Numbers<"Vop2", 0x16, ["v_dot2c_f32_bf16", "v_fmamk_f32", "v_fmaak_f32"]>;
  def : Numbers<"Vop3", 0x208, ["v_lshl_add_u64"]>;
  def : Numbers<"Vop3", 0x233, ["v_bitop3_b16", "v_bitop3_b32"]>;
  def : Numbers<"Vop3", 0x235, ["v_cvt_scalef32_pk_fp8_f32", "v_cvt_scalef32_pk_bf8_f32", "v_cvt_scalef32_sr_fp8_f32",
      "v_cvt_scalef32_sr_bf8_f32", "v_cvt_scalef32_pk_f32_fp8", "v_cvt_scalef32_pk_f32_bf8", "v_cvt_scalef32_f32_fp8",
      "v_cvt_scalef32_f32_bf8", "v_cvt_scalef32_pk_fp4_f32", "v_cvt_scalef32_sr_pk_fp4_f32",
      "v_cvt_scalef32_pk_f32_fp4", "v_cvt_scalef32_pk_fp8_f16", "v_cvt_scalef32_pk_bf8_f16",
      "v_cvt_scalef32_sr_fp8_f16", "v_cvt_scalef32_sr_bf8_f16", "v_cvt_scalef32_pk_fp8_bf16",
      "v_cvt_scalef32_pk_bf8_bf16", "v_cvt_scalef32_sr_fp8_bf16", "v_cvt_scalef32_sr_bf8_bf16",
      "v_cvt_scalef32_pk_f16_fp8", "v_cvt_scalef32_pk_f16_bf8", "v_cvt_scalef32_f16_fp8", "v_cvt_scalef32_f16_bf8",
      "v_cvt_scalef32_pk_fp4_f16", "v_cvt_scalef32_pk_fp4_bf16", "v_cvt_scalef32_sr_pk_fp4_f16",
      "v_cvt_scalef32_sr_pk_fp4_bf16", "v_cvt_scalef32_pk_f16_fp4", "v_cvt_scalef32_pk_bf16_fp4",
      "v_cvt_scalef32_2xpk16_fp6_f32", "v_cvt_scalef32_2xpk16_bf6_f32", "v_cvt_scalef32_sr_pk32_fp6_f32",
      "v_cvt_scalef32_sr_pk32_bf6_f32", "v_cvt_scalef32_pk32_f32_fp6", "v_cvt_scalef32_pk32_f32_bf6",
      "v_cvt_scalef32_pk32_fp6_f16", "v_cvt_scalef32_pk32_fp6_bf16", "v_cvt_scalef32_pk32_bf6_f16",
      "v_cvt_scalef32_pk32_bf6_bf16", "v_cvt_scalef32_sr_pk32_fp6_f16", "v_cvt_scalef32_sr_pk32_fp6_bf16",
      "v_cvt_scalef32_sr_pk32_bf6_f16", "v_cvt_scalef32_sr_pk32_bf6_bf16", "v_cvt_scalef32_pk32_f16_fp6",
      "v_cvt_scalef32_pk32_bf16_fp6", "v_cvt_scalef32_pk32_f16_bf6", "v_cvt_scalef32_pk32_bf16_bf6"]>;
  def : Numbers<"Vop3", 0x269, ["v_cvt_scalef32_pk_bf16_fp8", "v_cvt_scalef32_pk_bf16_bf8"]>;
  def : Numbers<"Vop3", 0x265, ["v_ashr_pk_i8_i32", "v_ashr_pk_u8_i32", "v_cvt_pk_f16_f32", "v_cvt_pk_bf16_f32"]>;
  def : Numbers<"Vop3", 0x2a2, ["v_cvt_pk_fp8_f32", "v_cvt_pk_bf8_f32", "v_cvt_sr_fp8_f32", "v_cvt_sr_bf8_f32",
      "v_cvt_sr_f16_f32", "v_cvt_sr_bf16_f32", "v_minimum3_f32", "v_maximum3_f32"]>;
  def : Numbers<"Vop3p", 0x1a, ["v_dot2_f32_bf16", "v_pk_minimum3_f16", "v_pk_maximum3_f16"]>;
}
