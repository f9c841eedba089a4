; Reads two constants of a uniform buffer.
define amdgpu_ps float @constants(<4 x i32> inreg %buffer) {
  %near = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 16, i32 0)
  %far = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 512, i32 0)
  %sum = fadd float %near, %far
  ret float %sum
}
