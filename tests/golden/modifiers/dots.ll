; RUN: run %s --launch dots.json --mcpu gfx906
; RUN: run %s --launch dots.json --mcpu gfx1030
; RUN: --mcpu gfx906
; Sums of products of halves and of bytes are dot products.

define internal <2 x i32> @products_zext2(i32 %x, i32 %y) alwaysinline {
  %xs = bitcast i32 %x to <2 x i16>
  %xw = zext <2 x i16> %xs to <2 x i32>
  %ys = bitcast i32 %y to <2 x i16>
  %yw = zext <2 x i16> %ys to <2 x i32>
  %products = mul <2 x i32> %xw, %yw
  ret <2 x i32> %products
}

define i32 @zext2_low_first(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_zext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p0, %z
  %sum1 = add i32 %sum0, %p1
  ret i32 %sum1
}

define i32 @zext2_high_first(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_zext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p1, %z
  %sum1 = add i32 %sum0, %p0
  ret i32 %sum1
}

define i32 @zext2_then_add(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_zext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p0, %p1
  %sum1 = add i32 %sum0, %z
  ret i32 %sum1
}

define i32 @zext2_alone(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_zext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p0, %p1
  ret i32 %sum0
}

define internal <2 x i32> @products_sext2(i32 %x, i32 %y) alwaysinline {
  %xs = bitcast i32 %x to <2 x i16>
  %xw = sext <2 x i16> %xs to <2 x i32>
  %ys = bitcast i32 %y to <2 x i16>
  %yw = sext <2 x i16> %ys to <2 x i32>
  %products = mul <2 x i32> %xw, %yw
  ret <2 x i32> %products
}

define i32 @sext2_low_first(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_sext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p0, %z
  %sum1 = add i32 %sum0, %p1
  ret i32 %sum1
}

define i32 @sext2_high_first(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_sext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p1, %z
  %sum1 = add i32 %sum0, %p0
  ret i32 %sum1
}

define i32 @sext2_then_add(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_sext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p0, %p1
  %sum1 = add i32 %sum0, %z
  ret i32 %sum1
}

define i32 @sext2_alone(i32 %x, i32 %y, i32 %z) {
  %p = call <2 x i32> @products_sext2(i32 %x, i32 %y)
  %p0 = extractelement <2 x i32> %p, i32 0
  %p1 = extractelement <2 x i32> %p, i32 1
  %sum0 = add i32 %p0, %p1
  ret i32 %sum0
}

define internal <4 x i32> @products_zext4(i32 %x, i32 %y) alwaysinline {
  %xs = bitcast i32 %x to <4 x i8>
  %xw = zext <4 x i8> %xs to <4 x i32>
  %ys = bitcast i32 %y to <4 x i8>
  %yw = zext <4 x i8> %ys to <4 x i32>
  %products = mul <4 x i32> %xw, %yw
  ret <4 x i32> %products
}

define i32 @zext4_addend_first(i32 %x, i32 %y, i32 %z) {
  %p = call <4 x i32> @products_zext4(i32 %x, i32 %y)
  %p0 = extractelement <4 x i32> %p, i32 0
  %p1 = extractelement <4 x i32> %p, i32 1
  %p2 = extractelement <4 x i32> %p, i32 2
  %p3 = extractelement <4 x i32> %p, i32 3
  %sum0 = add i32 %p0, %z
  %sum1 = add i32 %sum0, %p1
  %sum2 = add i32 %sum1, %p2
  %sum3 = add i32 %sum2, %p3
  ret i32 %sum3
}

define i32 @zext4_then_add(i32 %x, i32 %y, i32 %z) {
  %p = call <4 x i32> @products_zext4(i32 %x, i32 %y)
  %p0 = extractelement <4 x i32> %p, i32 0
  %p1 = extractelement <4 x i32> %p, i32 1
  %p2 = extractelement <4 x i32> %p, i32 2
  %p3 = extractelement <4 x i32> %p, i32 3
  %sum0 = add i32 %p3, %p1
  %sum1 = add i32 %sum0, %p2
  %sum2 = add i32 %sum1, %p0
  %sum3 = add i32 %sum2, %z
  ret i32 %sum3
}

define i32 @zext4_alone(i32 %x, i32 %y, i32 %z) {
  %p = call <4 x i32> @products_zext4(i32 %x, i32 %y)
  %p0 = extractelement <4 x i32> %p, i32 0
  %p1 = extractelement <4 x i32> %p, i32 1
  %p2 = extractelement <4 x i32> %p, i32 2
  %p3 = extractelement <4 x i32> %p, i32 3
  %sum0 = add i32 %p0, %p1
  %sum1 = add i32 %sum0, %p2
  %sum2 = add i32 %sum1, %p3
  ret i32 %sum2
}

define internal <4 x i32> @products_sext4(i32 %x, i32 %y) alwaysinline {
  %xs = bitcast i32 %x to <4 x i8>
  %xw = sext <4 x i8> %xs to <4 x i32>
  %ys = bitcast i32 %y to <4 x i8>
  %yw = sext <4 x i8> %ys to <4 x i32>
  %products = mul <4 x i32> %xw, %yw
  ret <4 x i32> %products
}

define i32 @sext4_addend_first(i32 %x, i32 %y, i32 %z) {
  %p = call <4 x i32> @products_sext4(i32 %x, i32 %y)
  %p0 = extractelement <4 x i32> %p, i32 0
  %p1 = extractelement <4 x i32> %p, i32 1
  %p2 = extractelement <4 x i32> %p, i32 2
  %p3 = extractelement <4 x i32> %p, i32 3
  %sum0 = add i32 %p0, %z
  %sum1 = add i32 %sum0, %p1
  %sum2 = add i32 %sum1, %p2
  %sum3 = add i32 %sum2, %p3
  ret i32 %sum3
}

define i32 @sext4_then_add(i32 %x, i32 %y, i32 %z) {
  %p = call <4 x i32> @products_sext4(i32 %x, i32 %y)
  %p0 = extractelement <4 x i32> %p, i32 0
  %p1 = extractelement <4 x i32> %p, i32 1
  %p2 = extractelement <4 x i32> %p, i32 2
  %p3 = extractelement <4 x i32> %p, i32 3
  %sum0 = add i32 %p3, %p1
  %sum1 = add i32 %sum0, %p2
  %sum2 = add i32 %sum1, %p0
  %sum3 = add i32 %sum2, %z
  ret i32 %sum3
}

define i32 @sext4_alone(i32 %x, i32 %y, i32 %z) {
  %p = call <4 x i32> @products_sext4(i32 %x, i32 %y)
  %p0 = extractelement <4 x i32> %p, i32 0
  %p1 = extractelement <4 x i32> %p, i32 1
  %p2 = extractelement <4 x i32> %p, i32 2
  %p3 = extractelement <4 x i32> %p, i32 3
  %sum0 = add i32 %p0, %p1
  %sum1 = add i32 %sum0, %p2
  %sum2 = add i32 %sum1, %p3
  ret i32 %sum2
}

; Byte 2 is missing, so this is no dot product.
define i32 @byte_twice(i32 %x, i32 %y) {
  %p = call <4 x i32> @products_zext4(i32 %x, i32 %y)
  %p0 = extractelement <4 x i32> %p, i32 0
  %p1 = extractelement <4 x i32> %p, i32 1
  %p3 = extractelement <4 x i32> %p, i32 3
  %sum0 = add i32 %p0, %p1
  %sum1 = add i32 %sum0, %p3
  %sum2 = add i32 %sum1, %p1
  ret i32 %sum2
}

define float @halves(<2 x half> %x, <2 x half> %y, float %z) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %xw = fpext <2 x half> %x to <2 x float>
  %yw = fpext <2 x half> %y to <2 x float>
  %x0 = extractelement <2 x float> %xw, i32 0
  %x1 = extractelement <2 x float> %xw, i32 1
  %y0 = extractelement <2 x float> %yw, i32 0
  %y1 = extractelement <2 x float> %yw, i32 1
  %low = call contract reassoc float @llvm.fma.f32(float %x0, float %y0, float %z)
  %both = call contract reassoc float @llvm.fma.f32(float %x1, float %y1, float %low)
  ret float %both
}
