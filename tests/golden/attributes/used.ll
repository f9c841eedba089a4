; RUN: --mcpu=gfx900
@llvm.compiler.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"

define internal void @listed() {
  ret void
}

define internal void @dropped() {
  ret void
}
