def Operation : Rewrite<(addd $x, 0), $x>;
def Opcode : Pat<(divergent (i32 (sub $x, $y))), (V_SUBB_U23 $x, $y, 0)>;
def Class : Rewrit<(or $x, 0), $x>;
def Field : Rewrite<(xor $x, 0), $x> { let Require = [Gfx9Plus]; }
def Gpu : Rewrite<(mul $x, 1), $x> { let Requires = [Gfx9plus]; }
def Later : Rewrite<(and $x, -1), $x> { let Before = [Operaton]; }
