use crate::output::{wavesel_output_diagnostic, wavesel_output_succeeded};
use crate::{Severity, guard};

#[test]
fn a_panic_becomes_an_internal_error() {
    let output = guard::catching(|| panic!("a fault")).unwrap_err();
    // SAFETY: the output is alive, and has one diagnostic.
    unsafe {
        assert!(!wavesel_output_succeeded(&output));
        assert_eq!((*wavesel_output_diagnostic(&output, 0)).severity, Severity::InternalError);
    }
}
