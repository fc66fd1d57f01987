//! Builds HIP kernels with clang.

use std::path::Path;
use std::process::Command;

use gk_codeobject::CodeObject;
use gk_isa::Target;

pub(crate) const CLANG: &str = "clang-22";

pub(crate) fn is_installed() -> bool {
    gk_testgen::tools::require(CLANG) && gk_testgen::tools::require("ld.lld-22")
}

pub(crate) fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// `strategy` is that of LLVM's atomic optimizer.
pub(crate) fn compile(source: &Path, target: Target, strategy: &str, flags: &[&str]) -> CodeObject {
    let output = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new(CLANG);
    command.args("-x hip --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -O3".split(' '));
    command.args(["-ffp-contract=off", "-munsafe-fp-atomics", "-mllvm"]);
    command
        .args([format!("-amdgpu-atomic-optimizer-strategy={strategy}"), format!("--offload-arch={}", target.name())]);
    command.args((target.lanes() == 64).then_some("-mwavefrontsize64"));
    succeed(command.args(flags).arg(source).arg("-o").arg(output.path()));
    gk_codeobject::load(&std::fs::read(output.path()).unwrap()).unwrap()
}
