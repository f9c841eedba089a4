; RUN: --mcpu=gfx803 --mtriple=amdgcn--
; RUN: --mcpu=gfx900 --mtriple=amdgcn--amdhsa
; RUN: --mcpu=gfx1030 --mtriple=amdgcn--amdpal

; Each system hands over the scratch descriptor in its own way.
define amdgpu_kernel void @scratch() {
  %slot = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  ret void
}
