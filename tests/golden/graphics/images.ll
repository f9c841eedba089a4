; RUN: --stop-after=layout --verify --mcpu=gfx900
; RUN: --stop-after=layout --verify --mcpu=gfx1030
; RUN: --stop-after=layout --verify --mcpu=gfx1201

; Only green and alpha are read, and the level is zero.
define amdgpu_ps float @narrowed(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %v, float %u) {
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %u, float %v, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %green = extractelement <4 x float> %texel, i32 1
  %alpha = extractelement <4 x float> %texel, i32 3
  %sum = fadd float %green, %alpha
  ret float %sum
}

define amdgpu_ps void @halves(<8 x i32> inreg %image, i16 %x, i16 %y, <4 x half> %texel) {
  call void @llvm.amdgcn.image.store.2d.v4f16.i16(<4 x half> %texel, i32 15, i16 %x, i16 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define amdgpu_ps float @status(<8 x i32> inreg %image, i32 %x) {
  %both = call { float, i32 } @llvm.amdgcn.image.load.1d.sl_f32i32s.i32(i32 1, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %texel = extractvalue { float, i32 } %both, 0
  %status = extractvalue { float, i32 } %both, 1
  %failed = icmp ne i32 %status, 0
  %result = select i1 %failed, float 2.0, float %texel
  ret float %result
}

define amdgpu_cs void @divergent_descriptor(<8 x i32> %image, i32 %x) {
  %old = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}
