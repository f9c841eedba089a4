; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900 --verify --stop-after=layout
; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900 --verify --stop-after=select --function=jumps
declare hidden i32 @elsewhere(i32)

; %x outlives the call in a register that the callee keeps, and that this function saves in turn.
define i32 @keeps(i32 %x) {
  %y = call i32 @elsewhere(i32 %x)
  %sum = add i32 %x, %y
  ret i32 %sum
}

define i32 @jumps(i32 %x) {
  %y = tail call i32 @elsewhere(i32 %x)
  ret i32 %y
}

; Nothing throws, so the handler goes.
define i32 @invokes(i32 %x) personality ptr @handler {
  %y = invoke i32 @llvm.ctpop.i32(i32 %x) to label %next unwind label %thrown
next:
  ret i32 %y
thrown:
  %exception = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %exception
}

declare i32 @handler(...)
