; RUN: --stop-after=parse
; Typed pointers lose their types, and address space 2 becomes constant memory.
%node = type { i32, %node addrspace(1)*, %later }
%later = type <{ i8, i16 }>
%hidden = type opaque
@table = addrspace(2) constant [2 x i16] [i16 1, i16 -2]

define amdgpu_kernel void @walk(%node addrspace(1)* %list, %hidden addrspace(1)* %handle, void (i32)* %callback) {
  %field = getelementptr inbounds %node, %node addrspace(1)* %list, i64 1, i32 2, i32 1
  %value = load i16, i16 addrspace(2)* getelementptr ([2 x i16], [2 x i16] addrspace(2)* @table, i64 0, i64 1)
  store i16 %value, i16addrspace(1)* %field, align 0
  ret void
}

; Before LLVM 3.7 the pointer's type said what was accessed.
define void @oldest(<4 x i8> addrspace(1)* addrspace(3)* %slot, i32 %i, %later addrspace(5)* byval %copy) nounwind {
  %pointer = load <4 x i8> addrspace(1)* addrspace(3)* %slot
  %element = getelementptr <4 x i8> addrspace(1)* %pointer, i32 %i
  %unused = load volatile <4 x i8> addrspace(1)* %element, align 4, !tbaa !0
  ret void
}
!0 = metadata !{metadata !"int"}
