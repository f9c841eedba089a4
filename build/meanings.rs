//! Flattens the meanings of operations and instructions into one table of terms.

use std::collections::HashMap;

use tablegen_lite::rules::{self, Step, ValueType};
use tablegen_lite::{Diagnostic, Record, Records};

use crate::syntax::{camel_case, table, value_type};

#[derive(Default)]
pub struct Terms {
    rows: Vec<String>,
    /// Where each distinct expression starts.
    starts: HashMap<Vec<String>, usize>,
}

impl Terms {
    /// Adds the meaning in a field, and spells it as an `Option<Expression>`.
    pub fn add(
        &mut self,
        owner: Record,
        field: &str,
        sources: &[(&str, ValueType)],
        result: Option<ValueType>,
    ) -> String {
        let Some(meaning) = owner.optional(field) else { return "None".into() };
        let Some(result) = result else {
            owner.error(Diagnostic::new(meaning.span, format!("there is no result for `{field}` to describe")));
            return "None".into();
        };
        let steps = rules::meaning(owner, meaning, sources, result).unwrap_or_default();
        let rows: Vec<_> = steps.iter().map(|step| term(owner.records(), step, sources)).collect();
        let start = *self.starts.entry(rows).or_insert_with_key(|rows| {
            self.rows.extend_from_slice(rows);
            self.rows.len() - rows.len()
        });
        format!("Some(Expression::new({start}, {}))", steps.len())
    }

    pub fn generate(self) -> String {
        table("TERMS", "Term", self.rows)
    }
}

fn term(records: &Records, step: &Step<ValueType>, sources: &[(&str, ValueType)]) -> String {
    match *step {
        Step::Input(index) => format!("Term::Source({index}, {})", value_type(sources[usize::from(index)].1)),
        Step::Integer(value, ty) => format!("Term::integer({value}, {})", value_type(ty)),
        Step::Float(bits, ty) => format!("Term::float({bits:#x}, {})", value_type(ty)),
        Step::Width(of, ty) => format!("Term::integer({}, {})", of.bits, value_type(ty)),
        Step::Operation { operation, ty, ref arguments, .. } => {
            let op = camel_case(records.record(operation).name());
            format!(
                "Term::Operation {{ op: Op::{op}, ty: {}, arguments: Arguments::new(&{arguments:?}) }}",
                value_type(ty)
            )
        }
        _ => unreachable!("a meaning holds only generic operations"),
    }
}

/// The table of `Meanings`, by opcode.
pub fn of_instructions(records: &Records, terms: &mut Terms) -> String {
    let rows = records.of_class("Instruction").map(|instruction| {
        let type_of = |operand: &Record| operand.record("Type").map_or(ValueType::VOID, ValueType::of);
        let mut sources: Vec<_> =
            instruction.list("Sources").iter().map(|it| (it.string("Name"), type_of(it))).collect();
        let inputs = instruction.list("Inputs");
        let implicit = [("SCC", "scc", 1), ("VCC", "vcc", 1), ("M0", "m0", 32)];
        let implicit = implicit.iter().filter(|entry| inputs.iter().any(|input| input.name() == entry.0));
        sources.extend(implicit.map(|&(_, name, bits)| (name, ValueType::int(bits))));
        let is_scalar = instruction.string("Format") == "Sop1";
        let exec_type = if is_scalar { sources.first().map(|source| source.1) } else { Some(ValueType::int(1)) };
        sources.extend(exec_type.filter(|_| is_scalar).map(|ty| ("exec", ty)));
        let result = |index: usize| instruction.list("Results").get(index).map(type_of);
        let fields = [
            ("first", "Meaning", result(0)),
            ("second", "SecondMeaning", result(1)),
            ("scc", "SccMeaning", Some(ValueType::int(1))),
            ("exec", "ExecMeaning", exec_type),
            ("clamped", "ClampMeaning", result(0)),
        ];
        let fields = fields.map(|(name, field, ty)| format!("{name}: {}", terms.add(instruction, field, &sources, ty)));
        format!("Meanings {{ {} }}", fields.join(", "))
    });
    table("MEANINGS", "Meanings", rows)
}
