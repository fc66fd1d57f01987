//! Random control-flow graphs, and a check of the uniformity analysis that runs them thread by thread.

mod generate;
mod large;
mod llvm;
mod order;
mod run;

pub use generate::{Flavor, Kind, generate};
pub use large::{FAMILIES, Family};
pub use llvm::to_llvm;
pub use run::{Checked, check};

/// Small, so that a dozen threads make several waves.
const WAVE_SIZE: u32 = 4;

/// For the wave size that [`check`] runs with.
pub fn analyze(function: &gk_ssa::Function) -> gk_divergence::Uniformity {
    gk_divergence::analyze(function, WAVE_SIZE)
}

/// Generates the graph of this seed and checks it. The error has the function's text.
pub fn check_seed(seed: u64) -> Result<Checked, String> {
    let kind = Kind::ALL[seed as usize % Kind::ALL.len()];
    let function = generate(seed, kind, if seed.is_multiple_of(2) { Flavor::Shapes } else { Flavor::Plain });
    let checked = check(&function, &analyze(&function), seed);
    checked.map(|(checked, _)| checked).map_err(|problem| format!("seed {seed}: {problem}\n{function}"))
}

#[cfg(test)]
mod tests {
    use gk_divergence::{Explainer, Level, StepKind, Uniformity};
    use gk_ssa::{Edge, Function, Terminator};

    use super::*;

    #[test]
    fn what_is_called_uniform_never_differs() {
        let mut total = Checked::default();
        for seed in 0..1500 {
            total += check_seed(seed).unwrap_or_else(|problem| panic!("{problem}"));
        }
        // Inner loops whose headers could head more of an irreducible cycle.
        for seed in [11003, 15788, 44720, 97019] {
            check_seed(seed).unwrap_or_else(|problem| panic!("{problem}"));
        }
        assert!(total.uniform > 100_000 && total.differing > 100_000, "{total:?}");
    }

    #[test]
    fn a_wrong_verdict_is_caught() {
        let text = "kernel k() group_size(8) {
            a: %id = group_id.x
               %low = ult %id, 2
               branch %low, b, c(1)
            b: jump c(2)
            c(%joined: i32): return
        }";
        let uniformity = analyze(&text.parse().unwrap());
        let divergent: Function = text.replace("group_id", "local_id").parse().unwrap();
        assert!(check(&divergent, &uniformity, 0).is_err());
    }

    #[test]
    fn splitting_blocks_changes_no_verdict() {
        for (seed, kind) in (0..600).zip(Kind::ALL.into_iter().cycle()) {
            let (function, mut random) = (generate(seed, kind, Flavor::Shapes), fastrand::Rng::with_seed(seed));
            let mut split = function.clone();
            let mut ends = Vec::new();
            for block in std::mem::take(&mut split.layout) {
                split.layout.push(block);
                if random.bool() {
                    let (second, at) = (split.new_block(), random.usize(..=function[block].insts.len()));
                    split[second].insts = split[block].insts.split_off(at);
                    split[second].terminator = function[block].terminator.clone();
                    split[block].terminator = Terminator::Jump(Edge::new(second, &[]));
                    split.layout.push(second);
                }
                ends.push(split.layout[split.layout.len() - 1]);
            }
            gk_ssa::verify(&split).unwrap();
            let (before, after) = (analyze(&function), analyze(&split));
            for ((number, &block), end) in (0..).zip(&function.layout).zip(ends) {
                let verdicts = |uniformity: &Uniformity, end| {
                    let values = function[block].params.iter().chain(&function[block].insts);
                    let mut levels = Vec::from_iter(values.map(|&value| uniformity.of_value(value)));
                    levels.extend([
                        uniformity.of_branch(end),
                        uniformity.of_arrival(block),
                        uniformity.of_arrival(end),
                    ]);
                    levels
                };
                assert_eq!(verdicts(&before, block), verdicts(&after, end), "seed {seed}, b{number}\n{function}");
            }
        }
    }

    #[test]
    fn every_chain_ends_at_a_source() {
        for (seed, kind) in (0..300).zip(Kind::ALL.into_iter().cycle()) {
            let function = generate(seed, kind, Flavor::Shapes);
            let uniformity = analyze(&function);
            let mut explainer = Explainer::new(&function, &uniformity);
            let mut answers = Vec::new();
            for (block, inst) in function.instructions() {
                answers.push((uniformity.of_branch(block), explainer.branch(block)));
                answers.push((uniformity.of_arrival(block), explainer.arrival(block)));
                for &arg in &function[inst].args {
                    answers.push((uniformity.of_use(arg, block), explainer.use_in(arg, block)));
                }
            }
            for (level, chain) in answers {
                let has_source = chain.last().is_some_and(|step| matches!(step.kind, StepKind::Source(_)));
                assert_eq!(has_source, level != Level::Group, "seed {seed}: {chain:?}\n{function}");
            }
        }
    }
}
