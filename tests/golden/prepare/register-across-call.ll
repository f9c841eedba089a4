; RUN: --stop-after=prepare --function=caller
; The caller's v40 outlives the inlined callee. Only the callee names v41, so that is not kept.
define internal void @callee() {
  call void asm sideeffect "v_mov_b32 v40, 2", "~{v40},~{v41}"()
  ret void
}

define i32 @caller() {
  call void asm sideeffect "v_mov_b32 v40, 1", "~{v40}"()
  call void @callee()
  %kept = call i32 asm sideeffect "v_mov_b32 $0, v40", "=v"()
  ret i32 %kept
}
