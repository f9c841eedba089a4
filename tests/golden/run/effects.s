; RUN: run %s --launch effects.json --json
; RUN: run %s --invent --seeds 2 --against effects-other.txt
; RUN: run %s --invent --against=--verify

; The other file stores the same bytes as two halves, with the other sign of the NaN, and differs in `message`.
stores:
  v_mov_b32 v0, 0x7fc00000
  v_mov_b32 v1, -2
  buffer_store_dwordx2 v[0:1], off, s[4:7], 0 offset:8
  buffer_store_byte v1, off, s[4:7], 0 offset:17
  s_endpgm
message:
  s_mov_b32 m0, 5
  s_sendmsg sendmsg(MSG_INTERRUPT)
  s_endpgm
result:
  v_add_u32 v0, 1, v0
  s_setpc_b64 s[30:31]
