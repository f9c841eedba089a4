; RUN: --stop-after=layout --verify --mcpu=gfx942
; The result must not overlap a part of the addend.

define amdgpu_kernel void @product(ptr addrspace(1) %sums) {
  %addend = load <16 x float>, ptr addrspace(1) %sums
  %sum = call <16 x float> asm "v_mfma_f32_16x16x1f32 $0, $1, $2, $3", "=a,v,a,a"(float 1.0, float 2.0, <16 x float> %addend)
  store <16 x float> %sum, ptr addrspace(1) %sums
  ret void
}
