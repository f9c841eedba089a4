; RUN: --mcpu=gfx1201 --stop-after=layout

define amdgpu_ps i32 @byte_and_half(<4 x i32> inreg %buffer, ptr addrspace(4) inreg %pointer) {
  %byte = call i8 @llvm.amdgcn.s.buffer.load.i8(<4 x i32> %buffer, i32 5, i32 0)
  %half = load i16, ptr addrspace(4) %pointer, align 2
  %signed = sext i8 %byte to i32
  %unsigned = zext i16 %half to i32
  %sum = add i32 %signed, %unsigned
  ret i32 %sum
}

define amdgpu_ps float @per_lane_half(<4 x i32> inreg %buffer, i32 %offset) {
  %half = call i16 @llvm.amdgcn.s.buffer.load.i16(<4 x i32> %buffer, i32 %offset, i32 0)
  %signed = sext i16 %half to i32
  %bits = bitcast i32 %signed to float
  ret float %bits
}

define amdgpu_ps <3 x float> @per_lane_three(<4 x i32> inreg %buffer, i32 %offset) {
  %three = call <3 x float> @llvm.amdgcn.s.buffer.load.v3f32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret <3 x float> %three
}

define amdgpu_ps float @merged_three(<4 x i32> inreg %buffer) {
  %a = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 4, i32 0)
  %b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 8, i32 0)
  %c = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 12, i32 0)
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}
