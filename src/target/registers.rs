//! Physical registers and register classes.

pub use super::banks::Bank;

/// A lane mask is a scalar class of the wave's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterClass {
    pub bank: Bank,
    pub dwords: u8,
}

impl RegisterClass {
    pub const SGPR: Self = Self::new(Bank::Scalar, 1);
    pub const VGPR: Self = Self::new(Bank::Vector, 1);

    pub const fn new(bank: Bank, dwords: u8) -> Self {
        Self { bank, dwords }
    }
}

/// One dword of the register file. Each bank has [`Bank::SPAN`] numbers, which follow the hardware's operand codes where all GPUs agree on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Physical(pub u16);

impl Physical {
    pub const VCC: Self = Self(106);
    pub const FLAT_SCRATCH: Self = Self(108);
    pub const XNACK_MASK: Self = Self(110);
    /// Stands for the four registers of an entry point's scratch descriptor until allocation places them.
    pub const SCRATCH_DESCRIPTOR: Self = Self(112);
    pub const M0: Self = Self(124);
    pub const NULL: Self = Self(125);
    pub const EXEC: Self = Self(126);
    /// ttmp0 to ttmp15.
    pub const TRAP_REGISTERS: Self = Self(128);
    pub const SHARED_BASE: Self = Self(234);
    pub const PRIVATE_BASE: Self = Self(236);
    /// No register: it stands for what a load into LDS has yet to write there.
    pub const LDS_CONTENTS: Self = Self(254);
    pub const SCC: Self = Self(253);
    /// A callable function's stack pointer, in bytes of the whole wave, or of one lane where scratch is architected.
    pub const STACK_POINTER: Self = Self::sgpr(32);
    pub const FRAME_POINTER: Self = Self::sgpr(33);
    pub const RETURN_ADDRESS: Self = Self::sgpr(30);
    /// One more than the largest number.
    pub const COUNT: usize = Bank::COUNT * Bank::SPAN as usize;

    pub const fn new(bank: Bank, number: u16) -> Self {
        Self(bank as u16 * Bank::SPAN + number)
    }

    pub const fn sgpr(number: u16) -> Self {
        Self::new(Bank::Scalar, number)
    }

    pub const fn vgpr(number: u16) -> Self {
        Self::new(Bank::Vector, number)
    }

    pub const fn bank(self) -> Bank {
        let index = (self.0 / Bank::SPAN) as usize;
        Bank::ALL[if index < Bank::COUNT { index } else { Bank::COUNT - 1 }]
    }

    /// The number within the bank.
    pub const fn number(self) -> u16 {
        self.0 % Bank::SPAN
    }

    /// Whether this is a scalar register with a name of its own.
    pub const fn is_special(self) -> bool {
        self.0 >= Self::VCC.0 && self.0 < Bank::SPAN
    }

    pub const fn plus(self, dwords: u16) -> Self {
        Self(self.0 + dwords)
    }

    #[inline]
    pub fn minus(self, dwords: u16) -> Option<Self> {
        (self.number() >= dwords).then(|| Self(self.0 - dwords))
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
