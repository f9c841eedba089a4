; RUN: --mcpu=gfx803 --stop-after=legalize --verify
; RUN: --mcpu=gfx900 --stop-after=legalize --verify
; Logic works on whole dwords, pairs of halves are packed from gfx9, and the rest goes lane by lane.

define void @logic(ptr addrspace(3) %p) {
  %v = load <8 x i8>, ptr addrspace(3) %p
  %flipped = xor <8 x i8> %v, splat (i8 85)
  store <8 x i8> %flipped, ptr addrspace(3) %p
  ret void
}

define <2 x i16> @halves(<2 x i16> %x, <2 x i16> %y) {
  %sum = add <2 x i16> %x, %y
  ret <2 x i16> %sum
}

define float @variable_index(<3 x float> %v, i32 %i) {
  %lane = extractelement <3 x float> %v, i32 %i
  ret float %lane
}
