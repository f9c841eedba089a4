; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx1030 --mattr=+wavefrontsize64 --stop-after=fixup
; KEEP: all
; What llc needs in order to finish a kernel: its inputs, its LDS, its frame, its modes and the scopes of its fences.
@shared = addrspace(3) global i32 poison

define amdgpu_kernel void @kernel() "denormal-fp-math-f32"="preserve-sign" {
  %slot = alloca i32, addrspace(5)
  %group = call i32 @llvm.amdgcn.workgroup.id.y()
  store volatile i32 %group, ptr addrspace(5) %slot
  fence syncscope("workgroup") release
  store i32 %group, ptr addrspace(3) @shared
  ret void
}
