// Operations that are one instruction of the same name.

class WithConstant<Operation operation, Instruction instruction> : Pat<(operation imm:$n), (instruction $n)>;

foreach row = [[alignbyte, V_ALIGNBYTE_B32], [lerp, V_LERP_U8], [sad_u8, V_SAD_U8], [sad_hi_u8, V_SAD_HI_U8],
               [sad_u16, V_SAD_U16], [msad_u8, V_MSAD_U8], [cvt_pk_u8, V_CVT_PK_U8_F32], [cubeid, V_CUBEID_F32],
               [fma_legacy, V_FMA_LEGACY_F32], [cubema, V_CUBEMA_F32], [cubesc, V_CUBESC_F32], [cubetc, V_CUBETC_F32]] in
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
               [decperflevel, S_DECPERFLEVEL], [trap, S_TRAP], [getreg, S_GETREG_B32], [halt, S_SETHALT],
               [barrier_signal, S_BARRIER_SIGNAL_IMM], [schedule_barrier, SCHED_BARRIER], [delay_alu, S_DELAY_ALU]] in
  def Intrinsic_#row[0] : WithConstant<row[0], row[1]>;
foreach row = !listconcat([[barrier_wait, S_BARRIER_WAIT], [nop, S_NOP], [trace_number, S_TTRACEDATA_IMM]],
                          !foreach(counter, ["loadcnt", "storecnt", "dscnt", "kmcnt", "expcnt", "samplecnt", "bvhcnt"],
                                   [!cast<Operation>("wait_"#counter), !cast<Instruction>("S_WAIT_"#!toupper(counter))])) in {
  defvar operation = row[0];
  defvar instruction = row[1];
  def Intrinsic_#operation : Pat<(operation imm:$n), (instruction (i32 (sext $n)))>;
}
foreach row = [[barrier, S_BARRIER], [wave_barrier, WAVE_BARRIER], [memtime, S_MEMTIME], [memrealtime, S_MEMREALTIME],
               [buffer_wbinvl1, BUFFER_WBINVL1], [buffer_wbinvl1_sc, BUFFER_WBINVL1_SC],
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

foreach row = [[sdot4, mixed_dot4, V_DOT4_I32_IU8], [sdot8, mixed_dot8, V_DOT8_I32_IU4]] in {
  defvar signed = row[0];
  defvar mixed = row[1];
  defvar instruction = row[2];
  def BothSigned_#signed : Pat<(signed $x, $y, $z, 0), (instruction $x, $y, $z, 3)>;
  def BothSignedSaturating_#signed : Pat<(signed $x, $y, $z, -1), (clamp (instruction $x, $y, $z, 3))>;
  foreach signs = [0, 1, 2, 3] in {
    def Intrinsic_#mixed#_#signs : Pat<(mixed $x, $y, $z, signs), (instruction $x, $y, $z, signs)>;
    def Saturating_#mixed#_#signs : Pat<(mixed $x, $y, $z, !add(signs, 4)), (clamp (instruction $x, $y, $z, signs))>;
  }
}
def BfloatDot : Pat<(fdot2_f32_bf16 $x, $y, $z, 0), (V_DOT2_F32_BF16 $x, $y, $z)>;
def BfloatDotSaturating : Pat<(fdot2_f32_bf16 $x, $y, $z, -1), (clamp (V_DOT2_F32_BF16 $x, $y, $z))>;
foreach row = [[fdot2_f16, V_DOT2_F16_F16], [fdot2_bf16, V_DOT2_BF16_BF16]] in {
  defvar dot = row[0];
  defvar instruction = row[1];
  def Intrinsic_#dot : Pat<(dot $x, $y, $z), (instruction (i32 (bitcast $x)), (i32 (bitcast $y)), $z)>;
}

foreach kind = ["fp8", "bf8"] in {
  defvar name = !toupper(kind);
  foreach byte = [0, 1, 2, 3] in {
    def From_#kind#_#byte : Pat<(!cast<Operation>("cvt_f32_"#kind) $x, byte), (!cast<Instruction>("V_CVT_F32_"#name) $x, byte)>;
    def RoundTo_#kind#_#byte : Pat<(!cast<Operation>("cvt_sr_"#kind) $x, $random, $old, byte),
                                   (!cast<Instruction>("V_CVT_SR_"#name#"_F32") $x, $random, $old, byte)>;
  }
  foreach half = [0, 1] in {
    def PairFrom_#kind#_#half : Pat<(!cast<Operation>("cvt_pk_f32_"#kind) $x, !sub(0, half)),
                                    (!cast<Instruction>("V_CVT_PK_F32_"#name) $x, half)>;
    def PairTo_#kind#_#half : Pat<(!cast<Operation>("cvt_pk_"#kind) $x, $y, $old, !sub(0, half)),
                                  (!cast<Instruction>("V_CVT_PK_"#name#"_F32") $x, $y, $old, half)>;
  }
  foreach second = ["fp8", "bf8"] in
    def Dot_#kind#_#second : Direct3<!cast<Operation>("dot4_"#kind#"_"#second), f32,
                                     !cast<Instruction>("V_DOT4_F32_"#name#"_"#!toupper(second))>;
}

foreach which = ["", "x"] in
  foreach fetches = [0, 1] in
    foreach bound = [0, 1] in {
      defvar name = "permlane"#which#"16";
      defvar controls = !add(fetches, !mul(bound, 2));
      def Intrinsic_#name#_#controls
          : Pat<(!cast<Operation>(name) $old, $x, $low, $high, !sub(0, fetches), !sub(0, bound)),
                (!cast<Instruction>("V_"#!toupper(name)#"_B32") $x, $low, $high, $old, controls)>;
      def Intrinsic_#name#_var_#controls
          : Pat<(!cast<Operation>(name#"_var") $old, $x, $choice, !sub(0, fetches), !sub(0, bound)),
                (!cast<Instruction>("V_"#!toupper(name)#"_VAR_B32") $x, $choice, $old, controls)>;
    }
def ExchangeHalves : Pat<(permlane64 $x), (V_PERMLANE64_B32 $x)> { let Requires = [Wave64]; }
def ExchangeNoHalves : Pat<(permlane64 $x), $x> { let Requires = [Gfx11Plus, Wave32]; }

def Intrinsic_getpc : Pat<(getpc), (S_GETPC_B64)> { let Unless = [UnsignedProgramCounter]; }
def ExtendedCounter : Pat<(getpc), (with (S_GETPC_B64):$counter, (pair (lo $counter), (S_SEXT_I32_I16 (hi $counter))))> {
  let Requires = [UnsignedProgramCounter];
}

foreach type = [i32, i64] in
  def AskFor_#type : Pat<(type (sendmsg_rtn imm:$message)), (!cast<Instruction>("S_SENDMSG_RTN_B"#type.Bits) $message)>;
def RealTimeByMessage : Pat<(memrealtime), (S_SENDMSG_RTN_B64 131)>;
// The hardware registers 29 and 30 count cycles. gfx11 has 20 bits of the first. If the second changes while the first is
// read, the moment of the carry will do.
def ShortCycles : Pat<(memtime), (pair (S_GETREG_B32 0x981d), 0)> { let Requires = [Gfx11]; }
def LongCycles : Pat<(memtime),
  (with (S_GETREG_B32 0xf81e):$before, (S_GETREG_B32 0xf81d):$low, (S_GETREG_B32 0xf81e):$after,
        (pair (S_CSELECT_B32 $low, 0, (scc (S_CMP_EQ_U32 $before, $after))), $after))> { let Requires = [Gfx12Plus]; }

/// Four bits of the mode choose four of a table, which has the numbers from 8 less 4.
def RoundingMode : Pat<(get_rounding),
  (with (S_LSHL_B32 (S_GETREG_B32 0x1801), 2):$place, (S_AND_B32 (lo (S_LSHR_B64 (pair 0xeb24da71, 0x0c96f385), $place)), 15):$entry,
        (S_ADD_I32 $entry, (S_CSELECT_B32 0, 4, (scc (S_CMP_LT_U32 $entry, 4)))))>;

def FirstLaneOfUniform : Pat<(readfirstlane (uniform $x)), $x>;
foreach bits = [32, 64] in
  def WholeQuads#bits : Pat<(whole_quads (!cast<ValueType>("i"#bits) $x)), (!cast<Instruction>("S_WQM_B"#bits) $x)>;
def LaneOfUniform : Pat<(readlane (uniform $x), $lane), $x>;
def Swizzle : Pat<(ds_swizzle $x, imm:$pattern), (DS_SWIZZLE_B32 $x, (and $pattern, 0xffff))>;
def WriteLane : Direct3<writelane, i32, V_WRITELANE_B32>;
def UpdateDpp : Pat<(update_dpp $old, $x, imm:$control, imm:$rows, imm:$banks, imm:$bound),
                    (V_MOV_B32_dpp $old, $x, $control, $rows, $banks, $bound)>;

def SetRegister : Pat<(setreg imm:$field, $x), (S_SETREG_B32 $x, (ashr (shl $field, 16), 16))>;
def SleepFor : Pat<(sleep_for $time), (S_SLEEP_VAR $time)>;
def TraceData : Pat<(trace_data $m0), (S_TTRACEDATA $m0)>;
def EndProgram : Pat<(end_program), (SI_END_WAVE)>;
def SendMessage : Pat<(sendmsg imm:$message, $m0), (S_SENDMSG $message, $m0)>;
def SendMessageAndHalt : Pat<(sendmsghalt imm:$message, $m0), (S_SENDMSGHALT $message, $m0)>;

foreach instruction = [V_INTERP_P1_F32, V_INTERP_P1_F32_16bank] in
  def Interpolate_#instruction : Pat<(interp_p1 $i, imm:$channel, imm:$attribute, $m0), (instruction $i, $attribute, $channel, $m0)>;
def InterpolateSecond : Pat<(interp_p2 $first, $j, imm:$channel, imm:$attribute, $m0),
                            (V_INTERP_P2_F32 $first, $j, $attribute, $channel, $m0)>;
def InterpolateMove : Pat<(interp_mov imm:$which, imm:$channel, imm:$attribute, $m0),
                          (V_INTERP_MOV_F32 $which, $attribute, $channel, $m0)>;

def InterpolateHalf : Pat<(interp_p1_f16 $i, imm:$channel, imm:$attribute, imm:$high, $m0),
                          (V_INTERP_P1LL_F16 $i, $attribute, $channel, (i32 (zext $high)), $m0)>;
def InterpolateHalfInTwo : Pat<(interp_p1_f16 $i, imm:$channel, imm:$attribute, imm:$high, $m0),
    (V_INTERP_P1LV_F16 $i, (V_INTERP_MOV_F32 2, $attribute, $channel, $m0), $attribute, $channel, (i32 (zext $high)), $m0)> {
  let Requires = [SixteenLdsBanks];
}
def InterpolateHalfSecond : Pat<(interp_p2_f16 $first, $j, imm:$channel, imm:$attribute, imm:$high, $m0),
                                (V_INTERP_P2_F16 $j, $first, $attribute, $channel, (i32 (zext $high)), $m0)>;

// The later stages fill in how long each of these waits.
def LoadParameter : Pat<(load_parameter imm:$channel, imm:$attribute, $m0), (LDS_PARAM_LOAD $attribute, $channel, 0, $m0)>;
def LoadParameterFromDs : Pat<(load_parameter imm:$channel, imm:$attribute, $m0), (DS_PARAM_LOAD $attribute, $channel, 0, 1, $m0)>;
foreach row = [["p10", 5], ["p2", 1]] in {
  defvar step = row[0];
  def Interpolate_#step : Pat<(!cast<Operation>("quad_"#step) $p, $i, $x),
                              (!cast<Instruction>("V_INTERP_"#!toupper(step)#"_F32_inreg") $p, $i, $x, 7)>;
  foreach name = [step, step#"_rtz"] in
    foreach high = [0, 1] in
      def Interpolate_#name#_#high : Pat<(!cast<Operation>("quad_"#name#"_f16") $p, $i, $x, !sub(0, high)),
          (!cast<Instruction>("V_INTERP_"#!toupper(name)#"_F16_F32_inreg") $p, $i, $x, !mul(high, row[1]), 7)>;
}

foreach row = [[EXP, 0], [EXP_DONE, -1]] in {
  defvar instruction = row[0];
  def Export_#instruction : Pat<(export imm:$target, imm:$enabled, $x, $y, $z, $w, row[1], imm:$valid),
                                (instruction $target, $x, $y, $z, $w, $valid, 0, $enabled)>;
  def ExportCompressed_#instruction : Pat<(export_compressed imm:$target, imm:$enabled, $x, $y, row[1], imm:$valid),
                                          (instruction $target, $x, $y, (i32 (undef)), (i32 (undef)), $valid, 1, $enabled)> {
    let Unless = [Gfx11Plus];
  }
}

// The 8-bit floats of CDNA.
foreach row = [["FP8", "_cdna", "fp8"], ["BF8", "_cdna", "bf8"], ["FP8", "_fnuz", "fp8_fnuz"], ["BF8", "_fnuz", "bf8_fnuz"]] in {
  defvar name = row[0]#row[1];
  defvar from = !cast<Instruction>("V_CVT_F32_"#name);
  defvar pair_from = !cast<Instruction>("V_CVT_PK_F32_"#name);
  foreach byte = [0, 1, 2, 3] in {
    defvar shift = !mul(byte, 8);
    def From_#name#_#byte : Pat<(!cast<Operation>("cvt_f32_"#row[2]) $x, byte), !if(byte, (from (V_LSHRREV_B32 shift, $x)), (from $x))>;
    def RoundTo_#name#_#byte : Pat<(!cast<Operation>("cvt_sr_"#row[2]) $x, $random, $old, byte),
                                   (!cast<Instruction>("V_CVT_SR_"#row[0]#"_F32"#row[1]) $x, $random, $old, byte)>;
  }
  foreach half = [0, 1] in {
    def PairFrom_#name#_#half : Pat<(!cast<Operation>("cvt_pk_f32_"#row[2]) $x, !sub(0, half)),
                                    !if(half, (pair_from (V_LSHRREV_B32 16, $x)), (pair_from $x))>;
    def PairTo_#name#_#half : Pat<(!cast<Operation>("cvt_pk_"#row[2]) $x, $y, $old, !sub(0, half)),
                                  (!cast<Instruction>("V_CVT_PK_"#row[0]#"_F32"#row[1]) $x, $y, $old, half)>;
  }
}
