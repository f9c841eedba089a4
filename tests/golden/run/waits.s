; A register may be used only once a wait proves that its load has arrived.
; RUN: run %s --launch waits.json --mcpu gfx900
; RUN: run %s --launch waits.json --mcpu gfx1030 --only store_counts_before_gfx10

no_wait:
  global_load_dword v1, v0, s[0:1]
  v_or_b32 v2, v1, v1
  s_endpgm
  .size no_wait, 0

counted:
  global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[0:1]
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1
  s_endpgm
  .size counted, 0

counted_too_high:
  global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[0:1]
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v2
  s_endpgm
  .size counted_too_high, 0

wrong_counter:
  ds_read_b32 v1, v0
  s_waitcnt vmcnt(0)
  v_mov_b32 v3, v1
  s_endpgm
  .size wrong_counter, 0

scalar_loads_have_no_order:
  s_load_dword s8, s[0:1], 0x0
  s_load_dword s9, s[0:1], 0x4
  s_waitcnt lgkmcnt(1)
  s_mov_b32 s10, s8
  s_endpgm
  .size scalar_loads_have_no_order, 0

overwritten:
  global_load_dword v1, v0, s[0:1]
  v_mov_b32 v1, 0
  s_endpgm
  .size overwritten, 0

store_counts_before_gfx10:
  global_load_dword v1, v0, s[0:1]
  global_store_dword v0, v0, s[0:1]
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1
  s_endpgm
  .size store_counts_before_gfx10, 0

flat_to_lds:
  s_mov_b64 s[8:9], src_shared_base
  v_mov_b32 v1, s9
  flat_load_dword v2, v[0:1]
  s_waitcnt vmcnt(0)
  v_mov_b32 v3, v2
  s_endpgm
  .size flat_to_lds, 0

export_source:
  exp mrt0 v0, off, off, off
  v_mov_b32 v0, 0
  s_endpgm
  .size export_source, 0

result_not_waited_for:
  global_load_dword v1, v0, s[0:1]
  .size result_not_waited_for, 0
