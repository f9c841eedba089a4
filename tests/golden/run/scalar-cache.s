; The scalar cache sees no vector store. The first three launches fail.
; RUN: run %s --launch scalar-cache.json

stale:
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  v_mov_b32 v0, 0
  s_waitcnt lgkmcnt(0)
  global_store_byte v0, v0, s[8:9] offset:5
  s_waitcnt vmcnt(0)
  s_load_dword s2, s[8:9], 0x4
  s_endpgm
  .size stale, 0
.amdhsa_kernel stale
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

own_atomic:
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  v_mov_b32 v0, 0
  s_waitcnt lgkmcnt(0)
  global_atomic_add v0, v0, s[8:9]
  s_load_dword s2, s[8:9], 0x0
  s_endpgm
  .size own_atomic, 0
.amdhsa_kernel own_atomic
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

later_dword_read:
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  v_mov_b32 v0, 0
  s_waitcnt lgkmcnt(0)
  global_store_byte v0, v0, s[8:9] offset:5
  s_waitcnt vmcnt(0)
  s_load_dwordx2 s[2:3], s[8:9], 0x0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v1, s3
  s_endpgm
  .size later_dword_read, 0
.amdhsa_kernel later_dword_read
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

later_dword_unread:
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  v_mov_b32 v0, 0
  s_waitcnt lgkmcnt(0)
  global_store_byte v0, v0, s[8:9] offset:5
  s_waitcnt vmcnt(0)
  s_load_dwordx2 s[2:3], s[8:9], 0x0
  s_waitcnt lgkmcnt(0)
  s_mov_b32 s3, s2
  v_mov_b32 v1, s3
  s_endpgm
  .size later_dword_unread, 0
.amdhsa_kernel later_dword_unread
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

invalidated:
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  v_mov_b32 v0, 0
  s_waitcnt lgkmcnt(0)
  global_store_byte v0, v0, s[8:9] offset:5
  s_waitcnt vmcnt(0)
  s_dcache_inv
  s_load_dword s2, s[8:9], 0x4
  s_endpgm
  .size invalidated, 0
.amdhsa_kernel invalidated
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

coherent:
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  v_mov_b32 v0, 0
  s_waitcnt lgkmcnt(0)
  global_store_byte v0, v0, s[8:9] offset:5
  s_waitcnt vmcnt(0)
  s_load_dword s2, s[8:9], 0x4 glc
  s_endpgm
  .size coherent, 0
.amdhsa_kernel coherent
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

guess_of_other_waves:
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  v_mov_b32 v0, 0
  s_waitcnt lgkmcnt(0)
  s_load_dword s2, s[8:9], 0x0
  s_waitcnt lgkmcnt(0)
  global_atomic_add v0, v0, s[8:9]
  s_endpgm
  .size guess_of_other_waves, 0
.amdhsa_kernel guess_of_other_waves
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
