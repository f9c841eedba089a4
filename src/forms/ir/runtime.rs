//! What a module and its kernels say to the runtime or the driver, in metadata.

use super::{GlobalId, Type};
use crate::diagnostic::Location;

/// From the module's flags and named metadata.
#[derive(Clone, Debug, Default)]
pub struct RuntimeMetadata {
    /// The module flag `amdhsa_code_object_version`, such as 500, and where it stands.
    pub code_object_version: Option<(u64, Location)>,
    /// `!opencl.ocl.version`.
    pub opencl_version: Option<[u32; 2]>,
    /// `!llvm.printf.fmts`, which a module has if its kernels print into a buffer.
    pub printf_formats: Option<Vec<String>>,
    pub pal: Option<PalMetadata>,
}

impl RuntimeMetadata {
    /// The version of the code object, such as 5.
    pub fn code_object(&self) -> u64 {
        self.code_object_version.map_or(5, |(version, _)| version / 100)
    }

    pub fn has_old_code_object(&self) -> bool {
        self.code_object() < 5
    }
}

/// The front end's description of a PAL pipeline, to which the back end adds.
#[derive(Clone, Debug)]
pub enum PalMetadata {
    /// `!amdgpu.pal.metadata.msgpack`, and where it stands.
    MessagePack(Vec<u8>, Location),
    /// `!amdgpu.pal.metadata`, the older form: the numbers and values of registers.
    Registers(Vec<(u32, u32)>),
}

/// From the metadata that is attached to a kernel.
#[derive(Clone, Debug, Default)]
pub struct KernelMetadata {
    /// The lists `!kernel_arg_*`. Each has a string for every argument, or fewer.
    pub argument_names: Vec<String>,
    pub argument_types: Vec<String>,
    pub argument_base_types: Vec<String>,
    pub argument_accesses: Vec<String>,
    pub argument_qualifiers: Vec<String>,
    /// `!work_group_size_hint`.
    pub workgroup_hint: Option<[u32; 3]>,
    /// `!vec_type_hint`: a type, and whether it is signed.
    pub vector_hint: Option<(Type, bool)>,
    /// `!associated`, if it names a handle through which other kernels enqueue this one.
    pub runtime_handle: Option<GlobalId>,
    /// `!llvm.amdgcn.lds.kernel.id`: the kernel's row in the tables of an earlier link step.
    pub lds_id: Option<u32>,
}
