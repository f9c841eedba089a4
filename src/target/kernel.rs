//! What a runtime is told about a kernel: its arguments, the hidden ones after them, and the front end's notes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Value,
    /// A pointer into the address space of this number.
    Pointer(u32),
    Image,
    Sampler,
    Queue,
    Pipe,
}

/// An explicit argument, as the code object's metadata describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelArgument {
    pub name: Option<Box<str>>,
    pub offset: u32,
    pub bytes: u32,
    pub kind: ArgumentKind,
    /// The alignment of what a pointer into LDS points at.
    pub pointee_align: u32,
    pub type_name: Option<Box<str>>,
    /// What the source declares, and what the code does.
    pub access: Option<Access>,
    pub actual_access: Option<Access>,
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

impl Access {
    pub const ALL: [Self; 3] = [Self::ReadOnly, Self::WriteOnly, Self::ReadWrite];

    /// As OpenCL and the metadata spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::WriteOnly => "write_only",
            Self::ReadWrite => "read_write",
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u8 {
        const CONST = 1 << 0;
        const RESTRICT = 1 << 1;
        const VOLATILE = 1 << 2;
        const PIPE = 1 << 3;
    }
}

impl Qualifiers {
    /// Each with its word in OpenCL and its key in the metadata.
    pub const NAMES: [(Self, &str, &str); 4] = [
        (Self::CONST, "const", ".is_const"),
        (Self::RESTRICT, "restrict", ".is_restrict"),
        (Self::VOLATILE, "volatile", ".is_volatile"),
        (Self::PIPE, "pipe", ".is_pipe"),
    ];
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelArguments {
    pub explicit: Vec<KernelArgument>,
    /// Where the implicit arguments begin, if the kernel reads them.
    pub implicit_offset: Option<u32>,
    /// The code object is older than version 5.
    pub has_old_layout: bool,
    pub services: Services,
    pub bytes: u32,
    pub align: u32,
}

bitflags::bitflags! {
    /// The hidden arguments that a runtime provides only on request.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Services: u16 {
        const PRINTF = 1 << 0;
        const HOSTCALL = 1 << 1;
        const MULTIGRID = 1 << 2;
        const HEAP = 1 << 3;
        const DEFAULT_QUEUE = 1 << 4;
        const COMPLETION = 1 << 5;
        const DYNAMIC_LDS = 1 << 6;
        const APERTURES = 1 << 7;
        const QUEUE = 1 << 8;
    }
}

impl Services {
    /// Those that a kernel gets unless it has the attribute.
    pub const DECLINED_BY: [(Self, &str); 6] = [
        (Self::HOSTCALL, "amdgpu-no-hostcall-ptr"),
        (Self::HEAP, "amdgpu-no-heap-ptr"),
        (Self::MULTIGRID, "amdgpu-no-multigrid-sync-arg"),
        (Self::DEFAULT_QUEUE, "amdgpu-no-default-queue"),
        (Self::COMPLETION, "amdgpu-no-completion-action"),
        (Self::QUEUE, "amdgpu-no-queue-ptr"),
    ];
}

/// An implicit argument. The runtime fills it in if the metadata lists it.
#[derive(Clone, Copy, Debug)]
pub struct HiddenArgument {
    pub kind: &'static str,
    pub offset: u32,
    pub bytes: u32,
    /// It is listed for a kernel that has these.
    pub needs: Services,
}

const fn hidden(kind: &'static str, offset: u32, bytes: u32, needs: Services) -> HiddenArgument {
    HiddenArgument { kind, offset, bytes, needs }
}

const ALWAYS: Services = Services::empty();

/// From code object v5.
const HIDDEN_ARGUMENTS: [HiddenArgument; 23] = [
    hidden("hidden_block_count_x", 0, 4, ALWAYS),
    hidden("hidden_block_count_y", 4, 4, ALWAYS),
    hidden("hidden_block_count_z", 8, 4, ALWAYS),
    hidden("hidden_group_size_x", 12, 2, ALWAYS),
    hidden("hidden_group_size_y", 14, 2, ALWAYS),
    hidden("hidden_group_size_z", 16, 2, ALWAYS),
    hidden("hidden_remainder_x", 18, 2, ALWAYS),
    hidden("hidden_remainder_y", 20, 2, ALWAYS),
    hidden("hidden_remainder_z", 22, 2, ALWAYS),
    hidden("hidden_global_offset_x", 40, 8, ALWAYS),
    hidden("hidden_global_offset_y", 48, 8, ALWAYS),
    hidden("hidden_global_offset_z", 56, 8, ALWAYS),
    hidden("hidden_grid_dims", 64, 2, ALWAYS),
    hidden("hidden_printf_buffer", 72, 8, Services::PRINTF),
    hidden("hidden_hostcall_buffer", 80, 8, Services::HOSTCALL),
    hidden("hidden_multigrid_sync_arg", 88, 8, Services::MULTIGRID),
    hidden("hidden_heap_v1", 96, 8, Services::HEAP),
    hidden("hidden_default_queue", 104, 8, Services::DEFAULT_QUEUE),
    hidden("hidden_completion_action", 112, 8, Services::COMPLETION),
    hidden("hidden_dynamic_lds_size", 120, 4, Services::DYNAMIC_LDS),
    hidden("hidden_private_base", 192, 4, Services::APERTURES),
    hidden("hidden_shared_base", 196, 4, Services::APERTURES),
    hidden("hidden_queue_ptr", 200, 8, Services::QUEUE),
];

/// Those of code object v4, which lists every slot. Of the rows for one slot, the first that applies has it.
const OLD_HIDDEN_ARGUMENTS: [HiddenArgument; 12] = [
    hidden("hidden_global_offset_x", 0, 8, ALWAYS),
    hidden("hidden_global_offset_y", 8, 8, ALWAYS),
    hidden("hidden_global_offset_z", 16, 8, ALWAYS),
    hidden("hidden_printf_buffer", 24, 8, Services::PRINTF),
    hidden("hidden_hostcall_buffer", 24, 8, Services::HOSTCALL),
    hidden("hidden_none", 24, 8, ALWAYS),
    hidden("hidden_default_queue", 32, 8, Services::DEFAULT_QUEUE),
    hidden("hidden_none", 32, 8, ALWAYS),
    hidden("hidden_completion_action", 40, 8, Services::COMPLETION),
    hidden("hidden_none", 40, 8, ALWAYS),
    hidden("hidden_multigrid_sync_arg", 48, 8, Services::MULTIGRID),
    hidden("hidden_none", 48, 8, ALWAYS),
];

impl KernelArguments {
    /// The hidden arguments to list, with their offsets in the segment.
    pub fn hidden(&self) -> Vec<HiddenArgument> {
        let Some(start) = self.implicit_offset else { return Vec::new() };
        let layout = if self.has_old_layout { &OLD_HIDDEN_ARGUMENTS[..] } else { &HIDDEN_ARGUMENTS };
        let mut listed: Vec<_> = layout
            .iter()
            .map(|&argument| HiddenArgument { offset: start + argument.offset, ..argument })
            .filter(|argument| self.services.contains(argument.needs) && argument.offset + argument.bytes <= self.bytes)
            .collect();
        listed.dedup_by_key(|argument| argument.offset);
        listed
    }
}

/// What the metadata passes on from the front end to the runtime. None of it changes the code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelNotes {
    pub workgroup_hint: Option<[u32; 3]>,
    /// An OpenCL type, such as `float4`.
    pub vector_hint: Option<Box<str>>,
    /// The variable through which other kernels enqueue this one.
    pub runtime_handle: Option<Box<str>>,
    /// `init` or `fini`, for a kernel that the runtime runs when it loads or unloads the code object.
    pub kind: Option<&'static str>,
    pub most_workgroups: [Option<u32>; 3],
}
