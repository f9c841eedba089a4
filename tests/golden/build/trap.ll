; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx803 --verify
; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900 --function=kernel
; RUN: --mcpu=gfx803 --function=kernel
; Before gfx9 the trap handler finds the queue in s[0:1].
define amdgpu_kernel void @kernel() {
  call void @llvm.trap()
  unreachable
}

define void @callable() {
  call void @llvm.trap()
  unreachable
}

define amdgpu_cs void @shader() {
  call void @llvm.trap()
  unreachable
}
