; RUN: --stop-after=layout --mcpu=gfx1030
; RUN: run %s --invent --seeds 1 --mcpu=gfx1030
; LLVM's assembler has no such instruction, so it is given as dwords.

define amdgpu_ps <4 x half> @with_status(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v) {
  %both = call { <4 x half>, i32 } @llvm.amdgcn.image.gather4.lz.2d.sl_v4f16i32s.f32(i32 2, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 1, i32 0)
  %texels = extractvalue { <4 x half>, i32 } %both, 0
  ret <4 x half> %texels
}
