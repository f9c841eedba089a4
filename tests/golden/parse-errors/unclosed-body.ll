; RUN: --stop-after=parse
define void @f() {
  ret void
