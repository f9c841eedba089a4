// Floating-point operations.

def fadd : Commuting<F, [F, F]>;
def fsub : Pure<F, [F, F]>;
def fmul : Commuting<F, [F, F]>;
def fdiv : Pure<F, [F, F]>;
def frem : Pure<F, [F, F]>;
def fma : Commuting<F, [F, F, F], ["llvm.fma"]>;
/// Fused or not, whichever is cheaper.
def fmuladd : Commuting<F, [F, F, F], ["llvm.fmuladd"]>;
/// A product and a sum, each rounded, with denormals flushed.
def fmad : Commuting<F, [F, F, F], ["llvm.amdgcn.fmad.ftz"]>;
def fneg : Pure<F, [F]> { let Free = 1; }
def fabs : Pure<F, [F], ["llvm.fabs"]> { let Free = 1; }
def copysign : Pure<F, [F, F], ["llvm.copysign"]>;
def fsqrt : Pure<F, [F], ["llvm.sqrt"]>;
def ftrunc : Pure<F, [F], ["llvm.trunc"]>;
def rint : Pure<F, [F], ["llvm.rint", "llvm.nearbyint", "llvm.roundeven"]>;
foreach name = ["floor", "ceil", "round", "canonicalize", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos"] in
  def ""#name : Pure<F, [F], ["llvm."#name]>;
def pow : Pure<F, [F, F], ["llvm.pow"]>;
/// A NaN yields the other operand.
def minnum : Commuting<F, [F, F], ["llvm.minnum", "llvm.minimumnum"]>;
def maxnum : Commuting<F, [F, F], ["llvm.maxnum", "llvm.maximumnum"]>;
/// A NaN yields NaN.
def minimum : Commuting<F, [F, F], ["llvm.minimum"]>;
def maximum : Commuting<F, [F, F], ["llvm.maximum"]>;
def ldexp : Pure<F, [F, i32]>;
/// Whether the mask has the bit for the value's class.
def is_class : Pure<i1, [F, i32], ["llvm.is.fpclass", "llvm.amdgcn.class"]>;

def fpext : Pure<F, [G]> { let ResultWidth = "wider"; }
def fptrunc : Pure<F, [G]> { let ResultWidth = "narrower"; }
def fptoui : Pure<I, [F]>;
def fptosi : Pure<I, [F]>;
def fptoui_sat : Pure<I, [F], ["llvm.fptoui.sat"]>;
def fptosi_sat : Pure<I, [F], ["llvm.fptosi.sat"]>;
def uitofp : Pure<F, [I]>;
def sitofp : Pure<F, [I]>;

foreach name = ["foeq", "fone", "ford", "fueq", "fune", "funo"] in
  def ""#name : Commuting<i1, [F, F]>;
foreach name = ["folt", "fole", "fogt", "foge", "fult", "fule", "fugt", "fuge"] in
  def ""#name : Pure<i1, [F, F]>;

// Operations of the hardware.

foreach name = ["rcp", "rsq", "fract"] in
  def ""#name : Pure<F, [F], ["llvm.amdgcn."#name]>;
def native_sqrt : Pure<F, [F], ["llvm.amdgcn.sqrt"]>;
def native_exp2 : Pure<F, [F], ["llvm.amdgcn.exp2"]>;
def native_log2 : Pure<F, [F], ["llvm.amdgcn.log"]>;
/// The angle is in turns.
def native_sin : Pure<F, [F], ["llvm.amdgcn.sin"]>;
def native_cos : Pure<F, [F], ["llvm.amdgcn.cos"]>;
def rcp_legacy : Pure<f32, [f32], ["llvm.amdgcn.rcp.legacy"]> {
  let Meaning = (select (foeq (fabs (rcp $src0)), (bitcast (i32 0x7f800000))), 0.0, (rcp $src0));
}
def rsq_legacy : Pure<f32, [f32], ["llvm.amdgcn.rsq.legacy"]> {
  let Meaning = (select (foeq (flush $src0), 0.0), 0.0, (rsq $src0));
}
/// Where `rsq` gives NaN the value is unspecified: gfx6 and gfx7 give NaN, and later GPUs the greatest finite value.
def rsq_clamp : Pure<F, [F], ["llvm.amdgcn.rsq.clamp"]>;
def fmul_legacy : Commuting<f32, [f32, f32], ["llvm.amdgcn.fmul.legacy"]> {
  let Meaning = (select (has_zero_factor $src0, $src1), 0.0, (fmul $src0, $src1));
}
def fma_legacy : Pure<f32, [f32, f32, f32], ["llvm.amdgcn.fma.legacy"]> {
  let Meaning = (select (has_zero_factor $src0, $src1), (fadd $src2, 0.0), (fma $src0, $src1, $src2));
}
def fdiv_fast : Pure<f32, [f32, f32], ["llvm.amdgcn.fdiv.fast"]> {
  let Meaning = (flush (fdiv (flush $src0), (flush $src1)));
}
/// The instructions' minimum and maximum: in IEEE mode a signalling NaN is returned, quieted.
def native_min : Commuting<F, [F, F]>;
def native_max : Commuting<F, [F, F]>;
def fmed3 : Pure<F, [F, F, F], ["llvm.amdgcn.fmed3"]>;
/// A denormal becomes zero, whatever the mode.
def flush : Pure<F, [F]>;
def fptrunc_toward_zero : Pure<F, [G]>;
/// Into [0, 1]; NaN becomes 0.
def saturate : Pure<F, [F]>;
def frexp_mant : Pure<F, [F], ["llvm.amdgcn.frexp.mant"]>;
def frexp_exp : Pure<i32, [F]>;
def trig_preop : Pure<f64, [f64, i32], ["llvm.amdgcn.trig.preop"]>;
/// Value, denominator, numerator.
def div_scale : Pure<F, [F, F, F]>;
def div_scale_flag : Pure<i1, [F, F, F]>;
def div_fmas : Pure<F, [F, F, F, i1], ["llvm.amdgcn.div.fmas"]>;
def div_fixup : Pure<F, [F, F, F], ["llvm.amdgcn.div.fixup"]>;
foreach name = ["cubeid", "cubema", "cubesc", "cubetc"] in
  def ""#name : Pure<f32, [f32, f32, f32], ["llvm.amdgcn."#name]>;
def cvt_pkrtz : Operation<v2f16, [f32, f32]> {
  let Intrinsics = ["llvm.amdgcn.cvt.pkrtz"];
  let Meaning = (bitcast (halves (i16 (bitcast (f16 (fptrunc_toward_zero $src0)))),
                                 (i16 (bitcast (f16 (fptrunc_toward_zero $src1))))));
}
def cvt_pknorm_i16 : Operation<v2i16, [f32, f32]> {
  let Intrinsics = ["llvm.amdgcn.cvt.pknorm.i16"];
  let Meaning = (bitcast (halves (to_snorm16 $src0), (to_snorm16 $src1)));
}
def cvt_pknorm_u16 : Operation<v2i16, [f32, f32]> {
  let Intrinsics = ["llvm.amdgcn.cvt.pknorm.u16"];
  let Meaning = (bitcast (halves (to_unorm16 $src0), (to_unorm16 $src1)));
}
def cvt_pk_u8 : Pure<i32, [f32, i32, i32], ["llvm.amdgcn.cvt.pk.u8"]> {
  let Meaning = (bfi (shl 255, (shl (and $src1, 3), 3)),
                     (shl (zext (i8 (fptoui_sat (rint $src0)))), (shl (and $src1, 3), 3)), $src2);
}
def fdot2 : Operation<f32, [v2f16, v2f16, f32, i1]> {
  let Intrinsics = ["llvm.amdgcn.fdot2"];
  let Meaning = (saturate_if $src3, (fma (lane_as_f32 $src0, 0), (lane_as_f32 $src1, 0),
                                         (fma (lane_as_f32 $src0, 16), (lane_as_f32 $src1, 16), $src2)));
}
