; RUN: --stop-after=prepare --verify
; Without `afn` the remainder is exact, which takes a loop. A half is computed as a float.
define half @exact(half %x, half %y) {
  %r = frem half %x, %y
  ret half %r
}

define float @approximate(float %x, float %y) {
  %r = frem afn float %x, %y
  ret float %r
}
