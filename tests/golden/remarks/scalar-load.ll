; RUN: --remarks --stop-after=select
; KEEP: remarks scalar-load

define amdgpu_kernel void @clobbered(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %before = load i32, ptr addrspace(1) %from
  store i32 %before, ptr addrspace(1) %to
  %next = getelementptr i32, ptr addrspace(1) %from, i64 1
  %after = load i32, ptr addrspace(1) %next
  store i32 %after, ptr addrspace(1) %from
  ret void
}

define amdgpu_kernel void @misaligned(ptr addrspace(4) %from, ptr addrspace(1) %to) {
  %value = load i32, ptr addrspace(4) %from, align 2
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @volatile(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %value = load volatile i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define i32 @called(ptr addrspace(1) inreg %from) {
  %value = load i32, ptr addrspace(1) %from
  ret i32 %value
}
