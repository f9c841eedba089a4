//! Takes a function through the stages, and keeps a listing of what each leaves.

use std::cell::OnceCell;

use super::divergence::Divergence;
use super::graph::Graph;
use super::listing::Listing;
use super::provenance::{self, Link, Relation};
use super::statements::Statements;
use crate::compiler::driver::{Driver, Form};
use crate::compiler::source::Source;
use crate::compiler::unit::Unit;
use crate::diagnostic::{Error, Remarks};
use crate::forms::ir;
use crate::stages::print;
use crate::{Compiler, Diagnostic, Remark, Stage, Statistics};

/// A parsed input, whose functions can be traced.
pub struct Tracer<'a> {
    pub unit: Unit<'a>,
    pub source: Source<'a>,
    pub functions: Vec<ir::FunctionId>,
    pub statements: Statements<'a>,
    compiler: &'a Compiler,
    /// Of a whole compilation, in which a caller's figures include those of its callees.
    whole: OnceCell<Vec<Statistics>>,
}

/// What became of one function, as far as it got.
pub struct Trace {
    pub id: ir::FunctionId,
    pub name: String,
    /// Known once instructions are selected.
    pub gpu: Option<&'static str>,
    /// From `prepare` on.
    pub listings: Vec<Listing>,
    pub divergence: Divergence,
    pub links: Vec<Link>,
    pub remarks: Vec<Remark>,
    pub statistics: Option<Statistics>,
    pub error: Option<Diagnostic>,
}

impl Tracer<'_> {
    pub fn with<T>(
        compiler: &Compiler,
        name: &str,
        input: &[u8],
        work: impl FnOnce(&Tracer<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let text = ir::decode(input).map_err(|error| Source::new(name, "").diagnostic(&error, None))?;
        let mut source = Source::new(name, &text);
        let located = |error: Error| source.diagnostic(&error, None);
        let unit = Unit::parse(compiler.setup(), &text).map_err(located)?;
        let functions = unit.functions().map_err(located)?;
        unit.check_patterns(&functions).map_err(Diagnostic::in_patterns)?;
        source.lines = unit.module.source_lines.clone();
        let statements = Statements::new(&text, &unit.module);
        work(&Tracer { unit, source, functions, statements, compiler, whole: OnceCell::new() })
    }

    pub fn name_of(&self, id: ir::FunctionId) -> &str {
        &self.unit.module[id].symbol.name
    }

    fn in_whole(&self, name: &str) -> Option<Statistics> {
        let all = self.whole.get_or_init(|| self.compiler.compile(self.source.name, self.source.text).statistics);
        all.iter().find(|statistics| statistics.function == name).cloned()
    }

    /// The functions whose bodies one takes in, directly or not, in the order of the text.
    pub fn inlined_in(&self, id: ir::FunctionId) -> Vec<ir::FunctionId> {
        let mut inlined: Vec<_> =
            self.unit.calls.all_inlined_in(&self.unit.module, id).filter(|&it| it != id).collect();
        inlined.sort_unstable();
        inlined
    }

    /// Runs the stages up to `last` on one of [`Self::functions`].
    pub fn trace(&self, index: usize, last: Stage, with_graphs: bool) -> Trace {
        let (id, module) = (self.functions[index], &self.unit.module);
        let name = self.name_of(id).to_owned();
        let (mut listings, mut divergence, mut gpu, mut statistics) = (Vec::new(), Divergence::default(), None, None);
        let mut links = Vec::new();
        let mut driver = Driver { remarks: Remarks::new(true), ..Driver::new(&self.unit, index) };
        let mut finished = None;
        let mut observe = |stage, form: &Form| match form {
            Form::Parsed(_) => {}
            Form::Prepared(_, prepared) => {
                divergence = Divergence::new(prepared);
                links.extend(provenance::of_ir(stage, &prepared.body));
                listings.push(Listing::of_ir(stage, module, &module[id], &prepared.body));
            }
            Form::Dag(function) => {
                links.extend(provenance::of_dag(stage, function));
                listings.push(Listing {
                    dag: with_graphs.then(|| Graph::of_dag(function)),
                    ..Listing::of_dag(stage, function)
                });
            }
            Form::Mir(function) => {
                gpu = Some(function.target.gpu.name);
                listings.push(Listing::of_mir(stage, function));
                if matches!(stage, Stage::Select | Stage::Lanes) {
                    links.extend(provenance::of_mir(stage, function));
                }
                finished = (stage >= Stage::Hazards).then(|| function.clone());
            }
            Form::Code(code) => {
                listings.extend(finished.as_ref().map(|function| Listing::of_assembly(function, code)));
                let whole = (!code.interface.calls.is_empty()).then(|| self.in_whole(&name)).flatten();
                let own = whole.unwrap_or_else(|| Statistics::new(name.clone(), &print::Summary::of(code)));
                statistics = Some(Statistics { cycles: code.cycles().sum::<u64>().min(u32::MAX.into()) as u32, ..own });
            }
        };
        let mut takeovers = Vec::new();
        let step = |form, stage| {
            let form = driver.run(form, stage, stage, &mut observe)?;
            let new = driver.remarks.takeovers[takeovers.len()..].iter();
            takeovers.extend(new.map(|&(from, to)| Link { from, to, relation: Relation::TakenOver, stage }));
            Ok(form)
        };
        let outcome =
            Error::catching(|| Stage::all().take_while(|&stage| stage <= last).try_fold(Form::Parsed(id), step));
        let error =
            outcome.err().map(|error| self.source.diagnostic(&error.or_at(module[id].symbol.location), Some(&name)));
        links.extend(takeovers);
        let discarded = |&(from, to): &_| Link { from, to, relation: Relation::Discarded, stage: Stage::Build };
        links.extend(driver.remarks.discards.iter().map(discarded));
        driver
            .remarks
            .occupancy(module[id].symbol.location, statistics.as_ref().and_then(|it| it.occupancy_limit.as_deref()));
        let remarks = self.source.remarks(driver.remarks.into_list(), &name);
        Trace { id, name, gpu, listings, divergence, links, remarks, statistics, error }
    }
}
