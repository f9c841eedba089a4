; RUN: --stop-after=prepare --function=pixel
; RUN: --stop-after=build --function=ballots
; A pixel shader without lanes skips to its end, and exports nothing.
define amdgpu_ps float @pixel(float %x, i1 %keep) {
  call void @llvm.amdgcn.kill(i1 %keep)
  %square = fmul float %x, %x
  ret float %square
}

; A geometry shader goes on. The ballot after the kill is not the one before it.
define amdgpu_gs i64 @ballots(i1 %vote, i1 %keep) {
  %before = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  call void @llvm.amdgcn.kill(i1 %keep)
  %after = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  %lost = xor i64 %before, %after
  ret i64 %lost
}
