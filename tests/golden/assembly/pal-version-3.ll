; RUN: --mtriple=amdgcn-amd-amdpal --mcpu=gfx1030
; KEEP: all

; From version 3 keys take the place of registers.

define amdgpu_ps float @pixel(i32 inreg %table, float %weight) {
  ret float %weight
}

!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\81\AEamdpal.version\92\03\06"}
