; RUN: run %s --launch mixed.json --mcpu gfx900
; RUN: run %s --launch mixed.json --mcpu gfx906
; RUN: run %s --launch mixed.json --mcpu gfx1030
; RUN: --mcpu gfx900
; RUN: --mcpu gfx1030
; Multiply-adds read halves, and give them, without conversions of their own.

define <3 x float> @fma(<2 x half> %h, float %z) #0 {
  %h0 = extractelement <2 x half> %h, i32 0
  %h1 = extractelement <2 x half> %h, i32 1
  %lo = fpext half %h0 to float
  %hi = fpext half %h1 to float
  %whole = call contract float @llvm.fma.f32(float %lo, float %hi, float %z)
  %open = call contract float @llvm.fma.f32(float %z, float %z, float %hi)
  %raised = call float @llvm.maxnum.f32(float %open, float 0.0)
  %clamped = call float @llvm.minnum.f32(float %raised, float 1.0)
  %first = call contract float @llvm.fma.f32(float %lo, float %z, float %hi)
  %second = call contract float @llvm.fma.f32(float %hi, float %z, float %z)
  %low = fptrunc contract float %first to half
  %high = fptrunc contract float %second to half
  %one = insertelement <2 x half> poison, half %low, i32 0
  %two = insertelement <2 x half> %one, half %high, i32 1
  %both = bitcast <2 x half> %two to float
  %all0 = insertelement <3 x float> poison, float %whole, i32 0
  %all1 = insertelement <3 x float> %all0, float %clamped, i32 1
  %all2 = insertelement <3 x float> %all1, float %both, i32 2
  ret <3 x float> %all2
}

define <3 x float> @fmuladd(<2 x half> %h, float %z) #0 {
  %h0 = extractelement <2 x half> %h, i32 0
  %h1 = extractelement <2 x half> %h, i32 1
  %lo = fpext half %h0 to float
  %hi = fpext half %h1 to float
  %whole = call contract float @llvm.fmuladd.f32(float %lo, float %hi, float %z)
  %open = call contract float @llvm.fmuladd.f32(float %z, float %z, float %hi)
  %raised = call float @llvm.maxnum.f32(float %open, float 0.0)
  %clamped = call float @llvm.minnum.f32(float %raised, float 1.0)
  %first = call contract float @llvm.fmuladd.f32(float %lo, float %z, float %hi)
  %second = call contract float @llvm.fmuladd.f32(float %hi, float %z, float %z)
  %low = fptrunc contract float %first to half
  %high = fptrunc contract float %second to half
  %one = insertelement <2 x half> poison, half %low, i32 0
  %two = insertelement <2 x half> %one, half %high, i32 1
  %both = bitcast <2 x half> %two to float
  %all0 = insertelement <3 x float> poison, float %whole, i32 0
  %all1 = insertelement <3 x float> %all0, float %clamped, i32 1
  %all2 = insertelement <3 x float> %all1, float %both, i32 2
  ret <3 x float> %all2
}

define <3 x float> @sum(<2 x half> %h, float %z) #0 {
  %h0 = extractelement <2 x half> %h, i32 0
  %h1 = extractelement <2 x half> %h, i32 1
  %lo = fpext half %h0 to float
  %hi = fpext half %h1 to float
  %whole.product = fmul contract float %lo, %hi
  %whole = fadd contract float %whole.product, %z
  %open.product = fmul contract float %z, %z
  %open = fadd contract float %open.product, %hi
  %raised = call float @llvm.maxnum.f32(float %open, float 0.0)
  %clamped = call float @llvm.minnum.f32(float %raised, float 1.0)
  %first.product = fmul contract float %lo, %z
  %first = fadd contract float %first.product, %hi
  %second.product = fmul contract float %hi, %z
  %second = fadd contract float %second.product, %z
  %low = fptrunc contract float %first to half
  %high = fptrunc contract float %second to half
  %one = insertelement <2 x half> poison, half %low, i32 0
  %two = insertelement <2 x half> %one, half %high, i32 1
  %both = bitcast <2 x half> %two to float
  %all0 = insertelement <3 x float> poison, float %whole, i32 0
  %all1 = insertelement <3 x float> %all0, float %clamped, i32 1
  %all2 = insertelement <3 x float> %all1, float %both, i32 2
  ret <3 x float> %all2
}

define <3 x float> @signs(<2 x half> %h, float %z) #0 {
  %h0 = extractelement <2 x half> %h, i32 0
  %h1 = extractelement <2 x half> %h, i32 1
  %lo = fpext half %h0 to float
  %hi = fpext half %h1 to float
  %p = fmul contract float %hi, %z
  %sub = fsub contract float %p, %lo
  %q = fmul contract float %lo, %z
  %from = fsub contract float %z, %q
  %negated = fneg half %h1
  %wide = fpext half %negated to float
  %magnitude = call float @llvm.fabs.f32(float %hi)
  %negative = fneg float %magnitude
  %signed = call float @llvm.fmuladd.f32(float %wide, float %z, float %negative)
  %all0 = insertelement <3 x float> poison, float %sub, i32 0
  %all1 = insertelement <3 x float> %all0, float %from, i32 1
  %all2 = insertelement <3 x float> %all1, float %signed, i32 2
  ret <3 x float> %all2
}

; gfx9 may flush the half, so it converts it first.
define float @denormal(half %h, float %z) {
  %x = fpext half %h to float
  %r = call float @llvm.fma.f32(float %x, float %z, float 100.0)
  ret float %r
}

attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" }
