; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  %y = load <1000000 x i8>, ptr %p
  ret i32 0
}
