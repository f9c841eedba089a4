; RUN: --mcpu=gfx900 --mtriple=amdgcn--amdhsa
; RUN: --mcpu=gfx1030 --mtriple=amdgcn--amdhsa

define i32 @agent(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %x) {
  store i32 %x, ptr addrspace(1) %data
  store atomic i32 %x, ptr addrspace(1) %flag syncscope("agent") release, align 4
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  ret i32 %seen
}

define void @workgroup(ptr addrspace(1) %global, ptr addrspace(3) %local, i32 %x) {
  store i32 %x, ptr addrspace(1) %global
  store i32 %x, ptr addrspace(3) %local
  fence syncscope("workgroup") acq_rel
  ret void
}

define void @volatile_and_nontemporal(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %x = load volatile i32, ptr addrspace(1) %from
  store i32 %x, ptr addrspace(1) %to, !nontemporal !0
  ret void
}

!0 = !{i32 1}
