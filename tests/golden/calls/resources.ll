; RUN: stats --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900
; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900 --remarks -o /dev/null
; KEEP: remarks inline
; A kernel needs the registers, the stack and the LDS of what it calls.
@shared = internal addrspace(3) global [16 x i32] poison

define internal void @leaf(i32 %index) noinline {
  %frame = alloca [8 x i32], addrspace(5)
  store volatile i32 %index, ptr addrspace(5) %frame
  %place = getelementptr i32, ptr addrspace(3) @shared, i32 %index
  store i32 1, ptr addrspace(3) %place
  call void asm sideeffect "", "~{v50}"()
  ret void
}

define internal void @small(i32 %index) {
  call void @leaf(i32 %index)
  ret void
}

define amdgpu_kernel void @kernel(i32 %index) {
  call void @small(i32 %index)
  ret void
}
