; RUN: --stop-after=build --mtriple=amdgcn-amd-amdhsa
; The most aligned variable is first, and dynamic LDS is last. A variable that the kernel does not name takes no room.
@small = addrspace(3) global [3 x i8] poison
@unused = addrspace(3) global [100 x i32] poison
@dynamic = external addrspace(3) global [0 x i64]
@wide = addrspace(3) global <4 x i32> poison

define amdgpu_kernel void @layout() {
  store i8 1, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @small, i32 1)
  store i32 2, ptr addrspace(3) @wide
  %size = call i32 @llvm.amdgcn.groupstaticsize()
  store i32 %size, ptr addrspace(3) @dynamic
  ret void
}
