; RUN: --stop-after=build
define amdgpu_kernel void @k(i32 %x) {
  %p = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  store ptr addrspace(4) %p, ptr addrspace(3) null
  ret void
}
