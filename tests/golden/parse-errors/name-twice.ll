; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  %x = add i32 1, 2
  ret i32 %x
}
