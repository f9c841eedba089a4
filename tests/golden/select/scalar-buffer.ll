; RUN: --mcpu=tahiti --stop-after=select
; RUN: --mcpu=bonaire --stop-after=select
; RUN: --mcpu=fiji --stop-after=select
; RUN: --mcpu=gfx906 --stop-after=select
; The offset is an immediate while it fits the generation's field, in that field's unit, and else a register.

define amdgpu_ps void @offsets(<4 x i32> inreg %table, i32 inreg %row) {
  %small = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 1016, i32 0)
  %large = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 4096, i32 0)
  %huge = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 2097152, i32 0)
  %odd = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 6, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %small, float %large, float %huge, float %odd, i1 false, i1 false)
  %safe = add nuw i32 %row, 8
  %wrapping = add i32 %row, 12
  %both = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 %safe, i32 0)
  %summed = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 %wrapping, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 3, float %both, float %summed, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps i32 @sixteen_dwords(<4 x i32> inreg %table) {
  %all = call <16 x i32> @llvm.amdgcn.s.buffer.load.v16i32(<4 x i32> %table, i32 64, i32 0)
  %last = extractelement <16 x i32> %all, i32 15
  ret i32 %last
}
