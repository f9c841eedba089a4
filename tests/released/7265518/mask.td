def FieldMask : Pat<(divergent (i32 (shl (add (shl 1, $width), -1), $offset))),
                    (V_BFM_B32 $width, $offset)>;
