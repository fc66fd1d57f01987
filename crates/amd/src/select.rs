//! Instruction selection: one sweep over the SSA, in layout order.
//!
//! A value is in scalar registers if it is uniform and the scalar unit could compute it; otherwise it is in vector
//! registers. An instruction that absorbs its operand's definition simply leaves that definition unused, for
//! [`crate::dead_code`] to remove.

mod abi;
mod address;
mod arithmetic;
mod choice;
mod combine;
mod control;
mod fuse;
mod logic;
mod memory;
mod memory_model;
mod multiply;
mod narrow_stores;
mod private;
mod survey;
mod tables;
mod wave;

use gk_divergence::Uniformity;
use gk_isa::{Condition, Target};
use gk_ssa::{Block, Cfg, Function, MemoryId, Op, Ranges, Space, Strategy, Table, Type, Value, ValueData};

pub(crate) use abi::Interface;
pub(crate) use address::global_class;
pub(crate) use memory::atomic_action;

use self::combine::Combined;
use self::control::BlockMasks;
use self::survey::Survey;
use crate::emit::{ALL_LANES, Emitter, Sharing, Test, ZERO, word};
use crate::mir::{Bank, Mir, Operand, OperandExt, Virtual, Words};
use crate::wave_plan::WavePlan;
use crate::{Analyzed, Error};

#[derive(Clone, Copy)]
enum Location {
    /// Not selected yet, or without a result.
    Nowhere,
    /// For a `bool`, one word that is 0 or 1.
    Words(Words),
    Test(Test),
}

struct Selector<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    uniformity: &'a Uniformity,
    ranges: Ranges,
    plan: WavePlan,
    survey: Survey,
    target: Target,
    default_strategy: Strategy,
    emit: Emitter<'a>,
    block: Block,
    locations: Table<Value, Location>,
    /// For a block parameter, the register that its edges write. For a value that outlives its loop, a copy in vector
    /// registers, where each lane keeps what it saw last.
    carriers: Table<Value, Carriers>,
    masks: Table<Block, BlockMasks>,
    combined: Combined,
    abi: abi::Registers,
    register_arrays: Vec<(MemoryId, Virtual)>,
    /// The block's last scan, which a reduction of the same value can share: its SSA value, and its index.
    last_scan: Option<(Value, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Carriers {
    incoming: Option<Virtual>,
    per_lane: Option<Virtual>,
}

/// `may_spill` sets scratch memory up even if no private array needs it.
pub(crate) fn select(analyzed: &Analyzed<'_>, may_spill: bool) -> Result<(Mir, Interface), Error> {
    let Analyzed { function, ref cfg, ref uniformity, target, options } = *analyzed;
    let survey = Survey::new(function, cfg, uniformity, target);
    let mir = Mir::new(function.name.clone(), target, 2 * function.layout.len() as u32, 2 * function.values.len());
    let mut selector = Selector {
        function,
        cfg,
        uniformity,
        ranges: Ranges::new(function, cfg),
        plan: WavePlan::new(function, cfg, uniformity),
        target,
        default_strategy: options.reduce,
        emit: Emitter::new(mir, Some(Sharing::new(function, cfg))),
        block: function.entry(),
        locations: Table::new(&function.values, Location::Nowhere),
        carriers: Table::new(&function.values, Carriers::default()),
        masks: Table::new(&function.blocks, BlockMasks::default()),
        combined: Combined::default(),
        abi: abi::Registers::new(function, &survey, target)?,
        register_arrays: Vec::new(),
        last_scan: None,
        survey,
    };
    selector.enter_block(function.entry());
    let interface = selector.set_up_kernel(may_spill);
    selector.set_up_register_arrays();
    for (position, &block) in function.layout.iter().enumerate() {
        if position > 0 {
            selector.enter_block(block);
        }
        selector.combine_accesses();
        function[block].insts.iter().for_each(|&inst| selector.select_instruction(inst));
        selector.leave_block();
    }
    Ok((selector.emit.mir, interface))
}

impl<'a> Selector<'a> {
    fn select_instruction(&mut self, inst: Value) {
        let data = &self.function[inst];
        self.emit.origin = data.origin;
        let location = match data.op {
            Op::Builtin(builtin) => Location::Words(Words::one(self.builtin(builtin))),
            Op::Copy | Op::RequireUniform | Op::AssumeUniform => self.location(data.args[0]),
            Op::Unary(op) => self.unary(inst, op),
            Op::Binary(op) => self.binary(inst, op),
            Op::Compare(comparison) => Location::Test(self.compare(comparison, data.args[0], data.args[1])),
            Op::Fma => self.fma(data),
            Op::Select => self.choice(data),
            Op::Load(memory) => self.load(inst, memory),
            Op::Store(memory) => self.store(inst, memory),
            Op::Atomic(op, memory, ordering) => self.atomic(inst, op, memory, ordering),
            Op::Fence(ordering) => self.fence(ordering),
            Op::Barrier => self.barrier(),
            op if op.is_wave_operation() => self.wave_operation(inst),
            op => unreachable!("{op:?} is not an instruction of a kernel"),
        };
        let location = match location {
            Location::Words(words) if words.is_vector() && self.deserves_scalar(inst) => {
                Location::Words(self.emit.in_scalar(words))
            }
            other => other,
        };
        self.define(inst, location);
    }

    /// Whether a uniform integer that came from the vector unit should move, so that what follows from it is scalar.
    fn deserves_scalar(&self, inst: Value) -> bool {
        let data = &self.function[inst];
        let is_divergent = |&arg: &Value| !self.is_uniform(arg);
        data.ty.is_int()
            && self.uniformity.of_value(inst).is_uniform()
            && match data.op {
                Op::Builtin(_) | Op::Unary(gk_ssa::UnaryOp::FloatToUnsigned | gk_ssa::UnaryOp::FloatToSigned) => true,
                _ => data.args.iter().any(is_divergent),
            }
    }

    fn define(&mut self, value: Value, mut location: Location) {
        let uses = self.survey.uses[value];
        if let Location::Test(test @ Test::Compare(_)) = location
            && !uses.is_single_and_local()
            && self.emit.scalar_opcode(test).is_none()
        {
            location = Location::Test(Test::mask(self.emit.mask(test)));
        }
        self.locations[value] = location;
        let is_per_lane = |words: Words| words.iter().all(|word| word.is_vector() || word.constant().is_some());
        if uses.outlives_loop && !matches!(location, Location::Words(words) if is_per_lane(words)) {
            let words = self.words(value);
            self.carriers[value].per_lane = Some(self.emit.gather(Bank::Vector, &words));
        }
    }

    /// Where the value is, as the current block sees it.
    #[inline]
    fn location(&self, value: Value) -> Location {
        let data = &self.function[value];
        let bits = match data.op {
            Op::Const(bits) => bits,
            Op::Undef => 0,
            _ => {
                return match self.carriers[value].per_lane {
                    Some(copy)
                        if self.survey.needs_lane_copy(self.function, self.cfg, self.uniformity, value, self.block) =>
                    {
                        Location::Words(copy.into())
                    }
                    _ => self.locations[value],
                };
            }
        };
        match data.ty {
            Type::Bool => Location::Test(Test::mask(if bits == 0 { ZERO } else { ALL_LANES })),
            ty => Location::Words(Words::split(Operand::Const(bits), width(ty))),
        }
    }

    /// A `bool` becomes 0 or 1.
    #[inline]
    fn words(&mut self, value: Value) -> Words {
        match self.location(value) {
            Location::Words(words) => words,
            Location::Test(Test::Mask { mask: Operand::Const(bits @ (0 | u64::MAX)), negated }) => {
                Words::one(word(u32::from((bits != 0) != negated)))
            }
            Location::Test(test) => self.emit.select(test, Words::one(word(1)), Words::one(ZERO)),
            Location::Nowhere => unreachable!("a definition comes before its uses"),
        }
    }

    fn word(&mut self, value: Value) -> Operand {
        self.words(value).low()
    }

    fn test(&self, value: Value) -> Test {
        match self.location(value) {
            Location::Words(flag) => Test::compare(Condition::Lg, gk_isa::Type::U32, flag.low(), ZERO),
            Location::Test(test) => test,
            Location::Nowhere => unreachable!("a definition comes before its uses"),
        }
    }

    fn is_uniform(&self, value: Value) -> bool {
        self.uniformity.of_use(value, self.block).is_uniform()
    }

    /// The value's definition, if its operands can be read here in its place.
    fn visible(&self, value: Value) -> Option<&'a ValueData> {
        (!self.survey.is_outside_its_loop(self.cfg, value, self.block)).then(|| &self.function[value])
    }

    /// The value's definition, if absorbing it into its one user makes it dead.
    fn absorbable(&self, value: Value) -> Option<&'a ValueData> {
        self.survey.uses[value].is_single_and_local().then(|| &self.function[value])
    }

    /// Where the memory really is.
    fn space(&self, memory: MemoryId) -> Space {
        self.survey.space(self.function, memory)
    }

    fn threads(&self) -> u32 {
        self.abi.group_size.iter().product()
    }

    fn has_all_lanes(&self) -> bool {
        self.plan[self.block].same_lanes == self.function.entry() && self.threads().is_multiple_of(self.target.lanes())
    }
}

/// In words. A `bool` in a word takes one.
fn width(ty: Type) -> u8 {
    ty.bits().div_ceil(32) as u8
}
