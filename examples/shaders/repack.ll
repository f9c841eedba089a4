; Splits interleaved vertices into one stream for each attribute. The attributes are vectors of bytes and halves, for
; which the GPU has no registers, but they are only copied.
target triple = "amdgcn-amd-amdhsa"

%Vertex = type { <4 x half>, <4 x i8>, <4 x i8>, <4 x i8>, <2 x half>, <8 x i8>, <8 x i16>, <16 x i8> }

define amdgpu_kernel void @repack(
    ptr addrspace(1) noalias %vertices,
    ptr addrspace(1) noalias %position.stream,
    ptr addrspace(1) noalias %normal.stream,
    ptr addrspace(1) noalias %tangent.stream,
    ptr addrspace(1) noalias %colour.stream,
    ptr addrspace(1) noalias %uv.stream,
    ptr addrspace(1) noalias %joints.stream,
    ptr addrspace(1) noalias %weights.stream,
    ptr addrspace(1) noalias %tags.stream) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %vertex = zext i32 %lane to i64
  %record = getelementptr inbounds %Vertex, ptr addrspace(1) %vertices, i64 %vertex

  %position.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 0
  %position = load <4 x half>, ptr addrspace(1) %position.from, align 8
  %position.to = getelementptr inbounds <4 x half>, ptr addrspace(1) %position.stream, i64 %vertex
  store <4 x half> %position, ptr addrspace(1) %position.to, align 8

  %normal.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 1
  %normal = load <4 x i8>, ptr addrspace(1) %normal.from, align 4
  %normal.to = getelementptr inbounds <4 x i8>, ptr addrspace(1) %normal.stream, i64 %vertex
  store <4 x i8> %normal, ptr addrspace(1) %normal.to, align 4

  %tangent.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 2
  %tangent = load <4 x i8>, ptr addrspace(1) %tangent.from, align 4
  %tangent.to = getelementptr inbounds <4 x i8>, ptr addrspace(1) %tangent.stream, i64 %vertex
  store <4 x i8> %tangent, ptr addrspace(1) %tangent.to, align 4

  %colour.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 3
  %colour = load <4 x i8>, ptr addrspace(1) %colour.from, align 4
  %colour.to = getelementptr inbounds <4 x i8>, ptr addrspace(1) %colour.stream, i64 %vertex
  store <4 x i8> %colour, ptr addrspace(1) %colour.to, align 4

  %uv.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 4
  %uv = load <2 x half>, ptr addrspace(1) %uv.from, align 4
  %uv.to = getelementptr inbounds <2 x half>, ptr addrspace(1) %uv.stream, i64 %vertex
  store <2 x half> %uv, ptr addrspace(1) %uv.to, align 4

  %joints.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 5
  %joints = load <8 x i8>, ptr addrspace(1) %joints.from, align 8
  %joints.to = getelementptr inbounds <8 x i8>, ptr addrspace(1) %joints.stream, i64 %vertex
  store <8 x i8> %joints, ptr addrspace(1) %joints.to, align 8

  %weights.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 6
  %weights = load <8 x i16>, ptr addrspace(1) %weights.from, align 16
  %weights.to = getelementptr inbounds <8 x i16>, ptr addrspace(1) %weights.stream, i64 %vertex
  store <8 x i16> %weights, ptr addrspace(1) %weights.to, align 16

  %tags.from = getelementptr inbounds %Vertex, ptr addrspace(1) %record, i64 0, i32 7
  %tags = load <16 x i8>, ptr addrspace(1) %tags.from, align 16
  %tags.to = getelementptr inbounds <16 x i8>, ptr addrspace(1) %tags.stream, i64 %vertex
  store <16 x i8> %tags, ptr addrspace(1) %tags.to, align 16
  ret void
}
