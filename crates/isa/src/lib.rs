//! AMD GPU targets and instructions.
//!
//! - [`Target`] describes a processor at one wave size.
//! - `table.rs` holds each instruction once, as an [`Opcode`] with its [`Info`] and its code on each [`Generation`].
//! - [`Inst`] is an instruction with its operands, over any kind of register. It can be shortened, verified and printed.
//! - [`encode`] and [`decode`] share the field positions in `layout.rs`; `dual.rs` adds dual-issue pairs.
//! - [`Waits`] and [`Hazards`] are the rules of timing, which the assembler meets and the emulator checks.

mod constant;
mod decode;
mod dual;
mod encode;
mod form;
mod hazards;
mod inst;
mod layout;
mod modifiers;
mod opcode;
mod print;
mod processor;
mod reg;
mod resolve;
mod table;
mod target;
mod uses;
mod verify;
mod waits;

pub use decode::{DecodeError, Decoded, decode};
pub use dual::{can_pair, encode_pair};
pub use encode::{encode, encode_immediate, set_branch_distance};
pub use hazards::{Hazards, Reading, Remedy, Rule};
pub use inst::{Inst, Label, Operand, Pending};
pub use modifiers::{Cache, Dpp, DppControl, Form, Modifiers, Sdwa, Select, Unused};
pub use opcode::{Action, AtomicOp, Bank, Class, Condition, Format, Info, Slot, Traits, Type};
pub use processor::{Generation, Processor, WaveSize};
pub use reg::Reg;
pub use table::Opcode;
pub use target::{DppFlavour, Target, TargetError};
pub use uses::{RegSet, Uses};
pub use verify::Illegal;
pub use waits::{Counter, Waits};
