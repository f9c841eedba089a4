; RUN: --stop-after=build
define amdgpu_kernel void @k(i32 %x) {
  call void asm sideeffect "", "a"(i32 %x)
  ret void
}
