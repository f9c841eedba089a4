def AddShort : Pat<(uniform (i32 (add $x, imm:$c))), (S_ADDK_I32 $x, $c)>;
