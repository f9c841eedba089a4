; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  ret i32 %y
}
