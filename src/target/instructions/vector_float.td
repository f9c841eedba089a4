// Floating-point arithmetic of the vector ALU.

/// Two sources. The f64 forms have no short encoding before gfx12.
class FloatBinary<string name, ValueType type, dag meaning, list<ValueType> sources = [type, type]>
    : VectorAlu<"v_"#name#"_f"#type.Bits, "Vop2", type, sources, meaning> {
  let Short = 1;
  let ShortUnless = !if(!eq(type.Bits, 64), BeforeGfx12, []);
  let MirNames = !if(!eq(type.Bits, 64),
                     [MirName<Gfx12Plus, "V_"#!toupper(name)#!if(!or(!eq(name, "min"), !eq(name, "max")), "_NUM_F64", "_F64_pseudo")>],
                     []);
  let Requires = !if(!eq(type.Bits, 16), [Gfx8Plus], []);
}
class FloatUnary<string name, ValueType type, Operation operation, list<Feature> f64_requires = []>
    : Vop1<"v_"#name#"_f"#type.Bits, type, (operation $src0)> {
  let Requires = !if(!eq(type.Bits, 16), [Gfx8Plus], !if(!eq(type.Bits, 64), f64_requires, []));
}
/// It takes several cycles in a unit of its own.
class Transcendental<string name, ValueType type, Operation operation> : FloatUnary<name, type, operation> {
  let Roles = ["TRANSCENDENTAL"];
}

// Pairs of registers. `op_sel` and `op_sel_hi` pick a register of each pair, and a constant has zero as its second.
let Requires = [Cdna2Plus], Commutative = 1 in {
  def V_PK_ADD_F32 : Vop3p<"v_pk_add_f32", v2f32, (fadd $src0, $src1)>;
  def V_PK_MUL_F32 : Vop3p<"v_pk_mul_f32", v2f32, (fmul $src0, $src1)>;
  def V_PK_FMA_F32 : Vop3p<"v_pk_fma_f32", v2f32, (fma $src0, $src1, $src2), [v2f32, v2f32, v2f32]>;
}
def V_PK_MOV_B32 : Vop3p<"v_pk_mov_b32", v2f32, (bitcast (pair (lo (i64 (bitcast $src0))), (lo (i64 (bitcast $src1)))))> {
  let Requires = [Cdna2Plus];
  let Reads = [EXEC];
}

foreach type = [f16, f32, f64] in {
  defvar bits = type.Bits;
  let Commutative = 1 in {
    def V_ADD_F#bits : FloatBinary<"add", type, (fadd $src0, $src1)> { let OnPairs = !if(!eq(bits, 32), V_PK_ADD_F32, ?); }
    def V_MUL_F#bits : FloatBinary<"mul", type, (fmul $src0, $src1)> { let OnPairs = !if(!eq(bits, 32), V_PK_MUL_F32, ?); }
    def V_MIN_F#bits : FloatBinary<"min", type, (native_min $src0, $src1)>;
    def V_MAX_F#bits : FloatBinary<"max", type, (native_max $src0, $src1)>;
    let Requires = [Gfx12Plus] in {
      def V_MINIMUM_F#bits : Vop3<"v_minimum_f"#bits, type, (minimum $src0, $src1), [type, type]> { let OpSel = !eq(bits, 16); }
      def V_MAXIMUM_F#bits : Vop3<"v_maximum_f"#bits, type, (maximum $src0, $src1), [type, type]> { let OpSel = !eq(bits, 16); }
    }
  }
  def V_TRUNC_F#bits : FloatUnary<"trunc", type, ftrunc, [Gfx7Plus]>;
  def V_CEIL_F#bits : FloatUnary<"ceil", type, ceil, [Gfx7Plus]>;
  def V_FLOOR_F#bits : FloatUnary<"floor", type, floor, [Gfx7Plus]>;
  def V_RNDNE_F#bits : FloatUnary<"rndne", type, rint, [Gfx7Plus]>;
  def V_FRACT_F#bits : FloatUnary<"fract", type, fract>;
  def V_RCP_F#bits : Transcendental<"rcp", type, rcp>;
  def V_RSQ_F#bits : Transcendental<"rsq", type, rsq>;
  def V_SQRT_F#bits : Transcendental<"sqrt", type, native_sqrt>;
  def V_FREXP_MANT_F#bits : FloatUnary<"frexp_mant", type, frexp_mant>;
}

foreach type = [f16, f32] in {
  defvar bits = type.Bits;
  def V_SUB_F#bits : FloatBinary<"sub", type, (fsub $src0, $src1)> {
    let Commuted = !cast<Instruction>("V_SUBREV_F"#bits);
  }
  def V_SUBREV_F#bits : FloatBinary<"subrev", type, (fsub $src1, $src0)> {
    let Commuted = !cast<Instruction>("V_SUB_F"#bits);
  }
  def V_EXP_F#bits : Transcendental<"exp", type, native_exp2>;
  def V_LOG_F#bits : Transcendental<"log", type, native_log2>;
  def V_SIN_F#bits : Transcendental<"sin", type, native_sin>;
  def V_COS_F#bits : Transcendental<"cos", type, native_cos>;

  def V_MIN3_F#bits : OfThree<"v_min3_f"#bits, type, (native_min (native_min $src0, $src1), $src2)>;
  def V_MAX3_F#bits : OfThree<"v_max3_f"#bits, type, (native_max (native_max $src0, $src1), $src2)>;
  def V_MED3_F#bits : OfThree<"v_med3_f"#bits, type, (fmed3 $src0, $src1, $src2)>;
  // A name of two operations has the inner one first.
  foreach row = [["MINMAX", native_min, native_max, Gfx11Plus], ["MAXMIN", native_max, native_min, Gfx11Plus],
                 ["MINIMUM3", minimum, minimum, !if(!eq(bits, 32), Gfx9Plus, Gfx12Plus)],
                 ["MAXIMUM3", maximum, maximum, !if(!eq(bits, 32), Gfx9Plus, Gfx12Plus)],
                 ["MINIMUMMAXIMUM", minimum, maximum, Gfx12Plus], ["MAXIMUMMINIMUM", maximum, minimum, Gfx12Plus]] in {
    defvar inside = row[1];
    defvar outside = row[2];
    def V_#row[0]#_F#bits : OfThree<"v_"#!tolower(row[0])#"_f"#bits, type, (outside (inside $src0, $src1), $src2)> {
      let Requires = [row[3]];
      let Unless = !if(!eq(row[3], Gfx9Plus), [Vega, Cdna1, Cdna2, Cdna3, Gfx10, Gfx11], []);
    }
  }
}

def V_LDEXP_F16 : FloatBinary<"ldexp", f16, (ldexp $src0, (sext $src1)), [f16, i16]>;
def V_LDEXP_F32 : FloatBinary<"ldexp", f32, (ldexp $src0, $src1), [f32, i32]> { let ShortUnless = [Gfx8Plus]; }
def V_LDEXP_F64 : Vop3<"v_ldexp_f64", f64, (ldexp $src0, $src1), [f64, i32]>;
def V_FREXP_EXP_I16_F16 : Vop1<"v_frexp_exp_i16_f16", i16, (trunc (frexp_exp $src0)), [f16]> {
  let OutputModifier = 1;
  let Requires = [Gfx8Plus];
}
def V_FREXP_EXP_I32_F32 : Vop1<"v_frexp_exp_i32_f32", i32, (frexp_exp $src0), [f32]>;
def V_FREXP_EXP_I32_F64 : Vop1<"v_frexp_exp_i32_f64", i32, (frexp_exp $src0), [f64]> { let OutputModifier = 1; }
def V_RCP_IFLAG_F32 : Transcendental<"rcp_iflag", f32, rcp>;
def V_TRIG_PREOP_F64 : Vop3<"v_trig_preop_f64", f64, (trig_preop $src0, $src1), [f64, i32]>;

// Multiply-adds.

defvar Mad = (fmad $src0, $src1, $src2);
defvar Fma = (fma $src0, $src1, $src2);

/// The forms with an accumulator and with a literal.
multiclass ShortMultiplyAdds<string accumulate, string literal, ValueType type, dag meaning> {
  defvar suffix = "_F"#type.Bits;
  def ""#accumulate#suffix : Vop2Accumulate<!tolower("v_"#accumulate#suffix), type, meaning>;
  def ""#literal#MK#suffix : Vop2Literal<!tolower("v_"#literal#"mk"#suffix), type, meaning, 1>;
  def ""#literal#AK#suffix : Vop2Literal<!tolower("v_"#literal#"ak"#suffix), type, meaning, 2>;
}
let Requires = [MadMac32] in
  defm V_ : ShortMultiplyAdds<"MAC", "MAD", f32, Mad>;
let Requires = [Gfx8Plus], Unless = [Gfx10Plus] in
  defm V_ : ShortMultiplyAdds<"MAC", "MAD", f16, Mad>;
let Requires = [Gfx10Plus] in
  defm V_ : ShortMultiplyAdds<"FMAC", "FMA", f16, Fma>;
let Requires = [Gfx9Plus], Unless = [Vega, Cdna1, Cdna2] in {
  def V_FMAMK_F32 : Vop2Literal<"v_fmamk_f32", f32, Fma, 1>;
  def V_FMAAK_F32 : Vop2Literal<"v_fmaak_f32", f32, Fma, 2>;
}
def V_FMAC_F32 : Vop2Accumulate<"v_fmac_f32", f32, Fma> { let Requires = [Fmac32]; }
def V_FMAC_F64 : Vop2Accumulate<"v_fmac_f64", f64, Fma> {
  let Requires = [Cdna2Plus];
  let Roles = ["DOUBLE_FMA"];
}

/// From gfx9 the instruction selects halves and keeps the other half of its result. gfx9 also has gfx8's form, which
/// zeroes that half, under the name `legacy`.
multiclass HalfTernary<string name, string suffix, ValueType type, dag meaning, dag saturated = ?> {
  defvar plain = name#"_"#suffix;
  let ClampMeaning = saturated in {
    def ""#plain : Vop3<"v_"#!tolower(plain), type, meaning> {
      let Requires = [Gfx8Plus];
      let MirNames = [MirName<Gfx9Plus, "V_"#plain#"_gfx9", 1>];
      let KeepsHalfWith = Gfx9Plus;
      let InPlace = !if(!eq(plain, "MAD_F16"), V_MAC_F16, !if(!eq(plain, "FMA_F16"), V_FMAC_F16, ?));
    }
    def ""#name#_LEGACY_#suffix : Vop3<!tolower("v_"#name#"_legacy_"#suffix), type, meaning> {
      let Requires = [Gfx9];
      let MirNames = [MirName<Gfx9, "V_"#plain>];
    }
  }
}

let Commutative = 1 in {
  let LiteralFactor = V_MADMK_F32, LiteralAddend = V_MADAK_F32 in
    def V_MAD_F32 : Vop3<"v_mad_f32", f32, Mad> {
      let Requires = [MadMac32];
      let InPlace = V_MAC_F32;
    }
  let LiteralFactor = V_FMAMK_F32, LiteralAddend = V_FMAAK_F32 in
    def V_FMA_F32 : Vop3<"v_fma_f32", f32, Fma> {
      let InPlace = V_FMAC_F32;
      let OnPairs = V_PK_FMA_F32;
    }
  def V_FMA_F64 : Vop3<"v_fma_f64", f64, Fma> {
    let InPlace = V_FMAC_F64;
    let Roles = ["DOUBLE_FMA"];
  }
  defm V_ : HalfTernary<"FMA", "F16", f16, Fma>;
  let Unless = [Gfx10Plus] in
    defm V_ : HalfTernary<"MAD", "F16", f16, Mad>;
}

// Division.

foreach type = [f32, f64] in let LongDpp = 0 in {
  defvar bits = type.Bits;
  def V_DIV_SCALE_F#bits
      : Vop3Flag<"v_div_scale_f"#bits, type, (div_scale $src0, $src1, $src2), (div_scale_flag $src0, $src1, $src2)>;
  def V_DIV_FMAS_F#bits : Vop3<"v_div_fmas_f"#bits, type, (div_fmas $src0, $src1, $src2, $vcc)> { let Inputs = [VCC]; }
  def V_DIV_FIXUP_F#bits : Vop3<"v_div_fixup_f"#bits, type, (div_fixup $src0, $src1, $src2)>;
}
defm V_ : HalfTernary<"DIV_FIXUP", "F16", f16, (div_fixup $src0, $src1, $src2)>;

// The rules of Direct3D 9: zero times anything is zero, and reciprocals avoid infinity.

defvar LegacyMad = (select (has_zero_factor (flush $src0), (flush $src1)), (fmad 0.0, 0.0, $src2), Mad);
defvar LegacyFma = (select (has_zero_factor $src0, $src1), (fadd $src2, 0.0), Fma);
let Commutative = 1 in {
  def V_MUL_LEGACY_F32 : FloatBinary<"mul_legacy", f32, (fmul_legacy $src0, $src1)> { let ShortUnless = [Cdna2Plus]; }
  def V_MAD_LEGACY_F32 : Vop3<"v_mad_legacy_f32", f32, LegacyMad> {
    let Requires = [MadMac32];
    let InPlace = V_MAC_LEGACY_F32;
  }
  def V_FMA_LEGACY_F32 : Vop3<"v_fma_legacy_f32", f32, LegacyFma> {
    let Requires = [Gfx1030Plus];
    let InPlace = V_FMAC_LEGACY_F32;
    let LongDpp = 0;
  }
}
let Dpp = 0 in {
  def V_MAC_LEGACY_F32 : Vop2Accumulate<"v_mac_legacy_f32", f32, LegacyMad> { let Unless = [Gfx8, Gfx9, Gfx1030Plus]; }
  def V_FMAC_LEGACY_F32 : Vop2Accumulate<"v_fmac_legacy_f32", f32, LegacyFma> {
    let Requires = [Gfx1030Plus];
    let Unless = [Gfx12Plus];
  }
}

/// The greatest finite value of the same sign in place of an infinity.
def finite : Fragment<(ins $x, $greatest), [(select (fogt (fabs $x), $greatest), (copysign $greatest, $x), $x)]>;
defvar GreatestF32 = (f32 (bitcast (i32 0x7f7fffff)));
defvar GreatestF64 = (f64 (bitcast (i64 0x7fefffffffffffff)));
let Unless = [Gfx8Plus] in {
  def V_MIN_LEGACY_F32 : FloatBinary<"min_legacy", f32, (select (folt $src0, $src1), $src0, $src1)>;
  def V_MAX_LEGACY_F32 : FloatBinary<"max_legacy", f32, (select (fogt $src0, $src1), $src0, $src1)>;
  def V_RCP_LEGACY_F32 : FloatUnary<"rcp_legacy", f32, rcp_legacy>;
  def V_RSQ_LEGACY_F32 : FloatUnary<"rsq_legacy", f32, rsq_legacy>;
  def V_RSQ_CLAMP_F32 : Vop1<"v_rsq_clamp_f32", f32, (finite (rsq $src0), GreatestF32)>;
  def V_RSQ_CLAMP_F64 : Vop1<"v_rsq_clamp_f64", f64, (finite (rsq $src0), GreatestF64)>;
  def V_LOG_CLAMP_F32 : Vop1<"v_log_clamp_f32", f32, (finite (native_log2 $src0), GreatestF32)>;
  def V_RCP_CLAMP_F32 : Vop1<"v_rcp_clamp_f32", f32, (finite (rcp $src0), GreatestF32)>;
  def V_RCP_CLAMP_F64 : Vop1<"v_rcp_clamp_f64", f64, (finite (rcp $src0), GreatestF64)>;
}
let Requires = [Gfx7Plus], Unless = [Gfx10Plus], Roles = ["TRANSCENDENTAL"] in {
  def V_EXP_LEGACY_F32 : Vop1<"v_exp_legacy_f32", f32, (native_exp2 $src0)>;
  def V_LOG_LEGACY_F32 : Vop1<"v_log_legacy_f32", f32, (native_log2 $src0)>;
}

foreach operation = [cubeid, cubesc, cubetc, cubema] in
  def V_#!toupper(operation)#_F32 : Vop3<"v_"#operation#"_f32", f32, (operation $src0, $src1, $src2)>;
