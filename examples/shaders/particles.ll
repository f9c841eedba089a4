; A compute shader that takes each particle one step further.
target triple = "amdgcn--amdpal"

define amdgpu_cs void @particles(<4 x i32> inreg %constants, <4 x i32> inreg %old, <4 x i32> inreg %new, i32 inreg %group, i32 %lane) {
entry:
  %first = shl nuw i32 %group, 6
  %index = add nuw i32 %first, %lane
  %count = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %constants, i32 0, i32 0)
  %inside = icmp ult i32 %index, %count
  br i1 %inside, label %step, label %end

step:
  %time = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 4, i32 0)
  %drag = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 8, i32 0)
  %ageing = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 12, i32 0)
  %particle = mul nuw i32 %index, 48
  %position.x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %old, i32 %particle, i32 0, i32 0)
  %position.y.at = add nuw i32 %particle, 4
  %position.y = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %old, i32 %position.y.at, i32 0, i32 0)
  %position.z.at = add nuw i32 %particle, 8
  %position.z = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %old, i32 %position.z.at, i32 0, i32 0)
  %age.at = add nuw i32 %particle, 12
  %age = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %old, i32 %age.at, i32 0, i32 0)
  %velocity.x.at = add nuw i32 %particle, 16
  %velocity.x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %old, i32 %velocity.x.at, i32 0, i32 0)
  %velocity.y.at = add nuw i32 %particle, 20
  %velocity.y = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %old, i32 %velocity.y.at, i32 0, i32 0)
  %velocity.z.at = add nuw i32 %particle, 24
  %velocity.z = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %old, i32 %velocity.z.at, i32 0, i32 0)
  %gravity.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 16, i32 0)
  %gravity.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 20, i32 0)
  %gravity.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 24, i32 0)
  %growth = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 28, i32 0)

  ; Attractor 0.
  %pull0.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 32, i32 0)
  %pull0.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 36, i32 0)
  %pull0.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 40, i32 0)
  %pull0.mass = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 44, i32 0)
  %pull0.dx = fsub float %pull0.x, %position.x
  %pull0.dy = fsub float %pull0.y, %position.y
  %pull0.dz = fsub float %pull0.z, %position.z
  %pull0.square.0 = call float @llvm.fmuladd.f32(float %pull0.dx, float %pull0.dx, float 1.0)
  %pull0.square.1 = call float @llvm.fmuladd.f32(float %pull0.dy, float %pull0.dy, float %pull0.square.0)
  %pull0.square = call float @llvm.fmuladd.f32(float %pull0.dz, float %pull0.dz, float %pull0.square.1)
  %pull0.near = call float @llvm.amdgcn.rcp.f32(float %pull0.square)
  %pull0.force = fmul float %pull0.near, %pull0.mass
  %force0.x = call float @llvm.fmuladd.f32(float %pull0.dx, float %pull0.force, float %gravity.x)
  %force0.y = call float @llvm.fmuladd.f32(float %pull0.dy, float %pull0.force, float %gravity.y)
  %force0.z = call float @llvm.fmuladd.f32(float %pull0.dz, float %pull0.force, float %gravity.z)

  ; Attractor 1.
  %pull1.x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 48, i32 0)
  %pull1.y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 52, i32 0)
  %pull1.z = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 56, i32 0)
  %pull1.mass = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 60, i32 0)
  %pull1.dx = fsub float %pull1.x, %position.x
  %pull1.dy = fsub float %pull1.y, %position.y
  %pull1.dz = fsub float %pull1.z, %position.z
  %pull1.square.0 = call float @llvm.fmuladd.f32(float %pull1.dx, float %pull1.dx, float 1.0)
  %pull1.square.1 = call float @llvm.fmuladd.f32(float %pull1.dy, float %pull1.dy, float %pull1.square.0)
  %pull1.square = call float @llvm.fmuladd.f32(float %pull1.dz, float %pull1.dz, float %pull1.square.1)
  %pull1.near = call float @llvm.amdgcn.rcp.f32(float %pull1.square)
  %pull1.force = fmul float %pull1.near, %pull1.mass
  %force1.x = call float @llvm.fmuladd.f32(float %pull1.dx, float %pull1.force, float %force0.x)
  %force1.y = call float @llvm.fmuladd.f32(float %pull1.dy, float %pull1.force, float %force0.y)
  %force1.z = call float @llvm.fmuladd.f32(float %pull1.dz, float %pull1.force, float %force0.z)

  ; Move, and grow older.
  %speed.x.0 = fmul float %velocity.x, %drag
  %speed.x = call float @llvm.fmuladd.f32(float %force1.x, float %time, float %speed.x.0)
  %speed.y.0 = fmul float %velocity.y, %drag
  %speed.y = call float @llvm.fmuladd.f32(float %force1.y, float %time, float %speed.y.0)
  %speed.z.0 = fmul float %velocity.z, %drag
  %speed.z = call float @llvm.fmuladd.f32(float %force1.z, float %time, float %speed.z.0)
  %moved.x = call float @llvm.fmuladd.f32(float %speed.x, float %time, float %position.x)
  %moved.y = call float @llvm.fmuladd.f32(float %speed.y, float %time, float %position.y)
  %moved.z = call float @llvm.fmuladd.f32(float %speed.z, float %time, float %position.z)
  %older = call float @llvm.fmuladd.f32(float %time, float %ageing, float %age)
  %size = call float @llvm.fmuladd.f32(float %older, float %growth, float 1.0)

  ; The colour fades with age.
  %birth.r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 64, i32 0)
  %birth.g = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 68, i32 0)
  %birth.b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 72, i32 0)
  %birth.a = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 76, i32 0)
  %fade.r = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 80, i32 0)
  %fade.g = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 84, i32 0)
  %fade.b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 88, i32 0)
  %fade.a = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 92, i32 0)
  %colour.r = call float @llvm.fmuladd.f32(float %fade.r, float %older, float %birth.r)
  %colour.g = call float @llvm.fmuladd.f32(float %fade.g, float %older, float %birth.g)
  %colour.b = call float @llvm.fmuladd.f32(float %fade.b, float %older, float %birth.b)
  %colour.a = call float @llvm.fmuladd.f32(float %fade.a, float %older, float %birth.a)

  call void @llvm.amdgcn.raw.buffer.store.f32(float %moved.x, <4 x i32> %new, i32 %particle, i32 0, i32 0)
  %out4.at = add nuw i32 %particle, 4
  call void @llvm.amdgcn.raw.buffer.store.f32(float %moved.y, <4 x i32> %new, i32 %out4.at, i32 0, i32 0)
  %out8.at = add nuw i32 %particle, 8
  call void @llvm.amdgcn.raw.buffer.store.f32(float %moved.z, <4 x i32> %new, i32 %out8.at, i32 0, i32 0)
  %out12.at = add nuw i32 %particle, 12
  call void @llvm.amdgcn.raw.buffer.store.f32(float %older, <4 x i32> %new, i32 %out12.at, i32 0, i32 0)
  %out16.at = add nuw i32 %particle, 16
  call void @llvm.amdgcn.raw.buffer.store.f32(float %speed.x, <4 x i32> %new, i32 %out16.at, i32 0, i32 0)
  %out20.at = add nuw i32 %particle, 20
  call void @llvm.amdgcn.raw.buffer.store.f32(float %speed.y, <4 x i32> %new, i32 %out20.at, i32 0, i32 0)
  %out24.at = add nuw i32 %particle, 24
  call void @llvm.amdgcn.raw.buffer.store.f32(float %speed.z, <4 x i32> %new, i32 %out24.at, i32 0, i32 0)
  %out28.at = add nuw i32 %particle, 28
  call void @llvm.amdgcn.raw.buffer.store.f32(float %size, <4 x i32> %new, i32 %out28.at, i32 0, i32 0)
  %out32.at = add nuw i32 %particle, 32
  call void @llvm.amdgcn.raw.buffer.store.f32(float %colour.r, <4 x i32> %new, i32 %out32.at, i32 0, i32 0)
  %out36.at = add nuw i32 %particle, 36
  call void @llvm.amdgcn.raw.buffer.store.f32(float %colour.g, <4 x i32> %new, i32 %out36.at, i32 0, i32 0)
  %out40.at = add nuw i32 %particle, 40
  call void @llvm.amdgcn.raw.buffer.store.f32(float %colour.b, <4 x i32> %new, i32 %out40.at, i32 0, i32 0)
  %out44.at = add nuw i32 %particle, 44
  call void @llvm.amdgcn.raw.buffer.store.f32(float %colour.a, <4 x i32> %new, i32 %out44.at, i32 0, i32 0)
  br label %end

end:
  ret void
}
