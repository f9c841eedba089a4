def Operation : Rewrite<(add $x), $x>;
def Opcode : Pat<(divergent (i32 (and $x, $y))), (V_AND_B32 $x)>;
def Wrapper : Rewrite<(nuw (sub $x, 0), $x), $x>;
def Macro : Rewrite<(or (low_ones $n, $n), 0), $n>;
def OneSide : Rewrite<(xor $x, 0)>;
