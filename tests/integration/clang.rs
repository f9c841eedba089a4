//! What clang makes of OpenCL C and HIP computes the same at every optimization level, with and without `-g`.

use std::process::Command;

use wavesel::emulator::{Launch, Program};

use crate::support::{compiler, output_of};

fn computes(source: &str, flags: &str, expected: [f32; 8]) {
    let launch = format!(
        r#"[{{"kernel": "k", "grid": [8], "expect": [{{"arg": 0, "buffer": {expected:?}}}],
             "args": [{{"type": "f32", "buffer": [0, 0, 0, 0, 0, 0, 0, 0]}},
                      {{"type": "i32", "buffer": [0, 1, 2, 3, 4, 5, 6, 7]}}, {{"type": "i32", "value": 8}}]}}]"#
    );
    let (launches, compiler) = (Launch::read_all(&launch).unwrap(), compiler(|options| options.verify = true));
    for gpu in ["gfx803", "gfx1030"] {
        for level in ["-O0", "-O0 -g", "-O1", "-O2 -g", "-O3"] {
            let flags = format!("{flags}{gpu} {level} -nogpulib -S -emit-llvm -o - tests/clang/{source}");
            let output = compiler.compile(source, output_of(Command::new("clang-22").args(flags.split(' '))));
            assert_eq!(output.errors, [], "{flags}");
            let outcome = Program::read(&output.text, None, "").unwrap().run(&launches[0]).unwrap();
            assert_eq!(outcome.mismatches(), [""; 0], "{flags}");
        }
    }
}

#[test]
#[ignore = "needs clang-22"]
fn opencl() {
    let flags = "-cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=";
    computes("kernel.cl", flags, [2.0, 12.0, 136.0, 70.75, 137.0, 188.0, 132.0, 71.75]);
}

#[test]
#[ignore = "needs clang-22"]
fn hip() {
    let flags = "--cuda-device-only -nogpuinc --offload-arch=";
    computes("kernel.hip", flags, [10.0, 26.0, 41.0, 63.0, 55.0, 91.0, 86.0, 100.0]);
}
