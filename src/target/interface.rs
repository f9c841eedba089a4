//! What a function shares with whoever starts it: its convention, inputs, results and resources.

use super::calls::{CallSite, StackUse};
use super::conventions::Convention;
use super::entry::InputPlacement;
use super::kernel::{KernelArguments, KernelNotes};
use super::registers::{Bank, Physical};

/// The most SGPRs that a dispatch fills before the workgroup ids.
pub const MOST_USER_SGPRS: u8 = 16;

/// A value that the hardware or the caller provides. A kernel's enabled scalar inputs are packed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    ScratchDescriptor,
    DispatchPointer,
    QueuePointer,
    KernargPointer,
    DispatchId,
    FlatScratchInit,
    WorkgroupX,
    WorkgroupY,
    WorkgroupZ,
    ScratchWaveOffset,
    /// In a callable function, and on some GPUs in a kernel, this one register holds all three ids, ten bits each.
    WorkitemX,
    WorkitemY,
    WorkitemZ,
    /// Of a callable function. A kernel's implicit arguments follow its explicit ones.
    ImplicitArgumentPointer,
    /// Of a shader for mesa3d, before its arguments: the address of the driver's table, or in a compute shader the
    /// first half of the scratch descriptor.
    DriverTable,
    /// Of a callable function: its kernel's row in the tables of LDS addresses that an earlier link step has made.
    LdsKernelId,
}

impl Input {
    pub const ALL: [Self; 16] = [
        Self::ScratchDescriptor,
        Self::DispatchPointer,
        Self::QueuePointer,
        Self::KernargPointer,
        Self::DispatchId,
        Self::FlatScratchInit,
        Self::WorkgroupX,
        Self::WorkgroupY,
        Self::WorkgroupZ,
        Self::ScratchWaveOffset,
        Self::WorkitemX,
        Self::WorkitemY,
        Self::WorkitemZ,
        Self::ImplicitArgumentPointer,
        Self::DriverTable,
        Self::LdsKernelId,
    ];

    pub fn dwords(self) -> u8 {
        match self {
            Self::ScratchDescriptor => 4,
            Self::DispatchPointer
            | Self::QueuePointer
            | Self::KernargPointer
            | Self::DispatchId
            | Self::FlatScratchInit
            | Self::ImplicitArgumentPointer
            | Self::DriverTable => 2,
            _ => 1,
        }
    }

    pub fn is_per_lane(self) -> bool {
        matches!(self, Self::WorkitemX | Self::WorkitemY | Self::WorkitemZ)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputSet(u16);

impl InputSet {
    pub fn contains(self, input: Input) -> bool {
        self.0 & 1 << input as u16 != 0
    }

    pub fn insert(&mut self, input: Input) {
        self.0 |= 1 << input as u16;
    }

    pub fn remove(&mut self, input: Input) {
        self.0 &= !(1 << input as u16);
    }

    pub fn iter(self) -> impl Iterator<Item = Input> {
        Input::ALL.into_iter().filter(move |&input| self.contains(input))
    }
}

impl FromIterator<Input> for InputSet {
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Self {
        Self(inputs.into_iter().fold(0, |bits, input| bits | 1 << input as u16))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    Weak,
    Internal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Protected,
    Hidden,
}

/// A global or function whose address the code takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: Box<str>,
    pub relocation: Relocation,
}

/// How the code learns a symbol's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relocation {
    /// It adds the symbol's distance to the program counter.
    Relative,
    /// It reads the address from the global offset table.
    Got,
    /// A literal is one half of the address.
    Low,
    High,
    /// A literal is the symbol's whole value.
    Value,
}

/// Where an operand of inline assembly has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Scalar,
    Vector,
    Accumulator,
    /// In the registers that begin here.
    Fixed(Physical),
    /// An input in the registers of this output.
    Tied(u8),
    Immediate,
}

impl Constraint {
    /// The bank of an operand that is neither tied nor a constant.
    pub fn bank(self) -> Bank {
        match self {
            Self::Vector => Bank::Vector,
            Self::Accumulator => Bank::Accumulator,
            Self::Fixed(register) => register.bank(),
            Self::Scalar | Self::Tied(_) | Self::Immediate => Bank::Scalar,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AsmOutput {
    pub constraint: Constraint,
    pub dwords: u8,
    pub early_clobber: bool,
}

/// A statement of inline assembly. `$n` in its text counts the outputs and then the inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineAsm {
    pub text: Box<str>,
    pub outputs: Vec<AsmOutput>,
    pub inputs: Vec<Constraint>,
    /// Each dword that the statement overwrites.
    pub clobbers: Vec<Physical>,
}

impl InlineAsm {
    /// Whether the text has only comments. Front ends use that to keep optimizers from moving code.
    pub fn is_empty(&self) -> bool {
        self.text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with(';'))
    }

    /// Whether the text may reach lanes that are off: by writing to one lane, or by changing `exec`.
    pub fn may_ignore_exec(&self) -> bool {
        let text = self.text.to_ascii_lowercase();
        ["writelane", "exec"].iter().any(|word| text.contains(word))
    }
}

/// The builder fills this in; later stages add what they use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    pub name: Box<str>,
    /// Of its definition in the IR.
    pub location: crate::diagnostic::Location,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub convention: Convention,
    /// The alignment that the IR asks of the code, beyond what the convention needs.
    pub code_align_log2: u32,
    /// The inputs that have registers.
    pub inputs: InputSet,
    /// From the target, when the machine function is made.
    pub placement: InputPlacement,
    /// How many registers a shader's or callable function's arguments take, from the first of each bank.
    pub argument_sgprs: u16,
    pub argument_vgprs: u16,
    /// Where each dword of the result goes.
    pub results: Vec<Physical>,
    /// How many bits of each count, where that is known.
    pub result_bits: Vec<u8>,
    pub kernel_arguments: KernelArguments,
    /// How many dwords at the start of a kernel's arguments are in SGPRs too. Until selection, how many may be.
    pub preloaded_dwords: u8,
    pub kernel_notes: Option<Box<KernelNotes>>,
    /// The pixel-shader inputs that have registers, and those that the hardware fills.
    pub pixel_inputs_allocated: u32,
    pub pixel_inputs_enabled: u32,
    /// Without the variables that the driver places.
    pub lds_bytes: u32,
    /// The driver places some of the function's LDS variables.
    pub has_driver_lds: bool,
    /// The function is a [merged stage](super::Target::is_merged).
    pub is_merged: bool,
    /// From `"amdgpu-git-ptr-high"`: the high half of the address of PAL's table.
    pub table_high: Option<u32>,
    /// Bytes of scratch a lane: allocas, and after allocation spills too.
    pub frame_bytes: u32,
    pub frame_align: u32,
    /// Where the allocator has put the scratch descriptor, if the function has one.
    pub scratch_descriptor: Option<Physical>,
    /// How many dwords of each bank the allocator spilled.
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// Bytes of a callable function's arguments that lie on the stack, below its own frame.
    pub stack_argument_bytes: u32,
    /// A private pointer becomes flat.
    pub uses_flat_scratch: bool,
    /// The most work-items in a workgroup, and the least.
    pub workgroup_limit: u32,
    pub least_workgroup: u32,
    pub required_workgroup: Option<[u32; 3]>,
    pub uniform_workgroups: bool,
    /// From `"amdgpu-num-sgpr"`, `"amdgpu-num-vgpr"` and the first of `"amdgpu-waves-per-eu"`.
    pub sgpr_limit: Option<u16>,
    pub vgpr_limit: Option<u16>,
    pub least_waves: Option<u8>,
    /// From `"wavesel-buffer-align"`.
    pub buffer_align: Option<u32>,
    /// From `"amdgpu-shrink-buggy-sbuffer-opcodes"`.
    pub shrink_sbuffer: bool,
    /// A pixel shader may end without an export.
    pub may_skip_export: bool,
    /// What the global data share has for the function, in bytes.
    pub gds_bytes: u32,
    /// The first of two lane masks that hold no values: one keeps exec for a moment, and the next has the live lanes.
    /// The SGPR after them keeps SCC for a moment.
    pub lane_masks: Option<Physical>,
    /// The VGPRs whose values live in lanes that are off. The allocator leaves them alone.
    pub whole_wave_vgprs: Vec<Physical>,
    pub symbols: Vec<Symbol>,
    pub inline_asm: Vec<InlineAsm>,
    pub calls: Vec<CallSite>,
    pub stack: StackUse,
    /// Bytes of scratch a lane that the callees take, beyond the frame. Known once all functions are laid out.
    pub callee_stack_bytes: u32,
    /// Recursion, unknown callees or variable allocas may take more, which the runtime has to provide.
    pub has_dynamic_stack: bool,
    /// From `"wavesel-stack-size"`: what those get where no runtime can be told.
    pub assumed_stack_bytes: Option<u32>,
}

impl Interface {
    /// Whether no wave has a second lane, so that every value is uniform.
    pub fn has_one_lane(&self) -> bool {
        self.convention == Convention::Kernel && self.workgroup_limit == 1
    }

    /// The registers that the `lanes` stage has taken.
    pub fn lane_registers(&self, mask_dwords: u8) -> impl Iterator<Item = Physical> {
        let masks = self
            .lane_masks
            .into_iter()
            .flat_map(move |first| (0..=2 * u16::from(mask_dwords)).map(move |at| first.plus(at)));
        masks.chain(self.whole_wave_vgprs.iter().copied())
    }

    /// The first register of an input that is in [`Self::inputs`].
    pub fn register_of(&self, input: Input) -> Physical {
        match input {
            Input::WorkgroupX if self.placement.has_ids_in_trap_registers => return Physical::WORKGROUP_X,
            Input::WorkgroupY | Input::WorkgroupZ if self.placement.has_ids_in_trap_registers => {
                return Physical::WORKGROUP_Y_AND_Z;
            }
            _ => {}
        }
        if !self.convention.is_entry() {
            let given = self.convention.registers().inputs.iter().find(|&&(other, _)| other == input);
            return given.map_or(Physical::sgpr(0), |&(_, register)| register);
        }
        if input.is_per_lane() {
            let axis = input as u16 - Input::WorkitemX as u16;
            return Physical::vgpr(if self.placement.packs_workitem_ids { 0 } else { axis });
        }
        match input {
            Input::DriverTable => return Physical::sgpr(0),
            Input::ScratchWaveOffset if self.is_merged => return Physical::MERGED_WAVE_OFFSET,
            _ => {}
        }
        let before = self.inputs.iter().take_while(|&other| other != input);
        let padding = if input as u8 >= Input::WorkgroupX as u8 { self.further_user_sgprs() } else { 0 };
        Physical::sgpr(self.argument_sgprs + padding + before.map(|other| u16::from(other.dwords())).sum::<u16>())
    }

    /// Where the first preloaded dword is.
    pub fn first_preloaded(&self) -> Physical {
        let before = self.inputs.iter().take_while(|&input| (input as u8) < Input::WorkgroupX as u8);
        Physical::sgpr(before.map(|input| u16::from(input.dwords())).sum())
    }

    /// The SGPRs between a kernel's inputs and its workgroup ids: preloaded arguments, or padding.
    pub fn further_user_sgprs(&self) -> u16 {
        let least = if self.convention == Convention::Kernel { self.placement.least_sgprs } else { 0 };
        let scalars = self.inputs.iter().filter(|input| !input.is_per_lane());
        least.saturating_sub(scalars.map(|input| u16::from(input.dwords())).sum()) + u16::from(self.preloaded_dwords)
    }
}
