; RUN: --mcpu=gfx900 --stop-after=merge

; Bytes and halves merge where alignment allows, and stores only if their data needs no packing.

define amdgpu_ps i32 @loads(ptr addrspace(1) %in) {
  %in1 = getelementptr i8, ptr addrspace(1) %in, i64 1
  %in2 = getelementptr i8, ptr addrspace(1) %in, i64 2
  %a = load i8, ptr addrspace(1) %in, align 4
  %b = load i8, ptr addrspace(1) %in1
  %c = load i16, ptr addrspace(1) %in2
  %x = zext i8 %a to i32
  %y = sext i8 %b to i32
  %z = sext i16 %c to i32
  %product = mul i32 %x, %y
  %result = xor i32 %product, %z
  ret i32 %result
}

define amdgpu_ps void @copy_and_constants(ptr addrspace(1) %in, ptr addrspace(3) %out) {
  %in2 = getelementptr i8, ptr addrspace(1) %in, i64 2
  %out2 = getelementptr i8, ptr addrspace(3) %out, i32 2
  %out4 = getelementptr i8, ptr addrspace(3) %out, i32 4
  %out6 = getelementptr i8, ptr addrspace(3) %out, i32 6
  %a = load i16, ptr addrspace(1) %in, align 4
  %b = load i16, ptr addrspace(1) %in2
  store i16 %a, ptr addrspace(3) %out, align 8
  store i16 %b, ptr addrspace(3) %out2
  store i16 -2, ptr addrspace(3) %out4
  store i16 1, ptr addrspace(3) %out6
  ret void
}

define amdgpu_ps void @unaligned_loads_and_computed_data_stay_apart(ptr addrspace(1) %in, ptr addrspace(3) %out) {
  %in2 = getelementptr i8, ptr addrspace(1) %in, i64 2
  %out2 = getelementptr i8, ptr addrspace(3) %out, i32 2
  %a = load i16, ptr addrspace(1) %in
  %b = load i16, ptr addrspace(1) %in2
  store i16 %a, ptr addrspace(3) %out, align 4
  store i16 %b, ptr addrspace(3) %out2
  ret void
}
