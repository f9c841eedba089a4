; RUN: --remarks --stop-after=merge
; RUN: --remarks --stop-after=merge --function=merged --disable=merge-stores
; RUN: --remarks --stop-after=merge --function=merged --disable=merge-scalar-loads
; RUN: --remarks --stop-after=merge --function=merged --disable=merge-vector-loads
; KEEP: remarks merge

define amdgpu_ps void @merged(<4 x i32> inreg %buffer) {
  %x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 0)
  %y = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 4, i32 0)
  %z = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 8, i32 0, i32 0)
  %w = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 12, i32 0, i32 0)
  %a = fadd float %x, %z
  %b = fadd float %y, %w
  call void @llvm.amdgcn.raw.buffer.store.f32(float %a, <4 x i32> %buffer, i32 16, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %b, <4 x i32> %buffer, i32 20, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @aliasing_store(<4 x i32> inreg %buffer, float %a, float %b, i32 %anywhere) {
  call void @llvm.amdgcn.raw.buffer.store.f32(float %a, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %a, <4 x i32> %buffer, i32 %anywhere, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %b, <4 x i32> %buffer, i32 4, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @differing_policy(<4 x i32> inreg %buffer, float %a, float %b, i32 %anywhere) {
  call void @llvm.amdgcn.raw.buffer.store.f32(float %a, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %b, <4 x i32> %buffer, i32 4, i32 0, i32 1)
  ret void
}

define amdgpu_ps void @swizzled(<4 x i32> inreg %buffer, float %a, float %b, i32 %anywhere) {
  call void @llvm.amdgcn.raw.buffer.store.f32(float %a, <4 x i32> %buffer, i32 0, i32 0, i32 8)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %b, <4 x i32> %buffer, i32 4, i32 0, i32 8)
  ret void
}

define amdgpu_ps void @volatile(<4 x i32> inreg %buffer, float %a, float %b, i32 %anywhere) {
  call void @llvm.amdgcn.raw.buffer.store.f32(float %a, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %b, <4 x i32> %buffer, i32 4, i32 0, i32 -2147483648)
  ret void
}

define amdgpu_ps void @barrier(<4 x i32> inreg %buffer, float %a, float %b, i32 %anywhere) {
  call void @llvm.amdgcn.raw.buffer.store.f32(float %a, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.raw.buffer.store.f32(float %b, <4 x i32> %buffer, i32 4, i32 0, i32 0)
  ret void
}
