; RUN: run %s --launch cycles.json --mcpu gfx900 --cycles
; RUN: run %s --launch cycles.json --mcpu gfx1030 --cycles

; On gfx900 each takes 4 cycles. On gfx1030 the second has to wait for the first, and the third does not.
dependent:
  v_add_f32 v1, v0, v0
  v_add_f32 v2, v1, v0
  v_add_f32 v3, v0, v0
  s_endpgm
  .size dependent, 0

; Two loads that are in flight together take one latency of 320, and the time to move the second's data.
together:
  global_load_dword v1, v0, s[0:1]
  global_load_dword v2, v0, s[0:1]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size together, 0

in_turn:
  global_load_dword v1, v0, s[0:1]
  s_waitcnt vmcnt(0)
  global_load_dword v2, v0, s[0:1]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size in_turn, 0
