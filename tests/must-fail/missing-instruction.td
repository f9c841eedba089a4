// gfx900 has no v_xor3_b32.
def ThreeWay : Pat<(divergent (i32 (xor (xor $x, $y), $z))), (V_XOR3_B32 $x, $y, $z)>;
def SaysSo : Pat<(divergent (i32 (xor (xor $x, $y), -1))), (V_XNOR_B32 $x, $y)> { let Requires = [Fmac32]; }
