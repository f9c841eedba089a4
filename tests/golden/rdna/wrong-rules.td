// The first is right only while all lanes are on, and the second only in wave32.
def IgnoresFetch : Pat<(permlanex16 $old, $x, $low, $high, -1, 0), (V_PERMLANEX16_B32 $x, $low, $high, $old, 0)>;
def ExchangesNothing : Pat<(permlane64 $x), $x> { let Requires = [Gfx11Plus]; }
