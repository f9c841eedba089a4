; Only legalization adds to a sum that is `inbounds`, and extends a value without saying what the new bits are.

define amdgpu_cs void @pieces_in_bounds(ptr addrspace(1) %base, ptr addrspace(1) %out) {
  %near = getelementptr inbounds i8, ptr addrspace(1) %base, i64 32
  %wide = load <8 x i32>, ptr addrspace(1) %near
  store <8 x i32> %wide, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @half_through_a_word(half %x, ptr addrspace(1) %out) {
  %sum = fadd half %x, %x
  %bits = bitcast half %sum to i16
  %single = insertelement <2 x i16> poison, i16 %bits, i32 0
  %halves = bitcast <2 x i16> %single to <2 x half>
  %low = extractelement <2 x half> %halves, i32 0
  %product = fmul half %x, %low
  store half %product, ptr addrspace(1) %out
  ret void
}

define i16 @undefined_result() {
  ret i16 poison
}
