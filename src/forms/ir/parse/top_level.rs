//! Reads the top level of a module, and then the bodies and initializers that it skipped.

use std::ops::Range;

use hashbrown::HashMap;

use super::attributes::WrittenAttributes;
use super::{Kind, Parser, Token, expected, spelling, upgrade};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{
    AddressSpace, Alias, Attribute, Attributes, Body, CallingConvention, Function, FunctionId, Global, GlobalId,
    Initializer, Linkage, Parameter, ParameterFlags, Scalar, Symbol, SymbolId, Type, Visibility, limits, verify,
};

/// What the first pass leaves for the second.
#[derive(Default)]
struct Deferred<'a> {
    /// One for each of the module's functions.
    functions: Vec<DeferredFunction<'a>>,
    initializers: Vec<(GlobalId, Location)>,
    absolute_symbols: Vec<(GlobalId, Location)>,
    aliases: Vec<(Token<'a>, Symbol, Location)>,
    attribute_groups: HashMap<u64, Vec<Attribute>>,
    named_metadata: Vec<(&'a str, Location)>,
    /// Whether the text has typed pointers to address space 2, once that has been asked.
    has_typed_pointers: Option<bool>,
}

#[derive(Default)]
struct DeferredFunction<'a> {
    /// Each with its place, which for a parameter without a name is that of its type.
    parameter_names: Vec<(Option<Token<'a>>, Location)>,
    attributes: WrittenAttributes,
    required_workgroup_size: Option<Location>,
    /// The other metadata, by name.
    attachments: Vec<(&'a str, Location)>,
    body: Option<Range<Location>>,
}

/// The longest chain of aliases that each name a later one.
const ALIAS_ROUNDS: u32 = 16;

impl<'a> Parser<'a> {
    /// One that names a later one waits for the next round.
    fn aliases(&mut self, mut waiting: Vec<(Token<'a>, Symbol, Location)>) -> Result<()> {
        for round in 1.. {
            let (count, mut first_error) = (waiting.len(), None);
            for (name, symbol, location) in std::mem::take(&mut waiting) {
                match self.read_at(location, Self::aliasee) {
                    Ok((target, offset)) => {
                        self.declare(name, target, offset)?;
                        self.module.aliases.push(Alias { symbol, target, offset });
                    }
                    Err(error) => {
                        first_error.get_or_insert(error);
                        waiting.push((name, symbol, location));
                    }
                }
            }
            match first_error {
                Some(error) if waiting.len() == count || round == ALIAS_ROUNDS => return Err(error),
                Some(_) => {}
                None => break,
            }
        }
        Ok(())
    }

    pub(super) fn top_level(&mut self) -> Result<()> {
        let mut deferred = Deferred::default();
        while !self.at_end() {
            self.entity(&mut deferred)?;
        }
        self.aliases(deferred.aliases)?;
        for (name, location) in deferred.named_metadata {
            self.named_metadata(name, location)?;
        }
        for (id, location) in deferred.absolute_symbols {
            self.absolute_symbol(id, location)?;
        }
        self.export_runtime_handles();
        let mut budget = limits::INITIALIZER_BYTES;
        for (id, location) in deferred.initializers {
            self.seek(location);
            self.module.globals[id.index()].initializer = self.initializer(self.module[id].ty, &mut budget)?;
        }
        self.attribute_groups =
            deferred.attribute_groups.into_iter().map(|(number, group)| (number, Attributes(group.into()))).collect();
        for (index, function) in deferred.functions.into_iter().enumerate() {
            self.finish_function(FunctionId::new(index), function)?;
        }
        Ok(())
    }

    fn entity(&mut self, deferred: &mut Deferred<'a>) -> Result<()> {
        let start = self.advance();
        match (start.kind, start.text) {
            (Kind::Word, "define" | "declare") => return self.function(start.text == "define", deferred),
            (Kind::Word, "attributes") => {
                let number = self.expect_kind(Kind::Hash, "an attribute group such as `#0`")?.number();
                self.expect(b'=')?;
                let group = self.attribute_group()?;
                deferred.attribute_groups.entry(number.unwrap_or(u64::MAX)).or_default().extend(group);
            }
            (Kind::Word, "target") => {
                let key = self.expect_kind(Kind::Word, "`triple` or `datalayout`")?.text;
                self.expect(b'=')?;
                let (location, value) = (self.here(), self.string()?);
                if key == "triple" {
                    self.module.triple = Some((value, location));
                } else {
                    self.data_layout(&value, location)?;
                }
            }
            (Kind::Word, "module") => {
                self.expect_word("asm")?;
                let line = self.string()?;
                self.module.assembly.push(line);
            }
            (Kind::Word, "source_filename") => _ = self.expect(b'=').and_then(|()| self.string())?,
            (Kind::Word, "uselistorder" | "uselistorder_bb") => self.skip_use_list_order()?,
            (Kind::Mark(b'^'), _) => while !self.at_end() && !self.skip_group()? && self.skip_summary() {},
            (Kind::Global | Kind::Local | Kind::Comdat | Kind::Metadata, _) if self.eat(b'=') => {
                return self.definition(start, deferred);
            }
            _ => return Err(expected(start, "a function, a global variable, a type, attributes or metadata")),
        }
        Ok(())
    }

    /// Moves one token into an entry of a link-time summary, such as `^2 = flags: 8`. False after its last token.
    fn skip_summary(&mut self) -> bool {
        self.advance().kind != Kind::Integer || self.at(b'=')
    }

    pub(super) fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.at_end() || self.advance().kind == Kind::Mark(b',') && self.at(b'{')) {}
        self.skip_group().map(drop)
    }

    /// What follows `name =`.
    fn definition(&mut self, name: Token<'a>, deferred: &mut Deferred<'a>) -> Result<()> {
        match name.kind {
            Kind::Global => self.global(name, deferred),
            Kind::Local => self.expect_word("type").and_then(|()| self.type_definition()).map(drop),
            Kind::Comdat => self.expect_word("comdat").and_then(|()| self.comdat_kind()),
            _ => {
                _ = self.eat_word("distinct") || self.eat_word("metadata");
                let location = self.skip_metadata()?;
                match name.number() {
                    Some(number) => _ = self.metadata.insert(number, location),
                    None => deferred.named_metadata.push((name.text, location)),
                }
                Ok(())
            }
        }
    }

    fn declare(&mut self, name: Token<'a>, symbol: SymbolId, offset: i64) -> Result<()> {
        match self.symbols.insert(name.unescaped(), (symbol, offset)) {
            Some(_) => Err(Error::new(name.location, format!("`{}` is defined twice", spelling(name)))),
            None => Ok(()),
        }
    }

    /// The linkage and the other words that start a definition. The symbol has no name yet.
    fn symbol_prefix(&mut self) -> Symbol {
        let linkage = self.keyword(Linkage::from_keyword).unwrap_or(Linkage::External);
        let dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        let visibility = self.keyword(Visibility::from_keyword).unwrap_or(Visibility::Default);
        _ = self.eat_word("dllimport") || self.eat_word("dllexport");
        Symbol { name: String::new(), linkage, visibility, dso_local, section: None, location: Location::NONE }
    }

    fn eat_unnamed_address(&mut self) -> bool {
        self.eat_word("local_unnamed_addr") || self.eat_word("unnamed_addr")
    }

    fn global(&mut self, name: Token<'a>, deferred: &mut Deferred<'a>) -> Result<()> {
        let is_declaration = matches!(self.word(), "external" | "extern_weak");
        let symbol = named(self.symbol_prefix(), name);
        self.eat_unnamed_address();
        if self.eat_word("alias") {
            self.any_type()?;
            self.expect(b',')?;
            deferred.aliases.push((name, symbol, self.here()));
            // An expression says its own type.
            if !matches!(self.word(), "getelementptr" | "bitcast" | "addrspacecast" | "inttoptr") {
                self.any_type()?;
            }
            return self.skip_constant();
        }
        if let word @ ("ifunc" | "thread_local") = self.word() {
            return Err(Error::new(self.here(), format!("`{word}` is not supported: no AMD GPU has it")));
        }
        let space = self.address_space()?.unwrap_or(AddressSpace::FLAT);
        self.eat_unnamed_address();
        let set_from_outside = self.eat_word("externally_initialized");
        let constant = self.eat_word("constant");
        if !constant && !self.eat_word("global") {
            return Err(self.expected("`global` or `constant`"));
        }
        let (ty, id) = (self.sized_type()?, GlobalId::new(self.module.globals.len()));
        let is_kept = is_data(name)?;
        if !is_declaration {
            self.used_lists.extend(matches!(name.text, "llvm.used" | "llvm.compiler.used").then_some(self.here()));
            deferred.initializers.extend(is_kept.then_some((id, self.here())));
            self.skip_constant()?;
        }
        let has_typed_pointers =
            || *deferred.has_typed_pointers.get_or_insert_with(|| self.text.contains("addrspace(2)*"));
        let (space, align) = (upgrade::global_space(space, constant, has_typed_pointers), self.module.types.align(ty));
        let constant = constant && !set_from_outside;
        let mut global =
            Global { symbol, space, ty, align, constant, initializer: Initializer::External, addresses: None };
        let absolute = self.global_suffix(&mut global)?;
        if !is_kept {
            return Ok(());
        }
        deferred.absolute_symbols.extend(absolute.map(|node| (id, node)));
        self.module.globals.push(global);
        self.declare(name, SymbolId::Global(id), 0)
    }

    /// Returns where the variable's `!absolute_symbol` is.
    fn global_suffix(&mut self, global: &mut Global) -> Result<Option<Location>> {
        let mut absolute = None;
        while self.eat(b',') {
            if self.eat_word("align") {
                global.align = self.alignment()?;
            } else if self.scanner.at_metadata() {
                let (name, node) = (self.scanner.name(), self.skip_metadata()?);
                if name == "absolute_symbol" {
                    absolute = Some(node);
                }
            } else if !self.placement(&mut global.symbol)? && self.keyword(is_sanitizer_marker).is_none() {
                return Err(self.expected("`align`, `section` or metadata"));
            }
        }
        while self.function_attribute(&mut WrittenAttributes::default())? {}
        Ok(absolute)
    }

    /// Reads a clause that says where a symbol goes, if one comes next.
    fn placement(&mut self, symbol: &mut Symbol) -> Result<bool> {
        if self.eat_word("section") {
            symbol.section = Some(self.string()?);
        } else if self.eat_word("partition") || self.eat_word("code_model") {
            self.string()?;
        } else if self.eat_word("comdat") {
            _ = self.at(b'(') && self.skip_group()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn skip_constant(&mut self) -> Result<()> {
        if self.skip_group()? {
            return Ok(());
        }
        if !matches!(self.token().kind, Kind::Word | Kind::Integer | Kind::Number | Kind::Global) {
            return Err(self.expected("an initializer"));
        }
        if self.advance().text == "c" && self.at_string() {
            self.advance();
        }
        self.flags();
        if self.eat_word("inrange") {
            self.skip_group()?;
        }
        _ = self.at(b'(') && self.skip_group()?;
        Ok(())
    }

    fn function(&mut self, is_definition: bool, deferred: &mut Deferred<'a>) -> Result<()> {
        while self.scanner.at_metadata() {
            self.advance();
            self.skip_metadata()?;
        }
        let (prefix, convention, (result, _)) = (self.symbol_prefix(), self.calling_convention()?, self.result()?);
        let name = self.expect_kind(Kind::Global, "the name of a function")?;
        let mut function = Function::declared(named(prefix, name), convention, result);
        let mut rest = DeferredFunction::default();
        self.expect(b'(')?;
        self.list(b')', |parser| parser.parameter(&mut function, &mut rest.parameter_names))?;
        self.function_suffix(&mut function.symbol, &mut rest, is_definition)?;
        if is_definition {
            let start = self.here();
            if !self.at(b'{') {
                return Err(self.expected("`{`"));
            }
            self.skip_group()?;
            rest.body = Some(start..self.here());
            // Calls that are read before it have to know that it is defined.
            function.body = Some(Body::default());
        } else if name.text.starts_with("llvm.") {
            return Ok(());
        }
        self.declare(name, SymbolId::Function(FunctionId::new(self.module.functions.len())), 0)?;
        self.module.functions.push(function);
        deferred.functions.push(rest);
        Ok(())
    }

    fn parameter(&mut self, function: &mut Function, names: &mut Vec<(Option<Token<'a>>, Location)>) -> Result<()> {
        if self.eat_word("...") {
            function.parameters.push(super::variadic::parameter());
            return Ok(());
        }
        let location = self.here();
        let ty = self.any_type()?;
        if ty == Type::Void {
            return Err(Error::new(location, "a parameter cannot be `void`"));
        }
        let suffix = self.last_pointer_suffix;
        let mut parameter: Parameter = self.parameter_attributes(ty)?;
        if parameter.flags.intersects(ParameterFlags::BY_VALUE | ParameterFlags::BY_REFERENCE) {
            if !matches!(ty, Type::Scalar(Scalar::Pointer(_))) {
                return Err(Error::new(location, "only a pointer can be `byval` or `byref`"));
            }
            if parameter.pointee.is_none() {
                parameter.pointee = Some(self.implied_pointee(location, suffix)?);
            }
        }
        let name = self.at_local().then(|| self.advance());
        if let Some(name) = name.filter(|name| name.number().is_none()) {
            parameter.name = name.unescaped().into_owned();
        }
        names.push((name, name.map_or(location, |name| name.location)));
        function.parameters.push(parameter);
        Ok(())
    }

    fn function_suffix(
        &mut self,
        symbol: &mut Symbol,
        rest: &mut DeferredFunction<'a>,
        is_definition: bool,
    ) -> Result<()> {
        loop {
            if self.eat_word("align") {
                rest.attributes.align_code(self.alignment()?);
            } else if is_definition && self.scanner.at_metadata() {
                let (name, node) = (self.scanner.name(), self.skip_metadata()?);
                super::duties::check_metadata(name, node)?;
                self.debug_nodes.extend((name == "dbg").then_some((symbol.location, node)));
                if name == "reqd_work_group_size" {
                    rest.required_workgroup_size = Some(node);
                } else {
                    rest.attachments.push((name, node));
                }
            } else if self.eat_word("personality") {
                self.skip_personality()?;
            } else if let word @ ("gc" | "prefix" | "prologue") = self.word() {
                return Err(Error::new(self.here(), format!("`{word}` on a function is not supported")));
            } else if !(self.eat_unnamed_address()
                || self.function_attribute(&mut rest.attributes)?
                || self.address_space()?.is_some()
                || self.placement(symbol)?)
            {
                return Ok(());
            }
        }
    }

    fn finish_function(&mut self, id: FunctionId, rest: DeferredFunction<'a>) -> Result<()> {
        let WrittenAttributes { strings, groups: numbers } = rest.attributes;
        let mut named_groups = numbers.iter().filter_map(|number| self.attribute_groups.get(number));
        self.module.functions[id.index()].attributes = match numbers.len() <= 1 && strings.is_empty() {
            true => named_groups.next().cloned().unwrap_or_default(),
            false => Attributes(named_groups.flat_map(|group| group.0.iter().cloned()).chain(strings).collect()),
        };
        let Some(span) = rest.body else { return Ok(()) };
        if let Some(node) = rest.required_workgroup_size {
            let size = self.numbers_at(node)?.filter(|size: &[u64; 3]| size.iter().all(|n| (1..1 << 16).contains(n)));
            let size = size.ok_or_else(|| Error::new(node, "`!reqd_work_group_size` takes three sizes"))?;
            self.module.functions[id.index()].required_workgroup_size = Some(size.map(|size| size as u32));
        }
        if self.module[id].convention == CallingConvention::Kernel && !rest.attachments.is_empty() {
            self.kernel_metadata(id, &rest.attachments)?;
        }
        let body = self.function_body(id, &rest.parameter_names, span)?;
        verify::verify(&self.module, &self.module[id], &body)?;
        self.module.functions[id.index()].body = Some(body);
        Ok(())
    }
}

fn named(symbol: Symbol, name: Token) -> Symbol {
    Symbol { name: name.unescaped().into_owned(), location: name.location, ..symbol }
}

/// Variables named `llvm.*` are lists for the optimizer and the linker, but for the LDS and the tables of an earlier
/// link step.
fn is_data(name: Token) -> Result<bool> {
    if matches!(name.text, "llvm.global_ctors" | "llvm.global_dtors") {
        return Err(Error::new(name.location, "constructors and destructors of global variables are not supported"));
    }
    Ok(!name.text.starts_with("llvm.") || name.text.starts_with("llvm.amdgcn."))
}

fn is_sanitizer_marker(word: &str) -> Option<()> {
    word.contains("sanitize_").then_some(())
}
