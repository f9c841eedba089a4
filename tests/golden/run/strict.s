; What the hardware would get wrong in silence fails the launch, and only that one.
; RUN: run %s --launch strict.json
; RUN: run %s --launch strict.json --json --only trap

past_buffer:
  s_load_dwordx2 s[8:9], s[4:5], 0x0
  s_waitcnt lgkmcnt(0)
  v_lshlrev_b32 v0, 2, v0
  global_store_dword v0, v0, s[8:9] offset:12
  s_endpgm
  .size past_buffer, 0
.amdhsa_kernel past_buffer
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

wild_address:
  v_mov_b32 v1, 0
  global_load_dword v2, v[0:1], off
  s_endpgm
  .size wild_address, 0
.amdhsa_kernel wild_address
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

store_to_arguments:
  global_store_dword v0, v0, s[4:5]
  s_endpgm
  .size store_to_arguments, 0
.amdhsa_kernel store_to_arguments
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

too_many_vgprs:
  v_mov_b32 v8, 0
  s_endpgm
  .size too_many_vgprs, 0
.amdhsa_kernel too_many_vgprs
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

too_many_sgprs:
  s_mov_b64 s[16:17], 0
  s_endpgm
  .size too_many_sgprs, 0
.amdhsa_kernel too_many_sgprs
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

vcc_not_reserved:
  v_cmp_eq_u32 vcc, 0, v0
  s_endpgm
  .size vcc_not_reserved, 0
.amdhsa_kernel vcc_not_reserved
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_reserve_vcc 0
.end_amdhsa_kernel

too_much_lds:
  v_lshlrev_b32 v0, 2, v0
  ds_write_b32 v0, v0 offset:4
  s_endpgm
  .size too_much_lds, 0
.amdhsa_kernel too_much_lds
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_group_segment_fixed_size 8
.end_amdhsa_kernel

too_much_scratch:
  s_add_u32 s0, s0, s7
  s_addc_u32 s1, s1, 0
  buffer_store_dword v0, off, s[0:3], 0 offset:4
  buffer_store_dword v0, off, s[0:3], 0 offset:8
  s_endpgm
  .size too_much_scratch, 0
.amdhsa_kernel too_much_scratch
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_private_segment_fixed_size 8
.end_amdhsa_kernel

endless:
.Lagain:
  s_branch .Lagain
  s_endpgm
  .size endless, 0
.amdhsa_kernel endless
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

unknown_instruction:
  image_sample v0, v[0:1], s[0:7], s[8:11] dmask:0x1
  s_endpgm
  .size unknown_instruction, 0
.amdhsa_kernel unknown_instruction
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

newer_instruction:
  v_xor3_b32 v0, v0, v0, v0
  s_endpgm
  .size newer_instruction, 0
.amdhsa_kernel newer_instruction
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

wrong_operand:
  v_add_f64 v0, v[0:1], v[2:3]
  s_endpgm
  .size wrong_operand, 0
.amdhsa_kernel wrong_operand
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

trap:
  s_trap 2
  s_endpgm
  .size trap, 0
.amdhsa_kernel trap
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

missing_callee:
  s_getpc_b64 s[8:9]
  s_add_u32 s8, s8, elsewhere@rel32@lo+4
  s_endpgm
  .size missing_callee, 0
.amdhsa_kernel missing_callee
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

garbage:
  s_load_dwordx2 s[8:9], s[4:5], 0x0
  s_waitcnt lgkmcnt(0)
  v_lshlrev_b32 v0, 3, v0
  ds_read_b32 v3, v0
  s_waitcnt lgkmcnt(0)
  global_store_dwordx2 v0, v[2:3], s[8:9]
  s_endpgm
  .size garbage, 0
.amdhsa_kernel garbage
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_group_segment_fixed_size 16
.end_amdhsa_kernel

newer_control:
  v_mov_b32_dpp v0, v0 row_share:1
  s_endpgm
  .size newer_control, 0
.amdhsa_kernel newer_control
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
