; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  %y = add i32 %x, 1
}
