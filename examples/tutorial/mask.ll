; A mask of %width ones that starts at bit %offset.
define amdgpu_ps float @mask(i32 %width, i32 %offset) {
  %power = shl i32 1, %width
  %ones = sub i32 %power, 1
  %mask = shl i32 %ones, %offset
  %result = bitcast i32 %mask to float
  ret float %result
}
