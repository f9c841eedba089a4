//! Checks a term that is computed: the right of a rule, a condition, or a meaning.

use super::Checked;
use super::checker::{Checker, Draft, Named, Origin, SameSize};
use super::machine::Slot;
use super::step::{Fact, Step, check_literal};
use super::term::{Form, Term, Variable, only, wrong_count};
use super::types::{Shape, TypeSet, Unknown, ValueType};
use crate::{Diagnostic, Record, Span, closest};

/// What is being computed, which decides what may stand in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Generic operations: a meaning, or the right of a rewrite.
    Operations,
    /// The right of a selection pattern.
    Instructions,
    Condition,
}

impl<'a> Checker<'a> {
    pub fn push(&mut self, step: Step<Unknown, usize>, ty: Unknown, span: Span, constant: bool) -> usize {
        self.drafts.push(Draft { step, ty, span, is_unique: false, constant });
        self.drafts.len() - 1
    }

    /// Adds the steps of `term`, and returns the last.
    pub fn compute(&mut self, term: &Term<'a>, purpose: Purpose) -> Checked<usize> {
        let span = term.span;
        match &term.form {
            Form::Anything => Err(Diagnostic::new(span, "expected a value")),
            Form::Variable(variable) => self.read(variable, span, purpose),
            Form::Integer(value) => {
                let ty = self.types.constant(Shape::ANY, span);
                Ok(self.push(Step::Integer(*value, ty), ty, span, true))
            }
            Form::Float(value) => {
                let ty = self.types.constant(Shape::FLOAT, span);
                Ok(self.push(Step::Float(value.to_bits(), ty), ty, span, true))
            }
            Form::Typed(ty, site, inner) => {
                let (step, expected) = (self.compute(inner, purpose)?, self.types.exactly(*ty, *site));
                self.pass(step, inner.span, expected, false, (*site, "this".into())).map(|()| step)
            }
            Form::Both(both) => match &both[0].form {
                Form::Apply(operator, _, _) if operator.name() == "imm" => self.compute(&both[1], purpose),
                Form::Typed(ty, site, inner) if matches!(inner.form, Form::Anything) => {
                    self.compute(&Term { form: Form::Typed(*ty, *site, Box::new(both[1].clone())), span }, purpose)
                }
                _ => Err(Diagnostic::new(span, "only `with` names a computed value")
                    .help("write `(with value:$name, result)`")),
            },
            Form::Apply(operator, site, operands) => self.apply(*operator, *site, operands, span, purpose),
        }
    }

    fn named(&self, variable: &Variable, span: Span) -> Checked<&Named> {
        self.lookup(variable).ok_or_else(|| {
            let error = Diagnostic::new(span, format!("unbound variable `${}`", variable.name));
            let visible = self.variables.iter().filter(|named| named.variable.scope == variable.scope);
            let names: Vec<_> = visible.map(|named| &*named.variable.name).collect();
            match closest(&variable.name, names.iter().copied()) {
                Some(name) => error.help(format!("did you mean `${name}`?")),
                None if names.is_empty() => error,
                None => error.help(format!("the bound variables are `${}`", names.join("`, `$"))),
            }
        })
    }

    fn read(&mut self, variable: &Variable, span: Span, purpose: Purpose) -> Checked<usize> {
        let named = self.named(variable, span)?;
        match named.origin {
            Origin::Step(step) => Ok(step),
            Origin::Input(input) if purpose == Purpose::Condition && !self.constant_inputs[input] => {
                let name = &variable.name;
                Err(Diagnostic::new(span, format!("a condition reads only constants, and `${name}` need not be one"))
                    .label(named.span, "bound here")
                    .help(format!("match `imm:${name}`, or ask for `(known_zero ${name})`")))
            }
            Origin::Input(input) => Ok(self.push(Step::Input(input), named.ty, span, self.constant_inputs[input])),
        }
    }

    /// Gives a step's value to what expects a type. Registers are untyped, so for them only the size counts.
    pub fn pass(
        &mut self,
        step: usize,
        span: Span,
        expected: Unknown,
        by_size: bool,
        reason: (Span, String),
    ) -> Checked<()> {
        let Draft { step, ty: found, .. } = &self.drafts[step];
        if by_size || matches!(step, Step::Instruction { .. } | Step::Second(_)) {
            self.sizes.push(SameSize { found: *found, span, expected, reason });
            return Ok(());
        }
        self.types.unify(*found, span, expected)
    }

    fn apply(
        &mut self,
        operator: Record<'a>,
        site: Span,
        operands: &[Term<'a>],
        span: Span,
        purpose: Purpose,
    ) -> Checked<usize> {
        if operator.is_a("Operation") {
            return self.operation(operator, site, operands, span, purpose);
        }
        let operand = || only(operator, span, operands);
        match (operator.name(), purpose) {
            ("with", _) => self.with(operands, span, purpose),
            ("width", _) => {
                let of = self.input_of(operand()?).map(|(_, ty)| ty)?;
                let ty = self.types.constant(Shape::INT, span);
                self.defaults.push((ty, ValueType::int(32)));
                Ok(self.push(Step::Width(of, ty), ty, span, true))
            }
            ("known_zero", Purpose::Condition) => self.fact(Fact::KnownZero, operand()?, span),
            ("known_one", Purpose::Condition) => self.fact(Fact::KnownOne, operand()?, span),
            ("sign_bits", Purpose::Condition) => self.fact(Fact::SignBits, operand()?, span),
            ("second" | "scc" | "clamp", Purpose::Instructions) => self.instruction_part(operator, operand()?, span),
            ("exec", Purpose::Instructions) if operands.is_empty() => {
                let ty = self.types.exactly(ValueType::int(1), span);
                Ok(self.push(Step::Exec, ty, span, false))
            }
            (name, Purpose::Operations) if name == "inherit" || operator.is_a("Flag") => {
                self.flagged(operator, operand()?)
            }
            (_, Purpose::Instructions) if operator.is_a("Instruction") => {
                self.instruction(operator, site, operands, span)
            }
            (name, _) => {
                let error = Diagnostic::new(site, format!("`{name}` cannot be computed here"))
                    .label(operator.span(), "defined here");
                Err(if operator.is_a("Instruction") {
                    error.help("instructions stand on the right of a `Pat`")
                } else {
                    error
                })
            }
        }
    }

    fn operation(
        &mut self,
        operation: Record<'a>,
        site: Span,
        operands: &[Term<'a>],
        span: Span,
        purpose: Purpose,
    ) -> Checked<usize> {
        let name = operation.name();
        if operation.bit("Chained") || operation.bit("Payload") {
            return Err(Diagnostic::new(
                site,
                format!("a rule cannot create `{name}`, which is more than its operands"),
            ));
        }
        let types = self.operation_types(operation, site, operands, span)?;
        let arguments = operands.iter().map(|operand| self.compute(operand, purpose)).collect::<Checked<Vec<_>>>()?;
        let constant = !arguments.is_empty() && arguments.iter().all(|&argument| self.drafts[argument].constant);
        let selected = purpose == Purpose::Instructions && !constant;
        if selected && !operation.bit("Free") {
            let error =
                Diagnostic::new(site, format!("`{name}` needs an instruction, unless its operands are constants"));
            return Err(error.help(format!("`wavesel patterns list --operation {name}` shows how it is selected")));
        }
        for ((&argument, operand), &expected) in arguments.iter().zip(operands).zip(&types[1..]) {
            let by_size = selected && self.types.known(expected).is_some() && !operation.bit("Lanewise");
            self.pass(argument, operand.span, expected, by_size, (site, format!("the operand of `{name}`")))?;
        }
        if purpose == Purpose::Condition {
            types.iter().for_each(|&ty| self.types.prefer(ty, Shape { vectors: false, most: 64, ..Shape::ANY }));
        }
        let step =
            Step::Operation { operation: operation.id(), ty: types[0], flags: Vec::new(), inherit: false, arguments };
        Ok(self.push(step, types[0], span, constant))
    }

    fn flagged(&mut self, flag: Record, operand: &Term<'a>) -> Checked<usize> {
        let first = self.drafts.len();
        let step = self.compute(operand, Purpose::Operations)?;
        match &mut self.drafts[step].step {
            Step::Operation { inherit, .. } if step >= first && flag.name() == "inherit" => *inherit = true,
            Step::Operation { flags, .. } if step >= first => flags.push(flag.id()),
            _ => return Err(Diagnostic::new(operand.span, format!("`{}` needs an operation", flag.name()))),
        }
        Ok(step)
    }

    fn with(&mut self, operands: &[Term<'a>], span: Span, purpose: Purpose) -> Checked<usize> {
        let malformed = |span| {
            Diagnostic::new(span, "`with` takes named values and then a result")
                .help("write `(with value:$name, result)`")
        };
        let (result, definitions) = operands.split_last().ok_or_else(|| malformed(span))?;
        let visible = self.variables.len();
        for definition in definitions {
            let Form::Both(both) = &definition.form else { return Err(malformed(definition.span)) };
            let Form::Variable(variable) = &both[1].form else { return Err(malformed(definition.span)) };
            let step = self.compute(&both[0], purpose)?;
            let (origin, ty) = (Origin::Step(step), self.drafts[step].ty);
            self.variables.push(Named { variable: variable.clone(), origin, ty, span: definition.span });
        }
        let result = self.compute(result, purpose);
        self.variables.truncate(visible);
        result
    }

    /// The operand of `width` or of a fact: the input that it is, if any, and its type.
    fn input_of(&mut self, term: &Term) -> Checked<(Option<usize>, Unknown)> {
        match &term.form {
            Form::Variable(variable) => {
                let named = self.named(variable, term.span)?;
                Ok((if let Origin::Input(input) = named.origin { Some(input) } else { None }, named.ty))
            }
            Form::Typed(ty, site, inner) => {
                let found = self.input_of(inner)?;
                self.types.narrow(found.1, inner.span, TypeSet::Exactly(*ty), *site).map(|()| found)
            }
            _ => Err(Diagnostic::new(term.span, "expected a variable")),
        }
    }

    fn fact(&mut self, fact: Fact, operand: &Term, span: Span) -> Checked<usize> {
        let (input, of) = self.input_of(operand)?;
        let input = input.ok_or_else(|| Diagnostic::new(operand.span, "facts are known only of what is matched"))?;
        let bits = match self.types.known(of) {
            Some(ty) if ty.total_bits() <= 64 => self.types.exactly(ValueType::int(ty.total_bits() as u16), span),
            _ => self
                .types
                .narrow(of, operand.span, TypeSet::Any(Shape { vectors: false, most: 64, ..Shape::INT }), span)
                .map(|()| of)?,
        };
        let ty = if fact == Fact::SignBits { self.types.exactly(ValueType::int(32), span) } else { bits };
        Ok(self.push(Step::Fact(fact, input, ty), ty, span, true))
    }

    fn instruction(
        &mut self,
        instruction: Record<'a>,
        site: Span,
        operands: &[Term<'a>],
        span: Span,
    ) -> Checked<usize> {
        let signature = self.machine.signature(instruction);
        let required = signature.inputs.iter().rposition(|input| !input.optional).map_or(0, |last| last + 1);
        if !(required..=signature.inputs.len()).contains(&operands.len()) {
            let wanted = operands.len().clamp(required, signature.inputs.len());
            let names: Vec<_> = signature.inputs.iter().map(|input| input.name.as_str()).collect();
            return Err(wrong_count(instruction, span, wanted, operands.len())
                .help(format!("its operands are: {}", names.join(", "))));
        }
        let mut arguments = Vec::new();
        for (operand, input) in operands.iter().zip(&signature.inputs) {
            let step = self.compute(operand, Purpose::Instructions)?;
            let name = format!("`{}` of `{}`", input.name, instruction.name());
            self.fill(input.slot, step, operand.span, (site, name))?;
            arguments.push(step);
        }
        let ty = self.result_type(signature.results.first(), site);
        let made =
            self.push(Step::Instruction { instruction: instruction.id(), clamp: false, arguments }, ty, span, false);
        self.drafts[made].is_unique = signature.chained && signature.scalar;
        Ok(made)
    }

    fn result_type(&mut self, slot: Option<&Slot>, span: Span) -> Unknown {
        match slot {
            Some(Slot::Register(ty)) => self.types.exactly(*ty, span),
            Some(Slot::Any) => self.types.any(span),
            Some(_) => self.types.fresh(TypeSet::Any(Shape { most: 64, ..Shape::INT }), span),
            None => self.types.exactly(ValueType::VOID, span),
        }
    }

    fn fill(&mut self, slot: Slot, step: usize, span: Span, (site, name): (Span, String)) -> Checked<()> {
        let Draft { ty, constant, step: made, .. } = &self.drafts[step];
        let (ty, wrong) =
            (*ty, |what| Diagnostic::new(span, format!("{name} takes {what}")).label(site, "for this instruction"));
        match slot {
            Slot::Register(expected) => {
                let expected = self.types.exactly(expected, site);
                self.pass(step, span, expected, true, (site, name))
            }
            Slot::Scc if matches!(made, Step::Scc(_)) => Ok(()),
            Slot::Scc => Err(wrong("`(scc (INSTRUCTION ...))`")),
            Slot::Immediate if !constant => Err(wrong("a constant").help("match it with `imm:$name`")),
            Slot::Immediate | Slot::Any => {
                self.defaults.push((ty, ValueType::int(32)));
                self.types.narrow(ty, span, TypeSet::Any(Shape::ANY), site)
            }
            Slot::Mask => {
                self.defaults.push((ty, ValueType::int(1)));
                self.types.narrow(ty, span, TypeSet::Any(Shape { most: 64, ..Shape::INT }), site)
            }
        }
    }

    /// `second`, `scc` or `clamp`.
    fn instruction_part(&mut self, part: Record, operand: &Term<'a>, span: Span) -> Checked<usize> {
        let first = self.drafts.len();
        let step = self.compute(operand, Purpose::Instructions)?;
        let Step::Instruction { instruction, clamp, .. } = &mut self.drafts[step].step else {
            return Err(Diagnostic::new(operand.span, format!("`{}` needs an instruction", part.name())));
        };
        let instruction = part.records().record(*instruction);
        let signature = self.machine.signature(instruction);
        let (made, ty) = match part.name() {
            "clamp" if signature.has_clamp && step >= first => {
                *clamp = true;
                return Ok(step);
            }
            "scc" if signature.writes_scc => (Step::Scc(step), self.types.exactly(ValueType::int(1), span)),
            "second" if signature.results.len() > 1 => {
                (Step::Second(step), self.result_type(signature.results.get(1), span))
            }
            name => {
                let error = Diagnostic::new(span, format!("`{name}` does not apply to `{}`", instruction.name()));
                return Err(error.label(instruction.span(), "defined here"));
            }
        };
        Ok(self.push(made, ty, span, false))
    }

    /// Once the types are settled, every literal must fit its own.
    pub fn check_literals(&self) -> Checked<()> {
        self.drafts.iter().try_for_each(|draft| match draft.step {
            Step::Integer(value, ty) => check_literal(value, self.types.known(ty), draft.span),
            _ => Ok(()),
        })
    }
}
