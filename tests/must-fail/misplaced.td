def InstructionMatched : Pat<(V_AND_B32 $x, $y), $x>;
def InstructionInRewrite : Rewrite<(i32 (and $x, $y)), (V_AND_B32 $x, $y)>;
def OperationInPattern : Pat<(i32 (sub $x, $y)), (add $x, $y)>;
def UsesInRewrite : Rewrite<(add (one_use (sub $x, $y)), $y), $x>;
def NoOperation : Rewrite<(i32 imm:$c), $c>;
def CreatesLoad : Rewrite<(i32 (lo $address)), (load $address)>;
def NewOperation : Pure<I, [I]>;
def Effect : Pat<(i32 (and $x, $y)), (DS_READ_B32 $x)>;
def Reserved : Pat<(i32 (or $x, $y)), (COPY $x)>;
