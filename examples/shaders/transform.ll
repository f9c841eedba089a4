; A vertex shader with stream output, a component at a time as a graphics front end emits it.
target triple = "amdgcn--amdpal"

define amdgpu_vs void @transform(<4 x i32> inreg %constants, <4 x i32> inreg %vertices, <4 x i32> inreg %stream, i32 %vertex) {
  %from = mul nuw i32 %vertex, 32
  %position.x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %from, i32 0, i32 0)
  %position.y.at = add nuw i32 %from, 4
  %position.y = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %position.y.at, i32 0, i32 0)
  %position.z.at = add nuw i32 %from, 8
  %position.z = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %position.z.at, i32 0, i32 0)
  %normal.x.at = add nuw i32 %from, 12
  %normal.x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %normal.x.at, i32 0, i32 0)
  %normal.y.at = add nuw i32 %from, 16
  %normal.y = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %normal.y.at, i32 0, i32 0)
  %normal.z.at = add nuw i32 %from, 20
  %normal.z = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %normal.z.at, i32 0, i32 0)
  %uv.x.at = add nuw i32 %from, 24
  %uv.x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %uv.x.at, i32 0, i32 0)
  %uv.y.at = add nuw i32 %from, 28
  %uv.y = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %vertices, i32 %uv.y.at, i32 0, i32 0)

  ; To world space.
  %model.00 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 0, i32 0)
  %model.01 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 4, i32 0)
  %model.02 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 8, i32 0)
  %model.03 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 12, i32 0)
  %world.x.0 = call float @llvm.fmuladd.f32(float %model.00, float %position.x, float %model.03)
  %world.x.1 = call float @llvm.fmuladd.f32(float %model.01, float %position.y, float %world.x.0)
  %world.x = call float @llvm.fmuladd.f32(float %model.02, float %position.z, float %world.x.1)
  %model.10 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 16, i32 0)
  %model.11 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 20, i32 0)
  %model.12 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 24, i32 0)
  %model.13 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 28, i32 0)
  %world.y.0 = call float @llvm.fmuladd.f32(float %model.10, float %position.x, float %model.13)
  %world.y.1 = call float @llvm.fmuladd.f32(float %model.11, float %position.y, float %world.y.0)
  %world.y = call float @llvm.fmuladd.f32(float %model.12, float %position.z, float %world.y.1)
  %model.20 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 32, i32 0)
  %model.21 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 36, i32 0)
  %model.22 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 40, i32 0)
  %model.23 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 44, i32 0)
  %world.z.0 = call float @llvm.fmuladd.f32(float %model.20, float %position.x, float %model.23)
  %world.z.1 = call float @llvm.fmuladd.f32(float %model.21, float %position.y, float %world.z.0)
  %world.z = call float @llvm.fmuladd.f32(float %model.22, float %position.z, float %world.z.1)

  ; To clip space.
  %camera.00 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 48, i32 0)
  %camera.01 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 52, i32 0)
  %camera.02 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 56, i32 0)
  %camera.03 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 60, i32 0)
  %clip.x.0 = call float @llvm.fmuladd.f32(float %camera.00, float %world.x, float %camera.03)
  %clip.x.1 = call float @llvm.fmuladd.f32(float %camera.01, float %world.y, float %clip.x.0)
  %clip.x = call float @llvm.fmuladd.f32(float %camera.02, float %world.z, float %clip.x.1)
  %camera.10 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 64, i32 0)
  %camera.11 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 68, i32 0)
  %camera.12 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 72, i32 0)
  %camera.13 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 76, i32 0)
  %clip.y.0 = call float @llvm.fmuladd.f32(float %camera.10, float %world.x, float %camera.13)
  %clip.y.1 = call float @llvm.fmuladd.f32(float %camera.11, float %world.y, float %clip.y.0)
  %clip.y = call float @llvm.fmuladd.f32(float %camera.12, float %world.z, float %clip.y.1)
  %camera.20 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 80, i32 0)
  %camera.21 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 84, i32 0)
  %camera.22 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 88, i32 0)
  %camera.23 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 92, i32 0)
  %clip.z.0 = call float @llvm.fmuladd.f32(float %camera.20, float %world.x, float %camera.23)
  %clip.z.1 = call float @llvm.fmuladd.f32(float %camera.21, float %world.y, float %clip.z.0)
  %clip.z = call float @llvm.fmuladd.f32(float %camera.22, float %world.z, float %clip.z.1)
  %camera.30 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 96, i32 0)
  %camera.31 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 100, i32 0)
  %camera.32 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 104, i32 0)
  %camera.33 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 108, i32 0)
  %clip.w.0 = call float @llvm.fmuladd.f32(float %camera.30, float %world.x, float %camera.33)
  %clip.w.1 = call float @llvm.fmuladd.f32(float %camera.31, float %world.y, float %clip.w.0)
  %clip.w = call float @llvm.fmuladd.f32(float %camera.32, float %world.z, float %clip.w.1)

  ; The normal, of unit length.
  %rotation.00 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 112, i32 0)
  %rotation.01 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 116, i32 0)
  %rotation.02 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 120, i32 0)
  %turned.x.0 = fmul float %rotation.00, %normal.x
  %turned.x.1 = call float @llvm.fmuladd.f32(float %rotation.01, float %normal.y, float %turned.x.0)
  %turned.x = call float @llvm.fmuladd.f32(float %rotation.02, float %normal.z, float %turned.x.1)
  %rotation.10 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 128, i32 0)
  %rotation.11 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 132, i32 0)
  %rotation.12 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 136, i32 0)
  %turned.y.0 = fmul float %rotation.10, %normal.x
  %turned.y.1 = call float @llvm.fmuladd.f32(float %rotation.11, float %normal.y, float %turned.y.0)
  %turned.y = call float @llvm.fmuladd.f32(float %rotation.12, float %normal.z, float %turned.y.1)
  %rotation.20 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 144, i32 0)
  %rotation.21 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 148, i32 0)
  %rotation.22 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 152, i32 0)
  %turned.z.0 = fmul float %rotation.20, %normal.x
  %turned.z.1 = call float @llvm.fmuladd.f32(float %rotation.21, float %normal.y, float %turned.z.0)
  %turned.z = call float @llvm.fmuladd.f32(float %rotation.22, float %normal.z, float %turned.z.1)
  %square.0 = fmul float %turned.x, %turned.x
  %square.1 = call float @llvm.fmuladd.f32(float %turned.y, float %turned.y, float %square.0)
  %square = call float @llvm.fmuladd.f32(float %turned.z, float %turned.z, float %square.1)
  %scale = call float @llvm.amdgcn.rsq.f32(float %square)
  %unit.x = fmul float %turned.x, %scale
  %unit.y = fmul float %turned.y, %scale
  %unit.z = fmul float %turned.z, %scale

  ; The texture coordinates, and the direction to the eye.
  %tiling.00 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 160, i32 0)
  %tiling.01 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 164, i32 0)
  %tiling.02 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 168, i32 0)
  %texture.x.0 = call float @llvm.fmuladd.f32(float %tiling.00, float %uv.x, float %tiling.02)
  %texture.x = call float @llvm.fmuladd.f32(float %tiling.01, float %uv.y, float %texture.x.0)
  %tiling.10 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 176, i32 0)
  %tiling.11 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 180, i32 0)
  %tiling.12 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 184, i32 0)
  %texture.y.0 = call float @llvm.fmuladd.f32(float %tiling.10, float %uv.x, float %tiling.12)
  %texture.y = call float @llvm.fmuladd.f32(float %tiling.11, float %uv.y, float %texture.y.0)
  %eye.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 192, i32 0)
  %view.x = fsub float %eye.x, %world.x
  %eye.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 196, i32 0)
  %view.y = fsub float %eye.y, %world.y
  %eye.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 200, i32 0)
  %view.z = fsub float %eye.z, %world.z

  ; Stream out.
  %to = shl nuw i32 %vertex, 6
  call void @llvm.amdgcn.raw.buffer.store.f32(float %clip.x, <4 x i32> %stream, i32 %to, i32 0, i32 0)
  %out4.at = add nuw i32 %to, 4
  call void @llvm.amdgcn.raw.buffer.store.f32(float %clip.y, <4 x i32> %stream, i32 %out4.at, i32 0, i32 0)
  %out8.at = add nuw i32 %to, 8
  call void @llvm.amdgcn.raw.buffer.store.f32(float %clip.z, <4 x i32> %stream, i32 %out8.at, i32 0, i32 0)
  %out12.at = add nuw i32 %to, 12
  call void @llvm.amdgcn.raw.buffer.store.f32(float %clip.w, <4 x i32> %stream, i32 %out12.at, i32 0, i32 0)
  %out16.at = add nuw i32 %to, 16
  call void @llvm.amdgcn.raw.buffer.store.f32(float %world.x, <4 x i32> %stream, i32 %out16.at, i32 0, i32 0)
  %out20.at = add nuw i32 %to, 20
  call void @llvm.amdgcn.raw.buffer.store.f32(float %world.y, <4 x i32> %stream, i32 %out20.at, i32 0, i32 0)
  %out24.at = add nuw i32 %to, 24
  call void @llvm.amdgcn.raw.buffer.store.f32(float %world.z, <4 x i32> %stream, i32 %out24.at, i32 0, i32 0)
  %out28.at = add nuw i32 %to, 28
  call void @llvm.amdgcn.raw.buffer.store.f32(float %texture.x, <4 x i32> %stream, i32 %out28.at, i32 0, i32 0)
  %out32.at = add nuw i32 %to, 32
  call void @llvm.amdgcn.raw.buffer.store.f32(float %unit.x, <4 x i32> %stream, i32 %out32.at, i32 0, i32 0)
  %out36.at = add nuw i32 %to, 36
  call void @llvm.amdgcn.raw.buffer.store.f32(float %unit.y, <4 x i32> %stream, i32 %out36.at, i32 0, i32 0)
  %out40.at = add nuw i32 %to, 40
  call void @llvm.amdgcn.raw.buffer.store.f32(float %unit.z, <4 x i32> %stream, i32 %out40.at, i32 0, i32 0)
  %out44.at = add nuw i32 %to, 44
  call void @llvm.amdgcn.raw.buffer.store.f32(float %texture.y, <4 x i32> %stream, i32 %out44.at, i32 0, i32 0)
  %out48.at = add nuw i32 %to, 48
  call void @llvm.amdgcn.raw.buffer.store.f32(float %view.x, <4 x i32> %stream, i32 %out48.at, i32 0, i32 0)
  %out52.at = add nuw i32 %to, 52
  call void @llvm.amdgcn.raw.buffer.store.f32(float %view.y, <4 x i32> %stream, i32 %out52.at, i32 0, i32 0)
  %out56.at = add nuw i32 %to, 56
  call void @llvm.amdgcn.raw.buffer.store.f32(float %view.z, <4 x i32> %stream, i32 %out56.at, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %clip.x, float %clip.y, float %clip.z, float %clip.w, i1 true, i1 false)
  ret void
}
