; RUN: --verify
define void @descriptor() {
  call void asm sideeffect "", "{s[2:3]}"(i64 5)
  ret void
}

define void @stack_pointer() {
  call void asm sideeffect "", "~{s32}"()
  ret void
}

define amdgpu_kernel void @kernel() {
  call void asm sideeffect "", "{s[2:3]},~{s32}"(i64 5)
  ret void
}
