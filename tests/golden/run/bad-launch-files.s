; A launch file that cannot be read is refused as a whole.
; RUN: run %s --launch bad-key.json
; RUN: run %s --launch bad-nan.json
; RUN: run %s --launch bad-number.json
; RUN: run %s --launch bad-argument.json
; RUN: run %s --launch bad-expectation.json
; RUN: run %s --launch launches.json --mcpu gfx803
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
