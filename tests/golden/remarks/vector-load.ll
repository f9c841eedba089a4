; RUN: --remarks --stop-after=fixup
; KEEP: remarks vector-load

define amdgpu_ps float @per_lane(<4 x i32> inreg %buffer, i32 %offset) {
  %value = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret float %value
}

; Only the vector unit converts floats.
define amdgpu_ps float @uniform_in_a_vgpr(<4 x i32> inreg %buffer, float inreg %place) {
  %offset = fptoui float %place to i32
  %value = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret float %value
}
