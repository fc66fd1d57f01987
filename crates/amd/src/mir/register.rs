//! Virtual registers, and the operands made of them.

use std::ops::{Deref, Index, IndexMut};

use gk_isa::Reg;

use super::Mir;

pub(crate) type Operand = gk_isa::Operand<Virtual>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bank {
    Scalar,
    Vector,
}

/// 32 bits of a virtual register. Liveness is per unit, so parts of a register can be written and die by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Unit(u32);

impl Unit {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A virtual register, or consecutive units of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Virtual {
    pub first: Unit,
    pub width: u8,
    pub bank: Bank,
}

impl Virtual {
    #[inline]
    pub fn units(self) -> impl Iterator<Item = Unit> + Clone {
        (self.first.0..self.first.0 + u32::from(self.width)).map(Unit)
    }

    #[inline]
    pub fn part(self, offset: u8, width: u8) -> Virtual {
        Virtual { first: Unit(self.first.0 + u32::from(offset)), width, ..self }
    }

    pub fn offset_of(self, unit: Unit) -> u8 {
        (unit.0 - self.first.0) as u8
    }

    pub fn is_vector(self) -> bool {
        self.bank == Bank::Vector
    }
}

impl From<Virtual> for Operand {
    fn from(register: Virtual) -> Self {
        Operand::Reg(register)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct UnitData {
    /// The whole register that the unit is part of.
    pub register: Virtual,
    /// How many loops are around the place that defines it.
    pub depth: u32,
    pub is_input: bool,
    /// Has a physical register to itself throughout, as one must that is written in inactive lanes too.
    pub is_permanent: bool,
    /// Sharing a register with this unit would save a copy, or allow a shorter encoding.
    pub prefers: Option<Unit>,
}

#[derive(Clone)]
pub(crate) struct UnitMap<T>(Vec<T>);

impl<T> UnitMap<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        UnitMap(Vec::with_capacity(capacity))
    }
}

impl<T> FromIterator<T> for UnitMap<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        UnitMap(entries.into_iter().collect())
    }
}

impl<T> Index<Unit> for UnitMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, unit: Unit) -> &T {
        &self.0[unit.index()]
    }
}

impl<T> IndexMut<Unit> for UnitMap<T> {
    #[inline]
    fn index_mut(&mut self, unit: Unit) -> &mut T {
        &mut self.0[unit.index()]
    }
}

impl Mir {
    pub(crate) fn new_register(&mut self, bank: Bank, width: u8, depth: u32) -> Virtual {
        let register = Virtual { first: Unit(self.units.0.len() as u32), width, bank };
        let data = UnitData { register, depth, is_input: false, is_permanent: false, prefers: None };
        self.units.0.extend(std::iter::repeat_n(data, width.into()));
        register
    }

    pub(crate) fn units(&self) -> impl ExactSizeIterator<Item = Unit> + use<> {
        (0..self.units.0.len() as u32).map(Unit)
    }

    pub(crate) fn registers(&self) -> impl Iterator<Item = Virtual> {
        self.units().map(|unit| (unit, self[unit].register)).filter(|(unit, whole)| whole.first == *unit).map(|it| it.1)
    }

    pub(crate) fn unit_map<T: Clone>(&self, initial: T) -> UnitMap<T> {
        UnitMap(vec![initial; self.units.0.len()])
    }

    pub(crate) fn update(&mut self, register: Virtual, change: impl Fn(&mut UnitData)) {
        register.units().for_each(|unit| change(&mut self.units[unit]));
    }

    /// The two words as one operand, if they already lie side by side.
    pub(crate) fn joined(&self, words: Words) -> Option<Operand> {
        match words.0 {
            [only, Operand::None] => Some(only),
            [Operand::Const(low), Operand::Const(high)] => Some(Operand::Const(low | high << 32)),
            [Operand::Reg(low), Operand::Reg(high)] if low.part(1, 1) == high => {
                let whole = self[low.first].register;
                let is_pair = whole == self[high.first].register && whole.offset_of(low.first).is_multiple_of(2);
                is_pair.then_some(low.part(0, 2).into())
            }
            [Operand::Fixed(low), Operand::Fixed(high)] if low.part(1, 1) == high => {
                Some(Operand::Fixed(low.part(0, 2)))
            }
            _ => None,
        }
    }
}

impl Index<Unit> for Mir {
    type Output = UnitData;

    #[inline]
    fn index(&self, unit: Unit) -> &UnitData {
        &self.units[unit]
    }
}

pub(crate) trait OperandExt: Copy {
    fn register(self) -> Option<Virtual>;

    fn is_vector(self) -> bool {
        self.register().is_some_and(Virtual::is_vector)
    }
}

impl OperandExt for Operand {
    #[inline]
    fn register(self) -> Option<Virtual> {
        if let Operand::Reg(register) = self { Some(register) } else { None }
    }
}

/// A value as one or two 32-bit operands, low first. Keeping them apart makes extending and narrowing free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Words([Operand; 2]);

impl Words {
    pub fn one(word: impl Into<Operand>) -> Self {
        Words([word.into(), Operand::None])
    }

    pub fn two(low: Operand, high: Operand) -> Self {
        Words([low, high])
    }

    /// Takes an operand of one or two words apart.
    pub fn split(operand: Operand, width: u8) -> Self {
        let word = |index: u8| match operand {
            _ if index == width => Operand::None,
            Operand::Reg(register) => register.part(index, 1).into(),
            Operand::Fixed(register) => Operand::Fixed(Reg::part(register, index, 1)),
            Operand::Const(bits) => Operand::Const(bits >> (32 * index) & 0xffff_ffff),
            Operand::None | Operand::Label(_) => operand,
        };
        Words([word(0), word(1)])
    }

    pub fn low(self) -> Operand {
        self.0[0]
    }

    pub fn high(self) -> Operand {
        self.0[1]
    }

    pub fn is_wide(self) -> bool {
        !self.0[1].is_none()
    }

    pub fn width(self) -> u8 {
        1 + u8::from(self.is_wide())
    }

    pub fn is_vector(self) -> bool {
        self.0[0].is_vector() || self.0[1].is_vector()
    }

    pub fn map(self, mut map: impl FnMut(Operand) -> Operand) -> Self {
        self.zip(self, |word, _| map(word))
    }

    pub fn zip(self, other: Words, mut combine: impl FnMut(Operand, Operand) -> Operand) -> Self {
        let low = combine(self.low(), other.low());
        Words([low, if self.is_wide() { combine(self.high(), other.high()) } else { Operand::None }])
    }
}

impl Deref for Words {
    type Target = [Operand];

    fn deref(&self) -> &[Operand] {
        &self.0[..self.width().into()]
    }
}

impl From<Virtual> for Words {
    fn from(register: Virtual) -> Self {
        Words::split(register.into(), register.width)
    }
}

pub(crate) fn physical(bank: Bank, number: u32, width: u8) -> Reg {
    match bank {
        Bank::Scalar => Reg::sgpr(number, width),
        Bank::Vector => Reg::vgpr(number, width),
    }
}
