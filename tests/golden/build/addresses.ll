; RUN: --stop-after=build
; Constants go last in an address, unless the index may wrap or the constant is too large for an offset field.
define ptr addrspace(1) @field(ptr addrspace(1) %base, i32 %i) {
  %next = add nsw i32 %i, 1
  %address = getelementptr inbounds { i64, i64, [8 x i32] }, ptr addrspace(1) %base, i64 0, i32 2, i32 %next
  ret ptr addrspace(1) %address
}

define ptr addrspace(1) @may_wrap(ptr addrspace(1) %base, i32 %i) {
  %next = add i32 %i, 1
  %address = getelementptr i32, ptr addrspace(1) %base, i32 %next
  ret ptr addrspace(1) %address
}

define ptr addrspace(1) @far(ptr addrspace(1) %base, i64 %i) {
  %address = getelementptr [4096 x i32], ptr addrspace(1) %base, i64 1, i64 %i
  ret ptr addrspace(1) %address
}

define amdgpu_vs float @short_pointer(ptr addrspace(6) inreg %table) "amdgpu-32bit-address-high-bits"="0xffff8000" {
  %entry = getelementptr inbounds float, ptr addrspace(6) %table, i32 2
  %value = load float, ptr addrspace(6) %entry
  ret float %value
}
