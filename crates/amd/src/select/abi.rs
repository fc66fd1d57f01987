//! How a kernel meets the runtime: its arguments, its ids, and the layout of its shared and scratch memory.

use gk_assemble::Program;
use gk_codeobject::{ArgumentKind, Arguments, Inputs};
use gk_isa::{Action, Class, Opcode, Reg, Target};
use gk_ssa::{BinaryOp, Builtin, Function, MemoryId, Op, ParamKind, Scalar, Space, Table};

use super::survey::Survey;
use super::{Location, Selector};
use crate::Error;
use crate::emit::{ALL_LANES, ONES, ZERO, word, words_of};
use crate::mir::{Bank, Input, Inst, Operand, OperandExt, Virtual, Words};

/// What the finished kernel must declare.
pub(crate) struct Interface {
    pub arguments: Arguments,
    pub inputs: Inputs,
    pub group_size: [u32; 3],
    pub shared_bytes: u32,
    /// Of the private arrays. Spill slots follow them.
    pub scratch_bytes: u32,
    /// Whether it has arrays in registers.
    pub indexes_registers: bool,
    pub tables: Vec<u32>,
}

pub(super) struct Registers {
    pub group_size: [u32; 3],
    /// A buffer's pointer, or the constant byte offset of an array.
    pub bases: Table<MemoryId, Words>,
    shared_bytes: u32,
    scratch_bytes: u32,
    local_ids: [Operand; 3],
    group_ids: [Operand; 3],
    group_counts: [Operand; 3],
}

impl Registers {
    pub fn new(function: &Function, survey: &Survey, target: Target) -> Result<Self, Error> {
        let group_size = function.group_size.ok_or(Error::NotAKernel)?;
        let mut bases = Table::new(&function.memories, Words::one(ZERO));
        let (mut shared, mut scratch) = (Vec::new(), Vec::new());
        for (id, memory) in function.memories.iter().filter(|&(id, _)| survey.memories[id].is_accessed) {
            match survey.space(function, id) {
                Space::Global { .. } => {}
                Space::Shared { len } => shared.push((id, u64::from(len) * u64::from(memory.element.size()))),
                Space::Private { .. } if survey.register_arrays.iter().any(|array| array.0 == id) => {}
                Space::Private { len } => scratch.push((id, u64::from(len) * u64::from(memory.element.size()))),
            }
        }
        let [shared_bytes, scratch_bytes] = [&mut shared, &mut scratch].map(|arrays| {
            // The best aligned first, which leaves no gaps and suits the widest accesses.
            arrays.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes.trailing_zeros().min(4)));
            arrays.iter().fold(0, |offset, &(id, bytes)| {
                bases[id] = Words::one(Operand::Const(offset));
                offset + bytes
            })
        });
        let largest = |arrays: &[(MemoryId, u64)]| {
            arrays.iter().max_by_key(|array| array.1).map(|array| function[array.0].origin)
        };
        if let Some(origin) = largest(&shared).filter(|_| shared_bytes > Target::SHARED_BYTES.into()) {
            return Err(Error::TooMuchSharedMemory { bytes: shared_bytes, target, origin });
        }
        if let Some(origin) = largest(&scratch).filter(|_| scratch_bytes > target.scratch_bytes().into()) {
            return Err(Error::TooMuchScratchMemory { bytes: scratch_bytes, target, origin });
        }
        let (shared_bytes, scratch_bytes) = (shared_bytes as u32, (scratch_bytes as u32).next_multiple_of(4));
        let none = [ZERO; 3];
        Ok(Registers {
            group_size,
            bases,
            shared_bytes,
            scratch_bytes,
            local_ids: none,
            group_ids: none,
            group_counts: none,
        })
    }
}

/// A part of the argument segment that the kernel reads.
#[derive(Clone, Copy)]
struct Field {
    offset: u32,
    size: u32,
    holds: Holds,
}

#[derive(Clone, Copy)]
enum Holds {
    Pointer(MemoryId),
    Value(gk_ssa::Value, Scalar),
    GroupCount(usize),
}

impl Selector<'_> {
    pub(super) fn set_up_kernel(&mut self, may_spill: bool) -> Interface {
        let (target, group_size) = (self.target, self.abi.group_size);
        let (arguments, fields) = self.lay_out_arguments();
        let needs_id = |axis: &usize| self.survey.local_ids[*axis] && group_size[*axis] > 1;
        let scratch = may_spill || self.abi.scratch_bytes > 0;
        let inputs = Inputs {
            scratch_resource: scratch && !target.has_architected_scratch(),
            argument_pointer: !fields.is_empty(),
            group_ids: self.survey.group_ids,
            scratch,
            last_thread_axis: (0..3).rev().find(needs_id).unwrap_or(0) as u8,
            ..Inputs::default()
        };
        let entry = inputs.entry(target);
        if let Some(pointer) = entry.argument_pointer {
            let pointer = self.input(pointer).into();
            self.load_arguments(pointer, &fields, arguments.size);
        }
        if let (Some(resource), Some(offset)) = (entry.scratch_resource, entry.scratch_wave_offset) {
            let (register, offset) = (self.input(resource), self.input(offset));
            self.emit.mir.update(register, |unit| unit.is_permanent = true);
            let [low, high] = [0, 1].map(|index| Operand::Fixed(resource.part(index, 1)));
            self.emit.push(Inst::new(Opcode::SAddU32, &[low], &[low, offset.into()]));
            self.emit.push(Inst::new(Opcode::SAddcU32, &[high], &[high, ZERO]));
        }
        self.reset_shared_limit();
        self.point_at_tables();
        for axis in 0..3 {
            self.abi.group_ids[axis] = entry.group_ids[axis].map_or(ZERO, |register| self.group_id(axis, register));
        }
        self.read_local_ids(inputs.last_thread_axis.into());
        Interface {
            indexes_registers: !self.survey.register_arrays.is_empty(),
            arguments,
            inputs,
            group_size,
            shared_bytes: self.abi.shared_bytes,
            scratch_bytes: self.abi.scratch_bytes,
            tables: self.survey.tables.words(),
        }
    }

    fn reset_shared_limit(&mut self) {
        if self.target.shared_needs_m0() && self.abi.shared_bytes > 0 {
            self.emit.push(Inst::new(Opcode::SMovB32, &[Operand::Fixed(Reg::M0)], &[ONES]));
        }
    }

    fn point_at_tables(&mut self) {
        if self.survey.tables.is_empty() {
            return;
        }
        let here = words_of(self.emit.op(Opcode::SGetpcB64, &[]));
        let high =
            if self.target.zero_extends_pc() { self.emit.op(Opcode::SSextI32I16, &[here.high()]) } else { here.high() };
        let pointer = Words::from(self.emit.new_register(Bank::Scalar, 2));
        self.emit.push(Inst::new(Opcode::SAddU32, &[pointer.low()], &[here.low(), Operand::Label(Program::TABLES)]));
        self.emit.push(Inst::new(Opcode::SAddcU32, &[pointer.high()], &[high, ZERO]));
        for (memory, _) in self.function.memories.iter().filter(|&(id, _)| self.survey.tables.offset(id).is_some()) {
            self.abi.bases[memory] = pointer;
        }
    }

    fn input(&mut self, physical: Reg) -> Virtual {
        let register =
            self.emit.new_register(if physical.is_vgpr() { Bank::Vector } else { Bank::Scalar }, physical.width);
        self.emit.mir.update(register, |unit| unit.is_input = true);
        self.emit.mir.inputs.push(Input { register, number: physical.index() });
        register
    }

    fn lay_out_arguments(&self) -> (Arguments, Vec<Field>) {
        let function = self.function;
        let mut read = vec![None; function.params.len()];
        for &value in &self.survey.params {
            let Op::Param(index) = function[value].op else { unreachable!("the survey lists parameters") };
            read[index as usize] = Some(value);
        }
        let (mut arguments, mut fields) = (Arguments::default(), Vec::with_capacity(function.params.len() + 1));
        for (param, value) in function.params.iter().zip(read) {
            let (kind, holds) = match param.kind {
                ParamKind::Scalar(scalar) => (ArgumentKind::Value, value.map(|value| Holds::Value(value, scalar))),
                ParamKind::Buffer(memory) => (
                    ArgumentKind::Buffer { writable: function[memory].space == Space::Global { mutable: true } },
                    self.survey.memories[memory].is_accessed.then_some(Holds::Pointer(memory)),
                ),
            };
            let (size, offset) = (param.kind.size(), arguments.push(&param.name, kind, param.kind.size()));
            fields.extend(holds.map(|holds| Field { offset, size, holds }));
        }
        if self.survey.group_counts.contains(&true) {
            let first = arguments.push_group_counts();
            let axes = (0..3).filter(|&axis| self.survey.group_counts[axis]);
            fields.extend(axes.map(|axis| Field {
                offset: first + 4 * axis as u32,
                size: 4,
                holds: Holds::GroupCount(axis),
            }));
        }
        arguments.size = arguments.size.next_multiple_of(4);
        (arguments, fields)
    }

    /// Covers the fields with few wide loads, none of which reads past the segment.
    fn load_arguments(&mut self, pointer: Operand, mut fields: &[Field], segment_size: u32) {
        let end_word = |field: &Field| (field.offset + field.size).div_ceil(4);
        while let Some(first) = fields.first() {
            let holds_pair =
                fields.iter().take_while(|field| field.offset < first.offset + 32).any(|field| field.size == 8);
            let start = (first.offset / 4) & if holds_pair { !1 } else { !0 };
            let covered = |words: u32| fields.iter().take_while(|field| end_word(field) <= start + words).count();
            let sizes = [1, 2, 4, 8].into_iter().filter(|words| start + words <= segment_size / 4);
            let words = sizes.rev().max_by_key(|&words| covered(words)).expect("the segment holds its fields");
            let (loaded, rest) = fields.split_at(covered(words));
            let opcode = Opcode::memory(Class::Smem, Action::Load(super::memory::words_type(words)), false);
            let load = self.emit.build(opcode.expect("scalar loads come in these sizes"), &[pointer]);
            let register = self.emit.finish(load.with_offset(4 * start as i32)).register().expect("a new register");
            for field in loaded {
                let part = register.part((field.offset / 4 - start) as u8, field.size.div_ceil(4) as u8);
                self.bind(*field, part.into());
            }
            fields = rest;
        }
    }

    fn bind(&mut self, field: Field, words: Words) {
        match field.holds {
            Holds::Pointer(memory) => self.abi.bases[memory] = words,
            Holds::GroupCount(axis) => self.abi.group_counts[axis] = words.low(),
            Holds::Value(value, _) if field.size >= 4 => self.locations[value] = Location::Words(words),
            Holds::Value(value, scalar) => {
                let extract = if scalar.is_signed() { Opcode::SBfeI32 } else { Opcode::SBfeU32 };
                let narrow =
                    self.emit.op(extract, &[words.low(), word((field.offset % 4 * 8) | (field.size * 8) << 16)]);
                self.locations[value] = Location::Words(Words::one(narrow));
            }
        }
    }

    fn group_id(&mut self, axis: usize, register: Reg) -> Operand {
        match axis {
            _ if register.is_sgpr() => self.input(register).into(),
            0 => Operand::Fixed(register),
            1 => self.emit.binary32(BinaryOp::And, Operand::Fixed(register), word(0xffff)),
            _ => self.emit.binary32(BinaryOp::LShr, Operand::Fixed(register), word(16)),
        }
    }

    fn read_local_ids(&mut self, last_axis: usize) {
        let group_size = self.abi.group_size;
        let mut packed = None;
        for axis in (0..=last_axis).filter(|&axis| group_size[axis] > 1) {
            self.abi.local_ids[axis] = if self.target.has_packed_thread_ids() && group_size[1] * group_size[2] > 1 {
                let all = *packed.get_or_insert_with(|| self.input(Reg::vgpr(0, 1)));
                match axis {
                    0 => self.emit.binary32(BinaryOp::And, all.into(), word(0x3ff)),
                    _ => self.emit.op(Opcode::VBfeU32, &[all.into(), word(10 * axis as u32), word(10)]),
                }
            } else {
                self.input(Reg::vgpr(axis as u32, 1)).into()
            };
        }
    }

    pub(super) fn builtin(&mut self, builtin: Builtin) -> Operand {
        match builtin {
            Builtin::LocalId(axis) => self.abi.local_ids[axis as usize],
            Builtin::GroupId(axis) => self.abi.group_ids[axis as usize],
            Builtin::GroupCount(axis) => self.abi.group_counts[axis as usize],
            Builtin::LaneId => self.emit.count_below(ALL_LANES),
            Builtin::WaveSize => word(self.target.lanes()),
            Builtin::WaveId => {
                let ids = self.abi.local_ids.into_iter().zip(self.abi.group_size).rev();
                let thread = ids.fold(ZERO, |outer, (id, size)| match outer {
                    ZERO => id,
                    _ => self.emit.op(Opcode::VMadU32U24, &[outer, word(size), id]),
                });
                self.emit.binary32(BinaryOp::LShr, thread, word(self.target.lanes().ilog2()))
            }
        }
    }
}
