; Small functions for the tests of `explain` and `view`.
target triple = "amdgcn-amd-amdhsa"

define void @stores(ptr addrspace(1) %row, ptr addrspace(1) %other, i32 %value) {
  %second = getelementptr inbounds i32, ptr addrspace(1) %row, i64 1
  store i32 %value, ptr addrspace(1) %row, align 8
  store i32 5, ptr addrspace(1) %other, align 4
  store i32 %value, ptr addrspace(1) %second, align 4
  ret void
}

define float @choose(i32 %which, float %x, float %unused) {
entry:
  %is_first = icmp ult i32 %which, 3
  %wasted = fmul float %unused, %x
  br i1 %is_first, label %first, label %end
first:
  %doubled = fadd float %x, %x
  br label %end
end:
  %chosen = phi float [ %doubled, %first ], [ 1.0, %entry ]
  ret float %chosen
}

define float @count(float %factor, i32 %trips) {
entry:
  br label %again
again:
  %trip = phi i32 [ 0, %entry ], [ %next, %again ]
  %power = phi float [ 1.0, %entry ], [ %product, %again ]
  %product = fmul float %power, %factor
  %next = add i32 %trip, 1
  %goes_on = icmp slt i32 %next, %trips
  br i1 %goes_on, label %again, label %end
end:
  ret float %product
}

define void @cases(i32 %key, ptr addrspace(3) %out) {
entry:
  switch i32 %key, label %end [
    i32 2, label %two   ; a comment [
    i32 7, label %seven
  ]
two:
  store volatile i32 1,
      ptr addrspace(3) %out
  call void @llvm.assume(i1 true)
  br label %end
seven:
  store volatile i32 %key, ptr addrspace(3) %out
  br label %end
end:
  ret void
}

define internal void @cube(i32 %side, ptr addrspace(5) %result) {
  %square = mul i32 %side, %side
  %cube = mul i32 %square, %side
  store i32 %cube, ptr addrspace(5) %result
  ret void
}

define internal i32 @halve(i32 %whole) {
  %half = lshr i32 %whole, 1
  ret i32 %half
}

define i32 @caller(i32 %x) {
  %slot = alloca i32, addrspace(5)
  call void @cube(i32 %x, ptr addrspace(5) %slot)
  %volume = load i32, ptr addrspace(5) %slot
  %halved = call i32 @halve(i32 %volume)
  %once = xor i32 %halved, %x
  %twice = xor i32 %halved, %x
  %both = mul i32 %once, %twice
  ret i32 %both
}

define i32 @0(i32 %"gr\C3\B6\C3\9Fe", i32, i32 %named, i32) {
  %3 = sub i32 %1, %"gr\C3\B6\C3\9Fe"
  ret i32 %3
}

define void @bare() naked {
  ret void
}

declare void @llvm.assume(i1)
