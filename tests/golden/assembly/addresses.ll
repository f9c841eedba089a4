; RUN: --mtriple=amdgcn-mesa-mesa3d --mcpu=gfx900
; RUN: --mtriple=amdgcn-amd-amdpal --mcpu=gfx900
; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx700 --mattr=-flat-for-global --function=fixed

; Graphics drivers resolve absolute addresses, and Mesa also places external LDS. A fixed address in LDS stays. Under HSA
; a descriptor for global memory has the bit for address translation.

@weights = addrspace(4) constant [2 x i32] [i32 3, i32 5]
@shared = external addrspace(3) global [8 x i32], align 16
@own = internal addrspace(3) global i32 poison
@llvm.amdgcn.module.lds = internal addrspace(3) global i32 poison, !absolute_symbol !{i32 12, i32 13}

define amdgpu_es void @linked(i32 inreg %index) {
  %place = getelementptr i32, ptr addrspace(4) @weights, i32 %index
  %weight = load i32, ptr addrspace(4) %place
  store volatile i32 %weight, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i32 2)
  store volatile i32 %weight, ptr addrspace(3) @own
  ret void
}

define amdgpu_kernel void @fixed(ptr addrspace(1) %out) "amdgpu-lds-size"="40" {
  store ptr addrspace(3) @llvm.amdgcn.module.lds, ptr addrspace(1) %out
  ret void
}
