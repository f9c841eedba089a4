// Conversions of the vector ALU. Those to integers saturate, and give 0 for NaN.

class Convert<string name, ValueType to, ValueType from, dag meaning> : Vop1<"v_cvt_"#name, to, meaning, [from]> {
  let OutputModifier = 1;
}

foreach type = [f32, f64] in {
  defvar bits = type.Bits;
  def V_CVT_I32_F#bits : Convert<"i32_f"#bits, i32, type, (fptosi_sat $src0)>;
  def V_CVT_U32_F#bits : Convert<"u32_f"#bits, i32, type, (fptoui_sat $src0)>;
  def V_CVT_F#bits#_I32 : Convert<"f"#bits#"_i32", type, i32, (sitofp $src0)>;
  def V_CVT_F#bits#_U32 : Convert<"f"#bits#"_u32", type, i32, (uitofp $src0)>;
}
def V_CVT_F32_F64 : Convert<"f32_f64", f32, f64, (fptrunc $src0)>;
def V_CVT_F64_F32 : Convert<"f64_f32", f64, f32, (fpext $src0)>;
def V_CVT_F16_F32 : Convert<"f16_f32", f16, f32, (fptrunc $src0)>;
def V_CVT_F32_F16 : Convert<"f32_f16", f32, f16, (fpext $src0)>;
let OutputModifier = 0 in {
  def V_CVT_FLR_I32_F32 : Convert<"flr_i32_f32", i32, f32, (fptosi_sat (floor $src0))>;
  def V_CVT_RPI_I32_F32 : Convert<"rpi_i32_f32", i32, f32, (fptosi_sat (floor (fadd $src0, 0.5)))>;
}
def V_CVT_OFF_F32_I4 : Convert<"off_f32_i4", f32, i32, (fmul (sitofp (sign_extend_low $src0, 4)), 0.0625)>;
foreach n = [0, 1, 2, 3] in
  def V_CVT_F32_UBYTE#n : Convert<"f32_ubyte"#n, f32, i32, (uitofp (and (lshr $src0, !mul(n, 8)), 255))>;

let Requires = [Gfx8Plus] in {
  def V_CVT_I16_F16 : Convert<"i16_f16", i16, f16, (fptosi_sat $src0)>;
  def V_CVT_U16_F16 : Convert<"u16_f16", i16, f16, (fptoui_sat $src0)>;
  def V_CVT_F16_I16 : Convert<"f16_i16", f16, i16, (sitofp $src0)>;
  def V_CVT_F16_U16 : Convert<"f16_u16", f16, i16, (uitofp $src0)>;
}

// Two values into one register.

class ConvertPair<string name, ValueType to, ValueType from, dag meaning>
    : Vop2<"v_cvt_"#name, to, meaning, [from, from]> {
  let ShortUnless = [Gfx8Plus];
  let Sdwa = 0;
}
def V_CVT_PKRTZ_F16_F32 : ConvertPair<"pkrtz_f16_f32", v2f16, f32, (cvt_pkrtz $src0, $src1)> {
  let ShortUnless = [Gfx8, Gfx9];
}
def V_CVT_PKNORM_I16_F32 : ConvertPair<"pknorm_i16_f32", v2i16, f32, (cvt_pknorm_i16 $src0, $src1)>;
def V_CVT_PKNORM_U16_F32 : ConvertPair<"pknorm_u16_f32", v2i16, f32, (cvt_pknorm_u16 $src0, $src1)>;
def V_CVT_PK_I16_I32 : ConvertPair<"pk_i16_i32", v2i16, i32, (cvt_pk_i16 $src0, $src1)>;
def V_CVT_PK_U16_U32 : ConvertPair<"pk_u16_u32", v2i16, i32, (cvt_pk_u16 $src0, $src1)>;
def V_CVT_PK_U8_F32 : Vop3<"v_cvt_pk_u8_f32", i32, (cvt_pk_u8 $src0, $src1, $src2), [f32, i32, i32]>;

let Requires = [Gfx11Plus], OutputModifier = 0 in {
  def V_CVT_PK_I16_F32 : Vop3<"v_cvt_pk_i16_f32", i32, (halves (i16 (fptosi_sat $src0)), (i16 (fptosi_sat $src1))), [f32, f32]>;
  def V_CVT_PK_U16_F32 : Vop3<"v_cvt_pk_u16_f32", i32, (halves (i16 (fptoui_sat $src0)), (i16 (fptoui_sat $src1))), [f32, f32]>;
}

def saturate_byte : Fragment<(ins $x), [(i16 (clamp_between $x, 0, 255))]>;
let Requires = [Gfx9Plus] in {
  def V_CVT_NORM_I16_F16 : Convert<"norm_i16_f16", i16, f16, (to_snorm16 $src0)>;
  def V_CVT_NORM_U16_F16 : Convert<"norm_u16_f16", i16, f16, (to_unorm16 $src0)>;
  def V_SAT_PK_U8_I16 : Vop1<"v_sat_pk_u8_i16", i16,
                             (or (saturate_byte (low_half $src0)), (shl (saturate_byte (high_half $src0)), 8)), [i32]>;
  let OpSel = 1, OutputModifier = 0 in {
    def V_CVT_PKNORM_I16_F16
        : Vop3<"v_cvt_pknorm_i16_f16", i32, (halves (to_snorm16 $src0), (to_snorm16 $src1)), [f16, f16]>;
    def V_CVT_PKNORM_U16_F16
        : Vop3<"v_cvt_pknorm_u16_f16", i32, (halves (to_unorm16 $src0), (to_unorm16 $src1)), [f16, f16]>;
    def V_PACK_B32_F16 : Vop3<"v_pack_b32_f16", i32, (halves (i16 (bitcast (canonicalize $src0))),
                                                             (i16 (bitcast (canonicalize $src1)))), [f16, f16]>;
  }
}
