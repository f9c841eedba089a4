// The generic operations: what DAG nodes compute, what rules match, and what instructions mean.

include "types.td"

/// Signatures are written for scalars. A `Lanewise` operation also takes vectors, all of one length.
class Operation<Type result, list<Type> operands> {
  Type Result = result;
  list<Type> Operands = operands;
  /// Names of intrinsics, without type suffixes, whose arguments are this operation's operands.
  list<string> Intrinsics = [];
  /// The meaning in other operations, over $src0, $src1 and so on. Unset where the evaluator knows it.
  dag Meaning = ?;
  /// The first two operands may change places.
  bit Commutative = 0;
  bit Lanewise = 0;
  /// The last operand type repeats any number of times.
  bit Variadic = 0;
  /// The node's first operand is a chain, which signatures and rules leave out.
  bit Chained = 0;
  /// The node is kept even if its value is unused, and is the chain of what follows.
  bit HasEffects = 0;
  /// The result depends on which lanes are active, so the node stays in its block.
  bit Convergent = 0;
  /// The payload describes an access.
  bit AccessesMemory = 0;
  bit SourceOfDivergence = 0;
  bit AlwaysUniform = 0;
  /// The node holds data besides its operands, so no rule can create it.
  bit Payload = 0;
  /// It takes no instruction of its own, so it may stand on the right of a pattern.
  bit Free = 0;
  /// For a conversion: whether the result is "narrower" or "wider" than the operand, or the "same" size.
  string ResultWidth = "";
}

class Pure<Type result, list<Type> operands, list<string> intrinsics = []> : Operation<result, operands> {
  let Intrinsics = intrinsics;
  let Lanewise = 1;
}
class Commuting<Type result, list<Type> operands, list<string> intrinsics = []> : Pure<result, operands, intrinsics> {
  let Commutative = 1;
}
class Ordered<Type result, list<Type> operands, list<string> intrinsics = []> : Operation<result, operands> {
  let Intrinsics = intrinsics;
  let Chained = 1;
}
class Effect<Type result, list<Type> operands, list<string> intrinsics = []> : Ordered<result, operands, intrinsics> {
  let HasEffects = 1;
}

include "structure.td"
include "integer.td"
include "float.td"
include "small_floats.td"
include "memory.td"
include "wave.td"
include "matrix.td"
include "block_products.td"
include "scaled_conversions.td"
