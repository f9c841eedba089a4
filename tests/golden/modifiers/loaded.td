def PlainMix : Pat<(f32 (fma $x, $y, $z)), (V_FMA_MIX_F32 $x, $y, $z)>;
def HighMix : Pat<(f32 (fsub $y, (fpext (f16 (bitcast (i16 (trunc (srl i32:$x, 16)))))))),
                  (V_FMA_MIX_F32 (fneg (mix (op_sel $x))), 1.0, $y)> { let Requires = [MixKeepsDenormals]; }
def HighFactor : GCNPat<(mul_u24 (srl $x, 16), (and $y, 0xffff)), (V_MAD_U32_U16 (op_sel $x), $y, 0)>;
def Swapped : Pat<(i32 (fshr $x, $x, 16)), (V_PK_ADD_U16 (op_sel_packed $x, 1, 0), 0)>;
def Bytes : Pat<(i32 (shl (xor (srl $x, 24), (sra $y, 16)), 16)),
                (sdwa_dst (V_XOR_B32 (sdwa_src $x, 24, 8), (sdwa_sext $y, 16, 16)), 16, 16)>;
def Doubled : Pat<(f32 (nsz (fmul (floor $x), 2.0))), (omod_f32 (V_FLOOR_F32 $x), 2.0)> { let Unless = [Ieee, F32Denormals]; }
def AlignedStore : Pat<(plain_access (align16 (global_space (store i32:$data, (GlobalScalar $base, $vector, $offset))))),
                       (GLOBAL_STORE_DWORD_SADDR $vector, $data, $base, $offset, 2)>;
