//! The name by which a file says what it runs on, such as `amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-`.

use crate::diagnostic::{Error, Location, Result};
use crate::target::{Os, Setting, Target};

pub struct TargetId {
    pub text: String,
    /// In the order of [`Target::settings`].
    pub settings: [Setting; 2],
}

impl TargetId {
    /// `triple` is as the user spelled it: the assembler insists that the file names the same one. `functions` are the
    /// targets of the file's functions. What one of them asks for holds for all, and only HSA records it.
    pub fn new(target: Target, triple: &str, functions: impl Iterator<Item = (Target, Location)>) -> Result<Self> {
        let system = target.os.triple().rsplit('-').next().unwrap_or_default();
        let mut parts = triple.split('-').skip(1);
        let vendor = parts.next().filter(|&vendor| !vendor.is_empty() && vendor != system).unwrap_or("unknown");
        let environment = parts.nth(1).unwrap_or_default();
        let mut id = ["amdgcn-", vendor, "-", system, "-", environment, "-", target.gpu.name].concat();
        let mut settings = target.settings();
        if target.os != Os::Hsa {
            return Ok(Self { text: id, settings: settings.map(|(_, setting)| setting) });
        }
        for (function, location) in functions.filter(|(function, _)| function.gpu.name == target.gpu.name) {
            for ((name, shared), (_, own)) in settings.iter_mut().zip(function.settings()) {
                if *shared == Setting::Any {
                    *shared = own;
                } else if own != Setting::Any && own != *shared {
                    let error = Error::new(location, format!("this function and an earlier one disagree on `{name}`"));
                    return Err(error.with_help("a code object has one setting; `--mattr` gives it for all functions"));
                }
            }
        }
        for (name, setting) in settings {
            id.extend(setting.sign().map(|sign| format!(":{name}{sign}")));
        }
        Ok(Self { text: id, settings: settings.map(|(_, setting)| setting) })
    }
}
