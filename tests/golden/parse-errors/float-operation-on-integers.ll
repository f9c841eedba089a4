; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  %y = fadd i32 %x, %x
  ret i32 %y
}
