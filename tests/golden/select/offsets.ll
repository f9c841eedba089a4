; RUN: --mcpu=gfx600 --stop-after=select --remarks --keep-going
; RUN: --mcpu=gfx900 --stop-after=select --remarks
; RUN: --mcpu=gfx1010 --stop-after=select --remarks
; A constant is folded into an access only where the field holds it and the hardware adds it as the IR does.

define float @lds_of_unknown_sign(ptr addrspace(3) %base) {
  %at = getelementptr i8, ptr addrspace(3) %base, i32 64
  %v = load float, ptr addrspace(3) %at
  ret float %v
}

define float @lds_known_positive(i32 %bits) {
  %small = and i32 %bits, 1020
  %base = inttoptr i32 %small to ptr addrspace(3)
  %at = getelementptr i8, ptr addrspace(3) %base, i32 64
  %v = load float, ptr addrspace(3) %at
  ret float %v
}

define float @scratch(ptr addrspace(5) %base) {
  %at = getelementptr i8, ptr addrspace(5) %base, i32 64
  %v = load float, ptr addrspace(5) %at
  ret float %v
}

define float @flat_in_bounds(ptr %base) {
  %at = getelementptr inbounds i8, ptr %base, i64 64
  %v = load float, ptr %at
  ret float %v
}

define float @flat_may_leave_its_aperture(ptr %base) {
  %at = getelementptr i8, ptr %base, i64 64
  %v = load float, ptr %at
  ret float %v
}

define float @global_backward(ptr addrspace(1) %base) {
  %at = getelementptr i8, ptr addrspace(1) %base, i64 -64
  %v = load float, ptr addrspace(1) %at
  ret float %v
}

define float @global_far(ptr addrspace(1) %base) {
  %at = getelementptr i8, ptr addrspace(1) %base, i64 20000
  %v = load float, ptr addrspace(1) %at
  ret float %v
}

define amdgpu_ps float @scalar_backward(ptr addrspace(4) inreg %base) {
  %at = getelementptr i8, ptr addrspace(4) %base, i64 -64
  %v = load float, ptr addrspace(4) %at
  ret float %v
}
