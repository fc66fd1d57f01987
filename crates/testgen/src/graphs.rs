//! Random control-flow graphs, and a check of the uniformity analysis that runs them thread by thread.

mod generate;
mod llvm;
mod order;
mod run;

pub use generate::{Flavor, Kind, generate};
pub use llvm::to_llvm;
pub use run::{Checked, check};

/// Small, so that a dozen threads make several waves.
const WAVE_SIZE: u32 = 4;

/// Generates the graph of this seed and checks it. The error has the function's text.
pub fn check_seed(seed: u64) -> Result<Checked, String> {
    let kind = Kind::ALL[seed as usize % Kind::ALL.len()];
    let function = generate(seed, kind, if seed.is_multiple_of(2) { Flavor::Shapes } else { Flavor::Plain });
    let uniformity = gk_divergence::analyze(&function, WAVE_SIZE);
    check(&function, &uniformity, seed).map_err(|problem| format!("seed {seed}: {problem}\n{function}"))
}

#[cfg(test)]
mod tests {
    use gk_divergence::{Explainer, Level, StepKind};
    use gk_ssa::Function;

    use super::*;

    #[test]
    fn what_is_called_uniform_never_differs() {
        let mut total = Checked::default();
        for seed in 0..1500 {
            total += check_seed(seed).unwrap_or_else(|problem| panic!("{problem}"));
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
        let uniformity = gk_divergence::analyze(&text.parse().unwrap(), WAVE_SIZE);
        let divergent: Function = text.replace("group_id", "local_id").parse().unwrap();
        assert!(check(&divergent, &uniformity, 0).is_err());
    }

    #[test]
    fn every_chain_ends_at_a_source() {
        for (seed, kind) in (0..600).zip(Kind::ALL.into_iter().cycle()) {
            let function = generate(seed, kind, Flavor::Shapes);
            let uniformity = gk_divergence::analyze(&function, WAVE_SIZE);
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
