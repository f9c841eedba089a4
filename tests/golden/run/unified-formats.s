; Typed formats and range checks, as gfx10 spells them.
; RUN: run %s --launch formats.json --mcpu gfx1030

unorm:
  tbuffer_load_format_xyzw v[0:3], off, s[4:7], 0 format:[BUF_FMT_8_8_UNORM]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size unorm, 0

snorm:
  tbuffer_load_format_xy v[0:1], off, s[4:7], 0 format:[BUF_FMT_16_16_SNORM]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size snorm, 0

packed:
  tbuffer_load_format_xyzw v[0:3], off, s[4:7], 0 format:[BUF_FMT_2_10_10_10_SINT]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size packed, 0

small_floats:
  tbuffer_load_format_xyz v[0:2], off, s[4:7], 0 format:[BUF_FMT_10_11_11_FLOAT]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size small_floats, 0

halves:
  tbuffer_load_format_d16_xy v0, off, s[4:7], 0 format:[BUF_FMT_32_32_FLOAT]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size halves, 0

store_unorm:
  tbuffer_store_format_xyzw v[0:3], off, s[4:7], 0 format:[BUF_FMT_8_8_8_8_UNORM]
  s_endpgm
  .size store_unorm, 0

whole_element:
  tbuffer_load_format_xy v[0:1], off, s[4:7], 0 format:[BUF_FMT_32_32_UINT]
  s_waitcnt vmcnt(0)
  s_endpgm
  .size whole_element, 0

each_dword:
  buffer_load_dwordx2 v[0:1], off, s[4:7], 0
  s_waitcnt vmcnt(0)
  s_endpgm
  .size each_dword, 0

indexed:
  buffer_load_format_xy v[1:2], v0, s[4:7], 0 idxen
  s_waitcnt vmcnt(0)
  s_endpgm
  .size indexed, 0

dropped_store:
  buffer_store_dword v0, v0, s[4:7], 0 offen
  s_endpgm
  .size dropped_store, 0
