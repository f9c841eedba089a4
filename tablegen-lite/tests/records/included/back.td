include "../cyclic-include.td"
