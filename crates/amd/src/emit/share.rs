//! Reuses what selection itself has to compute, such as addresses and constants in registers, and moves it out of loops.
//! The optimizer cannot, since none of it exists in SSA.

use gk_ssa::{Block, Cfg, MemoryId, Table};
use rustc_hash::FxHashMap;

use super::Emitter;
use super::narrow::Fact;
use crate::mir::{Bank, Operand, OperandExt, Unit, Words};

/// Something older than this many register units is computed again, which is cheaper than keeping it.
const MAX_AGE: usize = 320;
/// How much may move out of one loop. Each holds a register for the whole of it.
const MAX_HOISTED: u32 = 12;

/// What is made from the operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    In(Bank),
    /// `(operand << shift) + bytes`
    Offset {
        bank: Bank,
        shift: u8,
        bytes: u32,
    },
    /// The address of an element, plus bytes.
    Address {
        bank: Bank,
        memory: MemoryId,
        bytes: i64,
        is_signed: bool,
    },
    /// The lane mask of a scalar comparison.
    Mask(gk_isa::Opcode),
}

pub(crate) struct Sharing<'a> {
    cfg: &'a Cfg,
    /// The SSA block being selected, or the one that something is being made for.
    place: Block,
    known: FxHashMap<(Purpose, Words), (Operand, Block)>,
    ends: Table<Block, BodyEnd>,
    pub(super) facts: FxHashMap<Unit, Fact>,
}

/// Where a finished block can take more instructions: before it hands its lanes on.
#[derive(Clone, Copy, Default)]
struct BodyEnd {
    block: u32,
    inst: u32,
    hoisted: u32,
}

impl<'a> Sharing<'a> {
    pub fn new(function: &gk_ssa::Function, cfg: &'a Cfg) -> Self {
        let known = FxHashMap::with_capacity_and_hasher(14, Default::default());
        let ends = Table::new(&function.blocks, BodyEnd::default());
        Sharing { cfg, place: function.entry(), known, ends, facts: FxHashMap::default() }
    }

    pub fn depth(&self) -> u32 {
        self.cfg.loop_depth(self.place)
    }

    /// The block before the outermost loop that does not define operands of this depth.
    fn outermost_place(&mut self, mut place: Block, operand_depth: u32) -> Block {
        let cfg = self.cfg;
        for id in cfg.loops_around(place).take_while(|&id| cfg.loops[id].depth > operand_depth) {
            let before = cfg.immediate_dominator(cfg.loops[id].header).expect("the entry heads no loop");
            if cfg.innermost_loop(before) != cfg.loops[id].parent || self.ends[before].hoisted == MAX_HOISTED {
                break;
            }
            self.ends[before].hoisted += 1;
            place = before;
        }
        place
    }
}

impl Emitter<'_> {
    pub fn enter_ssa_block(&mut self, block: Block) {
        let sharing = self.sharing.as_mut().expect("selection shares");
        // After a loop, its scalars hold nothing for the lanes that left early.
        if sharing.cfg.innermost_loop(sharing.place).is_some_and(|id| !sharing.cfg.loop_contains(id, block)) {
            sharing.facts = FxHashMap::default();
        }
        sharing.place = block;
    }

    /// Nothing may be shared between this and the next SSA block.
    pub fn end_body(&mut self) {
        let (block, inst) = (self.mir.blocks.len() as u32 - 1, self.block().insts.len() as u32);
        let sharing = self.sharing.as_mut().expect("selection shares");
        sharing.ends[sharing.place] = BodyEnd { block, inst, hoisted: 0 };
    }

    /// What `make` gives, which must depend only on the purpose, the operands and the kernel's arguments.
    pub fn shared(&mut self, purpose: Purpose, operands: Words, make: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let is_stable = !operands.iter().any(|operand| matches!(operand, Operand::Fixed(_)));
        let Some(sharing) = self.sharing.as_mut().filter(|_| is_stable) else { return make(self) };
        let (cfg, here) = (sharing.cfg, sharing.place);
        let mut place = here;
        if let Some(&(result, block)) = sharing.known.get(&(purpose, operands)) {
            let age = result.register().map_or(0, |register| self.mir.units().len() - register.first.index());
            let encloses = |block| cfg.innermost_loop(block).is_none_or(|id| cfg.loop_contains(id, here));
            let was_hoisted = sharing.ends[block].hoisted > 0 && cfg.loop_depth(block) < cfg.loop_depth(here);
            let common = cfg.common_dominator(block, here);
            if encloses(common) && (age < MAX_AGE || was_hoisted) {
                if common == block {
                    return result;
                }
                // An offset that is wanted on two paths will likely be wanted on more.
                if matches!(purpose, Purpose::Offset { .. }) && cfg.innermost_loop(common) == cfg.innermost_loop(here) {
                    place = common;
                }
            }
        }
        let depths =
            operands.iter().filter_map(|operand| operand.register()).map(|register| self.mir[register.first].depth);
        let place = sharing.outermost_place(place, depths.max().unwrap_or(0));
        let result = self.emit_in(place, make);
        self.sharing.as_mut().expect("seen above").known.insert((purpose, operands), (result, place));
        result
    }

    /// For what depends on no value at all.
    pub(super) fn before_innermost_loop(&mut self, make: impl FnOnce(&mut Self)) {
        let Some(sharing) = &mut self.sharing else { return make(self) };
        let place = sharing.outermost_place(sharing.place, sharing.depth().saturating_sub(1));
        self.emit_in(place, make);
    }

    /// Moves what `make` emits to the end of an earlier block's body, if `place` is one.
    fn emit_in<T>(&mut self, place: Block, make: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.block().insts.len();
        let here = std::mem::replace(&mut self.sharing.as_mut().expect("selection shares").place, place);
        let result = make(self);
        let sharing = self.sharing.as_mut().expect("selection shares");
        sharing.place = here;
        if place != here {
            let end = &mut sharing.ends[place];
            let [earlier @ .., current] = &mut self.mir.blocks[..] else { unreachable!("a block was started") };
            let (at, count) = (end.inst as usize, current.insts.len() - first);
            earlier[end.block as usize].insts.splice(at..at, current.insts.drain(first..));
            end.inst += count as u32;
        }
        result
    }
}
