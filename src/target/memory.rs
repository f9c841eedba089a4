//! What a memory instruction does, and the way back from such a description to the opcode.

use super::instruction::Opcode;
use super::selection::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryClass {
    Scalar,
    ScalarBuffer,
    Buffer,
    TypedBuffer,
    /// The format comes from the descriptor.
    FormatBuffer,
    Flat,
    Global,
    /// The scratch_* instructions.
    Scratch,
    Lds,
    Image,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicKind {
    Swap,
    /// In LDS `Data` is the expected value and `Data1` the new one. Elsewhere `Data` holds both, the new one first.
    CompareSwap,
    /// `Data` is the new value and `Data1` the expected one.
    CompareStore,
    Add,
    Sub,
    And,
    Or,
    Xor,
    Smin,
    Smax,
    Umin,
    Umax,
    Inc,
    Dec,
    Fadd,
    Fmin,
    Fmax,
    /// On two halves, and on two bfloats.
    PackedFadd,
    PackedBfloatAdd,
    /// A difference, or the old value where that would be negative.
    SubIfAbove,
    /// A difference, or zero.
    SubSaturating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Load,
    Store,
    LoadIntoLds,
    Atomic { kind: AtomicKind, returns: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    /// Scalar loads: `_IMM`, `_IMM_ci`, `_SGPR` and `_SGPR_IMM`.
    Immediate,
    Literal,
    Sgpr,
    SgprImmediate,
    /// Buffer accesses, by their suffix.
    Offset,
    Offen,
    Idxen,
    Bothen,
    Addr64,
    /// The whole address is in VGPRs: flat, global, scratch and LDS accesses. Scratch also has `Immediate` and `Sgpr`.
    Vector,
    /// `_SADDR`: a base in SGPRs and an unsigned offset in one VGPR.
    ScalarBase,
    /// Two elements of LDS, with offsets that count elements, or 64 elements.
    Pair,
    Pair64,
}

/// How an access treats the halves of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    No,
    /// `_D16`: a load keeps the high half.
    Low,
    /// `_D16_HI`: the data is in the high half, and a load keeps the low one.
    High,
    /// 16-bit components, two to a register.
    Packed,
    /// 16-bit components, each in a register.
    Unpacked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryInfo {
    pub class: MemoryClass,
    pub action: Action,
    /// The size in memory; of one element for a pair. Zero for typed and format accesses.
    pub bytes: u8,
    /// Of typed and format accesses; zero for the others.
    pub components: u8,
    /// A load of less than a dword extends the sign.
    pub signed: bool,
    pub half: Half,
    pub addressing: Addressing,
    /// A dword after the data of a buffer load tells whether the memory was there.
    pub has_status: bool,
}

impl MemoryInfo {
    pub const fn new(class: MemoryClass, action: Action, bytes: u8, addressing: Addressing) -> Self {
        Self { class, action, bytes, components: 0, signed: false, half: Half::No, addressing, has_status: false }
    }

    /// The first place to try in [`BY_MEMORY`].
    const fn slot(self) -> usize {
        let action = match self.action {
            Action::Load => 0,
            Action::Store => 1,
            Action::LoadIntoLds => 2,
            Action::Atomic { kind, returns } => 3 + 2 * kind as u8 + returns as u8,
        };
        let Self { class, bytes, components, signed, half, addressing, has_status, .. } = self;
        let key =
            [class as u8, action, bytes, components, signed as u8, half as u8, addressing as u8, has_status as u8];
        (u64::from_le_bytes(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
    }
}

bitflags::bitflags! {
    /// The bits of the `Policy` operand. With [`super::Feature::CacheScopes`] the first three are one hint. On every
    /// GPU the first makes an atomic return the old value.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct CachePolicy: i32 {
        const GLC = 1;
        const SLC = 2;
        const DLC = 4;
        const HINT = 7;
        /// How far the access has to reach. Without one of these, it may stay in the compute unit.
        const ENGINE_SCOPE = 8;
        const DEVICE_SCOPE = 16;
        const SYSTEM_SCOPE = 24;
    }
}

impl CachePolicy {
    /// The two bits of the scope, as a number.
    pub fn scope(self) -> u8 {
        (self.bits() / Self::ENGINE_SCOPE.bits()) as u8
    }

    pub fn of_scope(scope: u8) -> Self {
        Self::from_bits_truncate(i32::from(scope) * Self::ENGINE_SCOPE.bits())
    }
}

const SLOTS: usize = (2 * Opcode::COUNT).next_power_of_two();

/// A hash table with linear probing, filled at compile time.
static BY_MEMORY: [Option<Opcode>; SLOTS] = {
    let mut table = [None; SLOTS];
    let mut index = 0;
    while index < Opcode::COUNT {
        if let Some(memory) = Opcode::ALL[index].info().memory
            && !matches!(memory.class, MemoryClass::Image)
        {
            let mut slot = memory.slot();
            while table[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            table[slot] = Some(Opcode::ALL[index]);
        }
        index += 1;
    }
    table
};

impl Opcode {
    /// The instruction that does this, on any GPU. [`super::InstructionInfo::exists_on`] tells whether one GPU has it.
    pub fn find_memory(memory: MemoryInfo) -> Option<Self> {
        let mut candidates = (memory.slot()..).map_while(|slot| BY_MEMORY[slot % SLOTS]);
        candidates.find(|opcode| opcode.info().memory == Some(memory))
    }
}

impl Target {
    /// Whether one instruction updates so many bytes at an address in VGPRs, and gives what was there.
    pub fn has_atomic(self, class: MemoryClass, kind: AtomicKind, bytes: u8) -> bool {
        let update = MemoryInfo::new(class, Action::Atomic { kind, returns: true }, bytes, Addressing::Vector);
        Opcode::find_memory(update).is_some_and(|opcode| opcode.info().exists_on(self))
    }

    /// Whether scalar loads can give their offset in this way.
    pub fn has_scalar_loads(self, addressing: Addressing) -> bool {
        let load = MemoryInfo::new(MemoryClass::Scalar, Action::Load, 4, addressing);
        Opcode::find_memory(load).is_some_and(|opcode| opcode.info().exists_on(self))
    }
}
