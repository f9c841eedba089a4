//! A module: its functions and global variables, and the intrinsics and inline assembly that they call.

use std::ops::{Index, Range};

use super::{
    AddressSpace, Align, Attribute, Attributes, Body, Intrinsic, KernelMetadata, RuntimeMetadata, Type, Types,
    index_type, keywords,
};
use crate::diagnostic::Location;

index_type!(FunctionId);
index_type!(GlobalId);
index_type!(AsmId);
index_type!(CallTypeId);
index_type!(
    /// One distinct intrinsic name of a module.
    IntrinsicId
);

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The `target triple`, and where it stands.
    pub triple: Option<(String, Location)>,
    pub runtime: RuntimeMetadata,
    /// The lines of `module asm`.
    pub assembly: Vec<String>,
    pub types: Types,
    /// Definitions and declarations in the order of the text. Intrinsics are not among them.
    pub functions: Vec<Function>,
    /// Those that `@llvm.used` or `@llvm.compiler.used` names.
    pub used_functions: Vec<FunctionId>,
    pub globals: Vec<Global>,
    /// Uses of an alias have been replaced by its target.
    pub aliases: Vec<Alias>,
    /// Begins with [`Intrinsic::ALWAYS_PRESENT`].
    pub intrinsics: Vec<Intrinsic>,
    pub inline_asm: Vec<InlineAsm>,
    pub call_types: Vec<CallType>,
    /// Whether any function calls another.
    pub has_calls: bool,
    /// What `!llvm.loop` asks for, by the place of the loop's header.
    pub unrolling: hashbrown::HashMap<Location, Unroll>,
    /// The strings of metadata arguments.
    pub strings: Vec<String>,
    pub source_lines: super::SourceLines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    Never,
    Times(u32),
    Wholly,
}

impl Module {
    /// Gives each function those that it lacks.
    pub fn add_attributes(&mut self, attributes: &[Attribute]) {
        for function in self.functions.iter_mut().filter(|_| !attributes.is_empty()) {
            function.attributes = Attributes(attributes.iter().chain(function.attributes.0.iter()).cloned().collect());
        }
    }

    /// For each function, whether code or data holds its address.
    pub fn addresses_taken(&self) -> Vec<bool> {
        let mut taken = vec![false; self.functions.len()];
        self.used_functions.iter().for_each(|id| taken[id.index()] = true);
        for value in self.functions.iter().flat_map(|function| &function.body).flat_map(|body| &body.values) {
            if let super::Op::Function(id) = value.op {
                taken[id.index()] = true;
            }
        }
        let aliased = self.aliases.iter().map(|alias| alias.target);
        for symbol in self.symbols_in_data().chain(aliased) {
            if let SymbolId::Function(id) = symbol {
                taken[id.index()] = true;
            }
        }
        taken
    }

    /// What the initializers of the variables point at.
    pub(super) fn symbols_in_data(&self) -> impl Iterator<Item = SymbolId> {
        let addresses = self.globals.iter().flat_map(|global| match &global.initializer {
            Initializer::Data { addresses, .. } => addresses.as_slice(),
            _ => &[],
        });
        addresses.map(|address| address.symbol)
    }

    /// `None` unless the operation is a call.
    pub fn signature_of(&self, op: super::Op) -> Option<Signature<'_>> {
        match op {
            super::Op::Call(id) => {
                let Function { convention, ref parameters, ref result, .. } = self[id];
                Some(Signature { convention, parameters, result })
            }
            super::Op::IndirectCall(id) => {
                let CallType { convention, ref parameters, ref result } = self[id];
                Some(Signature { convention, parameters, result })
            }
            _ => None,
        }
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        match id {
            SymbolId::Global(id) => &self[id].symbol,
            SymbolId::Function(id) => &self[id].symbol,
        }
    }

    pub fn symbol_space(&self, id: SymbolId) -> AddressSpace {
        match id {
            SymbolId::Global(id) => self[id].space,
            SymbolId::Function(_) => AddressSpace::FLAT,
        }
    }
}

macro_rules! index_by {
    ($($id:ty => $field:ident: $output:ty,)*) => {$(
        impl Index<$id> for Module {
            type Output = $output;

            fn index(&self, id: $id) -> &$output {
                &self.$field[id.index()]
            }
        }
    )*};
}
index_by! {
    FunctionId => functions: Function,
    GlobalId => globals: Global,
    IntrinsicId => intrinsics: Intrinsic,
    AsmId => inline_asm: InlineAsm,
    CallTypeId => call_types: CallType,
}

keywords!(Linkage {
    External = "external", Private = "private", Internal = "internal", AvailableExternally = "available_externally",
    LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr", Weak = "weak", WeakOdr = "weak_odr", Common = "common",
    Appending = "appending", ExternWeak = "extern_weak",
});

impl Linkage {
    /// Whether the linker may pick a definition that does something else.
    pub fn is_replaceable(self) -> bool {
        matches!(self, Self::LinkOnce | Self::Weak | Self::Common | Self::ExternWeak)
    }

    /// Whether a definition that nothing in the module uses may be left out.
    pub fn is_discardable(self) -> bool {
        matches!(self, Self::Private | Self::Internal | Self::LinkOnce | Self::LinkOnceOdr)
    }
}

keywords!(Visibility { Default = "default", Hidden = "hidden", Protected = "protected", });

/// What the linker knows of a function or variable.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// Without the `@`, quotes or escapes. An unnamed symbol has its number.
    pub name: String,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub dso_local: bool,
    pub section: Option<String>,
    pub location: Location,
}

impl Symbol {
    /// Whether other modules cannot name it.
    pub fn is_local(&self) -> bool {
        matches!(self.linkage, Linkage::Private | Linkage::Internal)
    }
}

#[derive(Clone, Debug)]
pub struct Global {
    pub symbol: Symbol,
    pub space: AddressSpace,
    pub ty: Type,
    /// As stated, or else the type's.
    pub align: Align,
    /// Never written, and not `externally_initialized`.
    pub constant: bool,
    pub initializer: Initializer,
    /// `!absolute_symbol`: the address is one of these.
    pub addresses: Option<Range<u64>>,
}

impl Global {
    /// The address that an earlier link step has given the variable.
    pub fn fixed_address(&self) -> Option<u64> {
        self.addresses.as_ref().filter(|range| range.end - range.start == 1).map(|range| range.start)
    }

    /// Whether it is in LDS, and a driver that links LDS may share it between the parts of a shader.
    pub fn is_lds_symbol(&self) -> bool {
        self.space == AddressSpace::LOCAL
            && self.symbol.linkage == Linkage::External
            && matches!(self.initializer, Initializer::External | Initializer::Undef)
            && self.fixed_address().is_none()
    }
}

/// Another name for the address `offset` bytes into `target`.
#[derive(Clone, Debug)]
pub struct Alias {
    pub symbol: Symbol,
    pub target: SymbolId,
    pub offset: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Initializer {
    /// The variable is defined elsewhere.
    External,
    Undef,
    Zero,
    /// As many bytes as the type's size. They are zero where an address goes.
    Data {
        bytes: Vec<u8>,
        addresses: Vec<Address>,
    },
}

/// The address of a symbol within an initializer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// Where in the initializer it goes, and how many bytes it takes.
    pub offset: u64,
    pub size: u8,
    pub symbol: SymbolId,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolId {
    Global(GlobalId),
    Function(FunctionId),
}

keywords!(CallingConvention {
    C = "ccc", Fast = "fastcc", Cold = "coldcc", Gfx = "amdgpu_gfx", Kernel = "amdgpu_kernel",
    Vertex = "amdgpu_vs", Geometry = "amdgpu_gs", Pixel = "amdgpu_ps", Compute = "amdgpu_cs",
    Hull = "amdgpu_hs", Export = "amdgpu_es", Local = "amdgpu_ls",
});

impl CallingConvention {
    pub fn is_shader(self) -> bool {
        self > Self::Kernel
    }

    /// Whether the hardware starts the function: a kernel or a shader.
    pub fn is_entry(self) -> bool {
        self >= Self::Kernel
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: Symbol,
    pub convention: CallingConvention,
    /// Parameter `n` is value `n` of the body.
    pub parameters: Vec<Parameter>,
    pub result: Parameter,

    pub attributes: Attributes,
    /// `!reqd_work_group_size`.
    pub required_workgroup_size: Option<[u32; 3]>,
    pub kernel_metadata: Option<Box<KernelMetadata>>,
    /// `None` for a declaration.
    pub body: Option<Body>,
}

impl Function {
    pub fn declared(symbol: Symbol, convention: CallingConvention, result: Parameter) -> Self {
        Self {
            symbol,
            convention,
            parameters: Vec::new(),
            result,
            attributes: Attributes::default(),
            required_workgroup_size: None,
            kernel_metadata: None,
            body: None,
        }
    }

    /// Whether it is OpenCL's `printf`, which no library defines: the compiler turns its calls into stores.
    pub fn is_opencl_printf(&self) -> bool {
        self.symbol.name == "printf"
            && self.body.is_none()
            && self.is_variadic()
            && self.parameters[0].ty == Type::pointer(AddressSpace::CONSTANT)
    }

    pub fn is_variadic(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.flags.contains(ParameterFlags::VARIADIC))
    }
}

/// What an indirect call takes its callee to be.
#[derive(Clone, Debug)]
pub struct CallType {
    pub convention: CallingConvention,
    pub parameters: Vec<Parameter>,
    pub result: Parameter,
}

/// How any call passes its arguments and gets its result.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub convention: CallingConvention,
    pub parameters: &'a [Parameter],
    pub result: &'a Parameter,
}

impl Parameter {
    pub fn plain(ty: Type) -> Self {
        Self { ty, name: String::new(), flags: ParameterFlags::empty(), align: None, pointee: None, leading_zeros: 0 }
    }

    /// The type of which the callee gets a copy.
    pub fn by_value(&self) -> Option<Type> {
        self.pointee.filter(|_| self.flags.contains(ParameterFlags::BY_VALUE))
    }
}

/// A parameter or a result.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub ty: Type,
    /// Empty if unnamed.
    pub name: String,
    pub flags: ParameterFlags,
    /// The alignment of what a pointer points to.
    pub align: Option<Align>,
    /// The type in `byval` or `byref`.
    pub pointee: Option<Type>,
    /// How many high bits are zero, by the `range` attribute.
    pub leading_zeros: u8,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ParameterFlags: u16 {
        const IN_REGISTER = 1 << 0;
        const NO_ALIAS = 1 << 1;
        /// `readonly`, or with `WRITE_ONLY`, `readnone`.
        const READ_ONLY = 1 << 2;
        const WRITE_ONLY = 1 << 3;
        const BY_VALUE = 1 << 4;
        const BY_REFERENCE = 1 << 5;
        const ZERO_EXTEND = 1 << 6;
        const SIGN_EXTEND = 1 << 7;
        const STRUCT_RETURN = 1 << 8;
        const NON_NULL = 1 << 9;
        /// It stands for `...`, and points at a buffer with the further arguments.
        const VARIADIC = 1 << 10;
        /// LLVM has made an argument of a part of the implicit ones, to preload it.
        const HIDDEN = 1 << 15;
    }
}

#[derive(Clone, Debug)]
pub struct InlineAsm {
    pub text: String,
    pub constraints: String,
    pub side_effects: bool,
}
