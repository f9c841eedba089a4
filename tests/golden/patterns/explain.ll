; RUN: explain --patterns rules.td --rule Field
; RUN: explain --patterns rules.td --rule Byte --disable Byte --function byte
; RUN: explain --patterns rules.td --rule ThreeWay
; RUN: explain --patterns rules.td --rule rules.td:6 --function round_trip
; RUN: explain --patterns rules.td --rule ThreeWay --function byte
; RUN: explain --patterns rules.td --rule Feild

define i32 @fires(i32 %x, i32 %at) {
  %shifted = lshr i32 %x, %at
  %field = and i32 %shifted, 15
  ret i32 %field
}

define i32 @byte(i32 %x, i32 %at) {
  %shifted = lshr i32 %x, %at
  %field = and i32 %shifted, 255
  ret i32 %field
}

define i32 @holes_in_the_mask(i32 %x, i32 %at) {
  %shifted = lshr i32 %x, %at
  %field = and i32 %shifted, 5
  ret i32 %field
}

define i32 @other_operand(i32 %x, i32 %at) {
  %shifted = shl i32 %x, %at
  %field = and i32 %shifted, 15
  ret i32 %field
}

define i32 @two_uses(i32 %x, i32 %at) {
  %shifted = lshr i32 %x, %at
  %field = and i32 %shifted, 15
  %both = xor i32 %field, %shifted
  %all = xor i32 %both, %x
  ret i32 %all
}

define i32 @round_trip(i32 %x, i32 %n) {
  %up = shl i32 %x, %n
  %down = lshr i32 %up, %n
  ret i32 %down
}
