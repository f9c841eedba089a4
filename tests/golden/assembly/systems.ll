; RUN: --mtriple=amdgcn-- --mcpu=gfx700
; RUN: --mtriple=amdgcn-amd-amdpal --mcpu=gfx1030
; RUN: --mtriple=amdgcn-mesa-mesa3d --mcpu=gfx900
; KEEP: all

; Without HSA, the resources of a function are the values of hardware registers.

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @pixel(float %x) {
  ret float %x
}

define amdgpu_gfx float @callable(float %x) {
  ret float %x
}
