; Rules that only the builder's own nodes fire.

define amdgpu_ps float @vote(float %x) {
  %own = fcmp olt float %x, 1.0
  %any = call i1 @llvm.amdgcn.wqm.vote(i1 %own)
  %result = select i1 %any, float %x, float 2.0
  ret float %result
}
