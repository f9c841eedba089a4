; RUN: --mcpu=gfx900 --remarks
; KEEP: remarks scalar-load
; No acquire invalidates the scalar cache, so a load that may see a write from elsewhere stays on the vector unit.

define amdgpu_kernel void @fence(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %before = load i32, ptr addrspace(1) %in
  fence syncscope("agent") acquire
  %after = load i32, ptr addrspace(1) %in
  %sum = add i32 %before, %after
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @exchange(ptr addrspace(1) noalias %lock, ptr addrspace(1) %in) {
  %old = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 monotonic acquire
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr addrspace(1) %lock
  ret void
}

define amdgpu_kernel void @invalidation(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  call void @llvm.amdgcn.buffer.wbinvl1.vol()
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; Each barrier meets the other, so either side may come first.
define amdgpu_kernel void @waves_with_roles(ptr addrspace(1) noalias %shared, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %id)
  %reads = icmp eq i32 %first, 0
  br i1 %reads, label %reader, label %writer
reader:
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(1) %shared
  store i32 %x, ptr addrspace(1) %out
  ret void
writer:
  store i32 1, ptr addrspace(1) %shared
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; The workgroup runs this code, which writes nothing before the barrier.
define amdgpu_kernel void @still_scalar(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  fence release
  fence syncscope("workgroup") acq_rel
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define i32 @callable(ptr addrspace(1) inreg noalias readonly %in) {
  %x = load i32, ptr addrspace(1) %in
  ret i32 %x
}
