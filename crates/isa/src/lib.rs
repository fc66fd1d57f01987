//! AMD GPU targets and instructions.
//!
//! - [`Target`] describes a processor at one wave size.
//! - `table.rs` holds each instruction once, as an [`Opcode`] with its [`Info`] and its code on each [`Generation`].
//! - [`Inst`] is an instruction with its operands, over any kind of register.

mod constant;
mod decode;
mod dual;
mod encode;
mod form;
mod inst;
mod layout;
mod modifiers;
mod opcode;
mod print;
mod reg;
mod table;
mod target;
mod verify;
mod waits;

pub use decode::{DecodeError, Decoded, decode};
pub use dual::{can_pair, encode_pair};
pub use encode::{encode, set_branch_distance};
pub use inst::{Inst, Label, Operand, Pending};
pub use modifiers::{Cache, Dpp, DppControl, Form, Modifiers, Sdwa, Select, Unused};
pub use opcode::{Action, AtomicOp, Bank, Class, Condition, Format, Info, Slot, Traits, Type};
pub use reg::Reg;
pub use table::Opcode;
pub use target::{DppFlavour, Generation, Processor, Target, TargetError, WaveSize};
pub use verify::Illegal;
pub use waits::{Counter, Waits};
