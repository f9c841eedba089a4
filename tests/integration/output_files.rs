//! `-o` never loses a file.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::support::SAXPY;

const WAVESEL: &str = env!("CARGO_BIN_EXE_wavesel");
const EARLIER: &str = "earlier work";

/// With `in.ll`, and `out.s` from an earlier run.
fn folder(input: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), input).unwrap();
    fs::write(folder.path().join("out.s"), EARLIER).unwrap();
    folder
}

fn wavesel(folder: &TempDir, arguments: &str) -> Output {
    Command::new(WAVESEL).args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

fn text(folder: &TempDir, name: impl AsRef<Path>) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_failed_run_leaves_the_file_alone() {
    for input in ["define nonsense", "define void @f() {\n  call void @llvm.none()\n  ret void\n}\n"] {
        let folder = folder(input);
        for arguments in ["in.ll -o out.s", "view in.ll --format svg -o out.s"] {
            let output = wavesel(&folder, arguments);
            assert_eq!(output.status.code(), Some(1));
            assert!(output.stderr.starts_with(b"error"));
            assert_eq!(text(&folder, "out.s"), EARLIER);
        }
    }
}

#[test]
fn an_input_is_not_overwritten() {
    let folder = folder(SAXPY);
    for arguments in ["in.ll -o ./in.ll", "view in.ll --format dot -o in.ll", "in.ll --patterns out.s -o out.s"] {
        assert_eq!(wavesel(&folder, arguments).status.code(), Some(2));
        assert_eq!([text(&folder, "in.ll"), text(&folder, "out.s")], [SAXPY, EARLIER]);
    }
}

#[test]
#[cfg(unix)]
fn a_failed_write_leaves_the_file_alone() {
    let folder = folder(SAXPY);
    let with_a_full_disk = ["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" in.ll -o out.s", WAVESEL];
    let output = Command::new("sh").args(with_a_full_disk).current_dir(&folder).output().unwrap();
    assert!(output.stderr.starts_with(b"error: cannot write out.s"));
    assert_eq!(text(&folder, "out.s"), EARLIER);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
#[cfg(unix)]
fn a_link_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder(SAXPY);
    let mode = |name| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path().join("out.s"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("out.s", folder.path().join("link.s")).unwrap();
    assert!(
        wavesel(&folder, "in.ll -o link.s").status.success() && wavesel(&folder, "in.ll -o new.s").status.success()
    );
    assert!(folder.path().join("link.s").is_symlink());
    assert_eq!(text(&folder, "out.s"), text(&folder, "new.s"));
    assert_eq!([mode("out.s"), mode("new.s")], [0o640, mode("in.ll")]);
}
