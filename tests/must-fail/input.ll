define amdgpu_ps float @difference(i32 %x, i32 %y) {
  %difference = sub i32 %x, %y
  %result = bitcast i32 %difference to float
  ret float %result
}
