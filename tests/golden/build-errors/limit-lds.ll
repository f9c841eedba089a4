; RUN: --mcpu=gfx600 --stop-after=build
@big = addrspace(3) global [8193 x i32] poison
define amdgpu_kernel void @k(i32 %x) {
  store i32 0, ptr addrspace(3) @big
  ret void
}
