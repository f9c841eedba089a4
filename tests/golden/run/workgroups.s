; Waves meet at a barrier; without one the first wave runs ahead, and reads garbage.
; RUN: run %s --launch workgroups.json --mcpu gfx1030

with_barrier:
  s_load_dwordx2 s[8:9], s[4:5], 0x0
  s_waitcnt lgkmcnt(0)
  v_lshlrev_b32 v1, 2, v0
  ds_write_b32 v1, v0
  s_waitcnt lgkmcnt(0)
  s_barrier
  v_sub_nc_u32 v1, 156, v1
  ds_read_b32 v2, v1
  v_cmp_gt_u32 vcc_lo, 2, v0
  s_and_b32 exec_lo, exec_lo, vcc_lo
  v_lshl_add_u32 v0, s6, 1, v0
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v2, s[8:9]
  s_endpgm
  .size with_barrier, 0
.amdhsa_kernel with_barrier
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_group_segment_fixed_size 160
.end_amdhsa_kernel

without_barrier:
  s_load_dwordx2 s[8:9], s[4:5], 0x0
  s_waitcnt lgkmcnt(0)
  v_lshlrev_b32 v1, 2, v0
  ds_write_b32 v1, v0
  v_sub_nc_u32 v1, 156, v1
  ds_read_b32 v2, v1
  v_cmp_gt_u32 vcc_lo, 2, v0
  s_and_b32 exec_lo, exec_lo, vcc_lo
  v_lshl_add_u32 v0, s6, 1, v0
  v_lshlrev_b32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v2, s[8:9]
  s_endpgm
  .size without_barrier, 0
.amdhsa_kernel without_barrier
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_group_segment_fixed_size 160
.end_amdhsa_kernel
