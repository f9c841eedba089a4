; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  br i1 true, label %a, label %b
a:
  %y = add i32 %x, 1
  br label %b
b:
  ret i32 %y
}
