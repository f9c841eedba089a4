; RUN: run %s --launch rounding-mode.json --verify --mcpu gfx900
; The hardware's modes are to nearest, up, down and toward zero. C numbers them 1, 2, 3 and 0.
define amdgpu_kernel void @ask(ptr addrspace(1) %out, i32 %mode) {
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 %mode)
  %number = call i32 @llvm.get.rounding()
  store i32 %number, ptr addrspace(1) %out
  ret void
}
