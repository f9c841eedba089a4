; RUN: --mcpu=gfx700 --stop-after=select
; RUN: --mcpu=gfx700 --stop-after=select --keep-going
; RUN: --mcpu=gfx700 --stop-after=select --function fine
; RUN: --function missing
; A refusal names the operation, its place, and a GPU that has it.

define i32 @newer(i32 %x, i32 %y) {
  %bytes = call i32 @llvm.amdgcn.perm(i32 %x, i32 %y, i32 117834754)
  ret i32 %bytes
}

define i32 @fine(i32 %x) {
  ret i32 %x
}
