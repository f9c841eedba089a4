; RUN: --mcpu=gfx90a --mtriple=amdgcn-amd-amdhsa --verify --function=preloaded
; RUN: --mcpu=gfx942 --mtriple=amdgcn-amd-amdhsa --stop-after=layout --verify --keep-going

; The workgroup id follows the three preloaded dwords. %late is loaded.
define amdgpu_kernel void @preloaded(ptr addrspace(1) inreg %out, i32 inreg %early, i32 %late) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %product = mul i32 %early, %group
  %sum = add i32 %product, %late
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @hidden(i32 inreg "amdgpu-hidden-argument" %groups) {
  ret void
}
