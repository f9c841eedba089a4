; RUN: --stop-after=parse
target datalayout = "e-p3:64:64"
define ptr @f(ptr %p) {
  %q = getelementptr { ptr addrspace(3), i32 }, ptr %p, i32 0, i32 1
  ret ptr %q
}
