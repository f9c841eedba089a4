; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx1030
; KEEP: all

; The metadata lists the hidden arguments of a kernel that reads them.

define amdgpu_kernel void @group_size(ptr addrspace(1) %out) !reqd_work_group_size !{i32 64, i32 1, i32 1} {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %hidden
  store i32 %count, ptr addrspace(1) %out
  ret void
}
