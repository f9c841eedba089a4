; RUN: --verify
; A load returns before the cache is invalidated, although nothing needs its value yet.
define amdgpu_cs float @by_hand(ptr addrspace(1) %early, ptr addrspace(1) %late) "target-cpu"="gfx900" {
  %x = load float, ptr addrspace(1) %early
  call void @llvm.amdgcn.buffer.wbinvl1()
  %y = load float, ptr addrspace(1) %late
  %product = fmul float %x, %y
  ret float %product
}

define amdgpu_cs float @by_acquire(ptr addrspace(1) %early, ptr addrspace(3) %lock) "target-cpu"="gfx1030" {
  %x = load float, ptr addrspace(1) %early
  %old = atomicrmw xchg ptr addrspace(3) %lock, i32 1 acquire
  ret float %x
}
