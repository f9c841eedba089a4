; Each work-item stores eight results of the functions of callees.ll.
target triple = "amdgcn-amd-amdhsa"

declare hidden i32 @extended(i8 signext, i16 zeroext, i1)
declare hidden i32 @many(<30 x i32>, i64, half, i32)
declare hidden void @records(ptr addrspace(5) sret([2 x i32]), ptr addrspace(5) byval({ i8, i32 }))
declare hidden [40 x i32] @large(i32)
declare hidden i32 @inputs()
declare hidden i32 @variadic(i32, ...)
declare hidden i32 @forth(i32)
declare hidden i32 @doubled(i32)
declare hidden i32 @negated(i32)

define hidden i32 @back(i32 %n) {
  %result = tail call i32 @forth(i32 %n)
  ret i32 %result
}

define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %record = alloca { i8, i32 }, addrspace(5)
  %pair = alloca [2 x i32], addrspace(5)
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %start = mul i32 %group, 4
  %id = add i32 %start, %item
  %is.odd = trunc i32 %id to i1
  %short = trunc i32 %id to i16
  %r0 = call i32 @extended(i8 signext -3, i16 zeroext %short, i1 %is.odd)
  %vector = insertelement <30 x i32> zeroinitializer, i32 %id, i32 29
  %r1 = call i32 @many(<30 x i32> %vector, i64 21474836480, half 3.0, i32 %id)
  %field = getelementptr i8, ptr addrspace(5) %record, i32 4
  store i32 %id, ptr addrspace(5) %field
  call void @records(ptr addrspace(5) sret([2 x i32]) %pair, ptr addrspace(5) byval({ i8, i32 }) %record)
  %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
  %returned = load i32, ptr addrspace(5) %second
  %original = load volatile i32, ptr addrspace(5) %field
  %r2 = add i32 %returned, %original
  %array = call [40 x i32] @large(i32 %id)
  %r3 = extractvalue [40 x i32] %array, 39
  %r4 = call i32 @inputs()
  %r5 = call i32 (i32, ...) @variadic(i32 1, i32 %id, double 7.0)
  %r6 = call i32 @forth(i32 %id)
  %callee = select i1 %is.odd, ptr @doubled, ptr @negated
  %r7 = call i32 %callee(i32 %id)
  %v0 = insertelement <8 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %r5, i32 5
  %v6 = insertelement <8 x i32> %v5, i32 %r6, i32 6
  %v7 = insertelement <8 x i32> %v6, i32 %r7, i32 7
  %place = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  store <8 x i32> %v7, ptr addrspace(1) %place, align 4
  ret void
}
