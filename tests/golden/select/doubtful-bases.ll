; The uniform terms here may be negative, so neither may become the base of a descriptor.
; RUN: --mcpu gfx600

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %c) {
 %id = call i32 @llvm.amdgcn.workitem.id.x()
 %w = zext i32 %id to i64
 %a = ptrtoint ptr addrspace(1) %p to i64
 %o = shl i64 %w, 2
 %e = add i64 %a, %o
 %d = add i64 %e, 8
 %v = call i64 asm "", "=v,0"(i64 %d)
 %n = sub i64 -8, %a
 %b = getelementptr i8, ptr addrspace(1) %p, i64 %n
 %t = icmp ne i32 %c, 0
 %s = select i1 %t, ptr addrspace(1) %b, ptr addrspace(1) %p
 %q = getelementptr i8, ptr addrspace(1) %s, i64 %v
 store i32 7, ptr addrspace(1) %q
 ret void }
define amdgpu_kernel void @i(ptr addrspace(1) %p, i64 %n) {
 %id = call i32 @llvm.amdgcn.workitem.id.x()
 %r = getelementptr i32, ptr addrspace(1) %p, i32 %id
 %e = getelementptr i8, ptr addrspace(1) %r, i64 8
 %a = ptrtoint ptr addrspace(1) %e to i64
 %v = call i64 asm "", "=v,0"(i64 %a)
 %s = add i64 %v, %n
 %q = inttoptr i64 %s to ptr addrspace(1)
 store i32 7, ptr addrspace(1) %q
 ret void }

