// Instructions that only the compiler knows. mir/instruction.rs lists the operands of those that have any number.

class Pseudo<list<Operand> results = [], list<Operand> sources = []> : Instruction<"", "Pseudo", results, sources>;
/// Marks those that no pattern may select.
class Structural;
class Any<string name> : Operand<name, void, AnyRegister>;

def COPY : Pseudo<[Any<"dst">], [Any<"src0">]>, Structural;
def PHI : Pseudo<[Any<"dst">]>, Structural;
def REG_SEQUENCE : Pseudo<[Any<"dst">]>, Structural;
def IMPLICIT_DEF : Pseudo<[Any<"dst">]>, Structural { let EmitsNothing = 1; }

let SideEffects = 1 in {
  def INLINEASM : Pseudo, Structural {
    let Convergent = 1;
    let Roles = ["INLINE"];
  }
  def SI_CALL : Pseudo, Structural {
    let Convergent = 1;
    let Reads = [EXEC];
    let Writes = [SCC];
    let Roles = ["RETURN", "SALU"];
  }
  /// Its ordering and scope are those of the instruction's memory access.
  def ATOMIC_FENCE : Pseudo;
  def WAVE_BARRIER : Pseudo {
    let Convergent = 1;
    let EmitsNothing = 1;
  }
  /// The scheduler moves nothing across it. LLVM reads $value as the kinds of instruction that may cross.
  def SCHED_BARRIER : Pseudo<[], [Number]> { let EmitsNothing = 1; }
}

/// The address of a symbol, or of its entry in the global offset table.
def SI_PC_ADD_REL_OFFSET : Pseudo<[Sgpr<"dst", i64>], [Immediate<"value">]>, Structural {
  let Writes = [SCC];
  let Roles = ["SALU", "SCALAR_LOADS_ISSUED"];
}

// Divergent control flow.

class MaskFlow<list<Operand> results, list<Operand> sources> : Pseudo<results, sources> {
  let Reads = [EXEC];
  let Writes = [EXEC, SCC];
  let SideEffects = 1;
}
let Terminator = 1, Branch = 1 in {
  /// Keeps the lanes of $src0, and yields the others. It branches if none is kept.
  def SI_IF : MaskFlow<[Sgpr<"dst", mask>], [Sgpr<"src0", mask>, Label]>;
  def SI_ELSE : MaskFlow<[Sgpr<"dst", mask>], [Sgpr<"src0", mask>, Label]>;
  /// Turns off the lanes of $src0, and branches if any is left.
  def SI_LOOP : MaskFlow<[], [Sgpr<"src0", mask>, Label]>;
}
def SI_END_CF : MaskFlow<[], [Sgpr<"src0", mask>]>;
/// Adds the active lanes of $src0 to $src1.
def SI_IF_BREAK : Pseudo<[Sgpr<"dst", mask>], [Sgpr<"src0", mask>, Sgpr<"src1", mask>]> {
  let Writes = [SCC];
  let Convergent = 1;
}

let Terminator = 1, Barrier = 1, SideEffects = 1 in {
  def SI_RETURN : Pseudo { let Roles = ["RETURN"]; }
  /// A call whose callee returns to the function's own caller.
  def SI_TCRETURN : Pseudo, Structural { let Roles = ["RETURN"]; }
  /// Falls off the end of a shader, into whatever the driver puts there.
  def SI_RETURN_TO_EPILOG : Pseudo;
}

// Lanes of quads, and lanes that are off. The `lanes` stage replaces the first six.

/// Its operand is computed in whole quads; the same if anything else is; in all lanes; and in the quads of the lanes that are on.
foreach name = ["WQM", "SOFT_WQM", "STRICT_WWM", "STRICT_WQM"] in
  def ""#name : Pseudo<[Vgpr<"dst">], [Vgpr<"src0">]>, Structural {
    let Reads = [EXEC];
    let Convergent = 1;
    let EarlyClobber = !or(!eq(name, "STRICT_WWM"), !eq(name, "STRICT_WQM"));
  }
/// $src0 in the lanes that are on, and $src1 in the others. LLVM keeps the last operand for itself.
def V_SET_INACTIVE_B32 : Pseudo<[Vgpr<"dst">], [Operand<"src0", i32, VgprOrInline>, Operand<"src1", i32, VgprOrInline>,
                                                Sgpr<"src2", mask>]>, Structural {
  let Reads = [EXEC];
  let Convergent = 1;
  let MirSlots = [MirZero, MirSources[0], MirZero, MirSources[1], MirSources[2]];
}
/// The lanes that are no helpers.
def SI_LIVE_MASK : Pseudo<[Sgpr<"dst", mask>]>, Structural {
  let Reads = [EXEC];
  let SideEffects = 1;
}
/// Where $src0 fails, a pixel ends or becomes a helper. The wave ends with its last pixel.
foreach name = ["SI_KILL_I1_TERMINATOR", "SI_DEMOTE_I1"] in
  def ""#name : MaskFlow<[], [Operand<"src0", mask, SgprOrInline>]>, Structural {
    let Terminator = 1;
    let MirSlots = [MirSources[0], MirZero];
  }
/// Turns the helper lanes off. A function that has one starts with them on.
def SI_EXIT_WQM : Pseudo, Structural {
  let Reads = [EXEC];
  let SideEffects = 1;
}
