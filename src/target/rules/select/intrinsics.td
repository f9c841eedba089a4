// Operations that are one instruction of the same name.

class WithConstant<Operation operation, Instruction instruction> : Pat<(operation imm:$n), (instruction $n)>;

foreach row = [[alignbyte, V_ALIGNBYTE_B32], [lerp, V_LERP_U8], [sad_u8, V_SAD_U8], [sad_hi_u8, V_SAD_HI_U8],
               [sad_u16, V_SAD_U16], [msad_u8, V_MSAD_U8], [cvt_pk_u8, V_CVT_PK_U8_F32], [cubeid, V_CUBEID_F32],
               [cubema, V_CUBEMA_F32], [cubesc, V_CUBESC_F32], [cubetc, V_CUBETC_F32]] in
  def Intrinsic_#row[0] : Direct3<row[0], row[0].Result, row[1]>;
foreach row = [[cvt_pk_i16, V_CVT_PK_I16_I32], [cvt_pk_u16, V_CVT_PK_U16_U32], [cvt_pkrtz, V_CVT_PKRTZ_F16_F32],
               [cvt_pknorm_i16, V_CVT_PKNORM_I16_F32], [cvt_pknorm_u16, V_CVT_PKNORM_U16_F32],
               [fmul_legacy, V_MUL_LEGACY_F32], [trig_preop, V_TRIG_PREOP_F64], [mbcnt_lo, V_MBCNT_LO_U32_B32],
               [mbcnt_hi, V_MBCNT_HI_U32_B32], [ds_permute, DS_PERMUTE_B32], [ds_bpermute, DS_BPERMUTE_B32],
               [readlane, V_READLANE_B32]] in
  def Intrinsic_#row[0] : Direct2<row[0], row[0].Result, row[1]>;
foreach row = [[rcp_legacy, V_RCP_LEGACY_F32], [rsq_legacy, V_RSQ_LEGACY_F32], [readfirstlane, V_READFIRSTLANE_B32]] in
  def Intrinsic_#row[0] : Direct1<row[0], row[0].Result, row[1]>;
foreach row = [[sleep, S_SLEEP], [set_priority, S_SETPRIO], [waitcnt, S_WAITCNT], [incperflevel, S_INCPERFLEVEL],
               [decperflevel, S_DECPERFLEVEL], [trap, S_TRAP], [getreg, S_GETREG_B32]] in
  def Intrinsic_#row[0] : WithConstant<row[0], row[1]>;
foreach row = [[barrier, S_BARRIER], [wave_barrier, WAVE_BARRIER], [memtime, S_MEMTIME], [memrealtime, S_MEMREALTIME],
               [getpc, S_GETPC_B64], [buffer_wbinvl1, BUFFER_WBINVL1], [buffer_wbinvl1_sc, BUFFER_WBINVL1_SC],
               [buffer_wbinvl1_vol, BUFFER_WBINVL1_VOL], [dcache_inv, S_DCACHE_INV], [dcache_inv_vol, S_DCACHE_INV_VOL],
               [dcache_wb, S_DCACHE_WB], [dcache_wb_vol, S_DCACHE_WB_VOL]] in {
  defvar operation = row[0];
  defvar instruction = row[1];
  def Intrinsic_#operation : Pat<(operation), (instruction)>;
}
foreach row = [[sdot2, V_DOT2_I32_I16], [udot2, V_DOT2_U32_U16], [sdot4, V_DOT4_I32_I8], [udot4, V_DOT4_U32_U8],
               [sdot8, V_DOT8_I32_I4], [udot8, V_DOT8_U32_U4], [fdot2, V_DOT2_F32_F16]] in {
  defvar dot = row[0];
  defvar instruction = row[1];
  def Intrinsic_#dot : Pat<(dot $x, $y, $z, 0), (instruction $x, $y, $z)>;
  def Saturating_#dot : Pat<(dot $x, $y, $z, -1), (clamp (instruction $x, $y, $z))>;
}

def FirstLaneOfUniform : Pat<(readfirstlane (uniform $x)), $x>;
def LaneOfUniform : Pat<(readlane (uniform $x), $lane), $x>;
def Swizzle : Pat<(ds_swizzle $x, imm:$pattern), (DS_SWIZZLE_B32 $x, (and $pattern, 0xffff))>;
def WriteLane : Direct3<writelane, i32, V_WRITELANE_B32>;
def UpdateDpp : Pat<(update_dpp $old, $x, imm:$control, imm:$rows, imm:$banks, imm:$bound),
                    (V_MOV_B32_dpp $old, $x, $control, $rows, $banks, $bound)>;

def EndProgram : Pat<(end_program), (SI_END_WAVE)>;
def SendMessage : Pat<(sendmsg imm:$message, $m0), (S_SENDMSG $message, $m0)>;
def SendMessageAndHalt : Pat<(sendmsghalt imm:$message, $m0), (S_SENDMSGHALT $message, $m0)>;

foreach instruction = [V_INTERP_P1_F32, V_INTERP_P1_F32_16bank] in
  def Interpolate_#instruction : Pat<(interp_p1 $i, imm:$channel, imm:$attribute, $m0), (instruction $i, $attribute, $channel, $m0)>;
def InterpolateSecond : Pat<(interp_p2 $first, $j, imm:$channel, imm:$attribute, $m0),
                            (V_INTERP_P2_F32 $first, $j, $attribute, $channel, $m0)>;
def InterpolateMove : Pat<(interp_mov imm:$which, imm:$channel, imm:$attribute, $m0),
                          (V_INTERP_MOV_F32 $which, $attribute, $channel, $m0)>;

foreach row = [[EXP, 0], [EXP_DONE, -1]] in {
  defvar instruction = row[0];
  def Export_#instruction : Pat<(export imm:$target, imm:$enabled, $x, $y, $z, $w, row[1], imm:$valid),
                                (instruction $target, $x, $y, $z, $w, $valid, 0, $enabled)>;
  def ExportCompressed_#instruction : Pat<(export_compressed imm:$target, imm:$enabled, $x, $y, row[1], imm:$valid),
                                          (instruction $target, $x, $y, (i32 (undef)), (i32 (undef)), $valid, 1, $enabled)>;
}
