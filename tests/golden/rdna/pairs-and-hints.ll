; RUN: --mcpu=gfx1100 --stop-after=layout
; RUN: --mcpu=gfx1100 --stop-after=layout --mattr=+wavefrontsize64
; RUN: --mcpu=gfx1030 --stop-after=layout

define amdgpu_ps <2 x float> @independent(float %a, float %b, float %c, float %d) {
  %x = fmul float %a, %c
  %y = fadd float %b, %d
  %square = fmul float %x, %x
  %first = insertelement <2 x float> poison, float %square, i32 0
  %both = insertelement <2 x float> %first, float %y, i32 1
  ret <2 x float> %both
}

define amdgpu_ps float @clause(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load float, ptr addrspace(1) %p
  %b = load float, ptr addrspace(1) %q
  %sum = fadd float %a, %b
  ret float %sum
}

; The load stays below the product.
define amdgpu_ps float @kept_apart(ptr addrspace(1) %p, float %x) {
  %square = fmul float %x, %x
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %a = load float, ptr addrspace(1) %p
  %sum = fadd float %a, %square
  ret float %sum
}
