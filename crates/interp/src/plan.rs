//! Each block as the interpreter runs it, with all that can be settled beforehand.

use gk_ssa::{BinaryOp, Block, Cfg, Comparison, Edge, Function, LoopId, Op, Type, Value, eval};

use crate::slots::Slots;

/// Combines two rows, in as many lanes as the result has.
type Kernel = fn(&[u64], &[u64], &mut [u64]);

pub(crate) struct BlockPlan {
    pub(crate) block: Block,
    /// Copies have none, since they share their operand's row.
    pub(crate) steps: Vec<Step>,
    /// A row.
    pub(crate) condition: Option<usize>,
    pub(crate) edges: Vec<EdgePlan>,
}

pub(crate) struct Step {
    pub(crate) inst: Value,
    /// A row, unless it is unused.
    pub(crate) result: Option<usize>,
    /// For the commonest arithmetic, with the rows of its operands.
    pub(crate) kernel: Option<(Kernel, [usize; 2])>,
}

pub(crate) struct EdgePlan {
    /// In the layout.
    pub(crate) position: usize,
    /// From the row of an argument to that of its parameter.
    pub(crate) moves: Vec<[usize; 2]>,
    /// Whether a move reads a row that another writes.
    pub(crate) moves_overlap: bool,
    /// The loop whose header it goes to, and whether it comes from the latch.
    pub(crate) iteration: Option<(LoopId, bool)>,
}

/// In the order of the layout.
pub(crate) fn plan(function: &Function, cfg: &Cfg, slots: &Slots) -> Vec<BlockPlan> {
    let row = |value| slots.row(value).expect("operands have rows");
    let step = |&inst: &Value| {
        let data = &function[inst];
        let kernel = data.args.first().and_then(|&first| kernel(data.op, function[first].ty));
        Step { inst, result: slots.row(inst), kernel: kernel.map(|it| (it, [row(data.args[0]), row(data.args[1])])) }
    };
    let edge = |from: Block, edge: &Edge| {
        let pairs = edge.args.iter().zip(&function[edge.target].params);
        let moves = pairs.filter_map(|(&arg, &param)| Some([row(arg), slots.row(param)?]));
        let mut moves: Vec<_> = moves.filter(|[from, to]| from != to).collect();
        moves.sort_unstable();
        EdgePlan {
            position: cfg.position(edge.target),
            moves_overlap: moves.iter().any(|[_, to]| moves.binary_search_by_key(to, |&[from, _]| from).is_ok()),
            moves,
            iteration: cfg.loop_headed_by(edge.target).map(|id| (id, cfg.loops[id].latch == from)),
        }
    };
    let block = |&block: &Block| BlockPlan {
        block,
        steps: function[block].insts.iter().filter(|&&inst| function[inst].op != Op::Copy).map(step).collect(),
        condition: function[block].terminator.condition().map(row),
        edges: function[block].terminator.edges().iter().map(|it| edge(block, it)).collect(),
    };
    function.layout.iter().map(block).collect()
}

/// A loop in which the operator and type are constants, so that the host's compiler vectorizes it.
fn kernel(op: Op, ty: Type) -> Option<Kernel> {
    macro_rules! specialize {
        ($($family:ident $function:ident $names:ident [$($name:ident)*] on $ty:ident;)*) => {
            match (op, ty) {
                $($((Op::$family($names::$name), Type::$ty) => Some(|a, b, result| {
                    for ((result, &a), &b) in result.iter_mut().zip(a).zip(b) {
                        *result = $function($names::$name, Type::$ty, a, b);
                    }
                }),)*)*
                _ => None,
            }
        };
    }
    specialize! {
        Binary binary BinaryOp [Add Sub Mul UAddSat And Or Xor Shl LShr AShr UMin UMax SMin SMax] on I32;
        Binary binary BinaryOp [Add Sub Mul And Or Xor Shl LShr] on I64;
        Binary binary BinaryOp [And Or Xor] on Bool;
        Binary binary BinaryOp [FAdd FSub FMul FDiv] on F32;
        Binary binary BinaryOp [FAdd FSub FMul FDiv] on F64;
        Compare compare Comparison [Eq Ne ULt ULe UGt UGe SLt SLe SGt SGe] on I32;
        Compare compare Comparison [FLt FLe FGt FGe] on F32;
        Compare compare Comparison [FLt FLe FGt FGe] on F64;
    }
}

#[inline(always)]
fn binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> u64 {
    eval::binary(op, ty, a, b).expect("only integer division fails")
}

#[inline(always)]
fn compare(comparison: Comparison, ty: Type, a: u64, b: u64) -> u64 {
    eval::compare(comparison, ty, a, b).into()
}
