def MayDiverge : Pat<(i32 (and $x, $y)), (S_AND_B32 $x, $y)>;
def Inside : Pat<(divergent (i32 (or (xor $x, $y), $z))), (V_OR_B32 (S_XOR_B32 $x, $y), $z)>;
