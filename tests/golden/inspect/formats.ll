; RUN: explain --function=scaled
; RUN: view -o - --function=scaled --format dot --stop-after build
; RUN: view -o - --function=scaled --format dot --cfg
; RUN: stats
; RUN: stats --csv
; RUN: stats --json
; RUN: stats --against=--disable=merge-scalar-loads
; RUN: stats --against=--disable=merge-scalar-loads --csv
; RUN: stats --against=--disable=merge-stores
; KEEP: rule names

define amdgpu_ps float @scaled(<4 x i32> inreg %buffer, float %x) {
  %scale = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 0)
  %bias = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 4, i32 0) ; the next dword
  %product = call float @times(float %scale, float %x)
  %sum = fadd float %bias, %product
  ret float %sum
}

define float @times(float %a, float %b) {
  %result = fmul float %a, %b
  ret float %result
}
