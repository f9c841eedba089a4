; RUN: --mcpu=gfx1030
; Only the function whose size the assembler does not expect has numbers in place of its lane masks.
define amdgpu_ps float @wide(i32 %x, float %y) "target-features"="+wavefrontsize64" {
  %is_zero = icmp eq i32 %x, 0
  %chosen = select i1 %is_zero, float %y, float 0.0
  ret float %chosen
}

define amdgpu_vs float @narrow(i32 %x, float %y) {
  %is_zero = icmp eq i32 %x, 0
  %chosen = select i1 %is_zero, float %y, float 0.0
  ret float %chosen
}
