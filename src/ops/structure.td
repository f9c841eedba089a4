// Leaves, the parts of values, and control flow.

/// The payload holds the bits. Wider and vector constants are assembled from these.
def constant : Operation<T, []> { let Payload = 1; }
/// Any value: LLVM's undef and poison.
def undef : Operation<T, []> { let Free = 1; }
/// An optional operand that is left out.
def none : Operation<i32, []>;
/// The chain with which a block begins.
def entry : Operation<void, []> { let Payload = 1; }
/// A block parameter.
def parameter : Operation<T, []> { let Payload = 1; }
/// A register that holds an argument on entry. The payload is the register.
def argument : Operation<i32, []> { let Payload = 1; }
/// A value that the hardware or the caller provides. The payload says which.
def input : Operation<I, []> { let Payload = 1; }
/// The address of a global or of a function, or one half of it. The payload is its place in the function's symbols.
def symbol : Operation<I, []> { let Payload = 1; }
/// The last word of a descriptor for global memory, which depends on the triple. Only a pattern's result has it.
def global_format : Operation<i32, []> { let Free = 1; }
/// The private address of a callable function's frame. An entry point's frame is at 0.
def stack_base : Operation<i32, []>;
/// The high word of the flat addresses of LDS and of scratch, from gfx9.
def shared_aperture : Operation<i32, []>;
def private_aperture : Operation<i32, []>;

/// The operand. No rewrite looks through it, so that the parts of an address stay apart.
def anchor : Operation<I, [I]>;
/// The first operand, which is known to fit so many bits as an unsigned or a signed number.
def assume_unsigned : Operation<I, [I, i32]>;
def assume_signed : Operation<I, [I, i32]>;

def select : Pure<T, [i1, T, T]>;
def freeze : Pure<T, [T]> { let Free = 1; }
/// The same bits as another type. The first lane is lowest.
def bitcast : Operation<T, [U]> { let Free = 1; let ResultWidth = "same"; }
let Free = 1 in {
  def pair : Operation<i64, [i32, i32]> { let Meaning = (or (zext $src0), (shl (zext $src1), 32)); }
  def lo : Operation<i32, [i64]> { let Meaning = (trunc $src0); }
  def hi : Operation<i32, [i64]> { let Meaning = (trunc (lshr $src0, 32)); }
}
/// The low halves of two words, the first lowest.
def pack : Operation<i32, [i32, i32]> { let Meaning = (or (and $src0, 0xffff), (shl $src1, 16)); }

def build_vector : Operation<T, [U]> { let Variadic = 1; let Free = 1; }
/// Vector, index.
def extract : Operation<T, [U, i32]> { let Free = 1; }
/// Vector, element, index.
def insert : Operation<T, [T, U, i32]>;

// Terminators. Their targets, with the arguments for each, are the block's edges.
def jump : Effect<void, []>;
/// Takes the first edge if the uniform condition holds, else the second.
def branch : Effect<void, [i1]>;
/// Enters a divergent region by the first edge; the second skips it. Yields the saved mask.
def divergent_if : Effect<I, [i1]> { let AlwaysUniform = 1; }
def divergent_else : Effect<I, [I]> { let AlwaysUniform = 1; }
/// Takes the first edge, to the header, while a lane is left; then the second.
def divergent_loop : Effect<void, [I]>;
/// The operands are the dwords of the result, in the order of the function's result registers.
def ret : Effect<void, [i32]> { let Variadic = 1; }
def unreachable : Effect<void, []>;

/// Adds the lanes in which the condition holds to the mask of those that have left the loop.
def if_break : Effect<I, [i1, I]> { let AlwaysUniform = 1; }
def end_cf : Effect<void, [I]>;
/// A value as each lane last saw it in a divergent loop.
def leave_loop : Pure<T, [T]> { let Convergent = 1; let SourceOfDivergence = 1; }
/// The second operand in the active lanes, and the first in the others.
def merge_lanes : Pure<i1, [i1, i1]> { let Convergent = 1; let SourceOfDivergence = 1; }

/// The payload is the statement's place in the function's inline assembly; each operand is one input, as i32, i64 or
/// a vector of i32 (i1 for a lane mask).
def inline_asm : Effect<void, [T]> { let Variadic = 1; }
/// An output of the statement that is the chain. The payload is its number.
def asm_output : Ordered<T, []>;

/// The payload is the call's place among the function's. The operands are the dwords that go in its registers.
def call : Effect<void, [i32]> { let Variadic = 1; }
/// A dword of the result of the call that is the chain. The payload is its number.
def call_result : Ordered<i32, []>;
/// The private address at which the stack is free, and a new one.
def stack_top : Ordered<i32, []>;
def set_stack_top : Effect<void, [i32]>;
