; The rules of the oldest GPUs: m0 bounds LDS, bases may not be negative, and a store holds its data.
; RUN: run %s --launch quirks.json --mcpu gfx600

m0_not_set:
  ds_write_b32 v0, v0
  s_endpgm
  .size m0_not_set, 0

negative_lds_base:
  s_mov_b32 m0, -1
  v_mov_b32 v1, -4
  ds_write_b32 v1, v0 offset:8
  s_endpgm
  .size negative_lds_base, 0

store_data_overwritten:
  buffer_store_dword v0, off, s[4:7], 0
  v_mov_b32 v0, 0
  s_endpgm
  .size store_data_overwritten, 0

unaligned:
  buffer_load_dword v1, off, s[4:7], 0 offset:2
  s_endpgm
  .size unaligned, 0
