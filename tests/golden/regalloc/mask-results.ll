; RUN: --mcpu gfx1030 --mattr=+wavefrontsize64 --verify
; The halves of a wave64 run one after the other, so a lane mask does not take the SGPRs of a source. A carry may.
define amdgpu_ps <2 x float> @carry(i64 inreg %scalar, i64 %vector) {
  %sum = add i64 %scalar, %vector
  %result = bitcast i64 %sum to <2 x float>
  ret <2 x float> %result
}

define amdgpu_ps i64 @comparisons(i32 inreg %low, i32 inreg %high, i32 %x) {
  %above = icmp ugt i32 %x, %low
  %below = icmp ult i32 %x, %high
  %within = and i1 %above, %below
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 %within)
  ret i64 %lanes
}
