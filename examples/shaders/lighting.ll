; A pixel shader with four point lights in a constant buffer.
;
; Its attribute matters on gfx9: with it a wide read of the buffer is a plain scalar load, which
; +buggy-sbuffer-xn has no need to split.
target triple = "amdgcn--amdpal"

define amdgpu_ps void @lighting(<4 x i32> inreg %lights, float %position.x, float %position.y, float %position.z, float %normal.x, float %normal.y, float %normal.z) #0 {
  %ambient.r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 0, i32 0)
  %ambient.g = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 4, i32 0)
  %ambient.b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 8, i32 0)
  %exposure = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 12, i32 0)

  ; Light 0: its place and falloff, then its colour and strength.
  %light0.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 16, i32 0)
  %light0.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 20, i32 0)
  %light0.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 24, i32 0)
  %light0.falloff = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 28, i32 0)
  %light0.r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 32, i32 0)
  %light0.g = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 36, i32 0)
  %light0.b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 40, i32 0)
  %light0.strength = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 44, i32 0)
  %light0.dx = fsub float %light0.x, %position.x
  %light0.dy = fsub float %light0.y, %position.y
  %light0.dz = fsub float %light0.z, %position.z
  %light0.square.0 = fmul float %light0.dx, %light0.dx
  %light0.square.1 = call float @llvm.fmuladd.f32(float %light0.dy, float %light0.dy, float %light0.square.0)
  %light0.square = call float @llvm.fmuladd.f32(float %light0.dz, float %light0.dz, float %light0.square.1)
  %light0.near = call float @llvm.amdgcn.rsq.f32(float %light0.square)
  %light0.facing.0 = fmul float %light0.dx, %normal.x
  %light0.facing.1 = call float @llvm.fmuladd.f32(float %light0.dy, float %normal.y, float %light0.facing.0)
  %light0.facing = call float @llvm.fmuladd.f32(float %light0.dz, float %normal.z, float %light0.facing.1)
  %light0.cosine = fmul float %light0.facing, %light0.near
  %light0.lit = call float @llvm.maxnum.f32(float %light0.cosine, float 0.0)
  %light0.spread = call float @llvm.fmuladd.f32(float %light0.square, float %light0.falloff, float 1.0)
  %light0.fade = call float @llvm.amdgcn.rcp.f32(float %light0.spread)
  %light0.power = fmul float %light0.fade, %light0.strength
  %light0.share = fmul float %light0.power, %light0.lit
  %sum0.r = call float @llvm.fmuladd.f32(float %light0.share, float %light0.r, float %ambient.r)
  %sum0.g = call float @llvm.fmuladd.f32(float %light0.share, float %light0.g, float %ambient.g)
  %sum0.b = call float @llvm.fmuladd.f32(float %light0.share, float %light0.b, float %ambient.b)

  ; Light 1: its place and falloff, then its colour and strength.
  %light1.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 48, i32 0)
  %light1.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 52, i32 0)
  %light1.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 56, i32 0)
  %light1.falloff = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 60, i32 0)
  %light1.r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 64, i32 0)
  %light1.g = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 68, i32 0)
  %light1.b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 72, i32 0)
  %light1.strength = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 76, i32 0)
  %light1.dx = fsub float %light1.x, %position.x
  %light1.dy = fsub float %light1.y, %position.y
  %light1.dz = fsub float %light1.z, %position.z
  %light1.square.0 = fmul float %light1.dx, %light1.dx
  %light1.square.1 = call float @llvm.fmuladd.f32(float %light1.dy, float %light1.dy, float %light1.square.0)
  %light1.square = call float @llvm.fmuladd.f32(float %light1.dz, float %light1.dz, float %light1.square.1)
  %light1.near = call float @llvm.amdgcn.rsq.f32(float %light1.square)
  %light1.facing.0 = fmul float %light1.dx, %normal.x
  %light1.facing.1 = call float @llvm.fmuladd.f32(float %light1.dy, float %normal.y, float %light1.facing.0)
  %light1.facing = call float @llvm.fmuladd.f32(float %light1.dz, float %normal.z, float %light1.facing.1)
  %light1.cosine = fmul float %light1.facing, %light1.near
  %light1.lit = call float @llvm.maxnum.f32(float %light1.cosine, float 0.0)
  %light1.spread = call float @llvm.fmuladd.f32(float %light1.square, float %light1.falloff, float 1.0)
  %light1.fade = call float @llvm.amdgcn.rcp.f32(float %light1.spread)
  %light1.power = fmul float %light1.fade, %light1.strength
  %light1.share = fmul float %light1.power, %light1.lit
  %sum1.r = call float @llvm.fmuladd.f32(float %light1.share, float %light1.r, float %sum0.r)
  %sum1.g = call float @llvm.fmuladd.f32(float %light1.share, float %light1.g, float %sum0.g)
  %sum1.b = call float @llvm.fmuladd.f32(float %light1.share, float %light1.b, float %sum0.b)

  ; Light 2: its place and falloff, then its colour and strength.
  %light2.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 80, i32 0)
  %light2.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 84, i32 0)
  %light2.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 88, i32 0)
  %light2.falloff = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 92, i32 0)
  %light2.r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 96, i32 0)
  %light2.g = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 100, i32 0)
  %light2.b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 104, i32 0)
  %light2.strength = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 108, i32 0)
  %light2.dx = fsub float %light2.x, %position.x
  %light2.dy = fsub float %light2.y, %position.y
  %light2.dz = fsub float %light2.z, %position.z
  %light2.square.0 = fmul float %light2.dx, %light2.dx
  %light2.square.1 = call float @llvm.fmuladd.f32(float %light2.dy, float %light2.dy, float %light2.square.0)
  %light2.square = call float @llvm.fmuladd.f32(float %light2.dz, float %light2.dz, float %light2.square.1)
  %light2.near = call float @llvm.amdgcn.rsq.f32(float %light2.square)
  %light2.facing.0 = fmul float %light2.dx, %normal.x
  %light2.facing.1 = call float @llvm.fmuladd.f32(float %light2.dy, float %normal.y, float %light2.facing.0)
  %light2.facing = call float @llvm.fmuladd.f32(float %light2.dz, float %normal.z, float %light2.facing.1)
  %light2.cosine = fmul float %light2.facing, %light2.near
  %light2.lit = call float @llvm.maxnum.f32(float %light2.cosine, float 0.0)
  %light2.spread = call float @llvm.fmuladd.f32(float %light2.square, float %light2.falloff, float 1.0)
  %light2.fade = call float @llvm.amdgcn.rcp.f32(float %light2.spread)
  %light2.power = fmul float %light2.fade, %light2.strength
  %light2.share = fmul float %light2.power, %light2.lit
  %sum2.r = call float @llvm.fmuladd.f32(float %light2.share, float %light2.r, float %sum1.r)
  %sum2.g = call float @llvm.fmuladd.f32(float %light2.share, float %light2.g, float %sum1.g)
  %sum2.b = call float @llvm.fmuladd.f32(float %light2.share, float %light2.b, float %sum1.b)

  ; Light 3: its place and falloff, then its colour and strength.
  %light3.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 112, i32 0)
  %light3.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 116, i32 0)
  %light3.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 120, i32 0)
  %light3.falloff = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 124, i32 0)
  %light3.r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 128, i32 0)
  %light3.g = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 132, i32 0)
  %light3.b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 136, i32 0)
  %light3.strength = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %lights, i32 140, i32 0)
  %light3.dx = fsub float %light3.x, %position.x
  %light3.dy = fsub float %light3.y, %position.y
  %light3.dz = fsub float %light3.z, %position.z
  %light3.square.0 = fmul float %light3.dx, %light3.dx
  %light3.square.1 = call float @llvm.fmuladd.f32(float %light3.dy, float %light3.dy, float %light3.square.0)
  %light3.square = call float @llvm.fmuladd.f32(float %light3.dz, float %light3.dz, float %light3.square.1)
  %light3.near = call float @llvm.amdgcn.rsq.f32(float %light3.square)
  %light3.facing.0 = fmul float %light3.dx, %normal.x
  %light3.facing.1 = call float @llvm.fmuladd.f32(float %light3.dy, float %normal.y, float %light3.facing.0)
  %light3.facing = call float @llvm.fmuladd.f32(float %light3.dz, float %normal.z, float %light3.facing.1)
  %light3.cosine = fmul float %light3.facing, %light3.near
  %light3.lit = call float @llvm.maxnum.f32(float %light3.cosine, float 0.0)
  %light3.spread = call float @llvm.fmuladd.f32(float %light3.square, float %light3.falloff, float 1.0)
  %light3.fade = call float @llvm.amdgcn.rcp.f32(float %light3.spread)
  %light3.power = fmul float %light3.fade, %light3.strength
  %light3.share = fmul float %light3.power, %light3.lit
  %sum3.r = call float @llvm.fmuladd.f32(float %light3.share, float %light3.r, float %sum2.r)
  %sum3.g = call float @llvm.fmuladd.f32(float %light3.share, float %light3.g, float %sum2.g)
  %sum3.b = call float @llvm.fmuladd.f32(float %light3.share, float %light3.b, float %sum2.b)

  %colour.r = fmul float %sum3.r, %exposure
  %colour.g = fmul float %sum3.g, %exposure
  %colour.b = fmul float %sum3.b, %exposure
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %colour.r, float %colour.g, float %colour.b, float 1.0, i1 true, i1 true)
  ret void
}

attributes #0 = { "amdgpu-shrink-buggy-sbuffer-opcodes" }
