; RUN: --mtriple=amdgcn-amd-amdpal --mcpu=gfx1030
; KEEP: all

; A front end that gives the older list of registers gets that form back.

define amdgpu_ps float @pixel(i32 inreg %table, float %weight) {
  ret float %weight
}

!amdgpu.pal.metadata = !{!0}
!0 = !{i32 11275, i32 2}
