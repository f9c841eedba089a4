def Extend : GCNPat<(i64 (zero_extend i32:$x)), (pair $x, 0)>;
def Long : Pat<(f32 (fadd $x, $y)), (V_ADD_F32_e64 $x, $y)>;
def Gated : Pat<(i32 (srl $x, $y)), (V_LSHRREV_B32 $y, $x)> { let SubtargetPredicate = isGFX9Plus; }
def shifted : PatFrag<(ins $x), (sra $x, 1)>;
