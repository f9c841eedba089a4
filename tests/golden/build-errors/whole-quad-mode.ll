; RUN: --stop-after=build
define amdgpu_kernel void @k(i32 %x) {
  %y = call i32 @llvm.amdgcn.wqm.i32(i32 %x)
  ret void
}
