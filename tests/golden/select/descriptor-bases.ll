; RUN: --mcpu=gfx600 --verify
; Only a uniform term that is known to be an address goes into the descriptor.
define amdgpu_cs void @pointer_and_unsigned(ptr addrspace(1) inreg %p, i32 inreg %row, i32 %lane) {
  %wide = zext i32 %row to i64
  %start = getelementptr i8, ptr addrspace(1) %p, i64 %wide
  %at = getelementptr i8, ptr addrspace(1) %start, i32 %lane
  store i8 0, ptr addrspace(1) %at
  ret void
}

define amdgpu_cs void @in_bounds(ptr addrspace(1) inreg %p, i64 inreg %row, i64 %lane) {
  %start = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %row
  %at = getelementptr i8, ptr addrspace(1) %start, i64 %lane
  store i8 0, ptr addrspace(1) %at
  ret void
}

define amdgpu_cs void @far_below(ptr addrspace(1) inreg %p, i64 inreg %row, i64 %lane) {
  %start = getelementptr i8, ptr addrspace(1) %p, i64 %row
  %at = getelementptr i8, ptr addrspace(1) %start, i64 %lane
  store i8 0, ptr addrspace(1) %at
  ret void
}

define amdgpu_cs void @uniform_index(ptr addrspace(1) %p, i64 inreg %index) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 %index
  store i8 0, ptr addrspace(1) %at
  ret void
}
