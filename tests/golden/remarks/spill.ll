; RUN: --remarks --stop-after=regalloc --disable=schedule
; KEEP: remarks spill

; The wide result leaves no room for the sum, or for the constant.
define amdgpu_kernel void @vector() "amdgpu-num-vgpr"="16" {
  %kept = call i32 asm sideeffect "", "=v"()
  %stored = add i32 %kept, 1
  store volatile i32 12345, ptr addrspace(3) null
  call <16 x i32> asm sideeffect "", "=v"()
  store volatile i32 12345, ptr addrspace(3) null
  call void asm sideeffect "", "v"(i32 %stored)
  ret void
}

; The value that is needed last gives way.
define amdgpu_kernel void @scalar() "amdgpu-num-sgpr"="40" {
  %last = call <16 x i32> asm sideeffect "", "=s"()
  %second = call <16 x i32> asm sideeffect "", "=s"()
  %first = call <16 x i32> asm sideeffect "", "=s"()
  call void asm sideeffect "", "s"(<16 x i32> %first)
  call void asm sideeffect "", "s"(<16 x i32> %second)
  call void asm sideeffect "", "s"(<16 x i32> %last)
  ret void
}
