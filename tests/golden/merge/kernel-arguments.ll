; RUN: --mcpu=gfx900 --stop-after=merge
; RUN: --mcpu=gfx600 --stop-after=merge

; Kernel arguments come in one load, which may take in an unused one and the padding after the last.

define amdgpu_kernel void @arguments(ptr addrspace(1) %out, i32 %unused, i32 %a, i32 %b) {
  store volatile i32 %a, ptr addrspace(1) %out
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
