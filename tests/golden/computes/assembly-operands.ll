; RUN: run %s --launch assembly-operands.json --verify --mcpu gfx803
; RUN: run %s --launch assembly-operands.json --verify --mcpu gfx1030
; RUN: run %s --launch assembly-operands.json --verify --mcpu gfx1030 --mattr=+wavefrontsize64

; The result is written before the other input is read, though both inputs are one value.
define amdgpu_kernel void @early_and_tied(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %result = call i32 asm "v_lshlrev_b32 $0, 8, $0\0Av_or_b32 $0, $0, $2", "=&{v5},0,v"(i32 %own, i32 %own)
  store i32 %result, ptr addrspace(1) %place
  ret void
}

; An i1 in SGPRs has a bit for each lane, also as a field of the result.
define amdgpu_kernel void @mask_in_a_struct(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %both = call { i32, i1 } asm "s_mov_b32 $0, 0\0Av_cmp_eq_u32 $1, 6, $2", "=s,=s,v"(i32 %own)
  %chosen = extractvalue { i32, i1 } %both, 1
  br i1 %chosen, label %then, label %end
then:
  store i32 0, ptr addrspace(1) %place
  br label %end
end:
  ret void
}

; Of several letters, the VGPR is taken.
define amdgpu_kernel void @either_bank(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %copy = call i32 asm "v_mov_b32 $0, $1", "=sv,v"(i32 %own)
  %chosen = icmp eq i32 %copy, 6
  br i1 %chosen, label %then, label %end
then:
  store i32 0, ptr addrspace(1) %place
  br label %end
end:
  ret void
}

; With one lane, what is in a VGPR is uniform too.
define amdgpu_kernel void @one_lane(ptr addrspace(1) %data) "amdgpu-flat-work-group-size"="1, 1" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %copy = call i32 asm "v_mov_b32 $0, $1", "=v,v"(i32 %own)
  %chosen = icmp eq i32 %copy, 6
  br i1 %chosen, label %then, label %end
then:
  store i32 0, ptr addrspace(1) %place
  br label %end
end:
  ret void
}
