//! Takes a function through the stages, and keeps a listing of what each leaves.

use super::divergence::Divergence;
use super::graph::Graph;
use super::listing::Listing;
use crate::compiler::driver::{Driver, Form};
use crate::compiler::output::Source;
use crate::compiler::unit::Unit;
use crate::diagnostic::{Error, Location, Remarks};
use crate::forms::dag::demand;
use crate::forms::{dag, ir};
use crate::stages::print;
use crate::{Compiler, Diagnostic, Remark, Stage, Statistics};

/// A parsed input, whose functions can be traced.
pub struct Tracer<'a> {
    pub unit: Unit<'a>,
    pub source: Source<'a>,
    pub functions: Vec<ir::FunctionId>,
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
    /// An instruction, one that its work goes to if it is gone after a stage, and that stage.
    pub replacements: Vec<(Location, Location, Stage)>,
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
        work(&Tracer { unit, source, functions })
    }

    pub fn name_of(&self, id: ir::FunctionId) -> &str {
        &self.unit.module[id].symbol.name
    }

    /// Runs the stages up to `last` on one of [`Self::functions`].
    pub fn trace(&self, index: usize, last: Stage, with_graphs: bool) -> Trace {
        let (id, module) = (self.functions[index], &self.unit.module);
        let name = self.name_of(id).to_owned();
        let (mut listings, mut divergence, mut gpu, mut statistics) = (Vec::new(), Divergence::default(), None, None);
        let mut replacements = Vec::new();
        let mut driver = Driver { remarks: Remarks::new(true), ..Driver::new(&self.unit, index) };
        let mut finished = None;
        let observe = |stage, form: &Form| match form {
            Form::Parsed(_) => {}
            Form::Prepared(_, prepared) => {
                divergence = Divergence::new(prepared);
                listings.push(Listing::of_ir(stage, module, &module[id], &prepared.body));
            }
            Form::Dag(function) => {
                replacements.extend(uses(function).into_iter().map(|(value, user)| (value, user, stage)));
                listings.push(Listing {
                    dag: with_graphs.then(|| Graph::of_dag(function)),
                    ..Listing::of_dag(stage, function)
                });
            }
            Form::Mir(function) => {
                gpu = Some(function.target.gpu.name);
                listings.push(Listing::of_mir(stage, function));
                finished = (stage >= Stage::Hazards).then(|| function.clone());
            }
            Form::Code(code) => {
                listings.extend(finished.as_ref().map(|function| Listing::of_assembly(function, code)));
                statistics = Some(Statistics::new(name.clone(), &print::Summary::of(code)));
            }
        };
        let outcome = Error::catching(|| driver.run(Form::Parsed(id), Stage::Parse, last, observe));
        let error =
            outcome.err().map(|error| self.source.diagnostic(&error.or_at(module[id].symbol.location), Some(&name)));
        replacements.extend(driver.remarks.takeovers.iter().map(|&(access, wider)| (access, wider, Stage::Fixup)));
        let remarks = self.source.remarks(driver.remarks.into_list(), &name);
        Trace { id, name, gpu, listings, divergence, replacements, remarks, statistics, error }
    }
}

/// The locations of each live operand and its user. A constant has only that of its first user, and is left out.
fn uses(function: &dag::Function) -> Vec<(Location, Location)> {
    let (dag, demand) = (&function.dag, demand::of(function));
    let users = dag.order().iter().filter(|&&user| demand[user].live);
    let pairs = users.flat_map(|&user| dag.operands(user).iter().map(move |&value| (value, user)));
    let pairs = pairs.filter(|&(value, _)| dag.constant(value).is_none());
    pairs.map(|(value, user)| (dag[value].location, dag[user].location)).collect()
}
