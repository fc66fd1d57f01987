//! Turns a short private array into values although some of its indices vary, if those are few: such an access goes to
//! every element that it might, and selects.

use gk_ssa::{Builder, Cfg, Comparison, Function, MemoryId, Op, Ranges, Rewrite, Space, Table, Type, Value};

use crate::arrays::promote_memories;
use crate::{Changed, Options, cost};

const LONGEST: u32 = 16;
/// How many elements an access may have to choose from, on average.
const MOST_CANDIDATES: u64 = 2;

pub(crate) fn run(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    let len = |function: &Function, memory: MemoryId| match function[memory].space {
        Space::Private { len: len @ 1..=LONGEST } => Some(u64::from(len)),
        _ => None,
    };
    let accessed =
        |function: &Function, inst: Value| function[inst].op.memory().filter(|&it| len(function, it).is_some());
    if !function.memories.iter().any(|(memory, _)| len(function, memory).is_some())
        || !function.instructions().any(|(_, inst)| accessed(function, inst).is_some())
    {
        return Changed::Nothing;
    }
    let ranges = Ranges::new(function, cfg);
    let mut candidates = Table::new(&function.values, 0..0);
    // The accesses, their candidates, and whether any stores more than a constant. If none does, it is a table.
    let mut totals = Table::new(&function.memories, (0, 0, false));
    for (block, inst) in function.instructions() {
        let Some(memory) = accessed(function, inst) else { continue };
        let (data, last) = (&function[inst], len(function, memory).map_or(0, |len| len - 1));
        let (range, weight) = (ranges.of(data.args[0]), cost::frequency(cfg, block));
        candidates[inst] = range.min.min(last)..range.max.min(last) + 1;
        totals[memory].0 += weight;
        totals[memory].1 += weight * (candidates[inst].end - candidates[inst].start);
        totals[memory].2 |= data.op.has_effect() && data.args.iter().any(|&arg| function.as_constant(arg).is_none());
    }
    let is_chosen =
        |memory: MemoryId| matches!(totals[memory], (accesses, all, true) if all <= MOST_CANDIDATES * accesses);
    if !function.memories.iter().any(|(memory, _)| is_chosen(memory)) {
        return Changed::Nothing;
    }
    function.rewrite(|builder, inst| match builder.function[inst].op.memory() {
        Some(memory) if is_chosen(memory) => access_each(builder, inst, memory, candidates[inst].clone()),
        _ => Rewrite::Keep,
    });
    promote_memories(function, cfg, is_chosen);
    Changed::Values
}

fn access_each(builder: &mut Builder<'_>, inst: Value, memory: MemoryId, candidates: std::ops::Range<u64>) -> Rewrite {
    let (args, ty) = (builder.function[inst].args.clone(), builder.function[memory].element.value_type());
    let (is_sure, mut loaded) = (candidates.end - candidates.start == 1, None);
    for candidate in candidates {
        let place = builder.constant(Type::I32, candidate);
        let (old, is_meant) = (
            builder.append(Op::Load(memory), ty, &[place]),
            builder.compare_constant(Comparison::Eq, args[0], candidate),
        );
        if let Some(&stored) = args.get(1) {
            let new = if is_sure { stored } else { builder.select(is_meant, stored, old) };
            builder.append(Op::Store(memory), Type::Void, &[place, new]);
        } else {
            loaded = Some(loaded.map_or(old, |other| builder.select(is_meant, old, other)));
        }
    }
    loaded.map_or(Rewrite::Remove, Rewrite::Replace)
}
