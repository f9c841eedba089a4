//! What a function has to know of its own calls, and of its stack.
//!
//! The stack grows upward. A function that calls nothing has its frame at s32, and leaves that register alone. Any
//! other moves s32 past its frame, and finds the frame through s33, or in an entry point at address 0.

use super::{Convention, Interface, Physical, Target};

/// What a callable function may assume of its stack pointer.
pub const STACK_ALIGN_BYTES: u32 = 16;

/// What a function does with the stack pointer, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum StackUse {
    #[default]
    FrameOnly,
    /// It needs the end of its frame: callees have theirs there.
    Top,
    /// It sets the pointer in its body.
    Moved,
    /// It does so for allocas whose size is not known.
    Growing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The code of this name in the same file.
    Defined(Box<str>),
    /// Code that the linker finds.
    External(Box<str>),
    Indirect,
}

impl Callee {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Defined(name) | Self::External(name) => Some(name),
            Self::Indirect => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    pub callee: Callee,
    pub convention: Convention,
    /// The callee returns to the function's own caller.
    pub is_tail: bool,
    /// Until selection: the register of each dword that is passed, after the two of the callee's address, and of each
    /// that comes back.
    pub arguments: Vec<Physical>,
    pub results: Vec<Physical>,
    /// Of the arguments on the stack.
    pub stack_bytes: u32,
}

impl Interface {
    /// The conventions of the calls that return to the function, each once.
    pub fn called_conventions(&self) -> impl Iterator<Item = Convention> {
        let is_called =
            |convention: &Convention| self.calls.iter().any(|it| it.convention == *convention && !it.is_tail);
        [Convention::Callable, Convention::GraphicsCallable].into_iter().filter(is_called)
    }

    /// Whether a callable function finds its frame through s33.
    pub fn has_frame_pointer(&self) -> bool {
        self.stack > StackUse::FrameOnly && !self.convention.is_entry()
    }

    /// The register that a callable function's frame begins at.
    pub fn frame_register(&self) -> Physical {
        if self.has_frame_pointer() { Physical::FRAME_POINTER } else { Physical::STACK_POINTER }
    }

    /// Whether the register describes the function's stack, and so holds no value.
    #[inline]
    pub fn describes_stack(&self, register: Physical, target: Target) -> bool {
        match self.convention.is_entry() {
            true => register == Physical::STACK_POINTER && self.stack > StackUse::FrameOnly,
            false => target.is_stack_register(register) || register == self.frame_register(),
        }
    }
}
