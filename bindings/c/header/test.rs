//! `UPDATE_EXPECT=1 cargo test --package wavesel-header` writes the header anew.

#[test]
fn the_header_is_what_cbindgen_makes() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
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
