; RUN: --mcpu=gfx1030 --verify --stop-after=layout

define float @f(float %x) convergent {
  %t = call token @llvm.experimental.convergence.entry()
  %b = call { float, float } @llvm.sincos.f32(float %x)
  %s = extractvalue { float, float } %b, 0
  %c = extractvalue { float, float } %b, 1
  %u = call float @llvm.amdgcn.readfirstlane.f32(float %s) [ "convergencectrl"(token %t) ]
  %r = fsub float %u, %c
  ret float %r
}
