; RUN: run %s --mcpu=gfx1100 --launch dynamic-lds.json
; RUN: run %s --mcpu=gfx1201 --launch dynamic-lds.json

@shared = external addrspace(3) global [0 x i32]

; Each work-item reads what one of the other wave has written.
define amdgpu_kernel void @exchange(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.z()
  %own = getelementptr [32 x i32], ptr addrspace(3) @shared, i32 %y, i32 %x
  %value = add i32 %y, 10
  store i32 %value, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other.y = xor i32 %y, 1
  %other = getelementptr [32 x i32], ptr addrspace(3) @shared, i32 %other.y, i32 %x
  %seen = load i32, ptr addrspace(3) %other
  %place = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %group, i32 %y
  store i32 %seen, ptr addrspace(1) %place
  ret void
}
