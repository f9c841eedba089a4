; RUN: --mcpu=gfx900 --remarks
; KEEP: remarks atomic
; Only the first three become loops.
define void @updates(ptr addrspace(1) %global, ptr %flat, ptr addrspace(3) %lds) {
  %a = atomicrmw xor ptr addrspace(1) %global, i32 1 monotonic
  %b = atomicrmw umin ptr %flat, i64 1 syncscope("workgroup") monotonic
  %c = atomicrmw uinc_wrap ptr addrspace(1) %global, i32 9 monotonic
  %d = atomicrmw xchg ptr addrspace(1) %global, i32 1 monotonic
  %e = atomicrmw add ptr %flat, i32 1 monotonic
  %f = atomicrmw xor ptr addrspace(3) %lds, i32 1 monotonic
  %g = atomicrmw xor ptr addrspace(1) %global, i32 1 monotonic, !amdgpu.no.fine.grained.memory !{}
  %h = atomicrmw umin ptr %flat, i32 1 monotonic, !amdgpu.no.remote.memory !{}
  ret void
}
