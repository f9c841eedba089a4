; RUN: --mtriple=amdgcn-amd-amdhsa --stop-after=build
; Only the copy that is inlined into the kernel has LDS.
@shared = addrspace(3) global i32 poison

define void @helper() {
  store i32 1, ptr addrspace(3) @shared
  ret void
}

define amdgpu_kernel void @kernel() {
  call void @helper()
  ret void
}
