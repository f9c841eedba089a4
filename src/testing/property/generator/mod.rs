//! Writes random kernels and shaders whose result is defined.
//!
//! A function has a few typed variables. Its statements assign them and access memory, and each block where ways meet
//! has a phi for every variable. Each kernel draws its own set of features, so that no fault hides the others.

mod aggregates;
mod calls;
mod control;
mod expressions;
mod lanes;
mod memory;
mod open_values;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use fastrand::Rng;

use crate::forms::ir::{Scalar, Type, Types};
use control::{Block, Ending};

pub const INPUT_BYTES: usize = 1024;
/// Each work-item has this much of the output, of LDS and of private memory to read and write.
const SLOT_BYTES: u32 = 64;
/// The output begins with a counter that all work-items add to.
const COUNTER_BYTES: u32 = 16;

/// A kernel `@main(ptr %in, ptr %out, i32 %a, i32 %b)`, and how to launch it. A shader is one wave, and has the
/// number of the lane as a fifth argument.
#[derive(Clone)]
pub struct Case {
    pub text: String,
    pub items: u32,
    pub input: Vec<u8>,
    pub output_bytes: usize,
    pub scalars: [u32; 2],
    pub needs_flat: bool,
    /// It may have DPP and permutes.
    pub needs_permutes: bool,
    pub is_shader: bool,
    pub freezes_poison: bool,
    pub crossings: Crossings,
}

/// Where a kernel has operations across lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crossings {
    Nowhere,
    OutsideCycles,
    /// LLVM IR does not say which lanes meet in a cycle, so only what `prepare` leaves has one right result.
    Anywhere,
}

#[derive(Clone, Copy)]
struct Features {
    floats: bool,
    odd_widths: bool,
    vectors: bool,
    /// LDS and private memory, besides global.
    all_spaces: bool,
    flat_pointers: bool,
    buffers: bool,
    atomics: bool,
    transfers: bool,
    jumps: bool,
    crossings: Crossings,
    permutes: bool,
    aggregate_phis: bool,
    poison: bool,
    /// The calling convention, if it is not that of a kernel.
    shader: Option<&'static str>,
    kills: bool,
    /// They ask for the work-item id and name LDS themselves.
    callees_read_inputs: bool,
    /// How deep expressions nest.
    depth: u32,
}

/// A typed operand, as text.
#[derive(Clone)]
struct TypedOperand {
    ty: Type,
    name: String,
}

impl Display for TypedOperand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", spell(self.ty), self.name)
    }
}

fn spell(ty: Type) -> String {
    thread_local!(static TYPES: Types = Types::default());
    TYPES.with(|types| types.display(ty).to_string())
}

#[derive(Clone)]
struct Variable {
    value: TypedOperand,
    /// Whether it is only ever computed from the kernel's arguments and from others like it.
    is_uniform: bool,
}

struct Generator {
    random: Rng,
    features: Features,
    items: u32,
    declarations: BTreeSet<String>,
    /// The functions that have been written, and how many more calls the current one may have.
    helpers: Vec<calls::Helper>,
    calls_left: u32,
    is_in_helper: bool,
    may_cross_lanes: bool,
    blocks: Vec<Block>,
    variables: Vec<Variable>,
    /// The text of the block that is being filled.
    code: String,
    names: u32,
    /// Whether the expression that is being written may use only uniform values.
    is_uniform: bool,
}

pub fn generate(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let shader = random.choice(["amdgpu_ps", "amdgpu_ps", "amdgpu_vs", "amdgpu_cs"]).filter(|_| random.u32(..3) == 0);
    let crossings = [Crossings::Nowhere, Crossings::Nowhere, Crossings::OutsideCycles, Crossings::Anywhere];
    let crossings = crossings[random.usize(..crossings.len())];
    let mut one_in = |count| random.u32(..count) == 0;
    let has_flat_pointers = one_in(4) && shader.is_none();
    let features = Features {
        floats: one_in(3),
        odd_widths: one_in(3),
        vectors: one_in(2),
        all_spaces: one_in(2),
        flat_pointers: has_flat_pointers,
        buffers: one_in(3),
        atomics: one_in(4),
        transfers: one_in(4),
        jumps: one_in(2),
        crossings,
        permutes: one_in(2) && crossings != Crossings::Nowhere,
        aggregate_phis: one_in(4),
        poison: one_in(4),
        shader,
        kills: !one_in(3) && shader.is_some(),
        callees_read_inputs: (one_in(2) || has_flat_pointers) && shader.is_none(),
        depth: random.u32(1..4),
    };
    let items = if shader.is_some() { &[3, 17, 32, 32, 40, 64][..] } else { &[1, 3, 17, 32, 33, 40, 64, 70] };
    let items = items[random.usize(..items.len())];
    let (declarations, blocks, variables, code) = Default::default();
    Generator {
        random,
        features,
        items,
        declarations,
        helpers: Vec::new(),
        calls_left: 0,
        is_in_helper: false,
        may_cross_lanes: false,
        blocks,
        variables,
        code,
        names: 0,
        is_uniform: false,
    }
    .case()
}

impl Generator {
    fn case(mut self) -> Case {
        let mut text = format!("@lds = addrspace(3) global [{} x i8] undef, align 16\n", self.items * SLOT_BYTES);
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2, 3]) {
            text += &self.helper();
        }
        let (kernel, output_bytes) = self.kernel();
        text += &kernel;
        text.extend(std::mem::take(&mut self.declarations));
        let input = (0..INPUT_BYTES / 4).flat_map(|_| (self.bits(32) as u32).to_le_bytes()).collect();
        Case {
            // Only a descriptor tells the emulator which inputs a kernel takes for an unknown callee.
            needs_flat: self.features.flat_pointers || self.features.shader.is_none() && text.contains(".twin"),
            text,
            needs_permutes: self.features.permutes,
            is_shader: self.features.shader.is_some(),
            freezes_poison: self.features.poison,
            crossings: self.features.crossings,
            items: self.items,
            input,
            output_bytes,
            scalars: [(); 2].map(|()| self.bits(32) as u32),
        }
    }

    fn kernel(&mut self) -> (String, usize) {
        self.calls_left = 6;
        let mut attributes = format!("\"amdgpu-flat-work-group-size\"=\"1,{}\"", self.items);
        let is_tight = self.one_in(3);
        if is_tight {
            let (vector, scalar) = (self.random.u32(24..40), self.random.u32(48..64));
            write!(attributes, " \"amdgpu-num-vgpr\"=\"{vector}\" \"amdgpu-num-sgpr\"=\"{scalar}\"").ok();
        }
        self.set_up_memory();
        let count = if is_tight { self.random.usize(10..40) } else { self.random.usize(1..8) };
        self.add_variables(count);
        let (statements, phases) = (self.pick(&[0, 2, 4, 8, 8, 16]), self.pick(&[1, 1, 1, 2, 3]));
        self.plan(statements, if self.features.shader.is_some() { 1 } else { phases });
        let mut output_bytes = 0;
        let body = self.fill(|this| {
            output_bytes = this.store_results();
            "ret void".to_owned()
        });
        let (convention, parameters) = match self.features.shader {
            Some(shader) => {
                (shader, "ptr addrspace(1) inreg %in, ptr addrspace(1) inreg %out, i32 inreg %a, i32 inreg %b, i32 %id")
            }
            None => ("amdgpu_kernel", "ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %a, i32 %b"),
        };
        (format!("define {convention} void @main({parameters}) {attributes} {{\n{body}}}\n"), output_bytes)
    }

    fn add_variables(&mut self, count: usize) {
        for _ in 0..count {
            let ty = self.any_type();
            self.is_uniform = self.one_in(3);
            let value = self.input(ty);
            self.variables.push(Variable { value, is_uniform: self.is_uniform });
        }
    }

    /// Writes the planned blocks. `finish` ends the last one, and returns its terminator.
    fn fill(&mut self, finish: impl FnOnce(&mut Self) -> String) -> String {
        let blocks = std::mem::take(&mut self.blocks);
        let (first_counter, zero) = (self.variables.len(), TypedOperand { ty: Type::I32, name: "0".to_owned() });
        let mut counters =
            vec![zero; blocks.iter().filter(|block| matches!(block.ending, Ending::Repeat { .. })).count()];
        let mut states: Vec<Vec<TypedOperand>> = Vec::new();
        let (mut codes, mut phis) = (Vec::new(), Vec::new());
        let predecessors = control::predecessors(&blocks);
        for (index, block) in blocks.iter().enumerate() {
            let mut state = match predecessors[index][..] {
                [] => self.variables.iter().map(|variable| variable.value.clone()).chain(counters.clone()).collect(),
                [only] => states[only].clone(),
                _ => states[0].iter().map(|value| self.fresh(value.ty)).collect(),
            };
            phis.push(state.clone());
            counters = state.split_off(first_counter);
            self.variables.iter_mut().zip(state).for_each(|(variable, value)| variable.value = value);
            self.may_cross_lanes = match self.features.crossings {
                Crossings::Nowhere => false,
                Crossings::OutsideCycles => !self.is_in_helper && !control::may_repeat(&blocks, index),
                Crossings::Anywhere => !self.is_in_helper,
            };
            self.fill_block(block, &mut counters);
            states.push(self.variables.iter().map(|variable| variable.value.clone()).chain(counters.clone()).collect());
            codes.push(std::mem::take(&mut self.code));
        }
        let terminator = finish(self);
        let packed = if self.features.aggregate_phis { first_counter.min(aggregates::MOST_FIELDS) } else { 0 };
        let mut text = String::new();
        for (index, code) in codes.iter().enumerate() {
            writeln!(text, "b{index}:").ok();
            for (position, phi) in phis[index].iter().enumerate().skip(packed).filter(|_| predecessors[index].len() > 1)
            {
                let ways: Vec<_> = predecessors[index]
                    .iter()
                    .map(|&from| format!("[ {}, %b{from} ]", states[from][position].name))
                    .collect();
                writeln!(text, "  {} = phi {} {}", phi.name, spell(phi.ty), ways.join(", ")).ok();
            }
            if packed > 0 && predecessors[index].len() > 1 {
                text += &aggregates::unpacking(index, &predecessors[index], &phis[index][..packed]);
            }
            let passed = if index + 1 < codes.len() { packed } else { 0 };
            text += &aggregates::with_packing(code, index, &states[index][..passed]);
        }
        self.variables.clear();
        format!("{text}{}  {terminator}\n", std::mem::take(&mut self.code))
    }

    fn statement(&mut self) {
        let index = self.random.usize(..self.variables.len());
        self.is_uniform = false;
        if self.features.kills && !self.is_in_helper && self.one_in(12) {
            return self.kill();
        }
        if self.one_in(3) {
            return self.write_memory();
        }
        if self.may_call() && !self.variables[index].is_uniform && self.one_in(4) {
            return self.variables[index].value = self.call_helper(self.variables[index].value.ty);
        }
        let Variable { value, is_uniform } = self.variables[index].clone();
        self.is_uniform = is_uniform;
        self.variables[index].value = self.expression(value.ty, self.features.depth);
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn integer(&mut self) -> Scalar {
        if self.features.odd_widths && self.one_in(2) {
            let any = self.random.u16(1..=128);
            return Scalar::Int(self.pick(&[any, any, any % 32 + 1, 24, 48, 128]));
        }
        Scalar::Int(self.pick(&[1, 1, 8, 16, 32, 32, 32, 32, 64, 64]))
    }

    fn float(&mut self) -> Scalar {
        self.pick(&[Scalar::Half, Scalar::Float, Scalar::Float, Scalar::Double])
    }

    fn element(&mut self) -> Scalar {
        if self.features.floats && self.one_in(2) { self.float() } else { self.integer() }
    }

    fn vector_of(&mut self, element: Scalar) -> Type {
        Type::Vector(element, self.pick(&[1, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 8, 16]).min(512 / element.bits() as u16))
    }

    fn any_type(&mut self) -> Type {
        let element = self.element();
        if self.features.vectors && self.one_in(3) { self.vector_of(element) } else { Type::Scalar(element) }
    }

    /// Random bits, with a liking for those that instructions treat specially.
    fn bits(&mut self, width: u32) -> u128 {
        let (any, power) = (self.random.u128(..), 1u128 << self.random.u32(..width));
        let top = 1 << (width - 1);
        let choices = [
            any,
            any,
            any,
            any % 8,
            any % 80,
            (any % 20).wrapping_neg(),
            power,
            power - 1,
            power.wrapping_neg(),
            any % power,
            top,
            top - 1,
        ];
        self.pick(&choices) & u128::MAX >> (128 - width)
    }

    fn fresh(&mut self, ty: Type) -> TypedOperand {
        self.names += 1;
        TypedOperand { ty, name: format!("%v{}", self.names) }
    }

    fn line(&mut self, line: String) {
        writeln!(self.code, "  {line}").ok();
    }

    fn emit(&mut self, ty: Type, instruction: String) -> TypedOperand {
        let value = self.fresh(ty);
        self.line(format!("{} = {instruction}", value.name));
        value
    }

    /// The text of a call of `llvm.NAME`, which is declared with the types of `overloads` in its name.
    fn intrinsic(&mut self, result: &str, name: &str, overloads: &[Type], arguments: &[&TypedOperand]) -> String {
        let suffix = |&ty: &Type| {
            let lanes = if ty.is_vector() { format!("v{}", ty.lanes()) } else { String::new() };
            match ty.address_space() {
                Some(space) => format!(".p{}", space.0),
                None => format!(".{lanes}{}{}", if ty.is_float() { 'f' } else { 'i' }, ty.element_bits()),
            }
        };
        let callee = format!("{result} @llvm.{name}{}", overloads.iter().map(suffix).collect::<String>());
        let list = |item: fn(&&TypedOperand) -> String| arguments.iter().map(item).collect::<Vec<_>>().join(", ");
        self.declarations.insert(format!("declare {callee}({})\n", list(|value| spell(value.ty))));
        format!("call {callee}({})", list(|value| value.to_string()))
    }

    fn call(&mut self, ty: Type, name: &str, arguments: &[&TypedOperand]) -> TypedOperand {
        let call = self.intrinsic(&spell(ty), name, &[ty], arguments);
        self.emit(ty, call)
    }
}
