//! Reads the metadata that is meant for a runtime, a driver or a linker.

use super::Parser;
use super::lexer::{unescape, unescape_text};
use super::metadata::Element;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{FunctionId, GlobalId, KernelMetadata, Linkage, Op, PalMetadata, Visibility};

/// The section of the variables through which kernels enqueue others.
const HANDLE_SECTION: &str = ".amdgpu.kernel.runtime.handle";

impl Parser<'_> {
    /// Takes what the module needs from the named metadata `!name = !{...}`, whose tuple is at `location`.
    pub(super) fn named_metadata(&mut self, name: &str, location: Location) -> Result<()> {
        let read: fn(&mut Self, &[Element], Location) -> Result<()> = match name {
            "llvm.module.flags" => Self::module_flag,
            "opencl.ocl.version" => Self::opencl_version,
            "amdgpu.pal.metadata.msgpack" => Self::pal_document,
            "amdgpu.pal.metadata" => Self::pal_registers,
            "llvm.printf.fmts" => {
                self.module.runtime.printf_formats.get_or_insert_default();
                Self::printf_format
            }
            _ => return Ok(()),
        };
        for element in self.tuple_at(location)? {
            if let Element::Node(node) = element {
                let elements = self.tuple_at(node)?;
                read(self, &elements, node)?;
            }
        }
        Ok(())
    }

    fn module_flag(&mut self, flag: &[Element], node: Location) -> Result<()> {
        let version = &mut self.module.runtime.code_object_version;
        match *flag {
            [_, Element::String("amdhsa_code_object_version"), Element::Number(number)] => {
                *version = Some((number, node));
            }
            // The flag's older name.
            [_, Element::String("amdgpu_code_object_version"), Element::Number(number)] => {
                version.get_or_insert((number, node));
            }
            _ => {}
        }
        Ok(())
    }

    fn opencl_version(&mut self, version: &[Element], _: Location) -> Result<()> {
        if let [Element::Number(major), Element::Number(minor), ..] = *version {
            self.module.runtime.opencl_version.get_or_insert([major as u32, minor as u32]);
        }
        Ok(())
    }

    fn printf_format(&mut self, format: &[Element], _: Location) -> Result<()> {
        if let [Element::String(text), ..] = *format {
            self.module.runtime.printf_formats.get_or_insert_default().push(unescape_text(text).into_owned());
        }
        Ok(())
    }

    /// The first document counts, and replaces the older form.
    fn pal_document(&mut self, document: &[Element], node: Location) -> Result<()> {
        let [Element::String(text), ..] = *document else {
            return Err(Error::new(node, "`!amdgpu.pal.metadata.msgpack` takes a string"));
        };
        let pal = &mut self.module.runtime.pal;
        if !matches!(pal, Some(PalMetadata::MessagePack(..))) {
            *pal = Some(PalMetadata::MessagePack(unescape(text), node));
        }
        Ok(())
    }

    fn pal_registers(&mut self, numbers: &[Element], node: Location) -> Result<()> {
        let pair = |pair: &[Element]| match *pair {
            [Element::Number(register), Element::Number(value)] => Ok((register as u32, value as u32)),
            _ => Err(Error::new(node, "`!amdgpu.pal.metadata` takes pairs of numbers")),
        };
        let registers = numbers.chunks_exact(2).map(pair).collect::<Result<_>>()?;
        self.module.runtime.pal.get_or_insert(PalMetadata::Registers(registers));
        Ok(())
    }

    /// Reads `!absolute_symbol`. A range that wraps around promises nothing of use.
    pub(super) fn absolute_symbol(&mut self, id: GlobalId, node: Location) -> Result<()> {
        let [low, high] =
            self.numbers_at(node)?.ok_or_else(|| Error::new(node, "`!absolute_symbol` takes two addresses"))?;
        self.module.globals[id.index()].addresses = (low < high).then_some(low..high);
        Ok(())
    }

    /// The runtime finds handles by their names, so they are never local.
    pub(super) fn export_runtime_handles(&mut self) {
        for symbol in self.module.globals.iter_mut().map(|global| &mut global.symbol) {
            if symbol.section.as_deref() == Some(HANDLE_SECTION) {
                symbol.linkage = Linkage::External;
                symbol.dso_local = false;
            }
        }
    }

    /// Reads the nodes that are attached to a kernel, by their names.
    pub(super) fn kernel_metadata(&mut self, id: FunctionId, attachments: &[(&str, Location)]) -> Result<()> {
        let mut kernel = KernelMetadata::default();
        for &(name, node) in attachments {
            match name {
                "kernel_arg_name" => kernel.argument_names = self.strings_at(node)?,
                "kernel_arg_type" => kernel.argument_types = self.strings_at(node)?,
                "kernel_arg_base_type" => kernel.argument_base_types = self.strings_at(node)?,
                "kernel_arg_access_qual" => kernel.argument_accesses = self.strings_at(node)?,
                "kernel_arg_type_qual" => kernel.argument_qualifiers = self.strings_at(node)?,
                "work_group_size_hint" => {
                    kernel.workgroup_hint = self.numbers_at(node)?.map(|sizes| sizes.map(|size| size as u32));
                }
                "vec_type_hint" => {
                    if let [Element::Constant(value), Element::Number(signed)] = self.tuple_at(node)?[..] {
                        kernel.vector_hint = Some((self.body[value].ty, signed != 0));
                    }
                }
                "associated" => kernel.runtime_handle = self.runtime_handle(node)?,
                "llvm.amdgcn.lds.kernel.id" => kernel.lds_id = self.numbers_at(node)?.map(|[id]| id as u32),
                _ => {}
            }
        }
        let function = &mut self.module.functions[id.index()];
        if kernel.runtime_handle.is_some() {
            function.symbol.linkage = Linkage::External;
            function.symbol.visibility = Visibility::Protected;
        }
        function.kernel_metadata = Some(Box::new(kernel));
        Ok(())
    }

    fn strings_at(&mut self, node: Location) -> Result<Vec<String>> {
        let string = |element| match element {
            Element::String(text) => unescape_text(text).into_owned(),
            _ => String::new(),
        };
        Ok(self.tuple_at(node)?.into_iter().map(string).collect())
    }

    fn runtime_handle(&mut self, node: Location) -> Result<Option<GlobalId>> {
        let [Element::Constant(value)] = self.tuple_at(node)?[..] else { return Ok(None) };
        let Op::Global(id) = self.body[value].op else { return Ok(None) };
        Ok((self.module[id].symbol.section.as_deref() == Some(HANDLE_SECTION)).then_some(id))
    }
}
