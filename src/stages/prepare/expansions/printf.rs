//! Turns OpenCL's `printf` into stores to the buffer that the runtime prints from.
//!
//! Each call gets a number, and an entry `number:count:size:...:format` in the code object's metadata. Its record in the
//! buffer is the number and then the arguments, each in whole dwords. The device library's `__printf_alloc` finds room
//! for it, or yields null. So a call becomes one of a new function, which is inlined:
//!
//! ```text
//! %record = call ptr addrspace(1) @__printf_alloc(i32 8)
//! if %record: store i32 1, %record; store i32 %x, %record + 4; return 0
//! else:       return -1
//! ```

use crate::forms::ir::{
    Access, AddressSpace, Align, Attributes, BlockId, Body, CallingConvention, CastOp, Flow, Function, FunctionId,
    Initializer, IntPredicate, Linkage, Module, Op, Parameter, Scalar, Symbol, Type, ValueId, Visibility,
};
use crate::stages::prepare::cursor::Cursor;

const ALLOCATOR: &str = "__printf_alloc";
const RECORD: Type = Type::pointer(AddressSpace::GLOBAL);
/// What a runtime prints for a string that is not known when the kernel is compiled.
const UNKNOWN_STRING: &[u8] = b"???";
/// An empty string is a zero byte, and these others, which the runtime skips.
const EMPTY_STRING: u32 = 0xffff_ff00;

/// What the record has for an argument.
enum Field {
    Text(Vec<u32>),
    /// The argument, which fills so many bytes.
    Whole(u64),
    /// Each of its lanes in a dword.
    Widened(CastOp, u32),
    /// A `double` that was a `float`.
    Narrowed,
}

impl Field {
    fn bytes(&self) -> u64 {
        match self {
            Self::Text(dwords) => 4 * dwords.len() as u64,
            Self::Whole(bytes) => *bytes,
            Self::Widened(_, lanes) => 4 * u64::from(lanes.next_power_of_two()),
            Self::Narrowed => 4,
        }
    }
}

/// This adds to the module, so it runs once, before any function is prepared. A call whose format is not a constant
/// stays, and is refused when it is translated.
pub fn bind_printf(module: &mut Module) {
    let found = module.functions.iter().position(Function::is_opencl_printf).filter(|_| module.has_calls);
    let Some(printf) = found.map(FunctionId::new) else { return };
    for caller in 0..module.functions.len() {
        let Some(mut body) = module.functions[caller].body.take() else { continue };
        // The function has to count as defined while the allocator is looked for.
        module.functions[caller].body = Some(Body::default());
        for id in (0..body.values.len()).map(ValueId::new) {
            let (Op::IndirectCall(_), Type::I32 | Type::Void) = (body[id].op, body[id].ty) else { continue };
            let [callee, format, ref arguments @ ..] = *body.operands(id) else { continue };
            let format = constant_string(module, &body, format).filter(|_| body[callee].op == Op::Function(printf));
            let Some(format) = format.map(<[u8]>::to_vec) else { continue };
            let arguments = arguments[..arguments.len().min(conversions(&format).count())].to_vec();
            if let Some(writer) = add_writer(module, &body, id, &format, &arguments) {
                (body[id].op, body[callee].op) = (Op::Call(writer), Op::Undef);
                body.set_operands(id, &arguments);
            }
        }
        module.functions[caller].body = Some(body);
    }
}

/// The bytes before the first zero, if the pointer leads into a constant.
fn constant_string<'m>(module: &'m Module, body: &Body, mut pointer: ValueId) -> Option<&'m [u8]> {
    let mut offset = 0_u64;
    // In code that nothing reaches, a value may be its own operand.
    for _ in 0..crate::forms::ir::limits::NESTING {
        match (body[pointer].op, body.operands(pointer)) {
            (Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast), &[source]) => pointer = source,
            (Op::GetElementPtr { stride }, &[base, index]) => {
                (pointer, offset) = (base, offset.wrapping_add((body.as_signed(index)? as u64).wrapping_mul(stride)));
            }
            (Op::Global(id), _) if module[id].constant => {
                return match &module[id].initializer {
                    Initializer::Zero => Some(&[]),
                    Initializer::Data { bytes, .. } => bytes.get(offset as usize..)?.split(|&byte| byte == 0).next(),
                    _ => None,
                };
            }
            _ => break,
        }
    }
    None
}

/// The letter that ends each conversion of a format. The `v` of a vector and the lengths are none of these.
fn conversions(format: &[u8]) -> impl Iterator<Item = u8> {
    let mut is_open = false;
    format.iter().copied().filter(move |byte| {
        let ends = is_open && b"cdieEfFgGaAosuxXp".contains(byte);
        is_open = (is_open != (*byte == b'%')) && !ends;
        ends
    })
}

fn field(module: &Module, body: &Body, argument: ValueId, conversion: u8) -> Field {
    let (ty, operands) = (body[argument].ty, body.operands(argument));
    let bytes = module.types.size(ty);
    match conversion {
        b's' if ty.address_space().is_some() => {
            let mut text = constant_string(module, body, argument).unwrap_or(UNKNOWN_STRING).to_vec();
            let is_empty = text.is_empty();
            text.resize((text.len() + 1).next_multiple_of(4), 0);
            let dwords = text.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            Field::Text(if is_empty { vec![EMPTY_STRING] } else { dwords.collect() })
        }
        b'f' if body[argument].op == Op::Cast(CastOp::FpExt)
            && (ty, body[operands[0]].ty) == (Type::DOUBLE, Type::FLOAT) =>
        {
            Field::Narrowed
        }
        _ if bytes.is_multiple_of(4) || ty.is_aggregate() => Field::Whole(bytes.next_multiple_of(4)),
        b'x' | b'X' | b'u' | b'o' => Field::Widened(CastOp::ZExt, ty.lanes()),
        _ => Field::Widened(CastOp::SExt, ty.lanes()),
    }
}

/// The format as the metadata has it, where a colon parts the entry.
fn escaped(format: &[u8]) -> String {
    let text = String::from_utf8_lossy(format);
    let escapes = [
        ('\x07', "\\a"),
        ('\x08', "\\b"),
        ('\x0c', "\\f"),
        ('\n', "\\n"),
        ('\r', "\\r"),
        ('\x0b', "\\v"),
        (':', "\\72"),
    ];
    escapes.into_iter().fold(text.into_owned(), |text, (letter, escape)| text.replace(letter, escape))
}

/// Declares it if the module has not. `None` if something else has its name.
fn allocator(module: &mut Module, model: &Symbol) -> Option<FunctionId> {
    if let Some(index) = module.functions.iter().position(|function| function.symbol.name == ALLOCATOR) {
        let Function { parameters, result, .. } = &module.functions[index];
        return (result.ty == RECORD && parameters.iter().map(|it| it.ty).eq([Type::I32]))
            .then(|| FunctionId::new(index));
    }
    let symbol = Symbol { name: ALLOCATOR.into(), linkage: Linkage::External, ..model.clone() };
    let mut function = Function::declared(symbol, CallingConvention::C, Parameter::plain(RECORD));
    function.parameters.push(Parameter::plain(Type::I32));
    module.functions.push(function);
    Some(FunctionId::new(module.functions.len() - 1))
}

/// Adds the entry in the metadata, and the function that writes the record.
fn add_writer(
    module: &mut Module,
    caller: &Body,
    call: ValueId,
    format: &[u8],
    arguments: &[ValueId],
) -> Option<FunctionId> {
    let fields: Vec<Field> = arguments
        .iter()
        .zip(conversions(format))
        .map(|(&argument, letter)| field(module, caller, argument, letter))
        .collect();
    let number = module.runtime.printf_formats.as_ref().map_or(0, Vec::len) + 1;
    let symbol = Symbol {
        name: format!("wavesel.printf.{number}"),
        linkage: Linkage::Private,
        visibility: Visibility::Default,
        dso_local: false,
        section: None,
        location: caller[call].location,
    };
    let allocator = allocator(module, &symbol)?;
    let sizes: String = fields.iter().map(|field| format!("{}:", field.bytes())).collect();
    let entry = format!("{number}:{}:{sizes}{}", fields.len(), escaped(format));
    module.runtime.printf_formats.get_or_insert_default().push(entry);
    let mut writer = Function::declared(symbol, CallingConvention::C, Parameter::plain(caller[call].ty));
    writer.parameters = arguments.iter().map(|&argument| Parameter::plain(caller[argument].ty)).collect();
    writer.attributes = Attributes([("alwaysinline".into(), String::new())].into());
    writer.body = Some(writer_body(&writer, allocator, number as u32, &fields));
    module.functions.push(writer);
    Some(FunctionId::new(module.functions.len() - 1))
}

fn writer_body(writer: &Function, allocator: FunctionId, number: u32, fields: &[Field]) -> Body {
    let (mut flow, location) = (Flow::default(), writer.symbol.location);
    for (index, parameter) in (0..).zip(&writer.parameters) {
        flow.body.add(Op::Parameter(index), parameter.ty, &[], location);
    }
    flow.add_block(location);
    let mut cursor = Cursor::new(&mut flow, BlockId::ENTRY, location);
    let bytes = cursor.constant(Type::I32, 4 + fields.iter().map(Field::bytes).sum::<u64>());
    let record = cursor.emit(Op::Call(allocator), RECORD, &[bytes]);
    let is_full = cursor.compare_constant(IntPredicate::Eq, record, 0);
    cursor.either(is_full, |cursor, is_full| {
        if !is_full {
            write_record(cursor, record, number, fields);
        }
    });
    let status = (writer.result.ty != Type::Void).then(|| cursor.cast(CastOp::SExt, is_full, Type::I32));
    cursor.terminate(Op::Return, Type::Void, status.as_slice(), []);
    flow.close()
}

fn write_record(cursor: &mut Cursor, record: ValueId, number: u32, fields: &[Field]) {
    let store = |cursor: &mut Cursor, value: ValueId, offset: u64| {
        let offset = cursor.constant(Type::I64, offset);
        let address = cursor.offset(record, offset);
        cursor.store(value, address, Access::plain(Align::of(4)), Default::default());
    };
    let store_dwords = |cursor: &mut Cursor, dwords: &[u32], offset: u64| {
        for (&dword, offset) in dwords.iter().zip((offset..).step_by(4)) {
            let dword = cursor.constant(Type::I32, dword.into());
            store(cursor, dword, offset);
        }
    };
    store_dwords(cursor, &[number], 0);
    let mut offset = 4;
    for (argument, field) in (0..).map(ValueId).zip(fields) {
        let ty = cursor.type_of(argument);
        let value = match *field {
            Field::Text(ref dwords) => {
                store_dwords(cursor, dwords, offset);
                None
            }
            Field::Whole(_) => Some(argument),
            Field::Narrowed => Some(cursor.cast(CastOp::FpTrunc, argument, Type::FLOAT)),
            Field::Widened(extension, _) => {
                let bits = cursor.reinterpret(argument, ty.with_element(Scalar::Int(ty.element_bits() as u16)));
                Some(cursor.cast(extension, bits, ty.with_element(Scalar::Int(32))))
            }
        };
        if let Some(value) = value {
            store(cursor, value, offset);
        }
        offset += field.bytes();
    }
}
