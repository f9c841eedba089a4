//! Prints a module as LLVM IR text, which the reader accepts again. Values and blocks are numbered in order.

mod function;
mod runtime;

use std::fmt::{self, Display, Formatter, Write};

use self::function::FunctionPrinter;
use super::{
    AddressSpace, Body, CallingConvention, Function, FunctionId, Global, Initializer, Linkage, Module, Op, Parameter,
    ParameterFlags, Scalar, Shape, Symbol, Type, Types, Visibility,
};

/// Displays whatever the closure writes.
struct Lazy<F: Fn(&mut Formatter) -> fmt::Result>(F);

impl<F: Fn(&mut Formatter) -> fmt::Result> Display for Lazy<F> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        (self.0)(out)
    }
}

fn commas<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    Lazy(move |out| {
        items
            .clone()
            .enumerate()
            .try_for_each(|(index, item)| write!(out, "{}{item}", if index > 0 { ", " } else { "" }))
    })
}

/// A string in quotes, with LLVM's escapes.
pub fn quoted(bytes: &[u8]) -> impl Display {
    Lazy(move |out| {
        out.write_char('"')?;
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.write_char(byte.into())?,
                _ => write!(out, "\\{byte:02X}")?,
            }
        }
        out.write_char('"')
    })
}

/// A name as it is written after `@` or `%`: in quotes unless it is plain.
pub fn identifier(name: &str) -> impl Display {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte))
        && name.bytes().next().is_some_and(|first| !first.is_ascii_digit());
    Lazy(move |out| if is_plain { out.write_str(name) } else { quoted(name.as_bytes()).fmt(out) })
}

impl Display for Scalar {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Int(bits) => write!(out, "i{bits}"),
            Self::Half => out.write_str("half"),
            Self::BFloat => out.write_str("bfloat"),
            Self::Float => out.write_str("float"),
            Self::Double => out.write_str("double"),
            Self::Pointer(AddressSpace::FLAT) => out.write_str("ptr"),
            Self::Pointer(space) => write!(out, "ptr addrspace({})", space.0),
        }
    }
}

/// Named types can share parts so that spelling one out takes exponentially many; past this, only its size is shown.
const MAX_SPELLED_TYPES: u64 = 1 << 16;

impl Types {
    pub fn display(&self, ty: Type) -> impl Display {
        Lazy(move |out| self.write(ty, out))
    }

    fn write(&self, ty: Type, out: &mut Formatter) -> fmt::Result {
        match ty {
            Type::Void => out.write_str("void"),
            Type::Metadata => out.write_str("metadata"),
            Type::Token => out.write_str("token"),
            Type::Scalar(scalar) => scalar.fmt(out),
            Type::Vector(element, lanes) => write!(out, "<{lanes} x {element}>"),
            _ if self.part_count(ty) > MAX_SPELLED_TYPES => write!(out, "[{} x i8]", self.size(ty)),
            Type::Aggregate(id) => match self.shape(id) {
                Shape::Array { element, length } => write!(out, "[{length} x {}]", self.display(*element)),
                Shape::Struct { fields, packed } => {
                    let (open, close) = if *packed { ("<{", "}>") } else { ("{", "}") };
                    write!(out, "{open} {} {close}", commas(fields.iter().map(|&field| self.display(field))))
                }
            },
        }
    }
}

const PARAMETER_WORDS: [(ParameterFlags, &str); 5] = [
    (ParameterFlags::IN_REGISTER, "inreg"),
    (ParameterFlags::NO_ALIAS, "noalias"),
    (ParameterFlags::ZERO_EXTEND, "zeroext"),
    (ParameterFlags::SIGN_EXTEND, "signext"),
    (ParameterFlags::NON_NULL, "nonnull"),
];

impl Module {
    /// The module without its function definitions: the triple, the variables and the declarations.
    pub fn display_header(&self) -> impl Display {
        Lazy(move |out| {
            if let Some((triple, _)) = &self.triple {
                writeln!(out, "target triple = {}", quoted(triple.as_bytes()))?;
            }
            if !self.types.layout().is_usual() {
                writeln!(out, "target datalayout = \"{}\"", self.types.layout())?;
            }
            self.runtime.fmt(out)?;
            self.assembly.iter().try_for_each(|line| writeln!(out, "module asm {}", quoted(line.as_bytes())))?;
            self.globals.iter().try_for_each(|global| writeln!(out, "{}", self.display_global(global)))?;
            let mut declarations = self.functions.iter().filter(|function| function.body.is_none());
            declarations.try_for_each(|function| writeln!(out, "declare {}", self.display_signature(function)))
        })
    }

    /// The definition of `function`, with `body` as its code.
    pub fn display_function<'a>(&'a self, function: &'a Function, body: &'a Body) -> impl Display {
        Lazy(move |out| {
            writeln!(out, "define {} {{", self.display_signature(function))?;
            FunctionPrinter::new(self, function, body).blocks(out)?;
            writeln!(out, "}}")
        })
    }

    /// What the code of the `defined` functions may name: the triple, the variables with symbols, and the other functions.
    pub fn display_declarations(&self, defined: impl Iterator<Item = FunctionId>) -> impl Display {
        let mut is_declared = self.addresses_taken();
        let values = self.functions.iter().filter(|_| self.has_calls).flat_map(|it| &it.body).flat_map(|it| &it.values);
        for value in values {
            if let Op::Call(callee) = value.op {
                is_declared[callee.index()] = true;
            }
        }
        defined.for_each(|id| is_declared[id.index()] = false);
        Lazy(move |out| {
            if let Some((triple, _)) = &self.triple {
                writeln!(out, "target triple = {}", quoted(triple.as_bytes()))?;
            }
            self.runtime.fmt(out)?;
            self.assembly.iter().try_for_each(|line| writeln!(out, "module asm {}", quoted(line.as_bytes())))?;
            let named: hashbrown::HashSet<&str> =
                self.symbols_in_data().map(|id| self.symbol(id).name.as_str()).collect();
            let is_needed = |it: &&Global| {
                it.space != AddressSpace::LOCAL || it.is_lds_symbol() || named.contains(it.symbol.name.as_str())
            };
            self.globals
                .iter()
                .filter(is_needed)
                .try_for_each(|global| writeln!(out, "{}", self.display_global(global)))?;
            let mut functions = self.functions.iter().zip(&is_declared).filter(|&(_, &declared)| declared);
            functions
                .try_for_each(|(function, _)| writeln!(out, "declare void @{}()", identifier(&function.symbol.name)))
        })
    }

    /// What stands between `define` and the attributes. Parameters are unnamed.
    pub fn display_prototype<'a>(&'a self, function: &'a Function) -> impl Display {
        Lazy(move |out| {
            write!(out, "{}", linkage(&function.symbol))?;
            if function.convention != CallingConvention::C {
                write!(out, "{} ", function.convention.keyword())?;
            }
            let (result, name) = (&function.result, identifier(&function.symbol.name));
            let parameters = (0..).zip(&function.parameters).map(|(number, parameter)| {
                let (ty, attributes) = (self.types.display(parameter.ty), self.attributes(parameter));
                Lazy(move |out| write!(out, "{ty} {attributes}%{number}"))
            });
            write!(out, "{}{} @{name}({}", self.attributes(result), self.types.display(result.ty), commas(parameters))?;
            out.write_char(')')
        })
    }

    /// What stands between `define` and the body.
    fn display_signature<'a>(&'a self, function: &'a Function) -> impl Display {
        Lazy(move |out| {
            write!(out, "{}", self.display_prototype(function))?;
            for (key, value) in function.attributes.0.iter() {
                write!(out, " {}={}", quoted(key.as_bytes()), quoted(value.as_bytes()))?;
            }
            match function.required_workgroup_size {
                Some([x, y, z]) => write!(out, " !reqd_work_group_size !{{i32 {x}, i32 {y}, i32 {z}}}"),
                None => Ok(()),
            }
        })
    }

    pub(super) fn attributes(&self, parameter: &Parameter) -> impl Display {
        Lazy(move |out| {
            let flags = parameter.flags;
            let mut words = PARAMETER_WORDS.iter().filter(|&&(flag, _)| flags.contains(flag));
            words.try_for_each(|(_, word)| write!(out, "{word} "))?;
            out.write_str(
                match (flags.contains(ParameterFlags::READ_ONLY), flags.contains(ParameterFlags::WRITE_ONLY)) {
                    (true, true) => "readnone ",
                    (true, false) => "readonly ",
                    (false, true) => "writeonly ",
                    (false, false) => "",
                },
            )?;
            if let Some(pointee) = parameter.pointee {
                let word = if flags.contains(ParameterFlags::BY_VALUE) { "byval" } else { "byref" };
                write!(out, "{word}({}) ", self.types.display(pointee))?;
            }
            parameter.align.map_or(Ok(()), |align| write!(out, "align {} ", align.bytes()))
        })
    }

    /// A variable with data is shown as its bytes and addresses, whatever type it had.
    pub fn display_global<'a>(&'a self, global: &'a Global) -> impl Display {
        Lazy(move |out| {
            let is_external = global.initializer == Initializer::External && global.symbol.linkage == Linkage::External;
            write!(out, "@{} = {}", identifier(&global.symbol.name), if is_external { "external " } else { "" })?;
            let (kind, ty) = (if global.constant { "constant" } else { "global" }, self.types.display(global.ty));
            write!(out, "{}addrspace({}) {kind} ", linkage(&global.symbol), global.space.0)?;
            match &global.initializer {
                Initializer::External => ty.fmt(out),
                Initializer::Undef => write!(out, "{ty} poison"),
                Initializer::Zero => write!(out, "{ty} zeroinitializer"),
                Initializer::Data { bytes, addresses } => self.data(bytes, addresses, out),
            }?;
            if let Some(section) = &global.symbol.section {
                write!(out, ", section {}", quoted(section.as_bytes()))?;
            }
            write!(out, ", align {}", global.align.bytes())?;
            match &global.addresses {
                Some(range) => write!(out, ", !absolute_symbol !{{i64 {}, i64 {}}}", range.start, range.end),
                None => Ok(()),
            }
        })
    }

    fn data(&self, bytes: &[u8], addresses: &[super::Address], out: &mut Formatter) -> fmt::Result {
        let string = |bytes: &[u8]| (format!("[{} x i8]", bytes.len()), format!("c{}", quoted(bytes)));
        let (mut pieces, mut done) = (Vec::new(), 0);
        for address in addresses {
            let pointer = Scalar::Pointer(self.symbol_space(address.symbol));
            let name = identifier(&self.symbol(address.symbol).name);
            pieces.push(string(&bytes[done..address.offset as usize]));
            pieces
                .push((pointer.to_string(), format!("getelementptr (i8, {pointer} @{name}, i64 {})", address.addend)));
            done = address.offset as usize + usize::from(address.size);
        }
        pieces.push(string(&bytes[done..]));
        if let [(ty, value)] = &pieces[..] {
            return write!(out, "{ty} {value}");
        }
        let values = commas(pieces.iter().map(|(ty, value)| format!("{ty} {value}")));
        write!(out, "<{{ {} }}> <{{ {values} }}>", commas(pieces.iter().map(|(ty, _)| ty)))
    }
}

fn linkage(symbol: &Symbol) -> impl Display {
    let words = [
        (symbol.linkage != Linkage::External, symbol.linkage.keyword()),
        (symbol.dso_local, "dso_local"),
        (symbol.visibility != Visibility::Default, symbol.visibility.keyword()),
    ];
    Lazy(move |out| words.iter().filter(|(present, _)| *present).try_for_each(|(_, word)| write!(out, "{word} ")))
}
