//! Translates the decision trees and conditions of the built-in rules to Rust, decision for decision.
//!
//! A group of decisions becomes an `if` or a `match`, and a failure falls through to the group that follows.

use tablegen_lite::rules::{Compiled, Condition, Decision, PartKind, Rule, RuleKind, Step, Test, TypeSource};
use tablegen_lite::{RecordId, Records};

use crate::phase::Phase;
use crate::syntax::{camel_case, table, value_type};

const PARAMETERS: &str = "<S: Subject>(s: &mut S, r0: S::Node, found: &mut Match<S::Node>) -> bool";

/// A function for each phase, named after it, and the table `PROJECTIONS`.
pub fn generate(records: &Records, compiled: &Compiled) -> String {
    let operations: Vec<_> = records.of_class("Operation").collect();
    let names = operations.iter().map(|operation| camel_case(operation.name())).collect();
    let chained = operations.iter().map(|operation| operation.bit("Chained")).collect();
    let mut writer = Writer { records, compiled, names, chained, conditions: Vec::new(), text: String::new() };
    for (phase, entries) in Phase::ALL.iter().zip(compiled.entries.chunks(operations.len())) {
        writer.phase(*phase, entries);
    }
    let conditions = writer.conditions.iter().enumerate().map(|(number, body)| {
        format!("#[inline(never)]\nfn condition{number}<S: Subject>(s: &S, r0: S::Node, b: &[S::Node]) -> bool {{\n{body}}}\n")
    });
    let projections = operations.iter().map(|operation| {
        let mut rules = compiled.rules.iter().filter(|rule| rule.root() == operation.id());
        match rules.find_map(projection) {
            Some((inner, index)) => format!("Some((Op::{}, {index}))", camel_case(records.record(inner).name())),
            None => "None".to_owned(),
        }
    });
    [writer.text, conditions.collect(), table("PROJECTIONS", "Option<(Op, u8)>", projections)].concat()
}

/// For a rewrite that is no more than `(outer (inner ... $x ...))` to `$x`: the inner operation, and where `$x` is.
fn projection(rule: &Rule) -> Option<(RecordId, usize)> {
    let (&[inner], &[Step::Input(binding)]) = (&rule.parts[0].operands[..], &rule.result[..]) else { return None };
    let (PartKind::Operation(operation), operands) = (rule.parts[inner].kind, &rule.parts[inner].operands) else {
        return None;
    };
    // The inner operation's signature has to name the types, so that the rule tests none.
    let is_plain = rule.kind == RuleKind::Rewrite
        && rule.conditions.is_empty()
        && rule.requirements.is_empty()
        && rule.parts.iter().all(|part| part.predicates.is_empty() && part.repeats.is_empty())
        && operands.iter().all(|&part| rule.parts[part].kind == PartKind::Any && rule.parts[part].fixed_by_parent);
    let index = operands.iter().position(|&part| part == rule.bindings[usize::from(binding)])?;
    is_plain.then_some((operation, index))
}

struct Writer<'a> {
    records: &'a Records,
    compiled: &'a Compiled,
    /// The variants of `Op`, by number.
    names: Vec<String>,
    chained: Vec<bool>,
    /// The bodies of the distinct conditions.
    conditions: Vec<String>,
    text: String,
}

impl Writer<'_> {
    fn phase(&mut self, phase: Phase, entries: &[u32]) {
        let (name, mut arms) = (format!("{phase:?}").to_lowercase(), String::new());
        for (operation, &entry) in entries.iter().enumerate().filter(|&(_, &entry)| entry != Decision::REJECT) {
            // These trees are wide and shallow, so that code for them would be large and gain little.
            if phase == Phase::Select && self.chained[operation] {
                arms += &format!("Op::{} => walk_builtin(s, r0, found, {entry}),\n", self.names[operation]);
                continue;
            }
            self.text += &format!("#[inline(never)]\nfn {name}{operation}{PARAMETERS} {{\n");
            self.sequence(entry, Decision::REJECT);
            self.text += "false\n}\n";
            arms += &format!("Op::{} => {name}{operation}(s, r0, found),\n", self.names[operation]);
        }
        self.text +=
            &format!("#[inline]\npub fn {name}{PARAMETERS} {{\nmatch s.operation(r0) {{\n{arms}_ => false,\n}}\n}}\n");
    }

    /// The groups from `at` on, up to the one that fails to `exit`.
    fn sequence(&mut self, mut at: u32, exit: u32) {
        while at != exit {
            let Decision { test, register, load, otherwise } = self.compiled.tree.decisions[at as usize];
            if let Some((parent, operand)) = load {
                self.text += &format!("let r{register} = s.operand(r{parent}, {operand});\n");
            }
            self.group(test, &format!("r{register}"), at + 1, otherwise);
            at = if test == Test::Pass { at + 1 } else { otherwise };
        }
    }

    fn group(&mut self, test: Test, node: &str, next: u32, exit: u32) {
        let tree = &self.compiled.tree;
        let mut results = String::new();
        let holds = match test {
            Test::Pass => return,
            Test::Operation(run) => {
                let arms =
                    tree.cases[run.range()].iter().map(|&(key, at)| (format!("Op::{}", self.names[key as usize]), at));
                return self.switch(&format!("s.operation({node})"), arms.collect(), exit);
            }
            Test::Type(run) => {
                let arms = tree.cases[run.range()].iter().map(|&(key, at)| (key.to_string(), at));
                return self.switch(&format!("type_key(s, {node})"), arms.collect(), exit);
            }
            Test::Accept(rule, run) => {
                let bindings = tree.bindings[run.range()].iter().map(|&(register, operand)| match operand {
                    Some(operand) => format!("s.operand(r{register}, {operand}), "),
                    None => format!("r{register}, "),
                });
                return self.accept(rule, &bindings.collect::<String>());
            }
            Test::Shape(shape) => format!("({shape:?}).contains(s.type_of({node}).into())"),
            Test::Integer(value) => format!("is_integer(s, {node}, {value})"),
            Test::Float(bits) => format!("is_float(s, {node}, {bits})"),
            Test::Same(other) => format!("{node} == r{other}"),
            Test::SameType(other) => format!("s.type_of({node}) == s.type_of(r{other})"),
            Test::Feature(feature, present) => format!("has_feature(s, {feature}) == {present}"),
            Test::Flag(flag) => format!("has_flag(s, {node}, {flag})"),
            Test::Predicate(predicate) => format!("satisfies(s, {node}, {predicate})"),
            Test::Foldable => format!("s.may_fold({node})"),
            Test::Hook { hook, first, count } => {
                results = (first..first + count).map(|register| format!("r{register}, ")).collect();
                format!("hook(s, {node}, {hook})")
            }
        };
        self.text += &match test {
            Test::Hook { .. } => format!("if let Some([{results}]) = {holds} {{\n"),
            _ => format!("if {holds} {{\n"),
        };
        self.sequence(next, exit);
        self.text += "}\n";
    }

    fn switch(&mut self, key: &str, arms: Vec<(String, u32)>, exit: u32) {
        self.text += &format!("match {key} {{\n");
        for (pattern, at) in arms {
            self.text += &format!("{pattern} => {{\n");
            self.sequence(at, exit);
            self.text += "}\n";
        }
        self.text += "_ => {}\n}\n";
    }

    fn accept(&mut self, rule: u16, bindings: &str) {
        let conditions = &self.compiled.rules[usize::from(rule)].conditions;
        let calls: Vec<_> = conditions.iter().map(|it| format!("condition{}(s, r0, &b)", self.condition(it))).collect();
        self.text += &if calls.is_empty() {
            format!("return accept(found, {rule}, [{bindings}]);\n")
        } else {
            format!("let b = [{bindings}];\nif {} {{ return accept(found, {rule}, b); }}\n", calls.join(" && "))
        };
    }

    /// The number of the function that evaluates the condition.
    fn condition(&mut self, condition: &Condition) -> usize {
        let steps =
            condition.steps.iter().enumerate().map(|(index, step)| format!("let v{index} = {};\n", self.step(step)));
        let body = format!("{}v{}.1 == Some(1)\n", steps.collect::<String>(), condition.steps.len() - 1);
        self.conditions.iter().position(|known| *known == body).unwrap_or_else(|| {
            self.conditions.push(body);
            self.conditions.len() - 1
        })
    }

    /// A type, and bits unless they are poison.
    fn step(&self, step: &Step<TypeSource>) -> String {
        let type_of = |source| match source {
            TypeSource::Fixed(ty) => format!("const {{ {} }}", value_type(ty)),
            TypeSource::Root => "s.type_of(r0)".to_owned(),
            TypeSource::Binding(binding) => format!("s.type_of(b[{binding}])"),
        };
        match *step {
            Step::Input(binding) => format!("(s.type_of(b[{binding}]), s.constant(b[{binding}]))"),
            Step::Fact(fact, binding, ty) => {
                format!("({}, Some(known(s, b[{binding}], Fact::{fact:?})))", type_of(ty))
            }
            Step::Integer(value, ty) => format!("integer({}, {value})", type_of(ty)),
            Step::Float(bits, ty) => format!("float({}, {bits})", type_of(ty)),
            Step::Width(of, ty) => format!("integer({}, ({}).bits().into())", type_of(ty), type_of(of)),
            Step::Operation { operation, ty, ref arguments, .. } => {
                let arguments: String = arguments.iter().map(|argument| format!("v{argument}, ")).collect();
                format!(
                    "apply(Op::{}, {}, [{arguments}])",
                    camel_case(self.records.record(operation).name()),
                    type_of(ty)
                )
            }
            _ => unreachable!("a condition holds no instruction"),
        }
    }
}
