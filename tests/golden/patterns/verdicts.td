def Alike : Pat<(f32 (fadd $x, $y)), (V_ADD_F32 $y, $x)>;
def Doubled : Rewrite<(fmul $x, 2.0), (fadd $x, $x)>;
def Hooked : Pat<(i32 (load (LdsAddress $address, $offset))), (DS_READ_B32 $address, $offset)>;
def Signedness : Pat<(i32 (smin $x, $y)), (V_MIN_U32 $x, $y)>;
def Unmasked : Rewrite<(i32 (fshl $x, 0, $n)), (shl $x, $n)>;
def Narrow : Pat<(divergent (lshr $x, $n)), (V_LSHRREV_B32 $n, $x)>;
def Zeros : Rewrite<(f32 (fadd $x, 0.0)), $x>;
