//! Reads MIR: ours, and what people write by hand or llc prints, as far as our instructions go.
//!
//! The YAML of a MIR file is plain enough to be read by lines. Keys that mean nothing here are skipped.

mod body;
mod call;
mod cursor;
mod instruction;
mod memory;
mod operand;
mod stub;

use cursor::Cursor;
use stub::{Stub, Stubs};

use super::names;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::mir::Function;
use crate::target::{Convention, Feature, Interface, MOST_USER_SGPRS, StackUse, Target};

pub struct Parsed {
    /// The leading IR document as it was written, with its markers. Empty if there is none.
    pub header: String,
    /// Where the IR of that document is in the text.
    pub document: Option<std::ops::Range<usize>>,
    pub functions: Vec<Function>,
}

/// `choose_target` gets the triple, the `"target-cpu"` and the `"target-features"` that the file gives a function.
pub fn parse(text: &str, choose_target: impl Fn(Option<&str>, Option<&str>, &str) -> Result<Target>) -> Result<Parsed> {
    if let Some(offset) = text.find("\u{1b}[") {
        let error = Error::new(Location(offset as u32), "the text has a terminal's colour codes");
        return Err(error.with_help("save it without colour, or take the codes out with `sed 's/\\x1b\\[[0-9;]*m//g'`"));
    }
    let lines = Cursor::lines(text);
    let mut documents = lines.split(|line| line.rest().starts_with("---")).zip(markers(&lines));
    if let Some(stray) = documents.next().and_then(|(before, _)| before.iter().find(|line| !is_blank(line))) {
        return Err(stray.error("expected `---`, which begins each document of a MIR file"));
    }
    let mut parsed = Parsed { header: String::new(), document: None, functions: Vec::new() };
    let mut stubs = None;
    for (lines, mut marker) in documents {
        let end = lines.iter().position(|line| line.rest().starts_with("...")).unwrap_or(lines.len());
        let (lines, after) = lines.split_at(end);
        if let Some(stray) = after.iter().skip(1).find(|line| !is_blank(line)) {
            return Err(stray.error("expected `---` after the end of a document"));
        }
        if marker.eat("---") && marker.eat("|") {
            stubs = Some(Stubs::read(lines));
            let ends = lines.first().zip(lines.last()).and_then(|(first, last)| {
                Some(first.location().offset()?..last.location().offset()? + last.rest().trim_start().len())
            });
            parsed.document = ends;
            let kept = lines.iter().filter(|line| !line.rest().starts_with('#')).flat_map(|line| [line.rest(), "\n"]);
            parsed.header = ["--- |\n"].into_iter().chain(kept).chain(["...\n"]).collect();
        } else if !lines.iter().all(is_blank) {
            parsed.functions.push(function(marker, lines, stubs.as_ref(), &choose_target)?);
        }
    }
    Ok(parsed)
}

/// The line that begins each document. The text before the first has an empty one.
fn markers<'a>(lines: &[Cursor<'a>]) -> impl Iterator<Item = Cursor<'a>> {
    [Cursor::default()].into_iter().chain(lines.iter().copied().filter(|line| line.rest().starts_with("---")))
}

fn is_blank(line: &Cursor) -> bool {
    matches!(line.rest().trim_start().bytes().next(), None | Some(b'#'))
}

/// The rest of the line of a top-level key, and the indented lines below it.
fn section<'a, 'b>(lines: &'b [Cursor<'a>], key: &str) -> Option<(Cursor<'a>, &'b [Cursor<'a>])> {
    let start =
        lines.iter().position(|line| line.rest().strip_prefix(key).is_some_and(|rest| rest.starts_with(':')))?;
    let below = &lines[start + 1..];
    let count = below.iter().take_while(|line| is_blank(line) || line.rest().starts_with([' ', '\t', '-'])).count();
    Some((lines[start].after(":")?, &below[..count]))
}

fn function(
    marker: Cursor,
    lines: &[Cursor],
    stubs: Option<&Stubs>,
    choose_target: impl Fn(Option<&str>, Option<&str>, &str) -> Result<Target>,
) -> Result<Function> {
    let (name_place, _) = section(lines, "name").ok_or_else(|| marker.error("the function has no `name`"))?;
    let name = scalar(name_place)?;
    let stub = stubs.map_or(Some(Stub::default()), |stubs| stubs.find(&name));
    let stub = stub.ok_or_else(|| name_place.error("the IR document has no `define` of this function"))?;
    let target = choose_target(
        stubs.and_then(|stubs| stubs.triple),
        stub.attribute("target-cpu"),
        stub.attribute("target-features").unwrap_or(""),
    )
    .map_err(|error| error.or_at(name_place.location()))?;
    let mut interface = Interface { name: name.into(), ..Interface::default() };
    stub.describe(&mut interface);
    let mut function = Function::new(interface, target);
    for &line in section(lines, "machineFunctionInfo").map_or(&[][..], |(_, below)| below) {
        function_info(line, &mut function)?;
    }
    frame(lines, &mut function.interface)?;
    function.interface.is_merged = target.is_merged(function.interface.convention);
    let (place, body) = section(lines, "body").ok_or_else(|| name_place.error("the function has no `body`"))?;
    let classes = section(lines, "registers").map_or(&[][..], |(_, below)| below);
    body::read(place, body, classes, &mut function)?;
    Ok(function)
}

/// A YAML string that fills the rest of the line.
fn scalar(line: Cursor) -> Result<String> {
    let text = line.rest().trim();
    if text.starts_with('"') {
        return serde_json::from_str(text).map_err(|_| line.error("expected a name in quotes"));
    }
    let quoted = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
    Ok(quoted.map_or_else(|| text.to_owned(), |text| text.replace("''", "'")))
}

fn function_info(mut line: Cursor, function: &mut Function) -> Result<()> {
    let (key, interface) = (line.word(), &mut function.interface);
    if !line.eat(":") {
        return Ok(());
    }
    let mut set_mode = |feature| function.target = function.target.with(feature, !line.rest().contains("false"));
    match key {
        "ieee" => set_mode(Feature::Ieee),
        "dx10-clamp" => function.target = function.target.with(Feature::ClampKeepsNan, line.rest().contains("false")),
        "fp32-output-denormals" => set_mode(Feature::F32Denormals),
        "fp64-fp16-output-denormals" => set_mode(Feature::F16F64Denormals),
        "isEntryFunction" if line.eat("true") && !interface.convention.is_entry() => {
            interface.convention = Convention::Kernel;
        }
        "ldsSize" => interface.lds_bytes = line.integer()?,
        "numWaveDispatchSGPRs" => interface.argument_sgprs = line.integer::<u8>()?.into(),
        "numWaveDispatchVGPRs" => interface.argument_vgprs = line.integer()?,
        "bytesInStackArgArea" => interface.stack_argument_bytes = line.integer::<u16>()?.into(),
        "numKernargPreloadSGPRs" => interface.preloaded_dwords = line.integer::<u8>()?.min(MOST_USER_SGPRS),
        "gdsSize" => interface.gds_bytes = line.integer()?,
        "sgprForEXECCopy" | "wwmReservedRegs" => {
            let named = line.rest().split(['$', '\'']).filter_map(names::parse_physical).map(|(first, _)| first);
            for register in named.filter(|register| !register.is_special()) {
                match register.bank().is_per_lane() {
                    true => interface.whole_wave_vgprs.push(register),
                    false => interface.lane_masks = Some(register),
                }
            }
        }
        "psInputAddr" => interface.pixel_inputs_allocated = line.integer()?,
        "psInputEnable" => interface.pixel_inputs_enabled = line.integer()?,
        _ => names::INPUTS.iter().filter(|it| it.1 == key).for_each(|it| interface.inputs.insert(it.0)),
    }
    interface.uses_flat_scratch |= key == "flatScratchInit";
    Ok(())
}

fn frame(lines: &[Cursor], interface: &mut Interface) -> Result<()> {
    if section(lines, "stack").is_some_and(|(_, below)| below.iter().any(|line| line.rest().contains("variable-sized")))
    {
        interface.stack = StackUse::Growing;
    }
    for line in section(lines, "fixedStack").map_or(&[][..], |(_, below)| below) {
        let value = |key| line.after(key).map_or(Ok(0), |mut value| value.integer::<u32>());
        let end = value("offset:")?.saturating_add(value("size:")?);
        interface.frame_bytes = interface.frame_bytes.max(end.saturating_sub(interface.stack_argument_bytes));
        interface.frame_align = interface.frame_align.max(value("alignment:")?);
    }
    Ok(())
}
