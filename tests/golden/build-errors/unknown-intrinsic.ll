; RUN: --stop-after=build
define amdgpu_kernel void @k(i32 %x) {
  call void @llvm.amdgcn.no.such.thing()
  ret void
}
