; Shaders and functions run from their input registers.
; RUN: run %s --launch shaders.json
; RUN: run %s --launch shaders.json --json --only pixel

pixel:
  s_mov_b32 m0, s0
  v_interp_p1_f32 v2, v0, attr0.x
  v_interp_p2_f32 v2, v1, attr0.x
  v_interp_mov_f32 v3, p0, attr0.x
  v_cvt_pkrtz_f16_f32 v4, v2, v3
  exp mrt0 v2, v3, off, off
  exp mrt1 v4, v4, off, off done compr vm
  s_endpgm
  .size pixel, 0

returns:
  v_readfirstlane_b32 s0, v0
  v_add_f32 v0, v0, v0
  .size returns, 0

callable:
  buffer_store_dword v0, off, s[0:3], s32 offset:4
  buffer_load_dword v1, off, s[0:3], s32 offset:4
  s_waitcnt vmcnt(0)
  s_setpc_b64 s[30:31]
  .size callable, 0
