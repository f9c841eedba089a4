//! Turns each needed node's pattern into instructions.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::matching::{Bound, Cover};
use super::operands::NodeValue;
use crate::cfg::BlockId;
use crate::diagnostic::{Error, Result};
use crate::forms::dag::{self, Dag, NodeId, NodeTable};
use crate::forms::mir::shapes::{Binary, IntoOperands, Unary};
use crate::forms::mir::{self, Instruction, Operand};
use crate::matcher::{ResultStep, Rules, TypeSource, modifiers};
use crate::ops::{self, Op, Type};
use crate::target::{
    Accepts, Bank, Feature, Field, Format, Implicit, Interface, Opcode, Physical, RegisterClass, RuleId, Target,
};

pub struct Emitter<'a> {
    pub dag: &'a Dag,
    pub cover: &'a Cover,
    pub rules: &'a Rules,
    pub target: Target,
    pub function: mir::Function,
    /// The instructions of the block that is being emitted.
    pub code: Vec<Instruction>,
    pub block: BlockId,
    /// The node that is being emitted.
    pub node: NodeId,
    pub values: NodeTable<NodeValue>,
    /// For each register that a `REG_SEQUENCE` defines, where its dwords begin in `dwords`.
    pub sequences: Vec<Option<u32>>,
    pub dwords: Vec<NodeValue>,
    /// Instructions that two patterns may both ask for, by their [`fingerprint`], with their block and place.
    shared: HashMap<u64, (BlockId, usize)>,
    /// The value of each step of the pattern that is being emitted.
    steps: Vec<NodeValue>,
    /// The second result of each such step that has one.
    second_results: Vec<(usize, NodeValue)>,
    /// Room for the operands of one instruction.
    operands: Vec<Operand>,
    /// The place of the last instruction of this block that wrote SCC.
    pub scc_writer: Option<usize>,
    /// What m0 is known to hold.
    pub m0: Option<Operand>,
    /// Whether the function has accesses for which m0 is the bound of LDS.
    pub m0_bounds_lds: bool,
    /// The dwords that the last call has returned.
    pub call_results: Vec<NodeValue>,
}

pub fn emit(function: &dag::Function, cover: &Cover, rules: &Rules) -> Result<mir::Function> {
    let (dag, target) = (&function.dag, function.frame.target);
    let mut emitter = Emitter {
        dag,
        cover,
        rules,
        target,
        function: mir::Function::new(Interface { preloaded_dwords: 0, ..function.frame.interface.clone() }, target),
        code: Vec::new(),
        block: BlockId::ENTRY,
        node: dag.order()[0],
        values: NodeTable::new(dag),
        sequences: Vec::new(),
        dwords: Vec::new(),
        shared: HashMap::new(),
        steps: Vec::new(),
        second_results: Vec::new(),
        operands: Vec::new(),
        scc_writer: None,
        m0: None,
        m0_bounds_lds: false,
        call_results: Vec::new(),
    };
    emitter.function.registers.reserve(dag.order().len());
    let lasting_m0 = emitter.prologue();
    let mut incoming = Vec::new();
    for block in dag.block_ids() {
        (emitter.block, emitter.scc_writer, emitter.m0) = (block, None, lasting_m0);
        let nodes = dag.nodes_of(block);
        // Later stages add a few, most of them for the branch.
        emitter.code.reserve(nodes.len() + 4);
        for (position, &id) in nodes.iter().enumerate().filter(|&(_, &id)| cover.choices[id].needed) {
            emitter.node = id;
            if position + 1 == nodes.len() {
                emitter.pass_arguments(&mut incoming);
            }
            if dag[id].op.info().convergent {
                emitter.keep_behind_helpers();
            }
            let has_pattern = cover.choices[id].rule != RuleId::NONE;
            emitter.values[id] = if has_pattern { emitter.pattern()? } else { emitter.structural()? };
        }
        emitter.end_block();
    }
    emitter.complete_phis(incoming);
    Ok(emitter.function)
}

impl<'a> Emitter<'a> {
    /// The result of the rule that is being emitted.
    pub fn pattern_steps(&self) -> &'a [ResultStep] {
        self.rules.result(self.cover.choices[self.node].rule)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.dag[self.node].location, message)
    }

    pub fn new_register(&mut self, bank: Bank, dwords: u8) -> Operand {
        let (node, register) = (&self.dag[self.node], self.function.new_register(RegisterClass::new(bank, dwords)));
        if let Some(info) = self.function.registers.last_mut() {
            info.divergent = node.divergent && (node.ty != Type::I1 || bank.is_per_lane())
                || bank.is_per_lane() && node.ty == Type::VOID;
        }
        register
    }

    #[inline]
    pub fn push(&mut self, opcode: Opcode, operands: impl IntoOperands) -> &mut Instruction {
        let place = self.code.len();
        let (location, rule) = (self.dag[self.node].location, self.cover.choices[self.node].rule);
        if opcode.info().writes.contains(Implicit::SCC) || opcode == Opcode::INLINEASM {
            self.scc_writer = Some(place);
        }
        self.code.push(Instruction { rule, ..Instruction::new(opcode, operands, location) });
        &mut self.code[place]
    }

    fn pattern(&mut self) -> Result<NodeValue> {
        let (dag, node) = (self.dag, &self.dag[self.node]);
        let bindings = self.cover.bindings(self.node, self.rules);
        let resolve = |source| match source {
            TypeSource::Fixed(ty) => ty,
            TypeSource::Root => node.ty,
            TypeSource::Binding(slot) => match bindings[usize::from(slot)] {
                Bound::Node(bound) => dag[bound].ty,
                _ => Type::I32,
            },
        };
        self.steps.clear();
        self.second_results.clear();
        let mut has_modifiers = false;
        for step in self.pattern_steps() {
            let value = match *step {
                ResultStep::Binding(slot) => match bindings[usize::from(slot)] {
                    Bound::Node(bound) => NodeValue::Node(bound),
                    Bound::Word(word) => NodeValue::Constant(word.into(), Type::I32),
                    Bound::Register(first, dwords) => NodeValue::Register(Operand::Physical { first, dwords }),
                },
                ResultStep::Integer(value, ty) => NodeValue::Constant(resolve(ty).integer_literal(value), resolve(ty)),
                ResultStep::Float(bits, ty) => NodeValue::Constant(resolve(ty).float_literal(bits), resolve(ty)),
                ResultStep::Width(of, ty) => NodeValue::Constant(resolve(of).bits().into(), resolve(ty)),
                ResultStep::Operation { op, ty, ref arguments, .. } => {
                    let mut values = SmallVec::<[NodeValue; 4]>::new();
                    arguments.as_slice().iter().for_each(|&step| values.push(self.step(step)));
                    let is_modifier = modifiers::modifies_source(op) || modifiers::modifies_result(op);
                    if is_modifier && !matches!(self.resolved(values[0]), NodeValue::Constant(..)) {
                        has_modifiers = true;
                        self.modifier(op, arguments.as_slice())?
                    } else {
                        self.operation(op, resolve(ty), &values)?
                    }
                }
                ResultStep::Instruction { opcode, clamp, ref arguments } => {
                    let place = self.instruction(opcode, clamp, arguments.as_slice())?;
                    if has_modifiers || opcode.mixes() {
                        self.modify_sources(place, arguments.as_slice())?;
                    }
                    let results = self.code[place].definitions();
                    if let Some(&second) = results.get(1) {
                        self.second_results.push((self.steps.len(), NodeValue::Register(second)));
                    }
                    results.first().map_or(NodeValue::Undefined, |&first| NodeValue::Register(first))
                }
                ResultStep::Second(step) => {
                    let second = self.second_results.iter().find(|second| second.0 == usize::from(step));
                    second.map_or(NodeValue::Undefined, |second| second.1)
                }
                ResultStep::Scc(_) => NodeValue::Undefined,
                ResultStep::Exec => {
                    NodeValue::Register(Operand::Physical { first: Physical::EXEC, dwords: self.target.mask_dwords() })
                }
            };
            self.steps.push(value);
        }
        let result = self.resolved(self.steps.last().copied().unwrap_or_default());
        if let NodeValue::Register(Operand::Virtual { register, first: 0, .. }) = result {
            self.function.registers[register.index()].trailing_zeros = node.facts.zero.trailing_ones() as u8;
        }
        Ok(result)
    }

    pub fn step(&self, step: u8) -> NodeValue {
        self.steps[usize::from(step)]
    }

    /// An operation that needs no instruction of its own.
    #[inline(never)]
    fn operation(&mut self, op: Op, ty: Type, arguments: &[NodeValue]) -> Result<NodeValue> {
        let constant = |value| match self.resolved(value) {
            NodeValue::Constant(bits, ty) => Some((ty, bits)),
            _ => None,
        };
        let constants = arguments.iter().map(|&value| constant(value));
        if arguments.first().is_some_and(|&first| constant(first).is_some())
            && let Some(bits) = ops::evaluate_words(op, ty, constants, self.target.float_mode())
        {
            return Ok(NodeValue::Constant(bits, ty));
        }
        Ok(match (op, arguments) {
            (Op::Undef, _) => NodeValue::Undefined,
            (Op::GlobalFormat, _) => NodeValue::Constant(self.target.global_descriptor_word().into(), ty),
            (Op::Pair | Op::BuildVector, parts) => {
                let each = (ty.dwords() as usize / parts.len()) as u8;
                let mut dwords = SmallVec::<[NodeValue; 4]>::new();
                for &part in parts {
                    (0..each).for_each(|index| dwords.push(self.dword(part, index)));
                }
                self.sequence(&dwords)
            }
            (Op::Lo | Op::Trunc, &[whole]) => self.dword(whole, 0),
            (Op::Hi, &[whole]) => self.dword(whole, 1),
            (Op::Extract, &[whole, index]) if let Some((_, index)) = constant(index) => self.dword(whole, index as u8),
            (Op::Anyext, &[low]) if ty.dwords() == 2 => self.sequence(&[self.resolved(low), NodeValue::Undefined]),
            (Op::Bitcast | Op::Anyext | Op::Freeze, &[same]) => self.resolved(same),
            (Op::Fneg | Op::Fabs, &[source]) => self.with_sign(op, source),
            _ => return Err(self.error(format!("a pattern's `{}` has no value here", op.name()))),
        })
    }

    /// The arguments are steps of the pattern. Gives the instruction's place in the block.
    #[inline(never)]
    fn instruction(&mut self, opcode: Opcode, clamp: bool, arguments: &[u8]) -> Result<usize> {
        let (record, opcode) = (opcode.info(), opcode.for_wave(self.target));
        let (results, sources) = record.operands().split_at(record.results.into());
        let mut modifiers = mir::Modifiers { clamp, ..Default::default() };
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        operands.resize(results.len(), Operand::Immediate(0));
        for (position, source) in sources.iter().enumerate() {
            let value = arguments.get(position).map_or(NodeValue::Constant(0, Type::I32), |&step| self.step(step));
            operands.push(match self.plain_source(value, source) {
                Some(register) => register,
                None => self.source(value, source, opcode, position, &mut modifiers)?,
            });
        }
        if record.format == Format::Ds && super::direct::is_gds(self.access()) {
            self.set_m0(Operand::Immediate(self.function.interface.gds_bytes as i32));
        } else if !opcode.info().inputs.is_empty() {
            self.supply_inputs(opcode, arguments.get(sources.len()..).unwrap_or_default());
        }
        // The fixup may pass the lane in m0. It then sets m0 again only as LDS needs it.
        if opcode == Opcode::V_WRITELANE_B32 {
            self.m0 = self.m0.filter(|&m0| m0 == Operand::Immediate(-1) && self.target.has(Feature::LdsNeedsM0));
        }
        let earlier = self.earlier(opcode, &operands[results.len()..]);
        let place = match earlier.filter(|&place| self.code[place].modifiers == modifiers) {
            Some(place) => place,
            None => {
                for (operand, result) in operands.iter_mut().zip(results) {
                    let bank = match result.accepts {
                        // The fixup decides which sums go to AGPRs.
                        Accepts::InAgpr if record.format == Format::Mfma => Bank::Vector,
                        Accepts::InVgpr | Accepts::InAgpr => result.accepts.home(),
                        _ => Bank::Scalar,
                    };
                    *operand = self.new_register(bank, result.dwords(self.target));
                }
                let access =
                    (record.memory.is_some() || self.dag[self.node].op == Op::Fence).then(|| self.access()).flatten();
                let instruction = self.push(opcode, &operands);
                (instruction.modifiers, instruction.memory) = (modifiers, access);
                if record.results == 2 {
                    self.share_last();
                }
                let place = self.code.len() - 1;
                self.reach_gds(access);
                place
            }
        };
        if opcode.info().writes.contains(Implicit::M0) {
            self.m0 = None;
        }
        if self.m0_bounds_lds && opcode.on_first_register().is_some() {
            self.set_m0(Operand::Immediate(-1));
        }
        self.operands = operands;
        Ok(place)
    }

    /// The access that the pattern replaces: its root, or a folded load, which is its first binding.
    fn access(&self) -> Option<ops::MemoryAccess> {
        let root = &self.dag[self.node];
        let node = match self.cover.bindings(self.node, self.rules).first() {
            Some(&Bound::Node(load)) if !root.op.info().chained => &self.dag[load],
            _ => root,
        };
        node.op.info().accesses_memory.then(|| node.access())
    }

    /// An instruction of this block that has already done the same work, for another result or for SCC.
    fn earlier(&self, opcode: Opcode, uses: &[Operand]) -> Option<usize> {
        let info = opcode.info();
        if info.results == 2 {
            return self.shared_place(opcode, uses);
        }
        let is_repeatable = info.format.is_scalar_alu() && !info.reads.contains(Implicit::SCC);
        // Nothing can be scheduled between SCC's writer and its last reader.
        const FARTHEST: usize = 8;
        self.scc_writer
            .filter(|&place| self.code.len() - place <= FARTHEST)
            .filter(|&place| is_repeatable && self.code[place].opcode == opcode && self.code[place].uses() == uses)
    }

    pub fn shared_place(&self, opcode: Opcode, uses: &[Operand]) -> Option<usize> {
        let &(block, place) = self.shared.get(&fingerprint(opcode, uses))?;
        (block == self.block && self.code[place].opcode == opcode && self.code[place].uses() == uses).then_some(place)
    }

    pub fn share_last(&mut self) {
        let place = self.code.len() - 1;
        self.shared.insert(fingerprint(self.code[place].opcode, self.code[place].uses()), (self.block, place));
    }

    /// Loads vcc and m0. SCC has just been written by the step that gives it.
    fn supply_inputs(&mut self, opcode: Opcode, given: &[u8]) {
        let info = opcode.info();
        if info.inputs.contains(Implicit::VCC) {
            let dwords = self.target.mask_dwords();
            let mask = self.operand(self.step(given[0]), Bank::Scalar, dwords);
            self.push(Opcode::COPY, Unary { dst: Operand::Physical { first: Physical::VCC, dwords }, src0: mask });
        }
        if info.inputs.contains(Implicit::M0) && info.reads_on(self.target).contains(Implicit::M0) {
            let value =
                given.last().map_or(Operand::Immediate(-1), |&step| self.operand(self.step(step), Bank::Scalar, 1));
            match opcode.on_first_register() {
                Some(_) => self.set_index(value, info.type_of(Field::Src0).lanes()),
                None => self.set_m0(value),
            }
        }
    }

    /// An index that is out of range gives poison, but must reach no register outside the tuple. So it is always
    /// masked: what is known of its bits does not hold if it is poison itself.
    fn set_index(&mut self, index: Operand, lanes: u32) {
        let last = lanes as i32 - 1;
        if let Some(number) = index.immediate() {
            return self.set_m0(Operand::Immediate(number & last));
        }
        let dst = Operand::Physical { first: Physical::M0, dwords: 1 };
        self.push(Opcode::S_AND_B32, Binary { dst, src0: index, src1: Operand::Immediate(last) });
        // No other pattern may share a result that is in m0.
        (self.m0, self.scc_writer) = (None, None);
    }

    pub fn set_m0(&mut self, value: Operand) {
        if self.m0.replace(value) != Some(value) {
            self.copy_to(Physical::M0, value, 1);
        }
    }

    /// A scalar register takes a per-lane value from the first active lane.
    pub fn copy_to(&mut self, first: Physical, mut value: Operand, dwords: u8) {
        if !first.bank().is_per_lane() && dwords == 1 && self.may_be_vector(value) {
            let read = self.function.new_register(RegisterClass::SGPR);
            self.push(Opcode::V_READFIRSTLANE_B32, Unary { dst: read, src0: value });
            value = read;
        }
        self.push(Opcode::COPY, Unary { dst: Operand::Physical { first, dwords }, src0: value });
    }

    /// A per-lane scalar buffer load leaves its result in an SGPR only until the fixup.
    fn may_be_vector(&self, operand: Operand) -> bool {
        let info = operand.virtual_register().map(|register| self.function.registers[register.index()]);
        info.is_some_and(|info| info.divergent || info.class.bank.is_per_lane())
    }
}

/// Instructions that differ nearly always have different fingerprints.
fn fingerprint(opcode: Opcode, uses: &[Operand]) -> u64 {
    uses.iter().fold(opcode as u64, |state, operand| {
        let word = match *operand {
            Operand::Virtual { register, first, .. } => 1 << 48 | u64::from(first) << 32 | u64::from(register.0),
            other => other.constant().unwrap_or(0),
        };
        (state.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
