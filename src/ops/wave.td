// Operations across lanes, on the wave's state, and of the graphics pipeline. Lane operations take one dword.

class CrossLane<Type result, list<Type> operands, list<string> intrinsics = []> : Operation<result, operands> {
  let Intrinsics = intrinsics;
  let Convergent = 1;
}

let AlwaysUniform = 1 in {
  /// A mask of the wave's size.
  def ballot : CrossLane<I, [i1], ["llvm.amdgcn.ballot"]>;
  /// A mask in which each quad with any lane has all four.
  def whole_quads : CrossLane<I, [I], ["llvm.amdgcn.s.wqm"]>;
  def readfirstlane : CrossLane<i32, [i32], ["llvm.amdgcn.readfirstlane"]>;
  def readlane : CrossLane<i32, [i32, i32], ["llvm.amdgcn.readlane"]>;
}

let SourceOfDivergence = 1 in {
  def mbcnt_lo : Pure<i32, [i32, i32], ["llvm.amdgcn.mbcnt.lo"]>;
  def mbcnt_hi : Pure<i32, [i32, i32], ["llvm.amdgcn.mbcnt.hi"]>;
  /// Value, lane, and what the other lanes keep.
  def writelane : CrossLane<i32, [i32, i32, i32], ["llvm.amdgcn.writelane"]>;
  /// Old value, source, control, row mask, bank mask, bound control.
  def update_dpp : CrossLane<i32, [i32, i32, i32, i32, i32, i1], ["llvm.amdgcn.update.dpp"]>;
  /// Old value, source, the choices of the first and of the last eight lanes, "fetch inactive" and "bound control".
  def permlane16 : CrossLane<i32, [i32, i32, i32, i32, i1, i1], ["llvm.amdgcn.permlane16"]>;
  def permlanex16 : CrossLane<i32, [i32, i32, i32, i32, i1, i1], ["llvm.amdgcn.permlanex16"]>;
  /// The same, with each lane's own choice.
  def permlane16_var : CrossLane<i32, [i32, i32, i32, i1, i1], ["llvm.amdgcn.permlane16.var"]>;
  def permlanex16_var : CrossLane<i32, [i32, i32, i32, i1, i1], ["llvm.amdgcn.permlanex16.var"]>;
  def permlane64 : CrossLane<i32, [i32], ["llvm.amdgcn.permlane64"]>;
  def ds_swizzle : CrossLane<i32, [i32, i32], ["llvm.amdgcn.ds.swizzle"]>;
  def ds_permute : CrossLane<i32, [i32, i32], ["llvm.amdgcn.ds.permute"]>;
  def ds_bpermute : CrossLane<i32, [i32, i32], ["llvm.amdgcn.ds.bpermute"]>;

  def interp_p1 : Operation<f32, [f32, i32, i32, i32]> { let Intrinsics = ["llvm.amdgcn.interp.p1"]; }
  def interp_p2 : Operation<f32, [f32, f32, i32, i32, i32]> { let Intrinsics = ["llvm.amdgcn.interp.p2"]; }
  def interp_mov : Operation<f32, [i32, i32, i32, i32]> { let Intrinsics = ["llvm.amdgcn.interp.mov"]; }
  // The same for halves. The operand before m0 picks the high ones.
  def interp_p1_f16 : Operation<f32, [f32, i32, i32, i1, i32]> { let Intrinsics = ["llvm.amdgcn.interp.p1.f16"]; }
  def interp_p2_f16 : Operation<f16, [f32, f32, i32, i32, i1, i32]> { let Intrinsics = ["llvm.amdgcn.interp.p2.f16"]; }

  /// Channel, attribute, m0. The first three lanes of each quad get P0, P10 and P20.
  def load_parameter : CrossLane<f32, [i32, i32, i32], ["llvm.amdgcn.lds.param.load"]>;
  // Those lanes, a barycentric coordinate, and those lanes again or the first step's result.
  foreach step = ["p10", "p2"] in {
    def "quad_"#step : CrossLane<f32, [f32, f32, f32], ["llvm.amdgcn.interp.inreg."#step]>;
    foreach row = [["", "inreg."#step], ["_rtz", step#".rtz"]] in
      def "quad_"#step#row[0]#"_f16"
          : CrossLane<!if(!eq(step, "p2"), f16, f32), [f32, f32, f32, i1], ["llvm.amdgcn.interp."#row[1]#".f16"]>;
  }

  /// The first operand in the lanes that are on, and the second in the others.
  def set_inactive : CrossLane<i32, [i32, i32], ["llvm.amdgcn.set.inactive"]>;
  /// Whether the lane is no helper.
  def live_mask : Ordered<i1, [], ["llvm.amdgcn.live.mask", "llvm.amdgcn.ps.live"]>;
  /// The lane's bit of a mask.
  def lane_of_mask : CrossLane<i1, [I], ["llvm.amdgcn.inverse.ballot"]>;
}

// The operand, computed with helper lanes on; the same if anything else is; with all lanes on; and with the quads of the
// active lanes on.
def in_quads : CrossLane<i32, [i32], ["llvm.amdgcn.wqm"]>;
def in_quads_if_any : CrossLane<i32, [i32], ["llvm.amdgcn.softwqm"]>;
def in_whole_wave : CrossLane<i32, [i32], ["llvm.amdgcn.strict.wwm", "llvm.amdgcn.wwm"]>;
def in_active_quads : CrossLane<i32, [i32], ["llvm.amdgcn.strict.wqm"]>;

// Where the condition fails, a pixel ends, or becomes a helper.
def kill_pixels : Effect<void, [i1]>;
def demote : Effect<void, [i1]>;

/// Target, enabled channels, four values, done, valid mask.
def export : Effect<void, [i32, i32, T, T, T, T, i1, i1], ["llvm.amdgcn.exp"]>;
def export_compressed : Effect<void, [i32, i32, T, T, i1, i1], ["llvm.amdgcn.exp.compr"]>;

def barrier : Effect<void, [], ["llvm.amdgcn.s.barrier"]>;
// The two halves of a barrier, by its number.
def barrier_signal : Effect<void, [i32], ["llvm.amdgcn.s.barrier.signal"]>;
def barrier_wait : Effect<void, [i16], ["llvm.amdgcn.s.barrier.wait"]>;
/// Nothing is scheduled across it.
def schedule_barrier : Effect<void, [i32], ["llvm.amdgcn.sched.barrier"]>;
foreach counter = ["loadcnt", "storecnt", "dscnt", "kmcnt", "expcnt", "samplecnt", "bvhcnt"] in
  def "wait_"#counter : Effect<void, [i16], ["llvm.amdgcn.s.wait."#counter]>;
def delay_alu : Effect<void, [i32], ["llvm.amdgcn.s.delay.alu"]>;
def nop : Effect<void, [i16], ["llvm.amdgcn.s.nop"]>;
def halt : Effect<void, [i32], ["llvm.amdgcn.s.sethalt"]>;
/// Orders accesses in the compiler alone.
def wave_barrier : Effect<void, [], ["llvm.amdgcn.wave.barrier"]>;
def sleep : Effect<void, [i32], ["llvm.amdgcn.s.sleep"]>;
def sleep_for : Effect<void, [i32], ["llvm.amdgcn.s.sleep.var"]>;
/// The field of a hardware register, and its new value.
def setreg : Effect<void, [i32, i32], ["llvm.amdgcn.s.setreg"]>;
// A mark in the thread trace.
def trace_data : Effect<void, [i32], ["llvm.amdgcn.s.ttracedata"]>;
def trace_number : Effect<void, [i16], ["llvm.amdgcn.s.ttracedata.imm"]>;
def set_priority : Effect<void, [i16], ["llvm.amdgcn.s.setprio"]>;
def waitcnt : Effect<void, [i32], ["llvm.amdgcn.s.waitcnt"]>;
def incperflevel : Effect<void, [i32], ["llvm.amdgcn.s.incperflevel"]>;
def decperflevel : Effect<void, [i32], ["llvm.amdgcn.s.decperflevel"]>;
/// Message, and the value of m0.
def sendmsg : Effect<void, [i32, i32], ["llvm.amdgcn.s.sendmsg"]>;
def sendmsghalt : Effect<void, [i32, i32], ["llvm.amdgcn.s.sendmsghalt"]>;
/// Enters the trap handler with this number.
def trap : Effect<void, [i32]>;
/// Makes exactly the lanes of the mask active. Those that it turns off stay off when a divergent region ends.
def set_lanes : Effect<void, [I]>;
/// Ends the wave, wherever it stands.
def end_program : Effect<void, [], ["llvm.amdgcn.endpgm"]>;

let AlwaysUniform = 1 in {
  def memtime : Effect<i64, [], ["llvm.amdgcn.s.memtime", "llvm.readcyclecounter"]>;
  def memrealtime : Effect<i64, [], ["llvm.amdgcn.s.memrealtime", "llvm.readsteadycounter"]>;
  /// The answer to a message.
  def sendmsg_rtn : Effect<I, [i32], ["llvm.amdgcn.s.sendmsg.rtn"]>;
  def getreg : Effect<i32, [i32], ["llvm.amdgcn.s.getreg"]>;
  /// The rounding mode, by the numbers of C's `FLT_ROUNDS`. From 8 they say that `float` has another mode than the rest.
  def get_rounding : Effect<i32, [], ["llvm.get.rounding"]>;
  def getpc : Effect<i64, [], ["llvm.amdgcn.s.getpc"]>;
  /// The payload is the register.
  def read_register : Effect<I, []>;
}

def buffer_wbinvl1 : Effect<void, [], ["llvm.amdgcn.buffer.wbinvl1"]>;
def buffer_wbinvl1_sc : Effect<void, [], ["llvm.amdgcn.buffer.wbinvl1.sc"]>;
def buffer_wbinvl1_vol : Effect<void, [], ["llvm.amdgcn.buffer.wbinvl1.vol"]>;
def dcache_inv : Effect<void, [], ["llvm.amdgcn.s.dcache.inv"]>;
def dcache_inv_vol : Effect<void, [], ["llvm.amdgcn.s.dcache.inv.vol"]>;
def dcache_wb : Effect<void, [], ["llvm.amdgcn.s.dcache.wb"]>;
def dcache_wb_vol : Effect<void, [], ["llvm.amdgcn.s.dcache.wb.vol"]>;
