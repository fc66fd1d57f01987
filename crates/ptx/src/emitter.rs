//! Writes a kernel's body, one SSA instruction at a time. Registers are virtual, and ptxas allocates them.

use std::cell::OnceCell;

use gk_divergence::Uniformity;
use gk_ssa::{
    Axis, BinaryOp, Block, Builtin, Cfg, Comparison, Function, MemoryId, Op, ParamKind, Ranges, Scalar, Table, Type,
    UnaryOp, Value,
};
use smallvec::SmallVec;

use crate::Target;
use crate::masks::{MaskId, Masks};
use crate::order::WaveSyncs;
use crate::storage::{Storage, parameter_name};
use crate::wave::{Lanes, WAVE_SIZE};
use crate::writer::{Operand, Writer};

pub(crate) struct Emitter<'f> {
    pub(crate) function: &'f Function,
    pub(crate) cfg: &'f Cfg,
    pub(crate) uniformity: &'f Uniformity,
    pub(crate) plan: Masks,
    pub(crate) ranges: OnceCell<Ranges>,
    pub(crate) use_counts: Table<Value, u32>,
    pub(crate) has_acquiring_fence: bool,
    target: Target,
    group_size: [u32; 3],
    syncs: WaveSyncs,
    /// Whether anything but float arithmetic sees the value, and so could tell one NaN from another.
    shows_bits: Table<Value, bool>,

    pub(crate) writer: Writer,
    pub(crate) operands: Table<Value, Operand>,
    /// For a block's parameter, the register that edges write.
    pub(crate) inboxes: Table<Value, Operand>,
    pub(crate) bases: Table<MemoryId, Operand>,
    mask_operands: Table<MaskId, Operand>,
    pub(crate) destination: Option<Operand>,
    /// For a block with a meeting, the blocks that lanes there may be bound for.
    pub(crate) bound_through: Table<Block, Vec<Block>>,
    /// The operator, operand and inclusive result of the block's latest scan.
    latest_scan: Option<(BinaryOp, Operand, Operand)>,
}

impl<'f> Emitter<'f> {
    pub(crate) fn new(
        function: &'f Function,
        cfg: &'f Cfg,
        uniformity: &'f Uniformity,
        target: Target,
        group_size: [u32; 3],
    ) -> Self {
        let syncs = WaveSyncs::new(function, uniformity);
        let needs_lanes = |&(block, inst): &(Block, Value)| {
            let communicates = function[inst].op.is_wave_operation() && !is_copy(function, uniformity, block, inst);
            communicates || syncs.before[inst] || syncs.after[inst]
        };
        let needy = function.instructions().filter(needs_lanes).map(|(block, _)| block).collect();
        let plan = Masks::new(function, cfg, uniformity, needy);
        let is_acquiring_fence = |(_, inst): (Block, Value)| matches!(function[inst].op, Op::Fence(o) if o.acquires());
        let unset = Operand::word(0);
        Emitter {
            function,
            cfg,
            uniformity,
            ranges: OnceCell::new(),
            use_counts: function.use_counts(),
            has_acquiring_fence: function.instructions().any(is_acquiring_fence),
            target,
            group_size,
            syncs,
            shows_bits: values_that_show_bits(function),
            writer: Writer::default(),
            operands: Table::new(&function.values, unset),
            inboxes: Table::new(&function.values, unset),
            bases: Table::new(&function.memories, unset),
            mask_operands: Table::new(&plan.masks, unset),
            destination: None,
            bound_through: Table::new(&function.blocks, Vec::new()),
            latest_scan: None,
            plan,
        }
    }

    pub(crate) fn emit(mut self, storage: &Storage) -> Writer {
        self.define_memories(storage);
        self.define_values();
        self.define_masks();
        for &block in &self.function.layout {
            self.start_block(block);
            self.latest_scan = None;
            for &inst in &self.function[block].insts {
                if self.syncs.before[inst] {
                    self.lanes(block).synchronize();
                }
                if let Some(result) = self.instruction(block, inst) {
                    self.operands[inst] = result;
                }
                if self.syncs.after[inst] {
                    self.lanes(block).synchronize();
                }
            }
            self.end_block(block);
        }
        self.writer
    }

    fn define_memories(&mut self, storage: &Storage) {
        storage.arrays.iter().for_each(|array| self.writer.statement(array.declaration()));
        for array in &storage.arrays {
            self.bases[array.memory] = self.writer.define(Type::I32, "mov.u32", &[array.name()]);
        }
        for (index, param) in self.function.params.iter().enumerate() {
            if let ParamKind::Buffer(memory) = param.kind {
                let generic = self.load_parameter(index, Scalar::U64);
                self.bases[memory] = self.writer.define(Type::I64, "cvta.to.global.u64", &[generic]);
            }
        }
    }

    fn load_parameter(&mut self, index: usize, scalar: Scalar) -> Operand {
        self.writer.load("param", scalar, format_args!("[{}]", parameter_name(index)))
    }

    /// Gives an operand to every value that no instruction defines.
    fn define_values(&mut self) {
        let function = self.function;
        for (value, data) in function.values.iter() {
            self.operands[value] = match data.op {
                Op::Const(bits) => Operand::constant(data.ty, bits),
                Op::Undef => Operand::constant(data.ty, 0),
                Op::Param(index) if self.use_counts[value] > 0 => match function.params[index as usize].kind {
                    ParamKind::Scalar(scalar) => self.load_parameter(index as usize, scalar),
                    ParamKind::Buffer(_) => unreachable!("a buffer is not a value"),
                },
                _ => continue,
            };
        }
        for &param in function.layout.iter().flat_map(|&block| &function[block].params) {
            self.inboxes[param] = self.writer.register(function[param].ty);
            self.operands[param] = self.inboxes[param];
        }
    }

    fn define_masks(&mut self) {
        let needed = self.plan.masks.iter().filter(|(_, mask)| mask.is_needed).map(|(id, _)| id);
        for id in needed.collect::<SmallVec<_, 8>>() {
            self.mask_operands[id] =
                if id == self.plan.wave { self.present_lanes() } else { self.writer.register(Type::I32) };
        }
    }

    /// The last wave of a group has fewer lanes if the group does not fill it.
    fn present_lanes(&mut self) -> Operand {
        let threads: u32 = self.group_size.iter().product();
        let (all, last) = (Operand::word(u32::MAX), Operand::word((1 << (threads % WAVE_SIZE)) - 1));
        match (threads / WAVE_SIZE, threads % WAVE_SIZE) {
            (_, 0) => all,
            (0, _) => last,
            (full_waves, _) => {
                let wave = self.builtin(Builtin::WaveId);
                let is_full = self.writer.compare_constant(Comparison::ULt, wave, full_waves.into());
                self.writer.select(is_full, all, last)
            }
        }
    }

    pub(crate) fn mask(&self, id: MaskId) -> Operand {
        self.mask_operands[id]
    }

    pub(crate) fn lanes_of(&mut self, id: MaskId) -> Lanes<'_> {
        Lanes { members: self.mask(id), writer: &mut self.writer }
    }

    pub(crate) fn lanes(&mut self, block: Block) -> Lanes<'_> {
        self.lanes_of(self.plan.blocks[block].running)
    }

    fn builtin(&mut self, builtin: Builtin) -> Operand {
        match builtin {
            Builtin::LocalId(axis) => self.writer.special(format_args!("tid.{axis}")),
            Builtin::GroupId(axis) => self.writer.special(format_args!("ctaid.{axis}")),
            Builtin::GroupCount(axis) => self.writer.special(format_args!("nctaid.{axis}")),
            Builtin::LaneId => self.writer.special("laneid"),
            Builtin::WaveSize => Operand::word(WAVE_SIZE),
            // `%warpid` is the wave's place on the multiprocessor, and may change.
            Builtin::WaveId => {
                let [width, height, depth] = self.group_size;
                let mut thread = self.builtin(Builtin::LocalId(Axis::X));
                for (axis, side, stride) in [(Axis::Y, height, width), (Axis::Z, depth, width * height)] {
                    if side > 1 {
                        let id = self.builtin(Builtin::LocalId(axis));
                        thread = self.writer.define(Type::I32, "mad.lo.u32", &[id, Operand::word(stride), thread]);
                    }
                }
                self.writer.binary_constant(BinaryOp::LShr, thread, WAVE_SIZE.ilog2().into())
            }
        }
    }

    fn instruction(&mut self, block: Block, inst: Value) -> Option<Operand> {
        let data = &self.function[inst];
        let args: SmallVec<Operand, 3> = data.args.iter().map(|&arg| self.operands[arg]).collect();
        match data.op {
            Op::Store(memory) => self.store(memory, data.args[0], args[1]),
            Op::Fence(ordering) => self.writer.fence(ordering, "gpu"),
            Op::Barrier => self.writer.statement("bar.sync 0"),
            Op::Atomic(op, memory, ordering) => return self.atomic(inst, (op, memory, ordering), &args),
            _ => return Some(self.value(block, inst, &args)),
        }
        None
    }

    fn value(&mut self, block: Block, inst: Value, args: &[Operand]) -> Operand {
        let ty = self.function[inst].ty;
        match self.function[inst].op {
            _ if is_copy(self.function, self.uniformity, block, inst) => args[0],
            Op::Builtin(builtin) => self.builtin(builtin),
            // These are free as modifiers of the instruction that uses them, but may change a NaN.
            Op::Unary(op @ (UnaryOp::FNeg | UnaryOp::FAbs)) if !self.shows_bits[inst] => {
                let name = if op == UnaryOp::FNeg { "neg" } else { "abs" };
                self.writer.define(ty, format_args!("{name}.{ty}"), args)
            }
            Op::Unary(op) => self.writer.unary(op, ty, args[0]),
            Op::Binary(op) => self.writer.binary(op, args[0], args[1]),
            Op::Compare(comparison) => self.writer.compare(comparison, args[0], args[1]),
            Op::Fma => self.writer.define(ty, format_args!("fma.rn.{ty}"), args),
            Op::Select => self.writer.select(args[0], args[1], args[2]),
            Op::Load(memory) => self.load(memory, self.function[inst].args[0]),
            _ => self.wave_operation(block, inst, args),
        }
    }

    /// There is one way to reduce on each target, so strategies make no difference.
    fn wave_operation(&mut self, block: Block, inst: Value, args: &[Operand]) -> Operand {
        let is_uniform = has_uniform_operand(self.function, self.uniformity, block, inst);
        let mut lanes = Lanes { members: self.mask(self.plan.blocks[block].running), writer: &mut self.writer };
        match self.function[inst].op {
            Op::Ballot => lanes.ballot(args[0], is_uniform),
            Op::Any => lanes.vote("any", args[0]),
            Op::All => lanes.vote("all", args[0]),
            Op::Elect => lanes.elect(),
            Op::ReadFirst => lanes.read_first(args[0]),
            Op::ReadLane | Op::Shuffle => lanes.read(args[0], args[1]),
            Op::Reduce(op, _) if is_uniform => lanes.reduce_uniform(op, args[0]),
            Op::Reduce(op, _) if self.target.has_redux() && op != BinaryOp::FAdd => lanes.reduce_by_redux(op, args[0]),
            Op::Reduce(op, _) => match self.latest_scan {
                Some((scanned_op, value, inclusive)) if (scanned_op, value) == (op, args[0]) => {
                    lanes.total_of_scan(inclusive)
                }
                _ => lanes.reduce_by_shuffles(op, args[0]),
            },
            Op::Scan(op, _) if is_uniform => lanes.scan_uniform(op, args[0]),
            Op::Scan(op, _) => {
                let inclusive = lanes.inclusive_scan(op, args[0]);
                self.latest_scan = Some((op, args[0], inclusive));
                lanes.exclusive_of_scan(op, args[0], inclusive)
            }
            op => unreachable!("{op:?} is not an instruction of a structured function"),
        }
    }
}

fn has_uniform_operand(function: &Function, uniformity: &Uniformity, block: Block, inst: Value) -> bool {
    function[inst].args.first().is_some_and(|&operand| uniformity.of_use(operand, block).is_uniform())
}

/// Whether the instruction gives its first operand back, whichever lanes run it.
fn is_copy(function: &Function, uniformity: &Uniformity, block: Block, inst: Value) -> bool {
    match function[inst].op {
        Op::Copy | Op::RequireUniform | Op::AssumeUniform => true,
        Op::Reduce(op, _) if !op.is_idempotent() => false,
        Op::Reduce(..) | Op::Any | Op::All | Op::ReadFirst | Op::ReadLane | Op::Shuffle => {
            has_uniform_operand(function, uniformity, block, inst)
        }
        _ => false,
    }
}

fn values_that_show_bits(function: &Function) -> Table<Value, bool> {
    let mut shows_bits = Table::new(&function.values, false);
    for &block in &function.layout {
        for data in function[block].insts.iter().map(|&inst| &function[inst]) {
            let is_arithmetic = match data.op {
                Op::Unary(op) => !matches!(op, UnaryOp::Bitcast | UnaryOp::FNeg | UnaryOp::FAbs),
                op => matches!(op, Op::Binary(_) | Op::Compare(_) | Op::Fma),
            };
            data.args.iter().for_each(|&arg| shows_bits[arg] |= !is_arithmetic);
        }
        function[block].terminator.operands().for_each(|operand| shows_bits[operand] = true);
    }
    shows_bits
}
