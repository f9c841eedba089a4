; RUN: --mcpu=gfx90a --stop-after=layout --verify
; RUN: --mcpu=gfx942 --stop-after=layout --verify

; From gfx942 a dot product cannot swap the halves of a source itself.
define float @swapped_dot(<2 x half> %a, <2 x half> %b, float %c) {
  %swapped = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %d = call float @llvm.amdgcn.fdot2(<2 x half> %swapped, <2 x half> %b, float %c, i1 false)
  ret float %d
}
