; A launch that does not fit the kernel, or whose expectation fails, says how.
; RUN: run %s --launch launches.json
; RUN: run %s --launch launches.json --json --only shown
; RUN: run %s --launch launches.json --trace --only right
; RUN: run %s --launch launches.json --only absent

scale:
  s_load_dwordx4 s[0:3], s[4:5], 0x0
  v_lshlrev_b32_e32 v0, 2, v0
  s_waitcnt lgkmcnt(0)
  global_load_dword v1, v0, s[0:1]
  s_waitcnt vmcnt(0)
  v_mul_f32_e32 v1, s2, v1
  global_store_dword v0, v1, s[0:1]
  s_endpgm
  .size scale, 0
.amdhsa_kernel scale
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - .symbol: scale.kd
    .kernarg_segment_size: 16
    .max_flat_workgroup_size: 64
    .args:
      - { .name: data, .offset: 0, .size: 8, .value_kind: global_buffer }
      - { .name: factor, .offset: 8, .size: 4, .value_kind: by_value }
      - { .offset: 12, .size: 4, .value_kind: dynamic_shared_pointer }
.end_amdgpu_metadata
