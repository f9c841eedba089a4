; RUN: run %s --mcpu=gfx1201 --launch running.json

swapped:
	v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0
	s_endpgm

halves:
	v_mov_b16 v0.h, v1.l
	s_endpgm

load_over_load:
	global_load_b32 v1, v0, s[0:1]
	global_load_b32 v1, v0, s[0:1] offset:4
	s_endpgm

wrong_counter:
	s_load_b32 s2, s[0:1], 0x0
	s_wait_dscnt 0x0
	v_mov_b32 v0, s2
	s_endpgm

signed_byte:
	s_load_i8 s2, s[0:1], 0x1
	s_wait_kmcnt 0x0
	s_endpgm

signal_and_end:
	s_barrier_signal -1
	s_endpgm

wait_alone:
	s_barrier_wait -1
	s_endpgm

result_on_factor:
	v_wmma_f32_16x16x16_f16 v[0:7], v[0:3], v[8:11], v[0:7]
	s_endpgm
