//! What is known about a memory access. The DAG and MIR share the description.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Flat,
    Global,
    Local,
    Constant,
    Private,
    /// Reached through a descriptor.
    Buffer,
}

impl AddressSpace {
    const ALL: [Self; 6] = [Self::Flat, Self::Global, Self::Local, Self::Constant, Self::Private, Self::Buffer];

    /// LLVM's number for the address space.
    pub fn number(self) -> u32 {
        [0, 1, 3, 4, 5, 8][self as usize]
    }

    pub fn from_number(number: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|space| space.number() == number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl Ordering {
    const ALL: [Self; 7] = [
        Self::NotAtomic,
        Self::Unordered,
        Self::Monotonic,
        Self::Acquire,
        Self::Release,
        Self::AcquireRelease,
        Self::SequentiallyConsistent,
    ];

    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::SequentiallyConsistent)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease | Self::SequentiallyConsistent)
    }
}

/// The threads with which an atomic access synchronizes, fewest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    SingleThread,
    Wavefront,
    Workgroup,
    Agent,
    System,
}

impl Scope {
    const ALL: [Self; 5] = [Self::SingleThread, Self::Wavefront, Self::Workgroup, Self::Agent, Self::System];
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AccessFlags: u8 {
        const VOLATILE = 1 << 0;
        const NONTEMPORAL = 1 << 1;
        /// Nothing writes the memory while the function runs.
        const INVARIANT = 1 << 2;
        /// Nothing can have written the memory before this load, so the scalar cache may serve it.
        const UNCLOBBERED = 1 << 3;
        /// The object is reached through a `noalias` argument, so an access of any other origin misses it.
        const NOALIAS = 1 << 4;
        /// The address is in the global data share, which LDS instructions reach.
        const GDS = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryAccess {
    pub space: AddressSpace,
    /// The address is a multiple of two to this power.
    pub align_log2: u8,
    pub flags: AccessFlags,
    pub ordering: Ordering,
    pub scope: Scope,
    /// Where the pointer comes from: [`Self::UNKNOWN_OBJECT`], [`Self::SHARED_OBJECT`], or a number of its own for each
    /// `noalias` argument, global and alloca.
    pub object: u16,
}

impl MemoryAccess {
    /// The pointer may derive from anything.
    pub const UNKNOWN_OBJECT: u16 = 0;
    /// The pointer derives from an argument that is not `noalias`.
    pub const SHARED_OBJECT: u16 = 1;

    /// A plain access of an unknown object. `align` is a power of two.
    pub fn new(space: AddressSpace, align: u64) -> Self {
        Self {
            space,
            align_log2: align.trailing_zeros().min(31) as u8,
            flags: AccessFlags::empty(),
            ordering: Ordering::NotAtomic,
            scope: Scope::System,
            object: Self::UNKNOWN_OBJECT,
        }
    }

    pub fn align(self) -> u32 {
        1 << self.align_log2
    }

    pub fn is_volatile(self) -> bool {
        self.flags.contains(AccessFlags::VOLATILE)
    }

    pub fn is_atomic(self) -> bool {
        self.ordering != Ordering::NotAtomic
    }

    /// Neither volatile nor atomic.
    pub fn is_plain(self) -> bool {
        !self.is_volatile() && !self.is_atomic()
    }

    /// The access of the part that begins `bytes` further on.
    pub fn at_offset(self, bytes: u32) -> Self {
        Self { align_log2: self.align_log2.min(bytes.trailing_zeros() as u8), ..self }
    }

    /// The description as a node's payload.
    pub fn to_bits(self) -> u64 {
        let [low, high] = self.object.to_le_bytes();
        let (space, ordering, scope) = (self.space as u8, self.ordering as u8, self.scope as u8);
        u64::from_le_bytes([space, self.align_log2, self.flags.bits(), ordering, scope, low, high, 0])
    }

    pub fn from_bits(bits: u64) -> Self {
        let [space, align_log2, flags, ordering, scope, low, high, _] = bits.to_le_bytes();
        Self {
            space: AddressSpace::ALL[usize::from(space)],
            align_log2,
            flags: AccessFlags::from_bits_retain(flags),
            ordering: Ordering::ALL[usize::from(ordering)],
            scope: Scope::ALL[usize::from(scope)],
            object: u16::from_le_bytes([low, high]),
        }
    }
}
