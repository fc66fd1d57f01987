//! Instructions that reach scratch memory, which holds private arrays and spilled registers.

use gk_isa::{Action, Class, Inst, Opcode, Operand, Reg, Target};

/// Where targets without architected scratch keep its buffer resource, throughout the kernel.
const RESOURCE: Reg = Reg::sgpr(0, 4);

/// An address in the thread's scratch memory: a constant, and at most one of two registers.
pub(crate) struct Place<R> {
    pub lane: Operand<R>,
    /// In the unit that [`wave_offset`] gives.
    pub wave: Operand<R>,
    pub offset: u32,
}

fn class(target: Target) -> Class {
    if target.has_architected_scratch() { Class::Scratch } else { Class::Buffer }
}

/// One less than a power of two.
pub(crate) fn max_offset(target: Target) -> u32 {
    *target.offsets(class(target)).end() as u32
}

/// What a scalar register must hold to move each lane's address by so many bytes. A buffer's is added after the lanes
/// are interleaved.
pub(crate) fn wave_offset(target: Target, bytes: u32) -> u32 {
    if target.has_architected_scratch() { bytes } else { bytes * target.lanes() }
}

/// `data` is what a load writes or a store reads.
pub(crate) fn access<R: Copy>(target: Target, action: Action, data: Operand<R>, place: Place<R>) -> Inst<R> {
    let opcode = Opcode::memory(class(target), action, false).expect("scratch memory has every size up to a word");
    let (result, data) = if let Action::Load(_) = action { (data, Operand::None) } else { (Operand::None, data) };
    let sources = match place.wave {
        wave if target.has_architected_scratch() => [place.lane, data, wave, Operand::None],
        Operand::None => [place.lane, data, Operand::Fixed(RESOURCE), Operand::Const(0)],
        wave => [place.lane, data, Operand::Fixed(RESOURCE), wave],
    };
    Inst::new(opcode, &[result], &sources).with_offset(place.offset as i32)
}
