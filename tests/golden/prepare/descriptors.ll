; RUN: --stop-after=prepare --verify --remarks
; The scalar offset is uniform within the loop, but each lane leaves with its own.
define amdgpu_ps float @offset_from_a_loop(<4 x i32> inreg %buffer, i32 %limit) {
entry:
  br label %loop
loop:
  %offset = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %offset, 4
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %end
end:
  %x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 %next, i32 0)
  ret float %x
}

define amdgpu_ps float @scalar_load_needs_no_loop(<4 x i32> inreg %buffer, i32 %offset) {
  %x = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret float %x
}
