; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  %y = load fp128, ptr %p
  ret i32 0
}
