//! `gk run --on gpu`, with real devices hidden and `gk-gpu`'s mock in their place.

use crate::sandbox::{GK, Output, Sandbox, project};

/// What the mock does for any module.
const ADD: &str = "\
// run: --target gfx900 --groups 2,3,4 step=5 data=1,2 n=2
#[group_size(5, 6, 7)]
kernel add(step: u8, data: &mut [u32], n: u32) {
    if global_id.x < n && global_id.y + global_id.z == 0 {
        data[global_id.x] += step as u32;
    }
}
";

fn gk(sandbox: &Sandbox, arguments: &str) -> Output {
    let mut command = sandbox.command(GK, arguments);
    command.env("LD_LIBRARY_PATH", sandbox.path("")).env("CUDA_VISIBLE_DEVICES", "-1").env("HIP_VISIBLE_DEVICES", "-1");
    command.output().unwrap().into()
}

fn with_mock(library: &str, flags: &str) -> Option<Sandbox> {
    gk_testgen::tools::require("cc").then(|| {
        let sandbox = Sandbox::new();
        sandbox.write("add.gk", ADD).write("mock.c", std::fs::read(project("crates/gpu/tests/mock_driver.c")).unwrap());
        sandbox.run("cc", &format!("-shared -fPIC mock.c -o {library} {flags}")).ok();
        sandbox
    })
}

#[test]
fn without_a_gpu_the_error_points_to_the_emulator() {
    gk(&Sandbox::new(), "run fill.gk --on gpu").ends(1, "no GPU was found").ends(1, "in the emulator");
}

#[test]
fn flags_for_the_other_kind_of_run_are_refused() {
    gk(&Sandbox::new(), "run fill.gk --repeat 3").ends(2, "add `--on gpu`");
    gk(&Sandbox::new(), "run fill.gk --on gpu --stats").ends(2, "use `--repeat N`");
}

#[test]
fn cuda_gets_ptx_for_its_device() {
    let Some(sandbox) = with_mock("libcuda.so.1", "") else { return };
    let printed = gk(&sandbox, "run add.gk --on gpu --repeat 3").ok();
    assert_eq!(printed, "data = [6, 7]\nmedian of 3 on Mock GPU: 3.0000 ms\n");
    gk(&sandbox, "run add.gk --on gpu --target sm_90").ends(2, "Mock GPU is sm_86, and cannot run code for sm_90");
    gk(&sandbox, "run fill.gk --on gpu").ends(1, "cuModuleGetFunction failed with NOT_FOUND (500)");
}

#[test]
fn hip_gets_a_code_object_for_its_device() {
    let Some(sandbox) = with_mock("libamdhip64.so.7", "-DHIP=6") else { return };
    assert_eq!(gk(&sandbox, "run add.gk --on gpu --wave 64").ok(), "data = [6, 7]\n");
    sandbox.gk("build add.gk --target gfx90a -o add.hsaco").ok();
    sandbox.gk("run add.gk data=1,2 step=0 --save .").ok();
    let run_object = "run add.hsaco --on gpu --groups 2,3,4 0=5 1=data.npy 2=2";
    gk(&sandbox, run_object).ends(2, "Mock GPU is gfx1100, and cannot run code for gfx90a");
    sandbox.gk("build add.gk --target gfx1100 -o add.hsaco").ok();
    assert_eq!(gk(&sandbox, run_object).ok(), "1 = [6, 7]\n");
}
