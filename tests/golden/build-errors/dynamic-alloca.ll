; RUN: --stop-after=build
define amdgpu_kernel void @k(i32 %x) {
  %p = alloca i32, i32 %x, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %p
  ret void
}
