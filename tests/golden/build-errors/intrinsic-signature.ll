; RUN: --stop-after=build
define amdgpu_kernel void @k(i32 %x) {
  %y = call i32 @llvm.sqrt.f32(i32 %x)
  store i32 %y, ptr addrspace(3) null
  ret void
}
