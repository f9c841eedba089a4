; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  %y = add i64 %x, 1
  ret i32 0
}
