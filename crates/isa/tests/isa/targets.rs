//! Each target's description, against what LLVM reports for kernels of known size.

use std::process::Command;

use gk_isa::{Target, TargetError};

/// VGPRs, SGPRs, bytes of shared memory, and threads.
const KERNELS: [[u32; 4]; 8] = [
    [8, 16, 0, 256],
    [41, 16, 0, 256],
    [65, 16, 0, 64],
    [97, 16, 0, 128],
    [200, 16, 0, 256],
    [8, 90, 0, 256],
    [8, 16, 20480, 256],
    [8, 16, 0, 768],
];

fn module(target: Target) -> String {
    let kernel = |(index, [vgprs, sgprs, shared, threads]): (usize, [u32; 4])| {
        let (last_vgpr, last_sgpr) = (vgprs - 1, sgprs - 1);
        format!(
            r#"define amdgpu_kernel void @k{index}() "amdgpu-flat-work-group-size"="{threads},{threads}"
                    "amdgpu-lds-size"="{shared}" "amdgpu-agpr-alloc"="0" "target-features"="+wavefrontsize{}" {{
                call void asm sideeffect "", "~{{v{last_vgpr}}},~{{s{last_sgpr}}}"()
                ret void
            }}
            "#,
            target.lanes()
        )
    };
    KERNELS.into_iter().enumerate().map(kernel).collect()
}

#[test]
fn occupancy_is_what_llvm_reports() {
    if !gk_testgen::tools::require("llc-22") {
        return;
    }
    let mut kinds: Vec<Target> = Target::all().filter(|target| target.name() != "gfx950").collect();
    kinds.sort_by_key(|target| (target.generation(), target.lanes(), target.vgpr_granule()));
    kinds.dedup_by_key(|target| (target.generation(), target.lanes(), target.vgpr_granule()));
    for target in kinds {
        let source = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&source, module(target)).unwrap();
        let flags = ["-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={}", target.name()), "-o=-"];
        let output = Command::new("llc-22").args(flags).arg(source.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let listing = String::from_utf8(output.stdout).unwrap();
        let reported = |label: &str| -> Vec<u32> {
            listing.lines().filter_map(|line| line.strip_prefix(label)?.parse().ok()).collect()
        };
        let kernels = KERNELS.into_iter().zip(reported("; TotalNumSgprs: "));
        let ours = kernels.map(|([vgprs, _, shared, threads], sgprs)| target.occupancy(vgprs, sgprs, shared, threads));
        let ours: Vec<u32> = ours.collect();
        assert_eq!(ours.len(), KERNELS.len());
        assert_eq!(ours, reported("; Occupancy: "), "{target}");
    }
}

#[test]
fn names_and_wave_sizes_are_checked() {
    assert_eq!(Target::new("tonga", None).unwrap().to_string(), "gfx802/64");
    assert_eq!(Target::new("gfx1100", None).unwrap().to_string(), "gfx1100/32");
    assert_eq!(
        Target::new("gfx900", Some(32)),
        Err(TargetError::UnsupportedWaveSize { processor: "gfx900", lanes: 32 })
    );
    assert_eq!(Target::new("gfx600", None), Err(TargetError::UnknownProcessor("gfx600".to_owned())));
    assert_eq!(Target::principal().count(), 13);
}
