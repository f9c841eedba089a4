//! Makes random functions of selected MIR, most with tight register limits, to test the register allocator.

use fastrand::Rng;

use crate::cfg::BlockId;
use crate::diagnostic::Location;
use crate::forms::mir::{Block, Function, Instruction, Operand};
use crate::ops::Type;
use crate::target::{
    Accepts, AsmOutput, Bank, Constraint, Convention, Implicit, InlineAsm, Input, Interface, Opcode, Physical,
    RegisterClass, Target,
};

const OPCODES: [Opcode; 18] = [
    Opcode::V_XOR_B32,
    Opcode::V_FMA_F32,
    Opcode::V_ADD_F64,
    Opcode::V_ADD_CO_U32,
    Opcode::V_CNDMASK_B32,
    Opcode::V_CMP_LT_U32,
    Opcode::V_MAD_U64_U32,
    Opcode::V_DIV_FMAS_F32,
    Opcode::V_WRITELANE_B32,
    Opcode::S_ADD_U32,
    Opcode::S_ADDC_U32,
    Opcode::S_AND_B64,
    Opcode::S_LOAD_DWORDX4_IMM,
    Opcode::S_LOAD_DWORDX8_IMM,
    Opcode::BUFFER_LOAD_DWORDX4_OFFEN,
    Opcode::BUFFER_STORE_DWORDX4_OFFEN,
    Opcode::BUFFER_STORE_DWORDX2_BOTHEN,
    Opcode::BUFFER_ATOMIC_ADD_X2_OFFEN_RTN,
];

struct Generator {
    random: Rng,
    function: Function,
    /// The values that dominate the end of the last block.
    scope: Vec<Operand>,
    has_scc: bool,
}

impl Generator {
    fn here(&self) -> BlockId {
        BlockId::new(self.function.blocks.len() - 1)
    }

    fn start_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default());
        self.has_scc = false;
        self.here()
    }

    fn push(&mut self, opcode: Opcode, operands: &[Operand]) {
        let here = self.here();
        self.function.blocks[here.index()].instructions.push(Instruction::new(opcode, operands, Location::NONE));
        self.has_scc |= opcode.info().writes.contains(Implicit::SCC);
    }

    fn branch(&mut self, from: BlockId, opcode: Opcode, operands: &[Operand], to: BlockId) {
        let block = &mut self.function.blocks[from.index()];
        block.instructions.push(Instruction::new(opcode, &[operands, &[Operand::Block(to)]].concat(), Location::NONE));
        block.successors.push(to);
    }

    fn define(&mut self, class: RegisterClass, opcode: Opcode, sources: &[Operand]) -> Operand {
        let result = self.function.new_register(class);
        self.push(opcode, &[&[result], sources].concat());
        self.scope.push(result);
        result
    }

    fn class(&mut self) -> RegisterClass {
        RegisterClass::new(
            if self.random.bool() { Bank::Scalar } else { Bank::Vector },
            [1, 1, 1, 2, 4][self.random.usize(..5)],
        )
    }

    /// Some dwords of a value in scope, or a new tuple, copy or constant.
    fn value(&mut self, class: RegisterClass) -> Operand {
        for _ in 0..6 {
            let reach = if self.random.bool() { self.scope.len() } else { self.scope.len().min(8) };
            let value = self.scope[self.scope.len() - 1 - self.random.usize(..reach)];
            if self.function.bank_of(value) == Some(class.bank)
                && value.dwords() >= class.dwords
                && self.random.u8(..8) > 0
            {
                let alignment = self.function.target.alignment(class) as u8;
                return value
                    .part(self.random.u8(..=value.dwords() - class.dwords) / alignment * alignment, class.dwords);
            }
        }
        let (mut parts, mut missing) = (Vec::new(), class.dwords);
        match self.random.u8(..8) {
            0 => self.define(class, Opcode::IMPLICIT_DEF, &[]),
            1 | 2 => {
                let bank = if self.random.bool() { Bank::Scalar } else { class.bank };
                let source = self.value(RegisterClass::new(bank, class.dwords));
                self.define(class, Opcode::COPY, &[source])
            }
            _ if class.dwords == 1 => {
                let constant = Operand::Immediate(self.random.i32(-1..100));
                self.define(
                    class,
                    if class.bank == Bank::Scalar { Opcode::S_MOV_B32 } else { Opcode::V_MOV_B32 },
                    &[constant],
                )
            }
            _ => {
                while missing > 0 {
                    let dwords = if missing >= 2 && class.dwords > 2 && self.random.bool() { 2 } else { 1 };
                    parts.push(self.value(RegisterClass::new(class.bank, dwords)));
                    missing -= dwords;
                }
                self.define(class, Opcode::REG_SEQUENCE, &parts)
            }
        }
    }

    fn mask(&mut self) -> Operand {
        self.value(self.function.target.mask_class())
    }

    fn operation(&mut self) {
        let (opcode, target) = (OPCODES[self.random.usize(..OPCODES.len())], self.function.target);
        let info = opcode.info();
        if !info.exists_on(target) || info.reads.contains(Implicit::SCC) && !self.has_scc {
            return;
        }
        let mut operands = Vec::new();
        for (position, record) in info.operands().iter().enumerate() {
            let is_scalar_source = record.accepts == Accepts::VectorSource && self.random.u8(..4) == 0;
            let bank = if record.accepts.vgpr() && record.ty != Type::I1 && !is_scalar_source {
                Bank::Vector
            } else {
                Bank::Scalar
            };
            operands.push(match record.accepts {
                Accepts::ImmediateField => Operand::Immediate(0),
                _ if position < info.results.into() => {
                    self.function.new_register(RegisterClass::new(bank, record.dwords(target)))
                }
                _ => self.value(RegisterClass::new(bank, record.dwords(target))),
            });
        }
        if info.reads.contains(Implicit::VCC) {
            let mask = self.mask();
            self.push(Opcode::COPY, &[Operand::Physical { first: Physical::VCC, dwords: mask.dwords() }, mask]);
        }
        self.push(opcode, &operands);
        self.scope.extend(&operands[..info.results.into()]);
    }

    fn assembly(&mut self) {
        let (class, clobber) = (self.class(), self.random.u16(..4));
        let (free, fixed) = match class.bank {
            Bank::Scalar => (Constraint::Scalar, Physical::sgpr(8)),
            Bank::Vector | Bank::Accumulator => (Constraint::Vector, Physical::vgpr(4)),
        };
        let constraint = if self.random.bool() { free } else { Constraint::Fixed(fixed) };
        let early_clobber = self.random.bool();
        let first = if early_clobber {
            [free, Constraint::Tied(0)][self.random.usize(..2)]
        } else {
            [free, Constraint::Tied(0), Constraint::Fixed(fixed)][self.random.usize(..3)]
        };
        let operands = [self.function.new_register(class), self.value(class), self.value(RegisterClass::VGPR)];
        let statements = &mut self.function.interface.inline_asm;
        statements.push(InlineAsm {
            text: "".into(),
            outputs: vec![AsmOutput { constraint, dwords: class.dwords, early_clobber }],
            inputs: vec![first, Constraint::Vector],
            clobbers: vec![
                [Physical::vgpr(0), Physical::vgpr(40), Physical::sgpr(30), Physical::VCC][usize::from(clobber)],
            ],
        });
        let place = Operand::Immediate(statements.len() as i32 - 1);
        self.push(Opcode::INLINEASM, &[&operands[..], &[place]].concat());
        self.function.blocks.last_mut().unwrap().instructions.last_mut().unwrap().results = 1;
        self.scope.push(operands[0]);
    }

    fn statements(&mut self, depth: u8) {
        for _ in 0..self.random.u8(..14) {
            match self.random.u8(..if depth > 0 { 22 } else { 16 }) {
                0 => self.assembly(),
                16 | 17 => self.divergent_if(depth - 1),
                18 | 19 => self.uniform_if(depth - 1),
                20 | 21 => self.repeat(depth - 1),
                _ => self.operation(),
            }
        }
    }

    /// More values live at once than liveness has columns for.
    fn long_lives(&mut self) {
        let source = self.value(RegisterClass::VGPR);
        let values: Vec<Operand> =
            (0..520).map(|_| self.define(RegisterClass::VGPR, Opcode::V_NOT_B32, &[source])).collect();
        self.repeat(1);
        for value in values {
            self.define(RegisterClass::VGPR, Opcode::V_NOT_B32, &[value]);
        }
    }

    fn phi_classes(&mut self) -> Vec<RegisterClass> {
        let most = if self.random.u8(..8) == 0 { 16 } else { 4 };
        (0..self.random.u8(..most)).map(|_| self.class()).collect()
    }

    fn inputs(&mut self, classes: &[RegisterClass]) -> (BlockId, Vec<Operand>) {
        (self.here(), classes.iter().map(|&class| self.value(class)).collect())
    }

    /// A region of new blocks that ends without a branch. Gives its first block, and what it passes to the join.
    fn region(&mut self, depth: u8, classes: &[RegisterClass]) -> (BlockId, (BlockId, Vec<Operand>)) {
        let (first, outer) = (self.start_block(), self.scope.len());
        self.statements(depth);
        let inputs = self.inputs(classes);
        self.scope.truncate(outer);
        (first, inputs)
    }

    fn phis(&mut self, classes: &[RegisterClass], edges: [&(BlockId, Vec<Operand>); 2]) {
        for (index, &class) in classes.iter().enumerate() {
            self.define(
                class,
                Opcode::PHI,
                &edges.map(|(from, inputs)| [inputs[index], Operand::Block(*from)]).concat(),
            );
        }
    }

    fn divergent_if(&mut self, depth: u8) {
        let mut condition = self.mask();
        for opcode in [Opcode::SI_IF, Opcode::SI_ELSE].into_iter().take(self.random.usize(1..=2)) {
            let (classes, saved) = (self.phi_classes(), self.function.new_register(self.function.target.mask_class()));
            let skipping = self.inputs(&classes);
            let (first, last) = self.region(depth, &classes);
            let join = self.start_block();
            self.branch(skipping.0, opcode, &[saved, condition], join);
            self.branch(skipping.0, Opcode::S_BRANCH, &[], first);
            self.branch(last.0, Opcode::S_BRANCH, &[], join);
            self.phis(&classes, [&skipping, &last]);
            condition = saved;
        }
        self.push(Opcode::SI_END_CF, &[condition]);
    }

    fn compare(&mut self) {
        let value = self.value(RegisterClass::SGPR);
        self.push(Opcode::S_CMP_EQ_U32, &[value, Operand::Immediate(0)]);
    }

    fn uniform_if(&mut self, depth: u8) {
        self.compare();
        let (head, has_else) = (self.here(), self.random.bool());
        let classes = if has_else { self.phi_classes() } else { Vec::new() };
        let sides: Vec<_> = (0..=u8::from(has_else)).map(|_| self.region(depth, &classes)).collect();
        let join = self.start_block();
        self.branch(head, Opcode::S_CBRANCH_SCC1, &[], sides[0].0);
        self.branch(head, Opcode::S_BRANCH, &[], sides.get(1).map_or(join, |side| side.0));
        sides.iter().for_each(|side| self.branch(side.1.0, Opcode::S_BRANCH, &[], join));
        self.phis(&classes, [&sides[0].1, &sides[sides.len() - 1].1]);
    }

    fn repeat(&mut self, depth: u8) {
        let classes = self.phi_classes();
        let before = self.inputs(&classes);
        let header = self.start_block();
        self.branch(before.0, Opcode::S_BRANCH, &[], header);
        self.phis(&classes, [&before, &before]);
        self.statements(depth);
        let (latch, inputs) = self.inputs(&classes);
        for (phi, input) in self.function.blocks[header.index()].instructions.iter_mut().zip(inputs) {
            phi.operands[3..].copy_from_slice(&[input, Operand::Block(latch)]);
        }
        let gone = self.random.bool().then(|| [self.mask(), self.mask()]);
        let gone = gone.map(|masks| self.define(self.function.target.mask_class(), Opcode::SI_IF_BREAK, &masks));
        if gone.is_none() {
            self.compare();
        }
        self.branch(
            latch,
            if gone.is_some() { Opcode::SI_LOOP } else { Opcode::S_CBRANCH_SCC1 },
            gone.as_slice(),
            header,
        );
        let exit = self.start_block();
        self.branch(latch, Opcode::S_BRANCH, &[], exit);
        if let Some(gone) = gone {
            self.push(Opcode::SI_END_CF, &[gone]);
        }
    }
}

/// The same seed gives the same function.
pub fn generate(seed: u64) -> Function {
    let mut random = Rng::with_seed(seed);
    let gpu = ["gfx600", "gfx803", "gfx900", "gfx1030"][random.usize(..4)];
    let target = Target::from_names(gpu, ["amdgcn--", "amdgcn--amdhsa"][random.usize(..2)]).unwrap();
    let convention = if random.bool() { Convention::Kernel } else { Convention::Callable };
    let target = if random.bool() { target.with_switches("+wavefrontsize64").unwrap() } else { target };
    let mut interface = Interface { convention, workgroup_limit: 64, ..Interface::default() };
    if random.u8(..4) > 0 {
        (interface.sgpr_limit, interface.vgpr_limit) = (Some(random.u16(36..48)), Some(random.u16(16..26)));
    }
    interface.frame_bytes = [0, 0, 0, 16, 4080][random.usize(..5)];
    let inputs = [Input::KernargPointer, Input::WorkgroupX, Input::WorkitemX];
    let inputs = &inputs[usize::from(!convention.is_entry())..];
    let scratch = [Input::ScratchDescriptor, Input::ScratchWaveOffset];
    inputs.iter().chain(&scratch[random.usize(..2)..]).for_each(|&input| interface.inputs.insert(input));

    let mut generator =
        Generator { random, function: Function::new(interface, target), scope: Vec::new(), has_scc: false };
    generator.function.blocks = vec![Block::default()];
    for &input in inputs {
        let first = generator.function.interface.register_of(input);
        let class = RegisterClass::new(first.bank(), input.dwords());
        generator.define(class, Opcode::COPY, &[Operand::Physical { first, dwords: class.dwords }]);
    }
    generator.statements(3);
    if generator.random.u8(..16) == 0 {
        generator.long_lives();
    }
    generator.statements(3);
    let mut results = Vec::new();
    for number in 0..if convention.is_entry() { 0 } else { generator.random.u16(..6) } {
        let (value, register) =
            (generator.value(RegisterClass::VGPR), Operand::Physical { first: Physical::vgpr(number), dwords: 1 });
        generator.push(Opcode::COPY, &[register, value]);
        results.push(register);
    }
    match convention {
        Convention::Kernel => generator.push(Opcode::S_ENDPGM, &[Operand::Immediate(0)]),
        _ => generator.push(Opcode::SI_RETURN, &results),
    }
    generator.function
}
