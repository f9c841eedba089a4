def FloatInInteger : Rewrite<(add (fneg $x), $y), $y>;
def OtherResult : Rewrite<(i32 (trunc i64:$x)), $x>;
def WideOperand : Pat<(divergent (i64 (and $x, $y))), (V_AND_B32 $x, $y)>;
def Undetermined : Rewrite<(i32 (and $x, 255)), (zext (trunc $x))>;
def LargeLiteral : Rewrite<(i8 (add $x, 256)), $x>;
def WideningTrunc : Rewrite<(i64 (zext i32:$x)), (trunc $x)>;
def NotBoolean : Rewrite<(i32 (mul $x, imm:$c)), $x> { let When = [(ctpop $c)]; }
