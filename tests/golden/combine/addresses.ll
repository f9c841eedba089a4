; RUN: --stop-after=select
; A constant leaves an index for the immediate only where the extension commutes with the sum.

define amdgpu_ps float @no_signed_wrap(ptr addrspace(1) %base, i32 %i) {
  %next = add nsw i32 %i, 3
  %at = getelementptr float, ptr addrspace(1) %base, i32 %next
  %v = load float, ptr addrspace(1) %at
  ret float %v
}

define amdgpu_ps float @may_wrap(ptr addrspace(1) %base, i32 %i) {
  %next = add i32 %i, 3
  %at = getelementptr float, ptr addrspace(1) %base, i32 %next
  %v = load float, ptr addrspace(1) %at
  ret float %v
}

define amdgpu_ps float @uniform_terms_first(ptr addrspace(1) inreg %base, i32 %lane, i64 inreg %row) {
  %wide = zext i32 %lane to i64
  %column = getelementptr i8, ptr addrspace(1) %base, i64 %wide
  %at = getelementptr i8, ptr addrspace(1) %column, i64 %row
  %v = load float, ptr addrspace(1) %at
  ret float %v
}
