//! Inserts `s_waitcnt` before the first instruction that needs a memory operation to have finished.
//!
//! ```text
//! global_load_dword v0, ...
//! global_load_dword v1, ...
//! s_waitcnt vmcnt(1)            only the first load has to be back
//! v_add_u32 v0, v0, v0
//! ```
//!
//! A wait that would closely follow another is folded into it, unless a load issues between them: operations that
//! were in flight together finish close together, so little is lost. The memory model's soft waits are needs like any
//! other, and so vanish where nothing is outstanding.

mod scoreboard;

use self::scoreboard::{NOTHING, Pending, Progress, Scoreboard, Scores, latest};
use crate::diagnostic::{Location, Remarks, Result};
use crate::forms::mir::dataflow::{self, Analysis};
use crate::forms::mir::edits::Edits;
use crate::forms::mir::shapes::{Unary, ValueOnly};
use crate::forms::mir::{Block, Function, Instruction, Operand};
use crate::ops::AddressSpace;
use crate::target::{
    Action, Counter, Events, Feature, Field, Format, Implicit, Opcode, Physical, Properties, Target, Waits,
};

/// How many instructions earlier than it is needed a wait may come, to share an `s_waitcnt`.
const FOLD_DISTANCE: usize = 16;

/// The message that ends a geometry shader, in the low bits of `s_sendmsg`'s operand.
const GS_DONE: i32 = 3;

const LDS_CONTENTS: Operand = Operand::Physical { first: Physical::LDS_CONTENTS, dwords: 1 };

pub fn run(function: &mut Function, _: &mut Remarks) -> Result<()> {
    let mut inserter = Inserter {
        function,
        target: function.target,
        board: Scoreboard::new(function.target.wait_counters()),
        open: None,
        vccz_is_stale: false,
        has_images: function
            .blocks
            .iter()
            .flat_map(|block| &block.instructions)
            .any(|it| it.info().format == Format::Image),
    };
    let edits = dataflow::solve(function, &mut inserter);
    dataflow::apply(function, edits);
    Ok(())
}

/// An `s_waitcnt` that later needs may still tighten.
struct OpenWait {
    position: usize,
    location: Location,
    counts: Waits,
    before: Progress,
}

struct Inserter<'a> {
    function: &'a Function,
    target: Target,
    board: Scoreboard,
    open: Option<OpenWait>,
    /// A scalar load may have corrupted the hardware's copy of "vcc is zero".
    vccz_is_stale: bool,
    /// Samples and other loads may write their results in any order.
    has_images: bool,
}

impl Analysis for Inserter<'_> {
    type State = Pending;

    fn block(&mut self, index: usize, block: &Block, entry: Option<&Pending>, edits: &mut Edits) -> Pending {
        let is_entered_idle = entry.is_some_and(Pending::is_idle) && index > 0;
        if is_entered_idle && block.instructions.iter().all(|instruction| self.is_uneventful(instruction)) {
            return Pending::default();
        }
        self.board.enter(entry.unwrap_or(&Pending::default()));
        self.vccz_is_stale = true;
        // A caller may leave anything outstanding.
        if entry.is_none() || index == 0 && !self.function.interface.convention.is_entry() {
            self.open_wait(0, Location::NONE, edits).counts = Waits::ALL;
            for &opcode in self.board.counters.foreign_waits.iter().filter(|_| index == 0) {
                edits.insert(0, Instruction::new(opcode, ValueOnly { value: 0 }, Location::NONE));
            }
            self.board.now.events.set(Events::STORE, self.target.has(Feature::StoreCounter));
        }
        for (position, instruction) in block.instructions.iter().enumerate() {
            if !(self.board.now.events.is_empty() && self.is_uneventful(instruction)) {
                // A wait between the halves of a pair would part them.
                if let Some(partner) = block.instructions.get(position + 1).filter(|_| instruction.joins_next) {
                    self.satisfy(self.register_needs(partner), position, partner.location, edits);
                }
                self.instruction(position, instruction, edits);
            }
        }
        self.close_wait(edits);
        if block.successors.is_empty() { Pending::default() } else { self.board.leave() }
    }
}

impl Inserter<'_> {
    /// Whether the instruction means nothing while no operation is outstanding.
    #[inline]
    fn is_uneventful(&self, instruction: &Instruction) -> bool {
        let info = instruction.info();
        let is_plain = match info.format {
            Format::Sop1 | Format::Sop2 | Format::Sopc => true,
            Format::Sopp => info.is(Properties::BRANCH),
            format => format.is_vector_alu(),
        };
        is_plain && !info.is(Properties::SIDE_EFFECTS) && !self.target.has(Feature::StaleVcczBug)
    }

    fn instruction(&mut self, position: usize, instruction: &Instruction, edits: &mut Edits) {
        let (opcode, counters) = (instruction.opcode, self.board.counters);
        if matches!(instruction.info().format, Format::Sopp | Format::Sopk) {
            if let Some((counts, is_soft)) = counters.awaited_by(opcode, instruction.immediate(Field::Value)) {
                return self.given_wait(position, instruction, counts, is_soft, edits);
            }
            if let Some([hard, _]) = counters.store_wait.filter(|forms| forms.contains(&opcode)) {
                return self.given_store_wait(position, instruction, hard, edits);
            }
        }
        if opcode == Opcode::S_ENDPGM || opcode.emits_nothing() {
            return;
        }
        if instruction.is_call() {
            return self.call(position, instruction, edits);
        }
        if !self.board.now.events.is_empty() {
            let mut needs = latest(self.register_needs(instruction), self.other_needs(instruction));
            if matches!(instruction.info().format, Format::Ds | Format::Flat) || opcode == Opcode::S_BARRIER {
                needs = latest(needs, self.board.awaited_by(&[LDS_CONTENTS]));
            }
            if instruction.info().format == Format::Interp {
                self.wait_in_field(&mut needs, position, instruction, edits);
            }
            self.satisfy(needs, position, instruction.location, edits);
        }
        if self.target.has(Feature::StaleVcczBug) {
            self.refresh_vccz(position, instruction, edits);
        }
        self.issue(instruction);
        let info = instruction.info();
        if info.is(Properties::SIDE_EFFECTS) || info.memory.is_some_and(|memory| memory.action == Action::Load) {
            self.close_wait(edits);
        }
    }

    /// A callee waits for everything when it starts, and for all but its stores before it returns.
    fn call(&mut self, position: usize, call: &Instruction, edits: &mut Edits) {
        self.satisfy(self.board.awaited_by(&[call.callee_address()]), position, call.location, edits);
        self.close_wait(edits);
        for counter in Counter::ALL {
            self.board.finish(counter, self.board.now.issued[counter as usize]);
        }
        self.board.now.events.set(Events::STORE, self.target.has(Feature::StoreCounter));
        self.vccz_is_stale = true;
    }

    /// An interpolation may have a field that waits for the loads of attributes.
    fn wait_in_field(&mut self, needs: &mut Scores, position: usize, instruction: &Instruction, edits: &mut Edits) {
        let (counter, mut waiting) = (Counter::Export, instruction.clone());
        let (needed, issued) = (needs[counter as usize], self.board.now.issued[counter as usize]);
        let Some(field) =
            waiting.get_mut(Field::WaitExports).filter(|_| needed > self.board.finished[counter as usize])
        else {
            return;
        };
        let later = if self.board.counters.is_in_order(counter, self.board.now.events) { issued - needed } else { 0 };
        let count = later.min(u32::from(self.board.counters[counter].limit()) - 1);
        *field = Operand::Immediate(count as i32);
        self.board.finish(counter, issued - count);
        needs[counter as usize] = 0;
        // Any other wait has to come first.
        edits.remove(position);
        edits.insert_last(position, waiting);
    }

    /// The operations that write what the instruction reads or writes, or that have yet to read what it writes.
    fn register_needs(&self, instruction: &Instruction) -> Scores {
        if !self.board.any_register_waits() {
            return NOTHING;
        }
        let info = instruction.info();
        let mut read = self.board.awaited_by(instruction.uses());
        // Only a load of an attribute writes a register, of all that this counter counts.
        if !self.board.now.events.contains(Events::PARAMETER) {
            read[Counter::Export as usize] = 0;
        }
        let mut written = self.board.awaited_by(instruction.read_and_written().1);
        // These loads write their results in order.
        if matches!(info.format, Format::Mubuf | Format::Mtbuf | Format::Global | Format::Scratch)
            && !self.target.has(Feature::UnorderedLoadWrites)
            && !self.has_images
            && self.board.counters.is_in_order(Counter::Vector, self.board.now.events)
        {
            written[Counter::Vector as usize] = 0;
        }
        if (info.reads | info.writes).contains(Implicit::VCC) {
            read = latest(read, self.board.awaited_by(&[Operand::Physical { first: Physical::VCC, dwords: 2 }]));
        }
        if let Some((statement, _)) = self.function.inline_assembly(instruction) {
            let clobbers = statement.clobbers.iter().map(|&first| Operand::Physical { first, dwords: 1 });
            written = clobbers.fold(written, |last, clobber| latest(last, self.board.awaited_by(&[clobber])));
        }
        latest(read, written)
    }

    /// The counters that have to reach zero for reasons other than a register.
    fn other_needs(&self, instruction: &Instruction) -> Scores {
        let events = self.board.now.events;
        let awaited = match instruction.opcode {
            Opcode::SI_RETURN | Opcode::SI_RETURN_TO_EPILOG => Events::all(),
            Opcode::S_BARRIER => self.board.counters.before_barrier,
            // A load that is still in flight could bring an old line back into the cache.
            _ if instruction.info().is(Properties::INVALIDATES_VECTOR_CACHE) => Events::VECTOR | Events::SAMPLE,
            _ if instruction.info().is(Properties::SENDS_MESSAGE)
                && instruction.immediate(Field::Value) & 15 == GS_DONE =>
            {
                Events::VECTOR
            }
            _ if branches_on_vcc(instruction)
                && self.target.has(Feature::StaleVcczBug)
                && events.contains(Events::SCALAR) =>
            {
                Events::SCALAR
            }
            // An export reads exec when it reads its data.
            _ if events.intersects(Events::EXPORTS | Events::GDS_DATA) && writes(instruction, Implicit::EXEC) => {
                Events::EXPORTS | Events::GDS_DATA
            }
            _ => return NOTHING,
        };
        self.board.last_of(awaited)
    }

    fn satisfy(&mut self, needs: Scores, position: usize, location: Location, edits: &mut Edits) {
        if !self.board.is_unfinished(needs) {
            return;
        }
        let covers = |open: &OpenWait| {
            position - open.position <= FOLD_DISTANCE && latest(needs, open.before.issued) == open.before.issued
        };
        let before = match &self.open {
            Some(open) if covers(open) => open.before,
            _ => self.open_wait(position, location, edits).before,
        };
        for counter in Counter::ALL {
            let index = counter as usize;
            if let Some(open) = self.open.as_mut().filter(|_| needs[index] > self.board.finished[index]) {
                let is_in_order = self.board.counters.is_in_order(counter, before.events);
                let later = if is_in_order { before.issued[index] - needs[index] } else { 0 };
                let count = later.min(u32::from(self.board.counters[counter].limit()) - 1);
                open.counts[counter] = open.counts[counter].min(count as u8);
                self.board.finish(counter, before.issued[index] - count);
            }
        }
    }

    fn open_wait(&mut self, position: usize, location: Location, edits: &mut Edits) -> &mut OpenWait {
        self.close_wait(edits);
        self.open.insert(OpenWait { position, location, counts: Waits::NONE, before: self.board.now })
    }

    fn close_wait(&mut self, edits: &mut Edits) {
        if let Some(OpenWait { position, location, counts, .. }) = self.open.take() {
            for (opcode, value) in self.board.counters.instructions(counts, false) {
                edits.insert(position, Instruction::new(opcode, ValueOnly { value }, location));
            }
        }
    }

    /// Takes over a wait that is already in the code. One that the program wrote stays, however needless.
    fn given_wait(
        &mut self,
        position: usize,
        instruction: &Instruction,
        counts: Waits,
        is_soft: bool,
        edits: &mut Edits,
    ) {
        if !is_soft {
            let adjoins = self
                .open
                .as_ref()
                .is_some_and(|open| position - open.position <= 1 && open.before.issued == self.board.now.issued);
            let mut open = match self.open.take_if(|_| adjoins) {
                Some(open) => open,
                None => {
                    self.close_wait(edits);
                    OpenWait { position, location: instruction.location, counts, before: self.board.now }
                }
            };
            open.counts = Waits::from_fn(|counter| open.counts[counter].min(counts[counter]));
            self.open = Some(open);
        }
        let issued = self.board.now.issued;
        let needs = Counter::ALL.map(|counter| match counts[counter] {
            Waits::ANY => 0,
            count => issued[counter as usize] - u32::from(count),
        });
        // What orders the accesses to LDS orders the loads into it.
        let orders_lds = is_soft && counts[Counter::Scalar] == 0;
        let needs = if orders_lds { latest(needs, self.board.awaited_by(&[LDS_CONTENTS])) } else { needs };
        // What orders the loads orders the samples.
        let orders_samples = is_soft && counts[Counter::Vector] == 0;
        let needs = if orders_samples { latest(needs, self.board.last_of(Events::SAMPLE)) } else { needs };
        self.satisfy(needs, position, instruction.location, edits);
        edits.remove(position);
    }

    fn given_store_wait(&mut self, position: usize, instruction: &Instruction, hard: Opcode, edits: &mut Edits) {
        if instruction.opcode != hard {
            if self.board.now.events.contains(Events::STORE) {
                edits.insert(position, Instruction { opcode: hard, ..instruction.clone() });
            }
            edits.remove(position);
        }
        if instruction.immediate(Field::Value) == 0 {
            self.board.now.events -= Events::STORE;
        }
    }

    /// Writes vcc again before a branch on it, unless it was written after the last scalar load returned.
    fn refresh_vccz(&mut self, position: usize, instruction: &Instruction, edits: &mut Edits) {
        if branches_on_vcc(instruction) && self.vccz_is_stale {
            let vcc = Operand::Physical { first: Physical::VCC, dwords: 2 };
            self.close_wait(edits);
            edits.insert(
                position,
                Instruction::new(Opcode::S_MOV_B64, Unary { dst: vcc, src0: vcc }, instruction.location),
            );
        } else if instruction.info().format == Format::Smem {
            self.vccz_is_stale = true;
        } else if writes(instruction, Implicit::VCC) {
            self.vccz_is_stale = self.board.now.events.contains(Events::SCALAR);
        }
    }

    fn issue(&mut self, instruction: &Instruction) {
        let results = || Operand::physical_dwords(instruction.definitions());
        match instruction.info().format {
            Format::Smem => self.board.issue(Events::SCALAR, results()),
            Format::Ds if instruction.immediate(Field::Gds) != 0 => {
                self.board.issue(Events::GDS, results());
                self.board.issue(Events::GDS_DATA, Operand::physical_dwords(instruction.uses()));
            }
            Format::Ds => self.board.issue(Events::LDS, results()),
            Format::Parameter => self.board.issue(Events::PARAMETER, results()),
            Format::Image if instruction.opcode.image().is_some_and(|shape| shape.is_sampled()) => {
                self.board.issue(self.board.counters.sample_event(), results());
            }
            Format::Export => {
                let event = match instruction.immediate(Field::ExportTarget) {
                    12..=20 => Events::POSITION_EXPORT,
                    32.. => Events::PARAMETER_EXPORT,
                    _ => Events::PIXEL_EXPORT,
                };
                self.board.issue(event, Operand::physical_dwords(instruction.uses()));
            }
            Format::Sopp if instruction.info().is(Properties::SENDS_MESSAGE) => {
                self.board.issue(Events::MESSAGE, results());
            }
            Format::Sop1 if instruction.info().is(Properties::SENDS_MESSAGE) => {
                self.board.issue(Events::SCALAR, results())
            }
            _ if instruction.info().is(Properties::LOADS_INTO_LDS) => {
                self.board.issue(Events::VECTOR, [Physical::LDS_CONTENTS].into_iter());
            }
            Format::Mubuf if instruction.info().is(Properties::WRITES_BACK) => {
                self.board.issue(Events::VECTOR, results())
            }
            format if format.is_vector_memory() && instruction.info().memory.is_some() => {
                self.issue_vector(instruction)
            }
            // An invalidation with a scope counts as a load, and a write-back as a store.
            Format::Global if instruction.info().is(Properties::INVALIDATES_VECTOR_CACHE) => {
                self.board.issue(Events::VECTOR, results());
            }
            Format::Global => self.board.now.events |= Events::STORE,
            _ => {}
        }
    }

    fn issue_vector(&mut self, instruction: &Instruction) {
        let results = || Operand::physical_dwords(instruction.definitions());
        let may_be_lds = instruction.info().format == Format::Flat
            && instruction.memory.is_none_or(|access| matches!(access.space, AddressSpace::Flat | AddressSpace::Local));
        let counters = self.board.counters;
        if instruction.results == 0 && self.target.has(Feature::StoreCounter) {
            self.board.now.events |= Events::STORE;
        } else {
            self.board.issue(if may_be_lds { counters.flat_vector } else { Events::VECTOR }, results());
        }
        if may_be_lds {
            self.board.issue(counters.flat_lds, results());
        }
        if counters.counter_of(Events::STORE_DATA).is_some()
            && let Some(data) = instruction.get(Field::Data)
        {
            self.board.issue(Events::STORE_DATA, Operand::physical_dwords(&[data]));
        }
    }
}

fn branches_on_vcc(instruction: &Instruction) -> bool {
    instruction.info().is(Properties::BRANCH) && instruction.info().inputs.contains(Implicit::VCC)
}

/// Whether the instruction writes vcc or exec, by name or not.
fn writes(instruction: &Instruction, register: Implicit) -> bool {
    let low = if register == Implicit::VCC { Physical::VCC } else { Physical::EXEC };
    instruction.info().writes.contains(register)
        || Operand::physical_dwords(instruction.definitions()).any(|dword| dword.0 & !1 == low.0)
}
