; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  br i1 true, label %a, label %b
a:
  br label %b
b:
  %y = phi i32 [ %x, %a ]
  ret i32 %y
}
