use std::path::Path;
use std::process::Command;

use gk_codeobject::*;
use gk_isa::{Inst, Label, Opcode, Target};

/// Each is something else to an assembler or to YAML.
const NAMES: [&str; 6] = ["exec", "v0", "größe", "n", "true", "s_endpgm"];

fn kernels(target: Target) -> Vec<Kernel> {
    let kernel = |(index, name): (usize, &str)| {
        let mut arguments = Arguments::default();
        if index > 0 {
            arguments.push("y", ArgumentKind::Value, 1);
            arguments.push(name, ArgumentKind::Buffer { writable: index % 2 == 0 }, 8);
            arguments.push("null", ArgumentKind::Value, 4);
        }
        if index > 2 {
            arguments.push_group_counts();
        }
        let (scratch, legacy) = (index > 3, !target.has_architected_scratch());
        let inputs = Inputs {
            argument_pointer: index > 0,
            scratch,
            scratch_resource: scratch && legacy && index == 4,
            flat_scratch_init: scratch && legacy && index == 5,
            group_ids: [index != 1, index > 1, index == 3],
            last_thread_axis: index as u8 % 3,
            ..Inputs::default()
        };
        let mut code = Vec::new();
        let body = std::iter::repeat_n(Inst::immediate(Opcode::SNop, 1), 41 * index);
        for inst in body.chain([Inst::branch(Opcode::SCbranchScc0, Label(0)), Inst::new(Opcode::SEndpgm, &[], &[])]) {
            gk_isa::encode(target, &inst, &mut code).unwrap();
        }
        let vgprs = [3, 4, 9, 64, 129, 256][index];
        let numbered = [16, 17, 23, 40, 81, target.sgprs()][index];
        let sgprs = target.fixed_sgprs().unwrap_or(numbered + target.extra_sgprs(inputs.flat_scratch_init));
        let (shared_bytes, scratch_bytes) = (1024 * index as u32, 16 * u32::from(scratch));
        Kernel {
            name: name.to_owned(),
            code,
            table_words: 0,
            descriptor: Descriptor { shared_bytes, scratch_bytes, ..Descriptor::new(target, inputs, vgprs, sgprs) },
            arguments,
            group_size: Some([64, 2, 1]),
            max_group_threads: 128,
            vgprs,
            sgprs,
        }
    };
    NAMES.into_iter().enumerate().map(kernel).collect()
}

fn written(target: Target) -> Vec<u8> {
    write(target, &Vec::from_iter(&kernels(target)))
}

fn loaded(target: Target, bytes: &[u8]) -> Vec<Kernel> {
    let object = load(bytes).unwrap();
    assert!(object.kernels.iter().all(|loaded| loaded.target == target && loaded.address % 256 == 0));
    object.kernels.into_iter().map(|loaded| loaded.kernel).collect()
}

fn run(folder: &Path, command: &str) -> String {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{command}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn what_is_written_loads_again() {
    for target in Target::all() {
        assert_eq!(loaded(target, &written(target)), kernels(target), "{target}");
        assert_eq!(loaded(target, &write(target, &[])), []);
    }
}

#[test]
fn arguments_are_laid_out_as_hip_passes_them() {
    let kernel = &kernels(Target::new("gfx1100", None).unwrap())[3];
    assert_eq!(Vec::from_iter(kernel.arguments.list.iter().map(|argument| argument.offset)), [0, 8, 16, 24, 28, 32]);
    assert_eq!(kernel.arguments.size, 280);
}

#[test]
fn llvm_makes_the_same_object_of_the_listing() {
    if !["llvm-mc-22", "ld.lld-22", "llvm-readelf-22"].into_iter().all(gk_testgen::tools::require) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let siblings = ["tonga", "gfx810", "gfx908", "gfx950", "gfx1151"].map(|name| Target::new(name, None).unwrap());
    for target in Target::principal().chain(siblings) {
        std::fs::write(folder.join("k.s"), listing(target, &Vec::from_iter(&kernels(target)))).unwrap();
        std::fs::write(folder.join("ours"), written(target)).unwrap();
        let machine = format!("-mcpu={} -mattr=+wavefrontsize{}", target.name(), target.lanes());
        run(folder, &format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa {machine} -filetype=obj k.s -o k.o"));
        run(folder, "ld.lld-22 -shared k.o -o theirs");
        assert_eq!(loaded(target, &std::fs::read(folder.join("theirs")).unwrap()), kernels(target), "{target}");

        let [ours, theirs] = ["ours", "theirs"].map(|file| {
            let text = run(folder, &format!("llvm-readelf-22 --file-header --notes -x .text -x .rodata {file}"));
            without_addresses(&text)
        });
        assert!(ours.contains("amdhsa.kernels") && !ours.contains("nvalid"), "{target}: {ours}");
        assert_eq!(ours, theirs, "{target}");
    }
}

/// Drops all that depends on where a linker puts things.
fn without_addresses(dump: &str) -> String {
    let mut descriptor_line = None;
    let mut kept = String::new();
    for line in dump.lines().filter(|line| !line.contains(" header")) {
        descriptor_line = if line.contains(".rodata") { Some(0) } else { descriptor_line.map(|number| number + 1) };
        descriptor_line = descriptor_line.filter(|_| !line.contains(".text"));
        let holds_code_offset = descriptor_line.is_some_and(|number| number % 4 == 2);
        if !holds_code_offset {
            kept += if line.starts_with("0x") { &line[10..] } else { line };
            kept += "\n";
        }
    }
    kept
}

#[test]
fn every_processor_has_the_flags_that_llvm_gives_it() {
    if !gk_testgen::tools::require("llvm-mc-22") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("empty.s"), "").unwrap();
    for processor in gk_isa::Processor::ALL {
        for name in processor.aliases.iter().chain([&processor.name]) {
            run(
                folder.path(),
                &format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu={name} -filetype=obj empty.s -o k.o"),
            );
            let flags = Target::new(name, None).unwrap().elf_flags().to_le_bytes();
            assert_eq!(std::fs::read(folder.path().join("k.o")).unwrap()[48..52], flags, "{name}");
        }
    }
}

#[test]
fn other_files_are_refused_by_name() {
    let error = |bytes: &[u8]| load(bytes).unwrap_err().to_string();
    let changed = |at: usize, byte: u8| {
        let mut bytes = written(Target::new("gfx900", None).unwrap());
        bytes[at] = byte;
        error(&bytes)
    };
    assert!(error(b"").contains("ELF header"));
    assert!(error(b"__CLANG_OFFLOAD_BUNDLE__...").contains("--no-gpu-bundle-output"));
    assert!(changed(8, 0).contains("version 2"));
    assert!(changed(16, 1).contains("not been linked"));
    assert!(changed(18, 62).contains("another machine"));
    assert!(changed(48, 0x20).contains("unknown target"));
}

#[test]
fn damaged_files_load_or_are_refused() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let whole = written(Target::new("gfx1030", None).unwrap());
    let mut refused = 0;
    for round in 0..2000 {
        let mut bytes = whole.clone();
        bytes[rng.usize(..whole.len())] = rng.u8(..);
        bytes.truncate(if round % 10 == 0 { rng.usize(..whole.len()) } else { whole.len() });
        refused += usize::from(load(&bytes).is_err());
    }
    assert!((200..2000).contains(&refused));
}
