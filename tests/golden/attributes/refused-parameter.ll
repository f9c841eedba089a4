; RUN: --stop-after=parse
define void @f(ptr inalloca(i32) %p) {
  ret void
}
