; Nodes that no IR instruction states directly: carries, unspecified bits, high products and promises.

target triple = "amdgcn-amd-amdhsa"

define i128 @carries(i128 %a, i128 %b, i128 %c) {
  %sum = add i128 %a, %b
  %difference = sub i128 %sum, %c
  ret i128 %difference
}

define i128 @carries_from_zeros(i128 %a, i128 %b) {
  %high = shl i128 %b, 64
  %sum = add i128 %a, %high
  %difference = sub i128 %a, %high
  %all = xor i128 %sum, %difference
  ret i128 %all
}

define i1 @high_products_of_bits(i1 %a, i1 %b) {
  %unsigned = call { i1, i1 } @llvm.umul.with.overflow.i1(i1 %a, i1 %b)
  %signed = call { i1, i1 } @llvm.smul.with.overflow.i1(i1 %a, i1 %b)
  %first = extractvalue { i1, i1 } %unsigned, 1
  %second = extractvalue { i1, i1 } %signed, 1
  %either = or i1 %first, %second
  ret i1 %either
}

define i1 @high_product_of_24_bits(i32 %a, i32 %b) {
  %x = lshr i32 %a, 8
  %y = lshr i32 %b, 8
  %product = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %y)
  %overflows = extractvalue { i32, i1 } %product, 1
  ret i1 %overflows
}

define half @half_without_nans(half %a, half %b) {
  %least = call nnan half @llvm.minnum.f16(half %a, half %b)
  %greatest = call nnan half @llvm.maxnum.f16(half %least, half 2.0)
  %sum = fadd half %greatest, %a
  %saturated = call half @llvm.amdgcn.fmed3.f16(half %sum, half 0.0, half 1.0)
  ret half %saturated
}

define half @half_through_a_word(half %a, half %b, i1 %c) {
  %bits = bitcast half %a to i16
  %parts = bitcast i16 %bits to <2 x i8>
  %frozen = freeze <2 x i8> %parts
  %back = bitcast <2 x i8> %frozen to half
  %same = select i1 %c, half %back, half %a
  %lanes = insertelement <2 x half> poison, half %same, i32 0
  %lane = extractelement <2 x half> %lanes, i32 0
  %sum = fadd half %lane, %b
  ret half %sum
}

define i32 @known_range(i32 %a) {
  %count = call range(i32 0, 256) i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %count
}

; The two offsets meet only when legalization has taken the vector apart.
define i32 @two_offsets(ptr addrspace(1) %base, <3 x ptr addrspace(1)> %others) {
  %near = getelementptr inbounds i8, ptr addrspace(1) %base, i64 8
  %lanes = insertelement <3 x ptr addrspace(1)> %others, ptr addrspace(1) %near, i32 1
  %frozen = freeze <3 x ptr addrspace(1)> %lanes
  %same = extractelement <3 x ptr addrspace(1)> %frozen, i32 1
  %far = getelementptr inbounds i8, ptr addrspace(1) %same, i64 4
  %value = load i32, ptr addrspace(1) %far
  ret i32 %value
}

; A volatile load leaves even a uniform value in VGPRs.
define amdgpu_kernel void @uniform_in_vgprs(ptr addrspace(1) %place, i64 %other) {
  %value = load volatile i64, ptr addrspace(1) %place
  %and = and i64 %value, %other
  %or = or i64 %value, %other
  %xor = xor i64 %value, %other
  store volatile i64 %and, ptr addrspace(1) %place
  store volatile i64 %or, ptr addrspace(1) %place
  store volatile i64 %xor, ptr addrspace(1) %place
  ret void
}

define amdgpu_kernel void @trap() {
  call void @llvm.trap()
  unreachable
}

; An index of 32 bits that an optimizer has extended by two shifts.
define ptr addrspace(1) @shifted_index(ptr addrspace(1) %base, i64 %index) {
  %high = shl i64 %index, 32
  %bytes = ashr exact i64 %high, 30
  %place = getelementptr i8, ptr addrspace(1) %base, i64 %bytes
  ret ptr addrspace(1) %place
}
