def General : Rewrite<(sub $x, $y), $x> { let Before = [Special]; }
def Special : Rewrite<(i32 (sub $x, 1)), $x>;
def BothUnits : Pat<(uniform (divergent (i32 (and $x, $y)))), (V_AND_B32 $x, $y)>;
def NoGpu : Pat<(i32 (or (or $x, $y), $z)), (V_OR3_B32 $x, $y, $z)> { let Requires = [Gfx7]; }
