; RUN: --stop-after=build
@one = addrspace(3) global i32 1
define amdgpu_kernel void @k(i32 %x) {
  store i32 0, ptr addrspace(3) @one
  ret void
}
