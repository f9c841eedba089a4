; Modifiers, operations across lanes, and data with relocations.
; RUN: run %s --launch instructions.json
; RUN: run %s --launch instructions.json --trace --only masked

sdwa:
  v_add_u32_sdwa v1, sext(v0), v0 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1 src1_sel:BYTE_0
  s_endpgm
  .size sdwa, 0

packed:
  v_pk_add_f16 v1, v0, 2.0 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[1,0]
  s_endpgm
  .size packed, 0

mixed:
  v_mad_mix_f32 v1, -v0, v1, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,1]
  s_endpgm
  .size mixed, 0

clamp:
  v_add_f32_e64 v1, -|v0|, 2.0 clamp
  v_sub_u32_e64 v2, 1, v0 clamp
  s_endpgm
  .size clamp, 0

high_half:
  v_add_u16_e32 v1, 1, v0
  v_mad_u16 v2, v0, v0, 1
  s_endpgm
  .size high_half, 0

carry:
  v_add_co_u32_e32 v1, vcc, -11, v0
  v_addc_co_u32_e64 v2, s[0:1], 0, 0, vcc
  s_endpgm
  .size carry, 0

dpp:
  v_mov_b32_dpp v1, v0 row_shr:1 row_mask:0xf bank_mask:0xf
  v_add_u32_dpp v0, v0, v0 quad_perm:[3,2,1,1] row_mask:0xf bank_mask:0xf
  s_endpgm
  .size dpp, 0

lanes:
  v_readlane_b32 s0, v0, 2
  v_writelane_b32 v1, s0, 1
  ds_swizzle_b32 v2, v0 offset:swizzle(SWAP,1)
  v_mbcnt_lo_u32_b32 v3, 5, 0
  s_waitcnt lgkmcnt(0)
  s_endpgm
  .size lanes, 0

indexing:
  s_set_gpr_idx_on 1, gpr_idx(SRC0)
  v_mov_b32_e32 v2, v0
  s_set_gpr_idx_off
  s_endpgm
  .size indexing, 0

masked:
  v_cmp_lt_u32_e32 vcc, 11, v0
  s_and_saveexec_b64 s[0:1], vcc
  v_mov_b32_e32 v1, 1
  s_mov_b64 exec, s[0:1]
  s_endpgm
  .size masked, 0

atomics:
  v_mov_b32_e32 v2, 0
  ds_write_b32 v2, v2
  ds_add_rtn_u32 v1, v2, v0
  s_waitcnt lgkmcnt(0)
  s_endpgm
  .size atomics, 0

data:
  s_getpc_b64 s[0:1]
  s_add_u32 s0, s0, pointer@rel32@lo+4
  s_addc_u32 s1, s1, pointer@rel32@hi+12
  s_load_dwordx2 s[0:1], s[0:1], 0x0
  s_waitcnt lgkmcnt(0)
  s_load_dword s0, s[0:1], 0x0
  s_waitcnt lgkmcnt(0)
  s_endpgm
  .size data, 0

.section .rodata,"a",@progbits
text:
  .asciz "abcd;\n\377"
  .p2align 3
pointer:
  .quad text+4
