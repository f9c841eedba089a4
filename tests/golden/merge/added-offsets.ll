; RUN: --mcpu=gfx803 --stop-after=merge

; A flat access of gfx8 has no immediate, so neighbours differ in a 64-bit addition, which is then not needed.

define amdgpu_ps void @swap(ptr addrspace(1) %in, ptr addrspace(1) inreg %out) {
  %in1 = getelementptr i32, ptr addrspace(1) %in, i64 1
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  %a = load i32, ptr addrspace(1) %in
  %b = load i32, ptr addrspace(1) %in1
  store i32 %a, ptr addrspace(1) %out2
  store i32 %b, ptr addrspace(1) %out1
  ret void
}
