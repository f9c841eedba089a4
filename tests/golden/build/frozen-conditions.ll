; A frozen condition is 0 or 1, even if the number that it tests breaks its range.
; RUN: --mcpu gfx900

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
 %x = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 2}
 %c = icmp ne i32 %x, 0
 %f = freeze i1 %c
 %s = zext i1 %f to i32
 store i32 %s, ptr addrspace(1) %p
 ret void }
define amdgpu_kernel void @t(ptr addrspace(1) %p) {
 %x = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 2}
 %c = trunc i32 %x to i1
 %f = freeze i1 %c
 %s = zext i1 %f to i32
 store i32 %s, ptr addrspace(1) %p
 ret void }
define amdgpu_kernel void @s(ptr addrspace(1) %p, i32 %n) {
 %x = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 2}
 %c = icmp ne i32 %x, 0
 %g = icmp ne i32 %n, 0
 %f = select i1 %g, i1 %c, i1 false
 %s = zext i1 %f to i32
 store i32 %s, ptr addrspace(1) %p
 ret void }
define amdgpu_kernel void @v(ptr addrspace(1) %p) {
 %x = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 2}
 %c = icmp ne i32 %x, 0
 %w = insertelement <2 x i1> zeroinitializer, i1 %c, i32 0
 %g = freeze <2 x i1> %w
 %f = extractelement <2 x i1> %g, i32 0
 %s = zext i1 %f to i32
 store i32 %s, ptr addrspace(1) %p
 ret void }
