//! The immediate fields that assembly spells with names.

use super::text::{Hex, put};
use crate::forms::machine_code::syntax::{DELAY_FIELDS, PARAMETERS};
use crate::forms::machine_code::{Dpp, DppControl};
use crate::target::{
    Counter, DppControls, Feature, Format, HARDWARE_REGISTERS, MESSAGE_OPERATIONS, MESSAGES, Named, Notation,
    NumberFormat, Opcode, Target, TypedFormat, Waits,
};

/// The `value` operand.
pub fn print_value(opcode: Opcode, value: u16, target: Target, text: &mut String) {
    match opcode.notation() {
        Notation::Waits => print_waits(value, target, text),
        Notation::Message => print_message(value, target, text),
        Notation::HardwareRegister => print_hardware_register(value, target, text),
        Notation::Signed => put!(text, i32::from(value as i16)),
        Notation::Delay => print_delay(value, text),
        Notation::Parameter if usize::from(value) < PARAMETERS.len() => put!(text, PARAMETERS[usize::from(value)]),
        Notation::Number | Notation::Optional if opcode.info().format == Format::Sopp => put!(text, value),
        _ => put!(text, Hex(value.into())),
    }
}

fn print_waits(immediate: u16, target: Target, text: &mut String) {
    let waits = Waits::decode(immediate.into(), target);
    if waits.encode(target) != i32::from(immediate) {
        // The counters alone do not tell the bits between them.
        return put!(text, Hex(immediate.into()));
    }
    let counters = target.wait_counters().in_one_word();
    let is_written =
        |&counter: &Counter| waits[counter] != Waits::ANY || waits == Waits::NONE && counters[counter].limit() > 0;
    for counter in Counter::ALL.into_iter().filter(is_written) {
        put!(text, counters[counter].name, "(", waits[counter].min(counters[counter].limit()), ") ");
    }
    text.pop();
}

fn print_delay(value: u16, text: &mut String) {
    let names = DELAY_FIELDS.map(|(name, first, width, choices)| {
        let choice = usize::from(value >> first) % (1 << width);
        choices.get(choice).map(|&text| (name, text, choice))
    });
    if value == 0 || value >> 11 != 0 || names.contains(&None) {
        return put!(text, value);
    }
    for (name, choice, _) in names.into_iter().flatten().filter(|&(.., choice)| choice != 0) {
        put!(text, name, '(', choice, ") | ");
    }
    text.truncate(text.len() - " | ".len());
}

/// Leaves out the parts that have their default: one 8-bit component, unsigned and normalized.
pub fn print_format(format: u32, target: Target, text: &mut String) {
    let Some(TypedFormat { data, number }) = TypedFormat::decode(format, target) else {
        return put!(text, " format:", format);
    };
    match (data.widths != [8], number != NumberFormat::Unorm) {
        (false, false) => {}
        _ if target.has(Feature::UnifiedFormats) => put!(text, " format:[BUF_FMT_", data.name, '_', number.name(), ']'),
        (true, false) => put!(text, " format:[BUF_DATA_FORMAT_", data.name, ']'),
        (false, true) => put!(text, " format:[BUF_NUM_FORMAT_", number.name(), ']'),
        (true, true) => put!(text, " format:[BUF_DATA_FORMAT_", data.name, ",BUF_NUM_FORMAT_", number.name(), ']'),
    }
}

/// The message is in bits 3:0, its operation in 6:4, and a geometry shader's stream in 9:8.
fn print_message(value: u16, target: Target, text: &mut String) {
    let (message, operation, stream) = (value & 0xfc8f, value >> 4 & 7, value >> 8 & 3);
    let Some(name) = Named::name_in(MESSAGES, message, target) else { return put!(text, value) };
    match (Named::name_in(MESSAGE_OPERATIONS, operation, target), message, operation, stream) {
        (Some(operation), 3, 0, 0) => put!(text, "sendmsg(", name, ", ", operation, ')'),
        (Some(operation), 2 | 3, 1..=3, _) => put!(text, "sendmsg(", name, ", ", operation, ", ", stream, ')'),
        (Some(_), 1 | 4..=14, 0, 0) | (None, _, 0, 0) => put!(text, "sendmsg(", name, ')'),
        _ => put!(text, value),
    }
}

/// A register, and a range of its bits.
fn print_hardware_register(value: u16, target: Target, text: &mut String) {
    let (register, first, width) = (value & 63, value >> 6 & 31, (value >> 11) + 1);
    match Named::name_in(HARDWARE_REGISTERS, register, target) {
        Some(name) => put!(text, "hwreg(", name),
        None => put!(text, "hwreg(", register),
    }
    if (first, width) != (0, 32) {
        put!(text, ", ", first, ", ", width);
    }
    put!(text, ')');
}

pub fn print_dpp(dpp: Dpp, target: Target, text: &mut String) {
    match dpp.control {
        DppControl::Eight(choices) => print_lanes("dpp8", choices, 8, text),
        DppControl::Code(code) => {
            match DppControls::on(code, target) {
                Some((row, _)) if row.name == DppControls::QUAD => print_lanes(row.name, code, 4, text),
                Some((row, argument)) if row.takes_argument() => put!(text, ' ', row.name, ':', argument),
                Some((row, _)) => put!(text, ' ', row.name),
                None => put!(text, " invalid_dpp_control:", code),
            }
            put!(text, " row_mask:", Hex(dpp.row_mask.into()), " bank_mask:", Hex(dpp.bank_mask.into()));
            put!(text, if dpp.reads_zero { " bound_ctrl:1" } else { "" });
        }
    }
    put!(text, if dpp.fetches_inactive { " fi:1" } else { "" });
}

/// The lane that each of a group's lanes reads.
fn print_lanes(name: &str, choices: u32, group: u32, text: &mut String) {
    put!(text, ' ', name, ':');
    for lane in 0..group {
        put!(text, if lane == 0 { '[' } else { ',' }, (choices >> (lane * group.ilog2())) % group);
    }
    put!(text, ']');
}
