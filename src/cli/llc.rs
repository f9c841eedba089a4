//! Takes flags as they are given to llc: with one dash, with `=0` or `=1`, and with many that mean nothing here.

use std::ffi::OsString;

use clap::CommandFactory;

use super::Call;

/// Switches that wavesel shares with llc, which may be given a truth value.
const SWITCHES: &str = "verify verify-machineinstrs time-passes print-after-all print-before-all show-mc-encoding \
    enable-no-nans-fp-math enable-no-infs-fp-math enable-no-signed-zeros-fp-math";
/// The commonest of the other shared flags, which spares looking them up.
const SHARED: &str = "march mattr mcpu mtriple filetype";
/// Flags of wavesel's whose value may be the next word, and may begin with a dash.
const TAKE_FLAGS: [&str; 2] = ["against", "mattr"];

#[derive(Clone, Copy)]
enum Treatment {
    /// It has no effect on code for an AMD GPU in llc either.
    Idle,
    /// It is left out, with a warning that says what it does.
    Ignored(&'static str),
    /// It asks for other code, unless it is switched off or has one of these values.
    Refused(&'static [&'static str], &'static str),
    Spelled(&'static str),
}

/// A name that ends in `=` needs a value, which may be the next word. One that ends in `*` stands for a family.
const TREATMENTS: [(Treatment, &str); 12] = [
    (
        Treatment::Idle,
        "x86-asm-syntax= relocation-model= opaque-pointers print-module-scope float-abi= thread-model= \
         output-asm-variant= old-thumb",
    ),
    (Treatment::Spelled("--remarks"), "pass-remarks= pass-remarks-missed= pass-remarks-analysis="),
    (Treatment::Spelled("--verify"), "verify-each verify-regalloc verify-misched verify-coalescing"),
    (Treatment::Ignored("only tunes LLVM"), TUNING),
    (
        Treatment::Ignored("only allows LLVM less exact code"),
        "enable-unsafe-fp-math enable-no-trapping-fp-math enable-approx-func-fp-math",
    ),
    (
        Treatment::Ignored("only changes what LLVM reports"),
        "asm-verbose asm-show-inst stats debug debug-only= debug-pass= debugger-tune= dwarf-version= filter-print-funcs= \
         simplify-mir disable-verify pass-remarks-output= pass-remarks-filter= pass-remarks-format= time-trace \
         amdgpu-dump-hsa-metadata amdgpu-verify-hsa-metadata amdgpu-print-* misched-print-dags verify-dom-info",
    ),
    (
        Treatment::Refused(&[], "all code goes into `.text`, and each kind of variable into one section"),
        "function-sections data-sections split-machine-functions stack-size-section",
    ),
    (Treatment::Refused(&["none"], "a function has a frame pointer only if it needs one"), "frame-pointer="),
    (Treatment::Refused(&["small"], "there is one code model"), "code-model="),
    (
        Treatment::Refused(&[], "give the function the attribute \"wavesel-stack-size\""),
        "amdgpu-assume-external-call-stack-size= amdgpu-assume-dynamic-stack-object-size=",
    ),
    (Treatment::Refused(&["0"], "mark the arguments `inreg`"), "amdgpu-kernarg-preload-count="),
    (
        Treatment::Refused(&[], "run LLVM's passes over the IR with `opt` first"),
        "amdgpu-internalize-symbols amdgpu-enable-hipstdpar amdgpu-enable-sw-lower-lds passes= load= load-pass-plugin=",
    ),
];

const TUNING: &str = "global-isel global-isel-abort= new-reg-bank-select fast-isel enable-new-pm regalloc= sgpr-regalloc= \
    vgpr-regalloc= wwm-regalloc= optimize-regalloc stress-regalloc= join-liveintervals enable-subreg-liveness enable-ipra \
    misched= misched-* enable-misched enable-post-misched enable-aa-sched-mi post-RA-scheduler pre-RA-sched= disable-post-ra \
    stress-early-ifcvt enable-tail-merge tail-dup-* combiner-* align-loops= unroll-* simplifycfg-* structurizecfg-* \
    disable-lsr disable-cgp* disable-machine-* disable-peephole disable-branch-fold disable-block-placement disable-copyprop \
    disable-early-* disable-tail-calls disable-tail-duplicate disable-constant-hoisting disable-simplify-libcalls \
    disable-promote-alloca-* enable-amdgpu-aa amdgpu-use-aa-in-codegen amdgpu-atomic-optimizer-strategy= \
    amdgpu-bypass-slow-div amdgpu-codegenprepare-* amdgpu-late-codegenprepare-* amdgpu-dce-in-ra amdgpu-disable-* \
    amdgpu-dpp-combine amdgpu-early-* amdgpu-enable-delay-alu amdgpu-enable-image-intrinsic-optimizer \
    amdgpu-enable-merge-m0 amdgpu-enable-pre-ra-optimizations amdgpu-enable-promote-kernel-arguments \
    amdgpu-enable-rewrite-partial-reg-uses amdgpu-enable-uniform-intrinsic-combine amdgpu-enable-vopd \
    amdgpu-function-calls amdgpu-stress-function-calls amdgpu-hard-clause-length-limit= amdgpu-igrouplp-* amdgpu-inline-* \
    amdgpu-ir-lower-kernel-arguments amdgpu-load-store-vectorizer amdgpu-long-branch-factor= amdgpu-loop-prefetch \
    amdgpu-lower-module-lds-strategy= amdgpu-max-memory-clause= amdgpu-memcpy-loop-unroll= amdgpu-mfma-padding-ratio= \
    amdgpu-mfma-vgpr-form amdgpu-nsa-threshold= amdgpu-opt-* amdgpu-promote-alloca-* amdgpu-reassign-regs \
    amdgpu-s-branch-bits= amdgpu-scalar-ir-passes amdgpu-scalarize-global-loads amdgpu-sched-strategy= amdgpu-sched*  amdgpu-sdwa-peephole \
    amdgpu-set-wave-priority* amdgpu-simplify-libcall amdgpu-skip-threshold= amdgpu-spill-* amdgpu-sroa amdgpu-ds128 \
    amdgpu-super-align-lds-globals amdgpu-unroll-* amdgpu-use-amdgpu-trackers amdgpu-use-divergent-register-indexing \
    amdgpu-vgpr-index-mode enable-si-insert-waitcnts enable-packed-inlinable-literals \
    object-size-* only-* openmp-* opt-* optimize-* optsize-* outline-* outliner-* overwrite-existing-weights";

/// A call in wavesel's own spelling.
#[derive(Default)]
pub struct Modernized {
    pub words: Vec<OsString>,
    /// One for each flag that is left out.
    pub warnings: Vec<String>,
}

/// The error is a whole message.
pub fn modernize(words: impl IntoIterator<Item = OsString>) -> Result<Modernized, String> {
    let (mut words, mut call) = (words.into_iter(), Modernized::default());
    while let Some(word) = words.next() {
        let Some(text) = word.to_str().filter(|text| text.starts_with('-') && text.len() > 2) else {
            let ends_flags = word == "--";
            call.words.push(word);
            call.words.extend(words.by_ref().take(if ends_flags { usize::MAX } else { 0 }));
            continue;
        };
        let flag = text.strip_prefix("--").unwrap_or(&text[1..]);
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let typed = text.split('=').next().unwrap_or(text);
        if names_output(text) {
            call.words.push(word);
        } else if let Some(is_on) = truth(value).filter(|_| lists(SWITCHES, name)) {
            call.switch(&format!("--{name}"), is_on);
        } else if let Some((treatment, needs_value)) = (!lists(SHARED, name)).then(|| treatment(name)).flatten() {
            let next = (needs_value && value.is_none()).then(|| words.next()).flatten();
            call.treat(treatment, typed, value.or(next.as_deref().and_then(|next| next.to_str())))?;
        } else if text.starts_with("--") || lists(SHARED, name) || is_own(name) {
            call.words.push(format!("--{flag}").into());
            call.words.extend((value.is_none() && TAKE_FLAGS.contains(&name)).then(|| words.next()).flatten());
        } else if matches!(name, "o" | "O" | "x" | "xir" | "xmir") || flag.starts_with(['o', 'O']) && value.is_none() {
            call.words.push(word);
        } else {
            return Err(format!("error: the flag `{}` is unknown; --help lists the flags", typed.escape_debug()));
        }
    }
    if call.words.iter().filter(|word| word.as_encoded_bytes().starts_with(b"--run-pass")).count() > 1 {
        call.warnings.push("warning: `-run-pass` is given more than once, and only the last stage runs".into());
    }
    Ok(call)
}

impl Modernized {
    /// The last setting counts.
    fn switch(&mut self, flag: &str, is_on: bool) {
        self.words.retain(|word| word != flag);
        self.words.extend(is_on.then(|| flag.into()));
    }

    fn treat(&mut self, treatment: Treatment, flag: &str, value: Option<&str>) -> Result<(), String> {
        match treatment {
            Treatment::Idle => {}
            Treatment::Spelled(own) => self.switch(own, truth(value) != Some(false)),
            Treatment::Ignored(effect) => {
                let warning =
                    format!("warning: `-{}` {effect}, and is ignored", flag.trim_start_matches('-').escape_debug());
                self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
            }
            Treatment::Refused(harmless, reason) => {
                let is_off = harmless.is_empty() && !flag.ends_with("size") && truth(value) == Some(false);
                if !is_off && !value.is_some_and(|value| harmless.contains(&value)) {
                    return Err(format!("error: llc's flag `{flag}` is not supported: {reason}"));
                }
            }
        }
        Ok(())
    }
}

/// Whether a word is `-o` joined to a path, such as `-opt-1.s`, and no flag such as `-opt-bisect-limit=1`.
fn names_output(word: &str) -> bool {
    let (name, is_path) = (word[1..].split('=').next().unwrap_or_default(), |text: &str| text.contains(['.', '/']));
    word.starts_with("-o") && (is_path(name) || is_path(word) && treatment(name).is_none() && !is_own(name))
}

fn lists(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|listed| listed == name)
}

/// Also whether the flag needs a value.
fn treatment(name: &str) -> Option<(Treatment, bool)> {
    let matches = |listed: &&str| match listed.strip_suffix('*') {
        Some(family) => name.starts_with(family),
        None => listed.trim_end_matches('=') == name,
    };
    let find = |&(treatment, names): &(Treatment, &str)| {
        Some((treatment, names.split_ascii_whitespace().find(matches)?.ends_with('=')))
    };
    TREATMENTS.iter().find_map(find)
}

fn truth(value: Option<&str>) -> Option<bool> {
    match value {
        None | Some("1" | "true" | "True" | "TRUE") => Some(true),
        Some("0" | "false" | "False" | "FALSE") => Some(false),
        Some(_) => None,
    }
}

/// Whether the command or a subcommand has a long flag of this name.
fn is_own(name: &str) -> bool {
    fn has(command: &clap::Command, name: &str) -> bool {
        command.get_arguments().any(|flag| flag.get_long() == Some(name))
            || command.get_subcommands().any(|inner| has(inner, name))
    }
    matches!(name, "help" | "version") || has(&Call::command(), name)
}
