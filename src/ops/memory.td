// Memory operations. The payload of each describes the access. An address is an i32 in LDS and scratch, and else an i64.

class MemoryRead<Type result, list<Type> operands> : Ordered<result, operands> { let AccessesMemory = 1; }
class MemoryEffect<Type result, list<Type> operands> : Effect<result, operands> { let AccessesMemory = 1; }

/// A volatile or atomic load has effects; a plain one has none.
def load : MemoryRead<T, [I]>;
/// Value, address.
def store : MemoryEffect<void, [T, I]>;

/// A load through the scalar cache. Legalization makes it.
def scalar_load : MemoryRead<T, [i64]>;

// Accesses of less than a dword. Legalization makes them.
foreach size = ["u8", "i8", "u16", "i16"] in
  def "load_"#size : MemoryRead<i32, [I]>;
foreach size = ["b8", "b16"] in
  def "store_"#size : MemoryEffect<void, [i32, I]>;

defvar AtomicKinds = ["swap", "add", "sub", "and", "or", "xor", "smin", "smax", "umin", "umax", "inc", "dec"];

let SourceOfDivergence = 1 in {
  // Value, address. They yield what was there before.
  foreach kind = AtomicKinds in
    def "atomic_"#kind : MemoryEffect<I, [I, J]>;
  foreach kind = ["fadd", "fmin", "fmax"] in
    def "atomic_"#kind : MemoryEffect<F, [F, J]>;
  // Two floats of 16 bits, carried as one word.
  foreach kind = ["pk_add_f16", "pk_add_bf16"] in
    def "atomic_"#kind : MemoryEffect<i32, [i32, J]>;
  /// New value, expected value, address.
  def atomic_cmpswap : MemoryEffect<I, [I, I, J]>;
}
def fence : MemoryEffect<void, []>;

/// Descriptor, byte offset, cache policy.
def sbuffer_load : MemoryRead<T, [v4i32, i32, i32]>;

// Scalar loads of less than a dword. Legalization makes them.
foreach size = ["u8", "i8", "u16", "i16"] in {
  def "scalar_load_"#size : MemoryRead<i32, [i64]>;
  def "sbuffer_load_"#size : MemoryRead<i32, [v4i32, i32, i32]>;
}

// A buffer access ends with these operands: descriptor, index (or none), byte offset, scalar offset, cache policy (the
// bits that the GPU has), and 1 if the buffer may be swizzled. A typed access then has its format.
defvar BufferPlace = [v4i32, i32, i32, i32, i32, i32];

def buffer_load : MemoryRead<T, BufferPlace>;
def buffer_store : MemoryEffect<void, !listconcat([T], BufferPlace)>;
foreach size = ["u8", "i8", "u16", "i16"] in
  def "buffer_load_"#size : MemoryRead<i32, BufferPlace>;
foreach size = ["b8", "b16"] in
  def "buffer_store_"#size : MemoryEffect<void, !listconcat([i32], BufferPlace)>;

// The data has one to four components, of 32 or 16 bits.
def buffer_load_format : MemoryRead<T, BufferPlace>;
def buffer_store_format : MemoryEffect<void, !listconcat([T], BufferPlace)>;
def tbuffer_load : MemoryRead<T, !listconcat(BufferPlace, [i32])>;
def tbuffer_store : MemoryEffect<void, !listconcat([T], BufferPlace, [i32])>;

// Legalization makes these from the ones above with 16-bit components. The last operand counts the components.
def buffer_load_d16 : MemoryRead<T, !listconcat(BufferPlace, [i32])>;
def buffer_store_d16 : MemoryEffect<void, !listconcat([T], BufferPlace, [i32])>;
def tbuffer_load_d16 : MemoryRead<T, !listconcat(BufferPlace, [i32, i32])>;
def tbuffer_store_d16 : MemoryEffect<void, !listconcat([T], BufferPlace, [i32, i32])>;

let SourceOfDivergence = 1 in {
  foreach kind = AtomicKinds in
    def "buffer_atomic_"#kind : MemoryEffect<I, !listconcat([I], BufferPlace)>;
  // Floats are carried as their bits: one of 32 or of 64, or two of 16.
  foreach kind = ["fadd", "fmin", "fmax", "pk_add_f16", "pk_add_bf16", "cond_sub"] in
    def "buffer_atomic_"#kind : MemoryEffect<I, !listconcat([I], BufferPlace)>;
  /// New value, expected value.
  def buffer_atomic_cmpswap : MemoryEffect<I, !listconcat([I, I], BufferPlace)>;
}

// Each lane loads so many bytes into its own part of LDS, which begins at the uniform LDS address plus the offset.

/// Address, LDS address, bytes, offset, cache policy.
def global_to_lds : Effect<void, [i64, i32, i32, i32, i32]>;
/// Descriptor, LDS address, bytes, index (or none), byte offset, scalar offset, offset, cache policy, swizzling.
def buffer_to_lds : Effect<void, [v4i32, i32, i32, i32, i32, i32, i32, i32, i32]>;

// Loads from LDS that exchange items of so many bits between lanes.
foreach row = [[4, 64], [6, 96], [8, 64], [16, 64]] in
  def "transposed_b"#row[0] : Effect<T, [i32], ["llvm.amdgcn.ds.read.tr"#row[0]#".b"#row[1]]> {
    let Convergent = 1;
    let SourceOfDivergence = 1;
  }

// The instruction that the first operand numbers. The others are its sources in the order of its record, and then m0 or
// its further operands.
let Variadic = 1 in {
  def machine_read : MemoryRead<T, [U]>;
  def machine_effect : MemoryEffect<T, [U]>;
  def machine_update : MemoryEffect<T, [U]> { let SourceOfDivergence = 1; }
}
