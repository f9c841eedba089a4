; RUN: --remarks --stop-after=select --mcpu=gfx600
; RUN: --remarks --stop-after=select --mcpu=gfx900
; KEEP: remarks offset

define amdgpu_ps float @scalar_buffer(<4 x i32> inreg %buffer, i32 inreg %base) {
  %near = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 1020, i32 0)
  %far = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 2097152, i32 0)
  %at = add i32 %base, 16
  %wraps = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 %at, i32 0)
  %sum = call float @llvm.fma.f32(float %near, float %far, float %wraps)
  ret float %sum
}

define amdgpu_ps void @buffer(<4 x i32> inreg %buffer, i32 %base, float %value) {
  %near = add i32 %base, 4092
  call void @llvm.amdgcn.raw.buffer.store.f32(float %value, <4 x i32> %buffer, i32 %near, i32 0, i32 0)
  %far = add i32 %base, 4100
  call void @llvm.amdgcn.raw.buffer.store.f32(float %value, <4 x i32> %buffer, i32 %far, i32 0, i32 0)
  ret void
}

define void @global(ptr addrspace(1) %base) {
  %near = getelementptr i8, ptr addrspace(1) %base, i64 64
  store i32 1, ptr addrspace(1) %near
  %far = getelementptr i8, ptr addrspace(1) %base, i64 100000
  store i32 2, ptr addrspace(1) %far
  ret void
}
