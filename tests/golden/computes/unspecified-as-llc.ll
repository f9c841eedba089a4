; Where an intrinsic leaves a value open, it gets the one that llc's code gives.
; RUN: run %s --launch unspecified-as-llc.json --mcpu gfx900

define float @lanes_left_out_keep_their_source(i32 %x) {
  %moved = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 1, i32 1, i32 1, i1 true)
  %sum = add i32 %moved, %x
  %bits = bitcast i32 %sum to float
  ret float %bits
}

define float @clamped_root(float %x) {
  %root = call float @llvm.amdgcn.rsq.clamp.f32(float %x)
  ret float %root
}
