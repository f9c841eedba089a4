include "included/back.td"
