//! Runs the kernels under `test_data/atomics` before and after optimizing. The memory that they leave must be the same;
//! the goldens hold the remarks, the numbers of atomics issued and, for a few, the code.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use gk_atomics::Mode;
use gk_db::compile::{Options, Target, explain, optimizer_options};
use gk_db::{Database, Item};
use gk_launch::{Argument, Launch, Stats};
use gk_ssa::{Function, Origin, Param, ParamKind, Scalar, Space, eval};

const BUFFER_LEN: u64 = 4096;

fn data_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data/atomics").join(name)
}

fn options(target: &str, atomics: Mode) -> Options {
    Options { target: Target::new(target, None).unwrap(), atomics, ..Options::default() }
}

/// `n` is 2000 and any other number 3. A buffer that is written starts at zero, and one that is read holds 0 to 15.
fn argument(function: &Function, param: &Param) -> Argument {
    let ParamKind::Buffer(memory) = param.kind else {
        return Argument::Scalar(if param.name == "n" { 2000 } else { 3 });
    };
    let (element, is_written) = (function[memory].element, function[memory].space == Space::Global { mutable: true });
    let bytes = (0..BUFFER_LEN).flat_map(|index| {
        let value = if is_written { 0 } else { ((index * index * 0x9e37_79b9) >> 20) % 16 };
        let is_float = matches!(element, Scalar::F32 | Scalar::F64);
        let bits = if is_float { eval::float_bits(element.value_type(), value as f64) } else { value };
        bits.to_le_bytes().into_iter().take(element.size() as usize)
    });
    Argument::Buffer(bytes.collect())
}

fn run(function: &Function, wave_size: u32) -> (Vec<Argument>, Stats) {
    let mut arguments: Vec<_> = function.params.iter().map(|param| argument(function, param)).collect();
    let outcome =
        gk_interp::run(function, &mut Launch::new([2, 1, 1], &mut arguments), gk_interp::Options::checked(wave_size));
    let stats = outcome.unwrap_or_else(|fault| panic!("{fault}\n{function}")).stats;
    (arguments, stats)
}

fn optimized(function: &Function, options: Options) -> Function {
    let mut function = function.clone();
    gk_opt::optimize(&mut function, &optimizer_options(options), &mut |_, _| {});
    function
}

/// The counts before and after, once the results are found to agree.
fn compare(function: &Function, options: Options) -> (Stats, Stats) {
    let (wave_size, optimized) = (options.target.wave_size(), optimized(function, options));
    let ((expected, before), (found, after)) = (run(function, wave_size), run(&optimized, wave_size));
    assert!(expected == found, "wrong results with {options:?}\n{optimized}");
    (before, after)
}

fn report(db: &Database, text: &str, kernel: Item, options: Options) -> String {
    let function = &gk_db::lowered(db, kernel).function;
    let (before, after) = compare(function, options);
    let remarks = explain(function.clone(), options);
    let mut report = format!("{}:", function.name);
    // How often a compare-and-swap loop goes round depends on the schedule.
    if !remarks.iter().any(|remark| remark.message.contains("compare-and-swap loop")) {
        write!(report, " global {} -> {},", before.global_atomics, after.global_atomics).unwrap();
        write!(report, " shared {} -> {}", before.shared_atomics, after.shared_atomics).unwrap();
    }
    report.push('\n');
    let quote = |origin: Origin| text[db.locate(kernel, origin)].lines().next().unwrap_or_default();
    for remark in remarks {
        writeln!(report, "  {}\n    {}", quote(remark.origin), remark.message.replace("; ", "\n    ")).unwrap();
        remark
            .causes
            .iter()
            .for_each(|(origin, label)| writeln!(report, "      `{}`: {label}", quote(*origin)).unwrap());
    }
    report
}

fn check(name: &str, target: &str, mode: Mode, golden: &str) {
    let text = std::fs::read_to_string(data_path(&format!("{name}.gk"))).unwrap();
    let mut db = Database::default();
    let file = db.add_file(&text);
    assert_eq!(db.diagnostics(file), []);
    let reports: Vec<_> = db.kernels(file).iter().map(|&it| report(&db, &text, it, options(target, mode))).collect();
    expect_file![data_path(golden)].assert_eq(&reports.join("\n"));
    for function in gk_db::lower_source(&text) {
        for other in ["gfx700", "sm_90"] {
            compare(&function, options(other, mode));
        }
    }
}

#[test]
fn across_the_group() {
    check("group", "gfx1100", Mode::Full, "group.txt");
}

#[test]
fn out_of_loops() {
    check("loops", "gfx1100", Mode::Full, "loops.txt");
}

#[test]
fn histograms() {
    check("histograms", "gfx1100", Mode::Full, "histograms.txt");
}

#[test]
fn temporal_divergence() {
    check("temporal", "gfx1100", Mode::Full, "temporal.txt");
}

#[test]
fn wave_mode_leaves_a_temporally_divergent_address_unmerged() {
    check("temporal", "gfx1100", Mode::Wave, "temporal.wave.txt");
}

#[test]
fn across_the_wave() {
    check("waves", "gfx1100", Mode::Full, "waves.txt");
}

#[test]
fn what_the_target_lacks() {
    check("legalizing", "sm_90", Mode::Off, "legalizing.txt");
}

#[test]
fn code_of_each_step() {
    let kernels = [
        ("group", "early_returns", "gfx942"),
        ("loops", "last_swap_wins", "gfx942"),
        ("histograms", "bounded_by_a_condition", "gfx942"),
        ("temporal", "not_a_count", "gfx942"),
        ("waves", "countdown", "gfx942"),
        ("legalizing", "denormals", "gfx90a"),
    ];
    for (file, kernel, target) in kernels {
        let functions = gk_db::lower_source(&std::fs::read_to_string(data_path(&format!("{file}.gk"))).unwrap());
        let mut function = functions.into_iter().find(|function| function.name == kernel).unwrap();
        let (last_step, mut code) = (gk_atomics::PASSES.last().unwrap().name, String::new());
        gk_opt::optimize(&mut function, &optimizer_options(options(target, Mode::Full)), &mut |pass, function| {
            if pass == last_step {
                code = function.to_string();
            }
        });
        expect_file![data_path(&format!("{file}.{kernel}.gkir"))].assert_eq(&code);
    }
}

fn shared_bytes(function: &Function) -> u32 {
    let bytes = function.memories.values().map(|memory| match memory.space {
        Space::Shared { len } => len * memory.element.size(),
        _ => 0,
    });
    bytes.sum()
}

/// With less and less room, totals get a slot for each thread, then for each wave, and then none.
#[test]
fn shared_memory_is_spent_only_while_occupancy_holds() {
    let options = options("gfx942", Mode::Full);
    let Target::Amd(target) = options.target else { unreachable!() };
    let mut issued = Vec::new();
    for own in [256, 2000, 2048, 5000, 16384] {
        let source = format!(
            "kernel k(total: &mut [u32], data: &[u32]) {{
                shared tile: [u32; {own}];
                tile[local_id.x] = data[global_id.x];
                barrier();
                atomic_add(&total[0], tile[255 - local_id.x]);
            }}"
        );
        let function = &gk_db::lower_source(&source)[0];
        let occupancy = |function| target.occupancy(1, 1, shared_bytes(function), 256);
        assert_eq!(occupancy(&optimized(function, options)), occupancy(function));
        issued
            .push((shared_bytes(&optimized(function, options)) - 4 * own, compare(function, options).1.global_atomics));
    }
    assert_eq!(issued, [(1024, 2), (16, 2), (0, 8), (1024, 2), (0, 8)]);
}

#[test]
fn totals_past_the_register_budget_are_still_merged_across_waves() {
    let atomics: String =
        (0..100).map(|index| format!("atomic_add(&totals[{index}], data[i] + {index} + 1);")).collect();
    let source =
        format!("kernel k(totals: &mut [u32], data: &[u32], three: u32) {{ for i in 0..three {{ {atomics} }} }}");
    let (_, after) = compare(&gk_db::lower_source(&source)[0], options("gfx1100", Mode::Full));
    assert!(after.global_atomics < 100 * 3 * 16, "{after:?}");
}

/// The random kernels are only a test of the steps that they set off.
#[test]
fn generated_kernels_reach_every_step() {
    let mut unseen = vec![
        "combined across the group",
        "after its loop",
        "bins of shared memory",
        "straight to the buffer",
        "moved to the way out",
        "merged across the wave,",
        "since the target lacks it",
        "flushes denormals",
    ];
    for seed in 0..1000 {
        let function = gk_db::lower_source(&gk_testgen::Kernel::generate(seed).source).remove(0);
        for remark in explain(function, options("gfx90a", Mode::Full)) {
            let is_done = |note: &&str| !note.starts_with("not ");
            unseen.retain(|words| !remark.message.split("; ").filter(is_done).any(|note| note.contains(words)));
        }
        if unseen.is_empty() {
            return;
        }
    }
    panic!("no remark says {unseen:?}");
}
