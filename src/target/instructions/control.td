// Branches, waits, messages, and access to the wave's state.

multiclass OppositeBranches<string zero, string other, list<Implicit> inputs, list<Implicit> reads> {
  foreach tests = [[zero, other], [other, zero]] in
    def ""#tests[0] : Sopp<"s_cbranch_"#!tolower(tests[0]), [Label]> {
      let Inputs = inputs;
      let Reads = reads;
      let Opposite = !cast<Instruction>("S_CBRANCH_"#tests[1]);
    }
}

let Terminator = 1 in {
  let Branch = 1 in {
    def S_BRANCH : Sopp<"s_branch", [Label]> { let Barrier = 1; }
    defm S_CBRANCH_ : OppositeBranches<"SCC0", "SCC1", [SCC], []>;
    defm S_CBRANCH_ : OppositeBranches<"VCCZ", "VCCNZ", [VCC], []>;
    defm S_CBRANCH_ : OppositeBranches<"EXECZ", "EXECNZ", [], [EXEC]>;
  }
  let Barrier = 1, SideEffects = 1 in {
    def S_ENDPGM : Sopp<"s_endpgm", [Number]> { let Notation = "Optional"; }
    def S_SETPC_B64 : Instruction<"s_setpc_b64", "Sop1", [], [Sgpr<"src0", i64>]>;
  }
}

foreach name = ["NOP", "WAITCNT", "SLEEP", "SETPRIO", "SETHALT", "INCPERFLEVEL", "DECPERFLEVEL", "TRAP"] in
  def S_#name : Sopp<"s_"#!tolower(name), [Number]> { let Notation = !if(!eq(name, "WAITCNT"), "Waits", "Number"); }
def S_SLEEP_VAR : Instruction<"s_sleep_var", "Sop1", [], [Sgpr<"src0">]> {
  let Requires = [Gfx12Plus];
  let SideEffects = 1;
}
def S_TTRACEDATA : Sopp<"s_ttracedata"> {
  let Inputs = [M0];
  let Roles = ["MESSAGE_OR_GDS"];
}
def S_TTRACEDATA_IMM : Sopp<"s_ttracedata_imm", [Number]> {
  let Requires = [Gfx10Plus];
  let Notation = "Hexadecimal";
}
/// A wait that the memory model asks for. It is dropped where nothing is pending.
def S_WAITCNT_soft : Sopp<"s_waitcnt", [Number]> { let Notation = "Waits"; }
/// Ends the wave in the middle of a block.
def SI_END_WAVE : Sopp<"s_endpgm">;
let Convergent = 1 in {
  def S_BARRIER : Sopp<"s_barrier"> { let Unless = [Gfx12Plus]; }
  // The two halves of a barrier. That of the workgroup is number -1.
  let Requires = [Gfx12Plus] in {
    def S_BARRIER_SIGNAL_IMM : Instruction<"s_barrier_signal", "Sop1", [], [Operand<"src0", i32, SgprOrInline>]> {
      let SideEffects = 1;
    }
    def S_BARRIER_WAIT : Sopp<"s_barrier_wait", [Number]> { let Notation = "Signed"; }
  }
}
foreach name = ["SENDMSG", "SENDMSGHALT"] in
  def S_#name : Sopp<"s_"#!tolower(name), [Number]> {
    let SendsMessage = 1;
    let Notation = "Message";
    let Inputs = [M0];
    let Reads = [EXEC];
  }

let Requires = [Gfx10Plus] in {
  def S_WAITCNT_DEPCTR : Sopp<"s_waitcnt_depctr", [Number]> { let Notation = "Dependencies"; }
  def S_CLAUSE : Sopp<"s_clause", [Number]> { let Notation = "Hexadecimal"; }
  def S_INST_PREFETCH : Sopp<"s_inst_prefetch", [Number]> { let Unless = [Gfx12Plus]; }
  def S_WAIT_IDLE : Sopp<"s_wait_idle">;
  foreach name = ["DENORM_MODE", "ROUND_MODE"] in
    def S_#name : Sopp<"s_"#!tolower(name), [Number]> {
      let Roles = !if(!eq(name, "DENORM_MODE"), ["DENORM_MODE"], []);
      let Reads = [MODE];
      let Writes = [MODE];
    }
  def S_CODE_END : Sopp<"s_code_end">;
  foreach row = [["VSCNT", ""], ["VSCNT", "_soft"], ["EXPCNT", ""]] in
    def S_WAITCNT_#row[0]#row[1] : Instruction<"s_waitcnt_"#!tolower(row[0]), "Sopk", [], [Sgpr<"src0">, Number]> {
      let Unless = [Gfx12Plus];
      let SideEffects = 1;
    }
}

let Requires = [Gfx11Plus] in {
  def S_DELAY_ALU : Sopp<"s_delay_alu", [Number]> { let Notation = "Delay"; }
  // The answer to the message arrives as a scalar load's result does.
  foreach type = [i32, i64] in
    def S_SENDMSG_RTN_B#type.Bits : Instruction<"s_sendmsg_rtn_b"#type.Bits, "Sop1", [Sgpr<"dst", type>], [Number]> {
      let SideEffects = 1;
      let SendsMessage = 1;
      let Notation = "Message";
    }
}

// From gfx12 each counter has its own wait.
let Requires = [Gfx12Plus], Notation = "Hexadecimal" in {
  foreach name = ["LOADCNT", "STORECNT", "DSCNT", "KMCNT", "EXPCNT", "SAMPLECNT", "BVHCNT", "LOADCNT_DSCNT",
                  "STORECNT_DSCNT"] in
    def S_WAIT_#name : Sopp<"s_wait_"#!tolower(name), [Number]>;
  foreach name = ["LOADCNT", "STORECNT", "DSCNT", "KMCNT"] in
    def S_WAIT_#name#_soft : Sopp<"s_wait_"#!tolower(name), [Number]>;
}

let SideEffects = 1 in {
  def S_GETPC_B64 : Instruction<"s_getpc_b64", "Sop1", [Sgpr<"dst", i64>]>;
  def S_SWAPPC_B64 : Instruction<"s_swappc_b64", "Sop1", [Sgpr<"dst", i64>], [Sgpr<"src0", i64>]>;
  let Reads = [MODE], Notation = "HardwareRegister" in {
    def S_GETREG_B32 : Instruction<"s_getreg_b32", "Sopk", [Sgpr<"dst">], [Number]> { let Roles = ["GETREG"]; }
    let Writes = [MODE], Roles = ["SETREG"] in {
      def S_SETREG_B32 : Instruction<"s_setreg_b32", "Sopk", [], [Sgpr<"src0">, Number]>;
      def S_SETREG_IMM32_B32 : Instruction<"s_setreg_imm32_b32", "Sopk", [], [Operand<"src0", i32, LiteralField>, Number]>;
    }
  }
}

// Moves between lanes.

def V_NOP : Instruction<"v_nop", "Vop1"> {
  bit Short = 1;
  bit Long = 1;
  let Roles = ["IDLE"];
  let Reads = [EXEC];
  let SideEffects = 1;
}

let Convergent = 1 in {
  def V_READFIRSTLANE_B32 : Instruction<"v_readfirstlane_b32", "Vop1", [Sgpr<"dst">], [Vgpr<"src0">]> {
    let Roles = ["READS_LANE"];
    let Reads = [EXEC];
  }
  /// Exchanges the halves of a wave64. In wave32 it does nothing.
  def V_PERMLANE64_B32 : Instruction<"v_permlane64_b32", "Vop1", [Vgpr<"dst">], [Vgpr<"src0">]> {
    let Requires = [Gfx11Plus];
    let Roles = ["PERMUTES_LANES"];
    let Reads = [EXEC];
  }
  def V_READLANE_B32 : Instruction<"v_readlane_b32", "Vop3", [Sgpr<"dst">], [Vgpr<"src0">, Operand<"src1", i32, SgprOrInline>]> {
    let Roles = ["SELECTS_LANE", "READS_LANE"];
    let IgnoresExec = 1;
  }
  def V_WRITELANE_B32 : Instruction<"v_writelane_b32", "Vop3", [Vgpr<"dst">],
                                    [Operand<"src0", i32, SgprOrInline>, Operand<"src1", i32, SgprOrInline>, Vgpr<"old">]> {
    let Tied = "old";
    let Roles = ["SELECTS_LANE"];
    let IgnoresExec = 1;
  }
}
