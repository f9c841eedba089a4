; RUN: --mtriple=amdgpu11.00-amd-amdhsa
; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx1201
; RUN: --mtriple=amdgpu11-amd-amdhsa --mattr=+wavefrontsize64 --function=only_x
; RUN: --mtriple=amdgpu11.00-amd-amdhsa --mcpu=gfx1201

; v0 holds nothing else, so it needs no mask.
define amdgpu_kernel void @only_x(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @all_ids(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %group.y = call i32 @llvm.amdgcn.workgroup.id.y()
  %group.z = call i32 @llvm.amdgcn.workgroup.id.z()
  store volatile i32 %x, ptr addrspace(1) %out
  store volatile i32 %z, ptr addrspace(1) %out
  store volatile i32 %group.y, ptr addrspace(1) %out
  store volatile i32 %group.z, ptr addrspace(1) %out
  ret void
}

; The first four arguments are where older GPUs have the scratch descriptor.
define i32 @scalar_arguments(<4 x i32> inreg %first, i32 inreg %fifth) {
  %fourth = extractelement <4 x i32> %first, i32 3
  %sum = add i32 %fourth, %fifth
  ret i32 %sum
}
