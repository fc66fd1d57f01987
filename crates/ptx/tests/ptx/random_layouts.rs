//! Member masks on random structured layouts, whose forward edges go anywhere that the form allows. That is more than
//! source text gives, but the optimizer may make any of it.

use fastrand::Rng;
use gk_launch::Argument;
use gk_ssa::{
    Axis, BinaryOp, Builder, Builtin, Comparison, Edge, Form, Function, Op, Origin, Scalar, Strategy, Terminator, Type,
    UnaryOp, Value,
};

use crate::{interpret, seeds, simulator, target};

/// How often a thread may repeat a loop, over all loops.
const FUEL: u64 = 12;

/// The positions of the headers and latches of loops that nest.
fn random_loops(rng: &mut Rng, count: usize) -> Vec<(usize, usize)> {
    let (mut loops, mut open) = (Vec::new(), Vec::new());
    for position in 1..count - 1 {
        if rng.u32(..5) == 0 {
            open.push(position);
        }
        if let Some(header) = open.pop_if(|_| rng.u32(..4) == 0) {
            loops.push((header, position));
        }
    }
    loops
}

/// Each thread keeps a hash of the lanes that it ran with, in a random few of the blocks.
fn random_kernel(rng: &mut Rng) -> Function {
    let threads = [32, 64, 40, 7][rng.usize(..4)];
    let mut function = Function::new("layout".to_owned(), Form::Structured, Some([threads, 1, 1]));
    let out = function.add_buffer_param("out".to_owned(), Scalar::U32, true, Origin::UNKNOWN);
    let blocks: Vec<_> = (0..rng.usize(3..24)).map(|_| function.new_block()).collect();
    let (loops, one_in) = (random_loops(rng, blocks.len()), rng.u32(1..6));
    let mut builder = Builder::new(&mut function, blocks[0], Origin::UNKNOWN);
    builder.start(blocks[0]);
    let thread = builder.append(Op::Builtin(Builtin::LocalId(Axis::X)), Type::I32, &[]);
    let wave = builder.append(Op::Builtin(Builtin::WaveId), Type::I32, &[]);
    let start = [thread, builder.constant(Type::I32, 0)];
    builder.jump(blocks[1], &start);
    for (position, &block) in blocks.iter().enumerate().skip(1) {
        builder.start(block);
        let [mut hash, mut repeats] =
            [(); 2].map(|()| builder.function.add_block_param(block, Type::I32, Origin::UNKNOWN));
        if rng.u32(..one_in) == 0 {
            let lanes = observe_lanes(&mut builder, rng, thread);
            hash = builder.binary(BinaryOp::Xor, hash, lanes);
        }
        hash = builder.binary_constant(BinaryOp::Mul, hash, u64::from(rng.u32(..) | 1));
        let Some(&next) = blocks.get(position + 1) else {
            builder.append(Op::Store(out), Type::Void, &[thread, hash]);
            builder.terminate(Terminator::Return);
            break;
        };
        let source = if rng.u32(..3) == 0 { builder.binary_constant(BinaryOp::Mul, wave, rng.u64(..)) } else { hash };
        let mut condition = builder.compare_constant(Comparison::ULt, source, rng.u64(..));
        let is_entered_well =
            |target| loops.iter().all(|&(header, latch)| !(position < header && header < target && target <= latch));
        let mut other =
            Some(position + 2 + rng.usize(..8)).filter(|&target| target < blocks.len() && is_entered_well(target));
        if let Some(&(header, _)) = loops.iter().find(|&&(_, latch)| latch == position) {
            repeats = builder.binary_constant(BinaryOp::Add, repeats, 1);
            let has_fuel = builder.compare_constant(Comparison::ULt, repeats, FUEL);
            (condition, other) = (builder.binary(BinaryOp::And, condition, has_fuel), Some(header));
        }
        let edge = |target| Edge::new(target, &[hash, repeats]);
        match other {
            Some(other) => builder.branch(condition, edge(blocks[other]), edge(next)),
            None => builder.jump(next, &[hash, repeats]),
        }
    }
    function
}

fn observe_lanes(builder: &mut Builder<'_>, rng: &mut Rng, thread: Value) -> Value {
    if rng.bool() {
        let bit = builder.constant(Type::I32, 1);
        let bit = builder.binary(BinaryOp::Shl, bit, thread);
        return builder.append(Op::Reduce(BinaryOp::Or, Strategy::Auto), Type::I32, &[bit]);
    }
    let always = builder.constant(Type::Bool, 1);
    let lanes = builder.append(Op::Ballot, Type::I64, &[always]);
    builder.unary(UnaryOp::Narrow, Type::I32, lanes)
}

#[test]
fn masks_are_the_lanes_that_run_together() {
    let mut meetings = 0;
    for seed in seeds(1000) {
        let function = random_kernel(&mut Rng::with_seed(seed));
        gk_ssa::verify(&function).unwrap();
        let ptx = gk_ptx::compile(&function, target("sm_90")).unwrap().text;
        meetings += u32::from(ptx.contains("$meet"));
        let arguments = vec![Argument::Buffer(vec![0; 256])];
        let expected = interpret(&function, [1; 3], arguments.clone());
        assert_eq!(simulator::run(&ptx, [1; 3], arguments, seed), Ok(expected), "seed {seed}\n{function}\n{ptx}");
    }
    assert!(meetings > 0);
}
