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
/// A wait that the memory model asks for. It is dropped where nothing is pending.
def S_WAITCNT_soft : Sopp<"s_waitcnt", [Number]> { let Notation = "Waits"; }
/// Ends the wave in the middle of a block.
def SI_END_WAVE : Sopp<"s_endpgm">;
def S_BARRIER : Sopp<"s_barrier"> { let Convergent = 1; }
foreach name = ["SENDMSG", "SENDMSGHALT"] in
  def S_#name : Sopp<"s_"#!tolower(name), [Number]> {
    let SendsMessage = 1;
    let Notation = "Message";
    let Inputs = [M0];
    let Reads = [EXEC];
  }

let Requires = [Gfx10Plus] in {
  def S_WAITCNT_DEPCTR : Sopp<"s_waitcnt_depctr", [Number]> { let Notation = "Dependencies"; }
  foreach name = ["CLAUSE", "INST_PREFETCH"] in
    def S_#name : Sopp<"s_"#!tolower(name), [Number]>;
  foreach name = ["DENORM_MODE", "ROUND_MODE"] in
    def S_#name : Sopp<"s_"#!tolower(name), [Number]> {
      let Roles = !if(!eq(name, "DENORM_MODE"), ["DENORM_MODE"], []);
      let Reads = [MODE];
      let Writes = [MODE];
    }
  def S_CODE_END : Sopp<"s_code_end">;
  foreach suffix = ["", "_soft"] in
    def S_WAITCNT_VSCNT#suffix : Instruction<"s_waitcnt_vscnt", "Sopk", [], [Sgpr<"src0">, Number]> { let SideEffects = 1; }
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
