// Dot products.

class Dot<string name, Operation dot, ValueType factor, ValueType type = i32>
    : Vop3p<"v_"#name, type, (dot $src0, $src1, $src2, 0), [factor, factor, type]> {
  let Requires = [DotProducts];
  let Roles = ["DOT"];
  let Commutative = 1;
  let ClampMeaning = (dot $src0, $src1, $src2, 1);
}
def V_DOT2_F32_F16 : Dot<"dot2_f32_f16", fdot2, v2f16, f32> { let LongDpp = 1; }
def V_DOT4_U32_U8 : Dot<"dot4_u32_u8", udot4, i32>;
def V_DOT8_U32_U4 : Dot<"dot8_u32_u4", udot8, i32>;
let Unless = [Gfx11Plus] in {
  def V_DOT2_I32_I16 : Dot<"dot2_i32_i16", sdot2, v2i16>;
  def V_DOT2_U32_U16 : Dot<"dot2_u32_u16", udot2, v2i16>;
  def V_DOT4_I32_I8 : Dot<"dot4_i32_i8", sdot4, i32>;
  def V_DOT8_I32_I4 : Dot<"dot8_i32_i4", sdot8, i32>;
}
let Requires = [DotProducts], Long = 0, Roles = ["DOT"] in {
  def V_DOT2C_F32_F16 : Vop2Accumulate<"v_dot2c_f32_f16", f32, (fdot2 $src0, $src1, $src2, 0), v2f16> {
    let Unless = [Vega, Gfx12Plus];
  }
  def V_DOT4C_I32_I8 : Vop2Accumulate<"v_dot4c_i32_i8", i32, (sdot4 $src0, $src1, $src2, 0)> {
    let Unless = [Vega, Gfx11Plus];
  }
  let Requires = [Cdna] in {
    def V_DOT2C_I32_I16 : Vop2Accumulate<"v_dot2c_i32_i16", i32, (sdot2 $src0, $src1, $src2, 0), v2i16>;
    def V_DOT8C_I32_I4 : Vop2Accumulate<"v_dot8c_i32_i4", i32, (sdot8 $src0, $src1, $src2, 0)>;
  }
}

/// Bit n of $controls says that the parts of source n are signed.
class MixedSignDot<string name, Operation dot> : Vop3p<"v_"#name, i32, (dot $src0, $src1, $src2, $controls), [i32, i32, i32]> {
  let Requires = [Gfx11Plus];
  let Sources = !listconcat(!foreach(n, [0, 1, 2], VectorOperand<"src"#n, i32>), [Controls]);
  let MirSlots = !listconcat([MirControl<0, 0, 1>, MirSources[0], MirControl<1, 1, 1>, MirSources[1]], MirModified[2],
                             [MirClamp, MirZero, MirZero]);
  let Notation = "Signs";
  let ClampMeaning = (dot $src0, $src1, $src2, (or $controls, 4));
}
def V_DOT4_I32_IU8 : MixedSignDot<"dot4_i32_iu8", mixed_dot4>;
def V_DOT8_I32_IU4 : MixedSignDot<"dot8_i32_iu4", mixed_dot8>;

let Requires = [Gfx11Plus], Commutative = 1 in {
  def V_DOT2_F32_BF16 : Vop3p<"v_dot2_f32_bf16", f32, (fdot2_f32_bf16 $src0, $src1, $src2, 0), [v2i16, v2i16, f32]> {
    let Sources = [Vgpr<"src0", v2i16>, Vgpr<"src1", v2i16>, VectorOperand<"src2", f32>];
    let ClampMeaning = (fdot2_f32_bf16 $src0, $src1, $src2, 1);
  }
  let SourceModifiers = 1, Clamp = 0, OutputModifier = 0, OpSel = 1, LongDpp = 0 in {
    def V_DOT2_F16_F16 : Vop3<"v_dot2_f16_f16", f16, (fdot2_f16 (bitcast $src0), (bitcast $src1), $src2), [i32, i32, f16]> {
      let Sources = [Vgpr<"src0">, Vgpr<"src1">, VectorOperand<"src2", f16>];
    }
    def V_DOT2_BF16_BF16
        : Vop3<"v_dot2_bf16_bf16", i16, (fdot2_bf16 (bitcast $src0), (bitcast $src1), $src2), [i32, i32, i16]> {
      let Sources = [Vgpr<"src0">, Vgpr<"src1">, Vgpr<"src2", i16>];
      let Reads = [MODE, EXEC];
    }
  }
}
