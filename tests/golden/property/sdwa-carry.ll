; RUN: --mcpu=gfx803 --verify
; Before gfx9 every addition has a carry, which must go to vcc once a byte is selected.
define amdgpu_ps float @add_byte(i32 %x, i32 %y) {
  %byte = and i32 %y, 255
  %sum = add i32 %x, %byte
  %result = bitcast i32 %sum to float
  ret float %result
}
