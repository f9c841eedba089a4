; RUN: --mcpu=gfx90a --stop-after=layout --verify
; RUN: --mcpu=gfx942 --stop-after=layout --verify

define void @release_to_the_host(ptr addrspace(1) %flag) {
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  ret void
}

define i32 @acquire_from_the_device(ptr addrspace(1) %flag) {
  %seen = atomicrmw add ptr addrspace(1) %flag, i32 1 syncscope("agent") acq_rel
  ret i32 %seen
}

define void @sum_in_device_memory(ptr addrspace(1) %p, double %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, double %x syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  ret void
}

; The instruction would flush denormals, so this is a loop.
define void @sum_with_denormals(ptr addrspace(1) %p, float %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  ret void
}

; The read of LDS waits for the load into it.
define i32 @through_lds(ptr addrspace(1) %from, ptr addrspace(3) inreg %to) {
  %before = load i32, ptr addrspace(3) %to
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  %after = load i32, ptr addrspace(3) %to
  %change = sub i32 %after, %before
  ret i32 %change
}

; The second load is at an odd dword of the merged one, where no tuple may start.
define i64 @odd_pair(ptr addrspace(1) %p) {
  %amount = load i32, ptr addrspace(1) %p, align 16
  %q = getelementptr i8, ptr addrspace(1) %p, i32 4
  %value = load i64, ptr addrspace(1) %q, align 4
  %wide = zext i32 %amount to i64
  %shifted = shl i64 %value, %wide
  ret i64 %shifted
}
