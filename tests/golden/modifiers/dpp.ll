; RUN: run %s --launch dpp.json --mcpu gfx803
; RUN: run %s --launch dpp.json --mcpu gfx900
; RUN: run %s --launch dpp.json --mcpu gfx1030
; RUN: --mcpu gfx900
; A DPP move joins its user. Six lanes run: the last reads an inactive lane, the first has none below it, and the
; bank mask leaves out the last two.

define <2 x i32> @add(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = add i32 %above, %y
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = add i32 %below, %y
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @and(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = and i32 %above, %y
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 -1, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = and i32 %below, %y
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @or(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = or i32 %above, %y
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = or i32 %below, %y
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @xor(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = xor i32 %above, %y
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = xor i32 %below, %y
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @umin(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = call i32 @llvm.umin.i32(i32 %above, i32 %y)
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 -1, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = call i32 @llvm.umin.i32(i32 %below, i32 %y)
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @umax(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = call i32 @llvm.umax.i32(i32 %above, i32 %y)
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = call i32 @llvm.umax.i32(i32 %below, i32 %y)
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @smin(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = call i32 @llvm.smin.i32(i32 %above, i32 %y)
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 2147483647, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = call i32 @llvm.smin.i32(i32 %below, i32 %y)
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @smax(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = call i32 @llvm.smax.i32(i32 %above, i32 %y)
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 -2147483648, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = call i32 @llvm.smax.i32(i32 %below, i32 %y)
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define <2 x i32> @sub(i32 %x, i32 %y) {
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %everywhere = sub i32 %above, %y
  %below = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 1, i1 false)
  %masked = sub i32 %below, %y
  %all0 = insertelement <2 x i32> poison, i32 %everywhere, i32 0
  %all1 = insertelement <2 x i32> %all0, i32 %masked, i32 1
  ret <2 x i32> %all1
}

define float @fadd(float %x, float %y) {
  %above = call float @llvm.amdgcn.update.dpp.f32(float poison, float %x, i32 257, i32 15, i32 15, i1 true)
  %r = fadd float %above, %y
  ret float %r
}

define float @fsub(float %x, float %y) {
  %above = call float @llvm.amdgcn.update.dpp.f32(float poison, float %x, i32 257, i32 15, i32 15, i1 true)
  %r = fsub float %above, %y
  ret float %r
}

define float @fmul(float %x, float %y) {
  %above = call float @llvm.amdgcn.update.dpp.f32(float poison, float %x, i32 257, i32 15, i32 15, i1 true)
  %r = fmul float %above, %y
  ret float %r
}

define float @minnum(float %x, float %y) {
  %above = call float @llvm.amdgcn.update.dpp.f32(float poison, float %x, i32 257, i32 15, i32 15, i1 true)
  %r = call nnan float @llvm.minnum.f32(float %above, float %y)
  ret float %r
}

define float @maxnum(float %x, float %y) {
  %above = call float @llvm.amdgcn.update.dpp.f32(float poison, float %x, i32 257, i32 15, i32 15, i1 true)
  %r = call nnan float @llvm.maxnum.f32(float %above, float %y)
  ret float %r
}

; The sum runs in fewer lanes than the move, so the two stay apart.
define i32 @fewer_lanes(i32 %x, i32 %y) {
entry:
  %above = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 257, i32 15, i32 15, i1 true)
  %positive = icmp sgt i32 %y, 0
  br i1 %positive, label %then, label %end
then:
  call void asm sideeffect "", ""()
  %sum = add i32 %above, %y
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ %sum, %then ]
  ret i32 %r
}
