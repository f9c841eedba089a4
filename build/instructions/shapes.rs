//! Generates what lets Rust code name the operands of a MIR instruction: a struct for each shape, and accessors.

use std::collections::BTreeMap;

use tablegen_lite::{Diagnostic, Record, Records};

use super::all_operands;
use crate::syntax::camel_case;

pub fn generate(records: &Records, shapes: &Records) -> String {
    let names = |instruction| all_operands(instruction).map(|operand| operand.string("Name")).collect();
    let operand_lists: Vec<Vec<&str>> = records.of_class("Instruction").map(names).collect();
    let mut text = accessors(&operand_lists);
    for shape in shapes.of_class("Shape") {
        if !operand_lists.iter().any(|operands| serves(shape, operands)) {
            shape.error(Diagnostic::new(shape.span(), format!("no instruction has the shape `{}`", shape.name())));
        }
        text += &constructor(shape);
    }
    text
}

fn serves(shape: Record, operands: &[&str]) -> bool {
    let is_present = |parameter: &Record| !parameter.bit("Optional") || operands.contains(&parameter.string("Name"));
    let present = shape.list("Parameters").into_iter().filter(is_present);
    present.map(|parameter| parameter.string("Name")).eq(operands.iter().copied())
}

fn constructor(shape: Record) -> String {
    let (mut members, mut operands) = (String::new(), String::new());
    for parameter in shape.list("Parameters") {
        let (name, ty) = (parameter.string("Name"), parameter.string("Type"));
        let field = camel_case(name);
        if parameter.bit("Optional") {
            members += &format!("pub {name}: Option<{ty}>, ");
            operands += &format!("(Field::{field}, self.{name}.map(AsOperand::operand)), ");
        } else {
            members += &format!("pub {name}: {ty}, ");
            operands += &format!("(Field::{field}, Some(self.{name}.operand())), ");
        }
    }
    let name = shape.name();
    format!(
        "#[derive(Clone, Copy)]
        pub struct {name} {{ {members} }}
        impl IntoOperands for {name} {{
            #[inline]
            fn into_operands(self, opcode: Opcode) -> Operands {{ listed(opcode, [{operands}]) }}
        }}\n"
    )
}

/// An operand that has one position in all records is reached without a look at the record.
fn accessors(operand_lists: &[Vec<&str>]) -> String {
    let mut common_positions = BTreeMap::new();
    for (position, &name) in operand_lists.iter().flat_map(|operands| operands.iter().enumerate()) {
        let common = common_positions.entry(name).or_insert(Some(position));
        *common = common.filter(|&common| common == position);
    }
    let methods = common_positions.into_iter().map(|(name, common)| {
        let field = camel_case(name);
        let position = format!("let position = self.position_of(Field::{field}, {common:?});");
        format!(
            "#[inline] #[track_caller]
            pub fn {name}(&self) -> Operand {{ {position} self.operands[position] }}
            #[inline] #[track_caller]
            pub fn {name}_mut(&mut self) -> &mut Operand {{ {position} &mut self.operands[position] }}\n"
        )
    });
    format!("#[allow(dead_code)]\nimpl Instruction {{\n{}}}\n", methods.collect::<String>())
}
