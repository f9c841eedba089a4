; RUN: --keep-going --stop-after=build
define void @bare() naked { unreachable }
define void @guarded() #0 { ret void }
define void @patched() "patchable-function-entry"="2" { ret void }
define void @placed() section ".init" { ret void }
define void @precise() "target-features"="+precise-memory" { ret void }
define void @unsigned_zero() "denormal-fp-math"="positive-zero" { ret void }
define void @misspelled() "denormal-fp-math-f32"="flush" { ret void }
define internal void @forbidden() "dontcall-error"="use the other one" { ret void }
define void @calls() {
  call void @forbidden()
  ret void
}
attributes #0 = { nounwind sspstrong }
