; RUN: --stop-after=prepare --verify --remarks
; As clang leaves it without optimization: a pointer to one variable is kept in another.
define i32 @through_a_pointer(i1 inreg %c, i32 %x) {
entry:
  %value = alloca i32, addrspace(5)
  %where = alloca ptr, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %value to ptr
  store ptr %flat, ptr addrspace(5) %where
  store i32 1, ptr addrspace(5) %value
  br i1 %c, label %then, label %end
then:
  %again = load ptr, ptr addrspace(5) %where
  store i32 %x, ptr %again
  br label %end
end:
  %y = load i32, ptr addrspace(5) %value
  ret i32 %y
}

define float @mixed_types(i64 %x) {
  %union = alloca i64, addrspace(5)
  store i64 %x, ptr addrspace(5) %union
  %high = getelementptr i8, ptr addrspace(5) %union, i32 4
  %y = load float, ptr addrspace(5) %high
  ret float %y
}

define float @small_array(<2 x float> %x, i32 %i) {
  %array = alloca [2 x float], addrspace(5)
  store <2 x float> %x, ptr addrspace(5) %array, align 4
  %at = getelementptr float, ptr addrspace(5) %array, i32 %i
  %y = load float, ptr addrspace(5) %at
  ret float %y
}

define float @large_array(i32 %i) {
  %array = alloca [100 x float], addrspace(5)
  store float 1.0, ptr addrspace(5) %array
  %at = getelementptr float, ptr addrspace(5) %array, i32 %i
  %y = load float, ptr addrspace(5) %at
  ret float %y
}
