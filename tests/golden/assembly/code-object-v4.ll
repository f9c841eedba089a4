; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx1030
; KEEP: all

; Version 4, under the flag's older name, has none of the later keys and lists unused slots as `hidden_none`.

define amdgpu_kernel void @offset(ptr addrspace(1) %out) "amdgpu-no-default-queue" "uniform-work-group-size"="true" {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %offset = load i32, ptr addrspace(4) %hidden
  store i32 %offset, ptr addrspace(1) %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 400}
