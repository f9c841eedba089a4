// Everything that describes the GPUs: operations, features and instructions.

include "../ops/operations.td"
include "features.td"
include "rules/language.td"
include "instructions/formats.td"
include "instructions/pseudo.td"
include "instructions/control.td"
include "instructions/graphics.td"
include "instructions/access.td"
include "instructions/scalar_memory.td"
include "instructions/buffer.td"
include "instructions/flat.td"
include "instructions/lds.td"
