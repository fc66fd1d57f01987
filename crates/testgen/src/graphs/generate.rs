//! Makes a random graph, then fills its blocks with arithmetic on whatever dominates them.

use fastrand::Rng;
use gk_ssa::graph::{Dominators, Graph, Search};
use gk_ssa::{
    Axis, BinaryOp, Builder, Builtin, Comparison, Edge, Form, Function, MemoryId, Op, Origin, Scalar, Strategy,
    Terminator, Type, UnaryOp, Value,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Structured,
    /// Free in form, with switches, early returns and several back edges to one header.
    Reducible,
    /// Edges go anywhere, and some blocks are unreachable.
    Arbitrary,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Structured, Kind::Reducible, Kind::Arbitrary];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    /// One divergent value, and only what [`to_llvm`](super::to_llvm) can write.
    Plain,
    /// Groups of odd shapes, arithmetic on their ids, and wave operations.
    Shapes,
}

const GROUPS: &[[u32; 3]] = &[
    [8, 1, 1],
    [12, 1, 1],
    [10, 1, 1],
    [4, 1, 1],
    [3, 1, 1],
    [4, 3, 1],
    [6, 2, 1],
    [2, 4, 1],
    [2, 3, 2],
    [2, 2, 3],
    [1, 8, 2],
];

/// Each block's successors.
type Edges = Vec<Vec<u32>>;

pub fn generate(seed: u64, kind: Kind, flavor: Flavor) -> Function {
    let mut random = Rng::with_seed(seed);
    let count = random.u32(3..20);
    let mut edges =
        if kind == Kind::Structured { structured(&mut random, count) } else { free(&mut random, count, kind) };
    if kind == Kind::Structured || flavor == Flavor::Plain {
        for targets in &mut edges {
            targets.sort_unstable();
            targets.dedup();
        }
    }
    edges.iter_mut().for_each(|targets| random.shuffle(targets));

    let form = if kind == Kind::Structured { Form::Structured } else { Form::Free };
    let group_size = if flavor == Flavor::Shapes { GROUPS[random.usize(..GROUPS.len())] } else { GROUPS[0] };
    let mut function = Function::new(format!("graph{seed}"), form, Some(group_size));
    let memory = function.add_buffer_param("memory".to_owned(), Scalar::U32, true, Origin::UNKNOWN);
    let argument = function.add_scalar_param("n".to_owned(), Scalar::U32);
    function.layout = edges.iter().map(|_| function.new_block()).collect();
    let entry = function.entry();
    let rarity = random.u32(2..12);
    let builder = Builder::new(&mut function, entry, Origin::UNKNOWN);
    Filler { builder, random, flavor, memory, argument, rarity, visible: Vec::new() }.fill(&edges);
    gk_ssa::verify(&function).expect("the generator keeps the rules of its form");
    function
}

fn structured(random: &mut Rng, count: u32) -> Edges {
    // Each loop's header and latch.
    let mut loops: Vec<(u32, u32)> = Vec::new();
    for header in 1..count - 1 {
        let limit = loops.iter().map(|&(_, latch)| latch).filter(|&latch| latch >= header).min().unwrap_or(count - 1);
        if header < limit && random.u32(..4) == 0 {
            loops.push((header, random.u32(header..limit)));
        }
    }
    let mut edges: Edges = Vec::new();
    for from in 0..count - 1 {
        let mut targets = Vec::from_iter(loops.iter().filter(|&&(_, latch)| latch == from).map(|&(header, _)| header));
        if !edges.iter().flatten().any(|&target| target == from + 1) {
            targets.push(from + 1);
        }
        let wanted = 1 + usize::from(random.u32(..3) > 0);
        while targets.len() < wanted {
            let to = later(random, from, count);
            targets.extend(
                loops.iter().all(|&(header, latch)| !(from < header && header < to && to <= latch)).then_some(to),
            );
        }
        edges.push(targets);
    }
    edges.push(Vec::new());
    edges
}

fn free(random: &mut Rng, count: u32, kind: Kind) -> Edges {
    let mut edges: Edges = Vec::new();
    for from in 0..count - 1 {
        let degree = [0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3][random.usize(..14)];
        let mut targets: Vec<u32> = (0..degree).map(|_| later(random, from, count)).collect();
        if !edges.iter().flatten().any(|&target| target == from + 1) && (kind == Kind::Reducible || random.u32(..9) > 0)
        {
            targets.truncate(degree.max(1) - 1);
            targets.push(from + 1);
        }
        edges.push(targets);
    }
    edges.push(Vec::new());
    let dominators = Dominators::new(&graph(&edges));
    for _ in 0..random.u32(..=count / 3 + 1) {
        let from = random.u32(1..count);
        let to = random.u32(1..=from);
        if kind == Kind::Arbitrary || dominators.dominates(to, from) {
            edges[from as usize].push(to);
        }
    }
    edges
}

/// A block after `from`, most often a near one.
fn later(random: &mut Rng, from: u32, count: u32) -> u32 {
    let end = if random.u32(..4) > 0 { count.min(from + 4) } else { count };
    random.u32(from + 1..end)
}

fn graph(edges: &Edges) -> Graph {
    let pairs = (0..).zip(edges).flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)));
    Graph::new(edges.len(), &pairs.collect::<Vec<_>>())
}

struct Filler<'f> {
    builder: Builder<'f>,
    random: Rng,
    flavor: Flavor,
    /// Its contents change at every step of a run, so that uniform branches do not always go one way.
    memory: MemoryId,
    argument: Value,
    /// One in so many branches depends on a thread's id directly.
    rarity: u32,
    /// The `i32` values that the current block may use.
    visible: Vec<Value>,
}

impl Filler<'_> {
    fn fill(&mut self, edges: &Edges) {
        let (graph, blocks) = (graph(edges), self.builder.function.layout.clone());
        let (search, dominators) = (Search::new(&graph), Dominators::new(&graph));
        let mut defined = vec![Vec::new(); edges.len()];
        for (number, &block) in (0..).zip(&blocks).filter(|&(number, _)| edges.iter().flatten().any(|&to| to == number))
        {
            let params = (0..self.random.u32(..3))
                .map(|_| self.builder.function.add_block_param(block, Type::I32, Origin::UNKNOWN));
            defined[number as usize] = params.collect();
        }
        let unreachable = (0..edges.len() as u32).filter(|&number| search.number(number).is_none());
        let mut done: Vec<u32> = Vec::new();
        for number in search.preorder.iter().copied().chain(unreachable) {
            done.push(number);
            let above = done.iter().filter(|&&other| dominators.dominates(other, number));
            self.visible = above.flat_map(|&other| defined[other as usize].iter().copied()).collect();
            self.builder.block = blocks[number as usize];
            for _ in 0..self.random.u32(..if self.flavor == Flavor::Shapes { 6 } else { 3 }) {
                let value = self.instruction();
                self.visible.push(value);
                defined[number as usize].push(value);
            }
            let edges = edges[number as usize].iter().map(|&to| self.edge(blocks[to as usize])).collect();
            let terminator = self.terminator(edges);
            self.builder.terminate(terminator);
        }
    }

    fn edge(&mut self, target: gk_ssa::Block) -> Edge {
        let count = self.builder.function[target].params.len();
        let argument = |_| match self.random.u32(..24) {
            0 => self.builder.function.undef(Type::I32),
            1..5 => self.argument,
            _ => self.operand(),
        };
        Edge { target, args: (0..count).map(argument).collect() }
    }

    fn terminator(&mut self, mut edges: Vec<Edge>) -> Terminator {
        match edges.len() {
            0 => Terminator::Return,
            1 => Terminator::Jump(edges.remove(0)),
            2 => Terminator::Branch(self.condition(), [edges.remove(0), edges.remove(0)]),
            _ => Terminator::Switch(self.selector(), edges),
        }
    }

    fn condition(&mut self) -> Value {
        if self.flavor == Flavor::Shapes && self.random.u32(..3) == 0 {
            return self.comparison();
        }
        let selector = self.selector();
        self.builder.compare_constant(Comparison::SLt, selector, 0)
    }

    fn selector(&mut self) -> Value {
        let index = match self.random.u32(..2 * self.rarity) {
            0 | 1 => self.builtin(),
            roll if roll % 2 == 0 => self.operand(),
            _ => self.argument,
        };
        self.builder.append(Op::Load(self.memory), Type::I32, &[index])
    }

    fn comparison(&mut self) -> Value {
        let comparison = self.pick(&Comparison::ALL[..10]);
        let (left, right) = (self.operand(), self.mostly_constant());
        self.builder.compare(comparison, left, right)
    }

    fn instruction(&mut self) -> Value {
        use BinaryOp::*;
        let operand = self.operand();
        let (op, args) = match (self.flavor, self.random.u32(..16)) {
            (_, 0) => (Op::ReadFirst, vec![operand]),
            (_, 1 | 2) | (Flavor::Plain, 3..8) => (Op::Load(self.memory), vec![operand]),
            (Flavor::Plain, _) => (Op::Binary(self.pick(&[Add, Xor, Mul])), vec![operand, self.operand()]),
            (Flavor::Shapes, 3..6) => return self.builtin(),
            (Flavor::Shapes, 6) => (Op::Select, vec![self.comparison(), operand, self.operand()]),
            (Flavor::Shapes, 7) => match self.random.u32(..5) {
                0 => (Op::Reduce(self.pick(&[Add, UMax]), Strategy::Auto), vec![operand]),
                1 => (Op::Scan(Add, Strategy::Auto), vec![operand]),
                2 => (Op::Shuffle, vec![operand, self.operand()]),
                3 => (Op::Unary(UnaryOp::ZeroExtend), vec![self.comparison()]),
                _ => (Op::Unary(UnaryOp::Not), vec![operand]),
            },
            (Flavor::Shapes, _) => {
                let op =
                    self.pick(&[Add, Add, Sub, Mul, UDiv, SDiv, URem, SRem, UAddSat, And, Or, Xor, Shl, LShr, AShr]);
                (Op::Binary(op), vec![operand, self.mostly_constant()])
            }
        };
        self.builder.append(op, Type::I32, &args)
    }

    fn builtin(&mut self) -> Value {
        use {Axis::*, Builtin::*};
        let builtin = match self.flavor {
            Flavor::Plain => LocalId(X),
            Flavor::Shapes => self.pick(&[LocalId(X), LocalId(X), LocalId(Y), LocalId(Z), LaneId, WaveId, WaveSize]),
        };
        self.builder.append(Op::Builtin(builtin), Type::I32, &[])
    }

    fn operand(&mut self) -> Value {
        let oldest = if self.random.bool() { 0 } else { self.visible.len().saturating_sub(3) };
        match self.random.choice(&self.visible[oldest..]) {
            Some(&value) if self.random.u32(..6) > 0 => value,
            _ => self.constant(),
        }
    }

    fn mostly_constant(&mut self) -> Value {
        if self.random.u32(..3) > 0 { self.constant() } else { self.operand() }
    }

    fn constant(&mut self) -> Value {
        let bits = self.pick(&[0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 12, 16, 29, 30, !3, !7, !0, 1 << 31]);
        self.builder.constant(Type::I32, bits)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }
}
