; RUN: --stop-after=prepare --verify
; Once its two returns are one, the branch decides nothing.
define amdgpu_kernel void @two_returns(i1 %c) {
  br i1 %c, label %x, label %y
x:
  ret void
y:
  ret void
}
