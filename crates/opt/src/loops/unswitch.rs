//! Tests an invariant condition once, before two versions of the loop. The condition must be uniform, or lanes that
//! ran each iteration together would be parted.

use gk_divergence::Level;
use gk_ssa::{Block, Builder, Cfg, Edge, Function, LoopId, Op, Terminator, Value};

use super::close::close;
use super::copy::replace_loops;
use super::{Survey, blocks, innermost, instructions, preheader};
use crate::{Changed, Options, cost};

const MAX_COST: u32 = 100;

pub(crate) fn run(function: &mut Function, cfg: &Cfg, options: &Options) -> Changed {
    let survey = Survey::new(function, cfg, options);
    let plans: Vec<_> = innermost(cfg).filter_map(|id| Some((id, find_branch(&survey, id)?))).collect();
    if plans.is_empty() {
        return Changed::Nothing;
    }
    close(function, cfg, plans.iter().map(|&(id, _)| (id, cfg.loop_span(id))));
    replace_loops(function, cfg, plans, |copier, sources, entry, branch| {
        let condition = copier.function[branch].terminator.condition().expect("the block branches");
        let headers = [true, false].map(|truth| {
            let header = copier.start_block_like(sources[0]);
            let block = header.block;
            copier.assume(branch, truth);
            if let Some(end) = copier.copy_iteration(sources, header) {
                copier.function[end.block].terminator = Terminator::Jump(Edge { target: block, args: end.args });
            }
            Edge::new(block, &entry.args)
        });
        let ([if_true, if_false], origin) = (headers, copier.function[condition].origin);
        Builder::new(copier.function, entry.block, origin).branch(condition, if_true, if_false);
    })
}

fn find_branch(survey: &Survey<'_>, id: LoopId) -> Option<Block> {
    let Survey { function, cfg, .. } = *survey;
    let sources = blocks(function, cfg, id);
    let is_suitable = |condition: Value| {
        // The waves of a group must meet at the same copy of a barrier.
        let has_barrier = instructions(function, cfg, id).any(|inst| function[inst].op == Op::Barrier);
        survey.level(condition, preheader(function, cfg, id)) <= if has_barrier { Level::Group } else { Level::Wave }
    };
    if cost::of_blocks(function, sources) > MAX_COST {
        return None;
    }
    let invariant_condition =
        |block: Block| function[block].terminator.condition().filter(|&it| survey.is_invariant(it, id));
    sources.iter().copied().find(|&block| invariant_condition(block).is_some_and(is_suitable))
}
