; RUN: run %s --launch all-lanes-killed.json --verify --mcpu gfx600
; RUN: run %s --launch all-lanes-killed.json --verify --mcpu gfx704
; RUN: run %s --launch all-lanes-killed.json --verify --mcpu gfx900
; RUN: run %s --launch all-lanes-killed.json --verify --mcpu gfx1030
; The loop ends on a vector comparison, which never holds with no lane on. The wave must not reach it.
define amdgpu_ps void @both_sides(float inreg %limit, i32 %x) {
entry:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %then, label %else
then:
  call void @llvm.amdgcn.kill(i1 false)
  br label %loop
else:
  %large = icmp ugt i32 %x, 4
  call void @llvm.amdgcn.kill(i1 %large)
  br label %loop
loop:
  %power = phi float [ 1.0, %then ], [ 1.0, %else ], [ %next, %loop ]
  %next = fmul float %power, 2.0
  %done = fcmp ogt float %next, %limit
  br i1 %done, label %end, label %loop
end:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %next, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; A geometry shader has to reach its last message, so it goes through the loop, once.
define amdgpu_gs void @geometry(float inreg %limit, i32 inreg %wave, i1 %keep) {
entry:
  call void @llvm.amdgcn.kill(i1 %keep)
  br label %loop
loop:
  %power = phi float [ 1.0, %entry ], [ %next, %loop ]
  %next = fmul float %power, 2.0
  %done = fcmp ogt float %next, %limit
  br i1 %done, label %end, label %loop
end:
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 %wave)
  ret void
}
