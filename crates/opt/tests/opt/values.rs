//! Operands that find the edges of an operation, and kernels that apply one to buffers of them.

use fastrand::Rng;
use gk_launch::Argument;
use gk_ssa::{Axis, BinaryOp, Builder, Builtin, Form, Function, Op, Origin, ParamKind, Scalar, Type, Value, eval};

const GROUP_SIZE: u32 = 64;

pub fn edge_value(rng: &mut Rng, ty: Type) -> u64 {
    let nudge = rng.i64(-1..=1) as u64;
    let bits = match (ty.is_float(), rng.u32(..6)) {
        (_, 0) => rng.u64(..),
        (false, 1) => rng.u64(..) >> rng.u32(..64),
        (false, 2) => rng.i64(-4..=4) as u64,
        (false, 3) => rng.u64(..70),
        (false, 4) => (rng.u64(1..4) << rng.u32(..ty.bits())).wrapping_add(nudge),
        // Ties when converted to a float.
        (false, _) => ((rng.u64(..) | 1) << rng.u32(..41)).wrapping_add(nudge) >> rng.choice([0, 0, 8]).unwrap(),
        (true, kind) => {
            let magnitude = match kind {
                1 => rng.choice([0.0, 0.5, 1.0, f64::INFINITY, f64::NAN, 65520.0, 1e-40, 1e-310, 1e38, 1e308]).unwrap(),
                2 => f64::from(rng.u32(..20)) / 2.0,
                3 => 2f64.powi(rng.choice([22, 23, 24, 31, 32, 51, 52, 53, 63, 64]).unwrap()),
                // Ties when converted to an `f16`.
                4 => f64::from(rng.u32(..4096)) * 2f64.powi(rng.i32(-26..6)),
                _ => rng.f64() * 2f64.powi(rng.i32(-4..68)),
            };
            eval::float_bits(ty, if rng.bool() { magnitude } else { -magnitude }).wrapping_add(nudge)
        }
    };
    bits & ty.mask()
}

fn scalar(ty: Type) -> Scalar {
    let mut scalars = [Scalar::Bool, Scalar::U32, Scalar::U64, Scalar::F32, Scalar::F64].into_iter();
    scalars.find(|scalar| scalar.value_type() == ty).unwrap()
}

/// A kernel in which each thread reads and writes its own element of each buffer.
pub struct Elementwise {
    pub function: Function,
    pub arguments: Vec<Argument>,
    index: Value,
    threads: u32,
}

impl Elementwise {
    pub fn new(groups: u32) -> Self {
        let mut function = Function::new("test".into(), Form::Structured, Some([GROUP_SIZE, 1, 1]));
        let entry = function.new_block();
        let mut builder = Builder::new(&mut function, entry, Origin::UNKNOWN);
        builder.start(entry);
        let [group, local] =
            [Builtin::GroupId, Builtin::LocalId].map(|id| builder.append(Op::Builtin(id(Axis::X)), Type::I32, &[]));
        let first = builder.binary_constant(BinaryOp::Mul, group, GROUP_SIZE.into());
        let index = builder.binary(BinaryOp::Add, first, local);
        Elementwise { function, arguments: Vec::new(), index, threads: groups * GROUP_SIZE }
    }

    pub fn builder(&mut self) -> Builder<'_> {
        let entry = self.function.entry();
        Builder::new(&mut self.function, entry, Origin::UNKNOWN)
    }

    /// `element` is given each thread's number.
    pub fn input(&mut self, ty: Type, mut element: impl FnMut(usize) -> u64) -> Value {
        let size = scalar(ty).size() as usize;
        let bytes = (0..self.threads as usize).flat_map(|thread| element(thread).to_le_bytes().into_iter().take(size));
        self.arguments.push(Argument::Buffer(bytes.collect()));
        let name = format!("in{}", self.arguments.len());
        let (memory, index) = (self.function.add_buffer_param(name, scalar(ty), false, Origin::UNKNOWN), self.index);
        self.builder().append(Op::Load(memory), ty, &[index])
    }

    pub fn output(&mut self, value: Value) {
        let element = scalar(self.function[value].ty);
        self.arguments.push(Argument::Buffer(vec![0; (self.threads * element.size()) as usize]));
        let name = format!("out{}", self.arguments.len());
        let (memory, index) = (self.function.add_buffer_param(name, element, true, Origin::UNKNOWN), self.index);
        self.builder().append(Op::Store(memory), Type::Void, &[index, value]);
    }

    /// Bit for bit, except that all NaNs are alike.
    pub fn assert_same_results(&self, changed: &Function) {
        let groups = [self.threads / GROUP_SIZE, 1, 1];
        let [expected, found] = [&self.function, changed]
            .map(|function| self.columns(crate::interpret(function, groups, self.arguments.clone())));
        for thread in 0..self.threads as usize {
            let [expected, found] = [&expected, &found].map(|columns| columns.iter().map(move |column| column[thread]));
            if !expected.clone().eq(found.clone()) {
                let (expected, found) = (expected.collect::<Vec<_>>(), found.collect::<Vec<_>>());
                panic!("expected {expected:x?}\n   found {found:x?}\n{}\n{changed}", self.function);
            }
        }
    }

    fn columns(&self, arguments: Vec<Argument>) -> Vec<Vec<u64>> {
        let column = |(param, argument): (&gk_ssa::Param, Argument)| {
            let ParamKind::Buffer(memory) = param.kind else { unreachable!() };
            let element = self.function[memory].element;
            let ty = element.value_type();
            let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let canonical = |bits| if ty.is_float() && eval::float(ty, bits).is_nan() { ty.mask() } else { bits };
            argument.bytes().chunks(element.size() as usize).map(bits).map(canonical).collect()
        };
        self.function.params.iter().zip(arguments).map(column).collect()
    }
}
