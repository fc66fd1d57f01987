//! What selection must know about the whole function before it starts: who uses each value and each memory.

use gk_divergence::Uniformity;
use gk_isa::Target;
use gk_ssa::{Block, Builtin, Cfg, Function, MemoryId, Op, Space, Table, Type, Value};

use super::tables::Tables;

/// How many vector registers arrays may take: half of what a thread has at full occupancy on gfx942.
const MAX_ARRAY_REGISTERS: u32 = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub count: u32,
    block: Option<Block>,
    pub in_other_block: bool,
    /// Whether some use needs the value that each lane saw last.
    pub outlives_loop: bool,
    /// The last memory that it indexes, and whether it indexes another.
    indexed: Option<MemoryId>,
    pub indexes_several: bool,
}

impl Uses {
    pub fn is_single_and_local(self) -> bool {
        self.count == 1 && !self.in_other_block
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct MemoryUses {
    pub is_accessed: bool,
    pub is_loaded: bool,
    pub is_written: bool,
    has_divergent_index: bool,
}

pub(super) struct Survey {
    pub uses: Table<Value, Uses>,
    pub memories: Table<MemoryId, MemoryUses>,
    pub tables: Tables,
    /// With their lengths.
    pub register_arrays: Vec<(MemoryId, u8)>,
    pub local_ids: [bool; 3],
    pub group_ids: [bool; 3],
    pub group_counts: [bool; 3],
    /// The scalar parameters that are read.
    pub params: Vec<Value>,
    pub writes_buffers: bool,
    /// Whether a plain load can see what another thread stored.
    pub reloads_buffers: bool,
}

impl Survey {
    pub fn new(function: &Function, cfg: &Cfg, uniformity: &Uniformity, target: Target) -> Self {
        let mut survey = Survey {
            uses: Table::new(&function.values, Uses::default()),
            memories: Table::new(&function.memories, MemoryUses::default()),
            tables: Tables::find(function),
            register_arrays: Vec::new(),
            local_ids: [false; 3],
            group_ids: [false; 3],
            group_counts: [false; 3],
            params: Vec::new(),
            writes_buffers: false,
            reloads_buffers: false,
        };
        for &block in &function.layout {
            let data = &function[block];
            data.params.iter().for_each(|&param| survey.uses[param].block = Some(block));
            for &inst in &data.insts {
                survey.uses[inst].block = Some(block);
                survey.note_operation(function[inst].op);
                if let Some(memory) = function[inst].op.memory() {
                    let is_divergent = !uniformity.of_use(function[inst].args[0], block).is_uniform();
                    survey.memories[memory].has_divergent_index |= is_divergent;
                    let uses = &mut survey.uses[function[inst].args[0]];
                    uses.indexes_several |= uses.indexed.replace(memory).is_some_and(|last| last != memory);
                }
                function[inst].args.iter().for_each(|&arg| survey.note_use(function, cfg, uniformity, arg, block));
            }
            // An edge's arguments are copied before the lanes leave, so they count as uses in its source.
            data.terminator.operands().for_each(|value| survey.note_use(function, cfg, uniformity, value, block));
        }
        for (id, _) in function.memories.iter().filter(|(_, memory)| matches!(memory.space, Space::Global { .. })) {
            survey.writes_buffers |= survey.memories[id].is_written;
            survey.reloads_buffers |= survey.memories[id].is_written && survey.memories[id].is_loaded;
        }
        // Before gfx9, shared memory needs the register that holds the index.
        if target.major() >= 9 {
            survey.find_register_arrays(function);
        }
        survey
    }

    fn find_register_arrays(&mut self, function: &Function) {
        let mut room = MAX_ARRAY_REGISTERS;
        for (id, memory) in function.memories.iter() {
            let uses = self.memories[id];
            if let Space::Private { len } = memory.space
                && (uses.is_written && !uses.has_divergent_index)
                && memory.element.size() == 4
                && (1..=room).contains(&len)
            {
                room -= len;
                self.register_arrays.push((id, len as u8));
            }
        }
    }

    fn note_operation(&mut self, op: Op) {
        match op {
            Op::Builtin(Builtin::LocalId(axis)) => self.local_ids[axis as usize] = true,
            Op::Builtin(Builtin::WaveId) => self.local_ids = [true; 3],
            Op::Builtin(Builtin::GroupId(axis)) => self.group_ids[axis as usize] = true,
            Op::Builtin(Builtin::GroupCount(axis)) => self.group_counts[axis as usize] = true,
            _ => {}
        }
        if let Some(memory) = op.memory().filter(|_| !self.fills_table(op)) {
            let uses = &mut self.memories[memory];
            uses.is_accessed = true;
            *(if op.has_effect() { &mut uses.is_written } else { &mut uses.is_loaded }) = true;
        }
    }

    pub fn fills_table(&self, op: Op) -> bool {
        matches!(op, Op::Store(memory) if self.tables.offset(memory).is_some())
    }

    /// A table is read as a buffer is.
    pub fn space(&self, function: &Function, memory: MemoryId) -> Space {
        match function[memory].space {
            Space::Private { .. } if self.tables.offset(memory).is_some() => Space::Global { mutable: false },
            space => space,
        }
    }

    fn note_use(&mut self, function: &Function, cfg: &Cfg, uniformity: &Uniformity, value: Value, block: Block) {
        if self.uses[value].count == 0 && matches!(function[value].op, Op::Param(_)) {
            self.params.push(value);
        }
        self.uses[value].count += 1;
        if self.uses[value].block != Some(block) {
            self.uses[value].in_other_block = true;
            self.uses[value].outlives_loop |= self.needs_lane_copy(function, cfg, uniformity, value, block);
        }
    }

    pub fn is_outside_its_loop(&self, cfg: &Cfg, value: Value, block: Block) -> bool {
        self.uses[value].block.and_then(|home| cfg.innermost_loop(home)).is_some_and(|id| !cfg.loop_contains(id, block))
    }

    /// A scalar register or a lane mask holds only the last iteration's value, which is wrong for lanes that left before.
    pub fn needs_lane_copy(
        &self,
        function: &Function,
        cfg: &Cfg,
        uniformity: &Uniformity,
        value: Value,
        block: Block,
    ) -> bool {
        self.is_outside_its_loop(cfg, value, block)
            && (function[value].ty == Type::Bool || !uniformity.of_use(value, block).is_uniform())
    }
}
