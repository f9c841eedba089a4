; RUN: --mcpu=gfx600 --stop-after=select
; RUN: --mcpu=gfx900 --mtriple=amdgcn-amd-amdhsa --stop-after=select
; An access is split by what its address space, its alignment and the GPU allow. A store is never widened.

define void @five_dwords(ptr addrspace(1) %in, ptr addrspace(3) %out) {
  %v = load <5 x i32>, ptr addrspace(1) %in, align 4
  store <5 x i32> %v, ptr addrspace(3) %out, align 16
  ret void
}

define void @three_dwords(ptr addrspace(1) %in, ptr addrspace(5) %out) {
  %v = load <3 x i32>, ptr addrspace(1) %in, align 4
  store <3 x i32> %v, ptr addrspace(5) %out, align 4
  ret void
}

define void @three_bytes(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %v = load i24, ptr addrspace(1) %in, align 4
  store i24 %v, ptr addrspace(1) %out, align 4
  ret void
}

define i32 @unaligned(ptr addrspace(1) %in) {
  %v = load i32, ptr addrspace(1) %in, align 2
  ret i32 %v
}

define i32 @sign_extending(ptr addrspace(1) %in) {
  %v = load i8, ptr addrspace(1) %in
  %wide = sext i8 %v to i32
  ret i32 %wide
}

define i32 @one_lane_of_four(ptr addrspace(1) %in) {
  %v = load <4 x i32>, ptr addrspace(1) %in
  %lane = extractelement <4 x i32> %v, i32 2
  ret i32 %lane
}

define i32 @volatile_stays_whole(ptr addrspace(1) %in) {
  %v = load volatile <4 x i32>, ptr addrspace(1) %in
  %lane = extractelement <4 x i32> %v, i32 2
  ret i32 %lane
}
