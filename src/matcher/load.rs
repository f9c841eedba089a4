//! Compiles rules at run time, against the built-in library.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use tablegen_lite::rules::{self, Compiled, Run};
use tablegen_lite::{Diagnostic, Loader, Program, Record, RecordId, Records, Report};

use super::signature::signature;
use super::step::{ConditionStep, ResultStep};
use super::tables::{BUILTIN, RuleInfo, Tables};
use super::{Phase, Rules, library, modifiers};
use crate::ops::{Arguments, Flags, Op};
use crate::target::{Opcode, RuleId, Target};

/// Records of these classes become Rust, so only a rebuild adds one.
const COMPILED_IN: [&str; 5] = ["Operation", "Instruction", "Feature", "Predicate", "Hook"];

/// The user's files, kept so that their rules can be listed, checked and explained.
#[derive(Clone, Debug, Default)]
pub struct Files {
    roots: Vec<PathBuf>,
    texts: Vec<(PathBuf, String)>,
}

impl Files {
    pub const NONE: Self = Self { roots: Vec::new(), texts: Vec::new() };

    fn text(&self, path: &Path) -> io::Result<String> {
        self.texts.iter().find(|file| file.0 == path).map(|file| file.1.clone()).ok_or(io::ErrorKind::NotFound.into())
    }

    /// Reads a file once, since it may be a pipe.
    fn read(&mut self, path: &Path, loader: &mut Loader) -> io::Result<String> {
        self.text(path).or_else(|_| loader(path).inspect(|text| self.texts.push((path.into(), text.clone()))))
    }

    /// Compiles against an abridged library. Only the whole one can say what is wrong if that fails.
    pub(super) fn compile_quickly(&self) -> Option<(Records, Compiled)> {
        let abridged = |program: &mut Program| library::add_abridged(program, self.texts.iter().map(|file| &*file.1));
        let records = evaluate(abridged, &self.roots, &mut |path| self.text(path));
        let compiled = compile(&records).ok()?;
        Some((records, compiled))
    }
}

fn compile(records: &Records) -> Result<Compiled, Report> {
    let compiled = rules::compile(records, &signature, &Phase::ALL.map(Phase::tiers));
    compiled.rules.iter().for_each(|rule| modifiers::check(records, rule));
    records.finish().map(|()| compiled)
}

/// The records of a library and of the user's files.
fn evaluate(add_library: impl FnOnce(&mut Program), roots: &[PathBuf], loader: &mut Loader) -> Records {
    let mut program = Program::default();
    add_library(&mut program);
    roots.iter().for_each(|path| program.add_file(path, loader));
    let records = program.evaluate();
    for record in records.all().filter(|record| !record.in_library()) {
        if let Some(class) = COMPILED_IN.iter().find(|class| record.is_a(class)) {
            let error =
                Diagnostic::new(record.span(), format!("a loaded file cannot define a record of class `{class}`"));
            record.error(error.help("add it to the built-in `.td` files and rebuild"));
        }
    }
    records
}

impl Rules {
    /// The built-in rules, and before them those of the files.
    pub fn load<P: AsRef<Path>>(paths: &[P], loader: &mut Loader) -> Result<Self, Report> {
        if paths.is_empty() {
            return Ok(Self::builtin());
        }
        let roots: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().into()).collect();
        let (mut files, mut own) = (Files { roots: roots.clone(), ..Files::NONE }, Program::default());
        roots.iter().for_each(|path| own.add_file(path, &mut |path| files.read(path, loader)));
        let (records, compiled) = match files.compile_quickly() {
            Some(compiled) => compiled,
            None => {
                let records = evaluate(library::add_whole, &roots, &mut |path| files.read(path, loader));
                compile(&records).map(|compiled| (records, compiled))?
            }
        };
        let mut assumed = Vec::new();
        for (rule, id) in compiled.rules.iter().zip(BUILTIN.rules.len() as u16..) {
            if ["Requires", "Unless"].iter().all(|field| records.record(rule.record).list(field).is_empty()) {
                assumed.extend(rule.instructions().map(|instruction| (RuleId(id), opcode(&records, instruction))));
            }
        }
        let loaded = Some(Box::new(tables(&records, &compiled)));
        Ok(Self { loaded, assumed, shadowed: shadowed_rules(&records), files, ..Self::builtin() })
    }

    /// Reports the loaded rules that select an instruction that one of the targets lacks, unless they name features.
    pub fn check_instructions(&self, targets: impl IntoIterator<Item = Target>) -> Result<(), Report> {
        if self.assumed.is_empty() {
            return Ok(());
        }
        let lacks =
            |target, &(rule, opcode): &(RuleId, Opcode)| !self.is_disabled(rule) && !opcode.info().exists_on(target);
        let Some(target) = targets.into_iter().find(|&target| self.assumed.iter().any(|used| lacks(target, used)))
        else {
            return Ok(());
        };
        let records = self.records();
        for &(rule, opcode) in self.assumed.iter().filter(|used| lacks(target, used)) {
            let record = records
                .of_class("Rule")
                .find(|&record| !record.in_library() && rules::name_of(record) == self.name(rule));
            if let (Some(record), Some(instruction)) = (record, records.get(opcode.name())) {
                record.error(lacking(record, instruction, target));
            }
        }
        records.finish()
    }

    /// The records that the rules come from.
    pub fn records(&self) -> Records {
        evaluate(library::add_whole, &self.files.roots, &mut |path| self.files.text(path))
    }
}

/// The built-in rules whose names loaded rules have taken, each with the name that it goes by.
fn shadowed_rules(records: &Records) -> Vec<(RuleId, String)> {
    let own: HashSet<_> = records.of_class("Rule").filter(|record| !record.in_library()).map(Record::name).collect();
    let builtin = BUILTIN.rules.iter().map(|rule| &BUILTIN.text[rule.name.range()]).zip(0..);
    builtin.filter(|(name, _)| own.contains(name)).map(|(name, id)| (RuleId(id), rules::shadowed_name(name))).collect()
}

fn lacking(rule: Record, instruction: Record, target: Target) -> Diagnostic {
    let fields = ["Requires", "Unless"].into_iter().filter(|field| !instruction.list(field).is_empty());
    let lets: Vec<_> =
        fields.map(|field| format!("let {field} = {};", rule.records().show(instruction.field(field).value))).collect();
    Diagnostic::new(rule.field("To").span, format!("{} has no `{}`", target.gpu.name, instruction.name()))
        .label(instruction.span(), "defined here")
        .help(format!("to use the rule only on the GPUs that have it, say `{}`", lets.join(" ")))
}

pub(super) fn tables(records: &Records, Compiled { rules, tree, entries }: &Compiled) -> Tables {
    let (mut steps, mut conditions, mut condition_steps, mut text) =
        (Vec::new(), Vec::new(), Vec::new(), String::new());
    let infos = rules.iter().map(|rule| {
        let (record, convert) = (records.record(rule.record), |step| convert(records, step));
        let runs = rule
            .conditions
            .iter()
            .map(|condition| Run::append(&mut condition_steps, condition.steps.iter().map(convert)));
        RuleInfo {
            name: Run::append_text(&mut text, &rules::name_of(record)),
            file: Run::append_text(&mut text, record.place().path),
            line: record.place().line,
            bindings: rule.bindings.len() as u8,
            conditions: Run::append(&mut conditions, runs),
            result: Run::append(&mut steps, rule.result.iter().map(|step| value(records, step))),
        }
    });
    Tables {
        first_id: BUILTIN.rules.len() as u16,
        rules: infos.collect(),
        entries: entries.clone().into(),
        decisions: tree.decisions.clone().into(),
        cases: tree.cases.clone().into(),
        bindings: tree.bindings.clone().into(),
        steps: steps.into(),
        conditions: conditions.into(),
        condition_steps: condition_steps.into(),
        text: text.into(),
    }
}

pub fn operation(records: &Records, id: RecordId) -> Op {
    let name = records.record(id).name();
    *Op::ALL.iter().find(|op| op.name() == name).expect("every operation is built in")
}

pub fn opcode(records: &Records, id: RecordId) -> Opcode {
    Opcode::from_name(records.record(id).name()).expect("every instruction is built in")
}

/// The flags among some predicates.
pub fn flags(records: &Records, ids: &[RecordId]) -> Flags {
    ids.iter().filter_map(|&id| Flags::from_name(&records.record(id).name().to_uppercase())).collect()
}

fn convert(records: &Records, step: &rules::Step<rules::TypeSource>) -> ConditionStep {
    match *step {
        rules::Step::Fact(fact, binding, ty) => ConditionStep::Fact(fact, binding, ty.into()),
        _ => ConditionStep::Value(value(records, step)),
    }
}

pub(super) fn value(records: &Records, step: &rules::Step<rules::TypeSource>) -> ResultStep {
    match *step {
        rules::Step::Input(binding) => ResultStep::Binding(binding),
        rules::Step::Integer(value, ty) => ResultStep::Integer(value, ty.into()),
        rules::Step::Float(bits, ty) => ResultStep::Float(bits, ty.into()),
        rules::Step::Width(of, ty) => ResultStep::Width(of.into(), ty.into()),
        rules::Step::Operation { operation: id, ty, flags: ref ids, inherit, ref arguments } => {
            let (op, flags) = (operation(records, id), flags(records, ids));
            ResultStep::Operation { op, ty: ty.into(), flags, inherit, arguments: Arguments::new(arguments) }
        }
        rules::Step::Instruction { instruction, clamp, ref arguments } => ResultStep::Instruction {
            opcode: opcode(records, instruction),
            clamp,
            arguments: Arguments::new(arguments),
        },
        rules::Step::Second(step) => ResultStep::Second(step),
        rules::Step::Scc(step) => ResultStep::Scc(step),
        rules::Step::Exec => ResultStep::Exec,
        rules::Step::Fact(..) => unreachable!("facts stand only in conditions"),
    }
}
