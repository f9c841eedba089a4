; RUN: --disable illegal-type-copy --stop-after=combine
; RUN: --disable illegal-type-copy --stop-after=legalize
; Without the rewrite, legalization still makes one load and one store.

define amdgpu_ps void @bytes(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load <4 x i8>, ptr addrspace(3) %in
  store <4 x i8> %v, ptr addrspace(3) %out
  ret void
}
