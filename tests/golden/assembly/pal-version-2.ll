; RUN: --mtriple=amdgcn-amd-amdpal --mcpu=gfx1030
; KEEP: all

; The back end's bits join the front end's in a register, and keys that it does not know stay.

define amdgpu_ps float @pixel(i32 inreg %table, float %weight) {
  ret float %weight
}

!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\82\AEamdpal.version\92\02\03\B0amdpal.pipelines\91\82\A5.name\A242\AA.registers\81\CD\2C\0A\CD\04\00"}
