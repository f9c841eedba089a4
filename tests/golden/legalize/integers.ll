; RUN: --stop-after=legalize --verify
; Narrow integers live in words and are extended only where the spare bits matter; wide ones are lists of words.

define i7 @spare_bits_ignored(i7 %x, i7 %y) {
  %sum = add i7 %x, %y
  %product = mul i7 %sum, %x
  ret i7 %product
}

define i13 @spare_bits_matter(i13 %x, i13 %y) {
  %logical = lshr i13 %x, 3
  %less = icmp slt i13 %logical, %y
  %result = select i1 %less, i13 %x, i13 0
  ret i13 %result
}

define i96 @carry_chain(i96 %x, i96 %y) {
  %sum = add i96 %x, %y
  ret i96 %sum
}

define i128 @constant_shift(i128 %x) {
  %shifted = lshr i128 %x, 72
  ret i128 %shifted
}

define i32 @only_low_word(i64 %x, i64 %y) {
  %product = mul i64 %x, %y
  %low = trunc i64 %product to i32
  ret i32 %low
}
