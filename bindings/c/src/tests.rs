use crate::output::{wavesel_output_diagnostic, wavesel_output_succeeded};
use crate::{Severity, guard};

#[test]
fn the_header_is_what_cbindgen_makes() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    expect_test::expect_file![folder.join("include/wavesel.h")].assert_eq(&String::from_utf8(header).unwrap());
}

#[test]
fn a_panic_becomes_an_internal_error() {
    let output = guard::catching(|| panic!("a fault")).unwrap_err();
    // SAFETY: the output is alive, and has one diagnostic.
    unsafe {
        assert!(!wavesel_output_succeeded(&output));
        assert_eq!((*wavesel_output_diagnostic(&output, 0)).severity, Severity::InternalError);
    }
}
