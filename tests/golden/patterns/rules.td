def Field : Pat<(divergent (i32 (and (one_use (lshr $x, $at)), imm:$mask))), (V_BFE_U32 $x, $at, (ctpop $mask))> {
  let When = [(is_low_mask $mask)];
}
def Byte : Pat<(divergent (i32 (and (one_use (lshr $x, $at)), 255))), (V_BFE_U32 $x, $at, 8)> { let Before = [Field]; }
def ThreeWay : Pat<(i32 (xor (xor $x, $y), $z)), (V_XOR3_B32 $x, $y, $z)> { let Requires = [Gfx10Plus]; }
def : Rewrite<(lshr (nuw (shl $x, $n)), $n), $x>;
