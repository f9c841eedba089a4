; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  %y = zext i32 %x to i8388607
  ret i32 0
}
