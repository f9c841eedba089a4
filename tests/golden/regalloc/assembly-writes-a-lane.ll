; The statement writes lane 0, which is off. That lane still needs the loaded value and the address.
; RUN: --mcpu gfx900

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %p
  %c = icmp ne i32 %id, 0
  br i1 %c, label %then, label %else
then:
  %w = call i32 asm "v_writelane_b32 $0, 9, 0", "=v,0"(i32 %id)
  store i32 %w, ptr addrspace(1) %p
  br label %join
else:
  %y = add i32 %id, %x
  store volatile i32 %y, ptr addrspace(1) %p
  br label %join
join:
  ret void }
