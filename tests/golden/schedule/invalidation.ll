; No load passes the invalidation, not even one of constant memory.
; RUN: --mcpu gfx900

define amdgpu_kernel void @constant(ptr addrspace(4) %p, ptr addrspace(1) noalias %q) {
 call void @llvm.amdgcn.s.dcache.inv()
 %v = load i32, ptr addrspace(4) %p
 store i32 %v, ptr addrspace(1) %q
 ret void }
define amdgpu_cs float @sbuf(<4 x i32> inreg %d, ptr addrspace(1) inreg %f) {
 %r = load atomic i32, ptr addrspace(1) %f acquire, align 4
 call void @llvm.amdgcn.s.dcache.inv()
 %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 0, i32 0)
 ret float %v }
