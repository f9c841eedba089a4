; RUN: --mcpu=gfx900 --stop-after=fixup
; LLVM learns of a fixed register only from a copy.
define i32 @fixed(i32 %x, i32 %y) {
  %sum = call i32 asm "v_add_u32 v5, v5, v7", "={v5},0,{v7}"(i32 %x, i32 %y)
  ret i32 %sum
}
