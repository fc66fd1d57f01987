//! The private arrays that are left: in vector registers if every index is uniform and they fit, else in scratch memory.

use gk_isa::{Action, Type};
use gk_ssa::{MemoryId, Value};

use super::address::Index;
use super::memory::{loaded_type, stored_type};
use super::{Location, Selector, width};
use crate::mir::{Bank, IndexedMove, Kind, Operand, OperandExt, Virtual, Words};
use crate::scratch::{self, Place};

impl Selector<'_> {
    /// They have their registers to themselves, so that no pass need know which of them an index names.
    pub(super) fn set_up_register_arrays(&mut self) {
        for &(memory, len) in &self.survey.register_arrays {
            let array = self.emit.new_register(Bank::Vector, len);
            self.emit.mir.update(array, |unit| unit.is_permanent = true);
            self.register_arrays.push((memory, array));
        }
    }

    fn register_array(&self, memory: MemoryId) -> Option<Virtual> {
        self.register_arrays.iter().find(|array| array.0 == memory).map(|array| array.1)
    }

    /// The element's register if the index is constant, or else the index in a scalar register.
    fn register_element(&mut self, array: Virtual, index: Value) -> Result<Virtual, Operand> {
        let index = self.word(index);
        match index.constant() {
            Some(constant) => Ok(array.part(constant.min(u64::from(array.width) - 1) as u8, 1)),
            None => Err(self.emit.in_scalar(Words::one(index)).low()),
        }
    }

    fn register_load(&mut self, array: Virtual, index: Value) -> Location {
        let word = self.emit.new_register(Bank::Vector, 1);
        match self.register_element(array, index) {
            Ok(element) => self.emit.copy(word, element.into()),
            Err(index) => self.emit.push_kind(Kind::Indexed(IndexedMove { array, index, word, is_store: false })),
        }
        Location::Words(word.into())
    }

    fn register_store(&mut self, array: Virtual, index: Value, value: Words) {
        match self.register_element(array, index) {
            Ok(element) => self.emit.copy(element, value.low()),
            Err(index) => {
                let word = self.emit.in_vector(value).register().expect("it is in one");
                self.emit.push_kind(Kind::Indexed(IndexedMove { array, index, word, is_store: true }));
            }
        }
    }

    /// Scratch memory interleaves the lanes word by word, so a wide element takes two accesses.
    fn private_place(&mut self, memory: MemoryId, index: Value, word: u32) -> Place<Virtual> {
        // A register part that wraps below zero would fail the hardware's range check, so only constants are split off.
        let index = match self.function.as_constant(index) {
            Some(constant) => Index::new(None, constant as i64),
            None => Index::new(Some(index), 0),
        };
        let bytes = self.array_bytes(memory, index).wrapping_add(4 * word);
        let offset = bytes & scratch::max_offset(self.target);
        let is_constant = index.base.is_none() && offset == bytes;
        let lane = if is_constant { Operand::None } else { self.array_register(memory, index, bytes - offset) };
        Place { lane, wave: Operand::None, offset }
    }

    pub(super) fn private_load(&mut self, inst: Value, memory: MemoryId) -> Location {
        let (element, index) = (self.function[memory].element, self.function[inst].args[0]);
        if let Some(array) = self.register_array(memory) {
            return self.register_load(array, index);
        }
        let ty = if element.size() < 4 { loaded_type(element, 1) } else { Type::U32 };
        let result = self.emit.new_register(Bank::Vector, width(element.value_type()));
        for word in 0..result.width {
            let place = self.private_place(memory, index, word.into());
            self.push_plain(
                scratch::access(self.target, Action::Load(ty), result.part(word, 1).into(), place),
                inst,
                1,
            );
        }
        Location::Words(result.into())
    }

    pub(super) fn private_store(&mut self, inst: Value, memory: MemoryId) -> Location {
        let (element, index) = (self.function[memory].element, self.function[inst].args[0]);
        if let Some(array) = self.register_array(memory) {
            let value = self.stored_words(inst, element);
            self.register_store(array, index, value);
            return Location::Nowhere;
        }
        let ty = if element.size() < 4 { stored_type(element, 1) } else { Type::U32 };
        for (word, &value) in (0..).zip(self.stored_words(inst, element).iter()) {
            let (place, data) = (self.private_place(memory, index, word), self.emit.in_vector(Words::one(value)));
            self.push_plain(scratch::access(self.target, Action::Store(ty), data, place), inst, 1);
        }
        Location::Nowhere
    }
}
