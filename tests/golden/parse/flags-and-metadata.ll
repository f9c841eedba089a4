; RUN: --stop-after=parse
; What bears on code generation is kept; debug information and hints are dropped.
source_filename = "kernel.cl"
$any = comdat any

define protected amdgpu_kernel void @kept(ptr addrspace(1) noalias noundef readonly align 16 captures(none) %in, ptr %out, ptr addrspace(4) byref([2 x i64]) align 8 %pair) local_unnamed_addr #0 comdat($any) !dbg !4 !reqd_work_group_size !0 {
  %id = tail call noundef range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x() #1, !dbg !5
    #dbg_value(i32 %id, !4, !DIExpression(DW_OP_constu, 1, DW_OP_stack_value), !5)
  call void @llvm.dbg.value(metadata i32 %id, metadata !4, metadata !DIExpression()), !dbg !5
  %odd = or disjoint i32 %id, 64
  %index = zext nneg i32 %odd to i64
  %address = getelementptr inbounds nuw { i32, [8 x float] }, ptr addrspace(1) %in, i64 1, i32 1, i64 %index
  %x = load float, ptr addrspace(1) %address, align 4, !invariant.load !1, !nontemporal !1
  %quotient = fdiv nnan contract float 1.0, %x, !fpmath !2
  %small = load i32, ptr addrspace(4) %pair, !range !3
  call void @llvm.assume(i1 true) [ "align"(ptr %out, i64 4) ]
  %likely = call i32 @llvm.expect.i32(i32 %small, i32 1)
  %old = atomicrmw fadd ptr %out, float %quotient syncscope("agent-one-as") monotonic, !amdgpu.no.fine.grained.memory !1, !noalias.addrspace !6
  %swap = cmpxchg weak volatile ptr %out, i32 0, i32 %likely syncscope("workgroup") release acquire, align 4
  %nested = insertvalue { i8, { i32, i1 } } poison, i32 %id, 1, 0
  fence seq_cst
  ret void
}

attributes #0 = { convergent memory(argmem: readwrite) "target-cpu"="gfx900" "amdgpu-no-queue-ptr" }
attributes #1 = { nounwind }
!0 = !{i32 64, i32 1, i32 1}
!1 = !{}
!2 = !{float 2.5}
!3 = !{i32 1, i32 1025}
!4 = distinct !DISubprogram(name: "kept ) ; }", flags: DIFlagPrototyped | DIFlagAllCallsDescribed)
!5 = !DILocation(line: 1, scope: !4)
!6 = !{i32 5, i32 6}
