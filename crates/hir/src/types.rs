//! Types, and sets of scalar types.

use std::fmt;

use gk_ssa::Scalar;

use crate::{Body, Node, NodeId};

/// During inference, `S` is a scalar type that may not be known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty<S = Scalar> {
    /// An error has been reported. It fits any use, so that no further error follows.
    Error,
    /// Of `break`, `continue` and `return`.
    Never,
    Unit,
    Scalar(S),
    Buffer {
        element: S,
        mutable: bool,
    },
    Array {
        element: S,
        length: u32,
    },
}

impl<S> Ty<S> {
    #[inline]
    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Ty<T> {
        match self {
            Ty::Error => Ty::Error,
            Ty::Never => Ty::Never,
            Ty::Unit => Ty::Unit,
            Ty::Scalar(scalar) => Ty::Scalar(convert(scalar)),
            Ty::Buffer { element, mutable } => Ty::Buffer { element: convert(element), mutable },
            Ty::Array { element, length } => Ty::Array { element: convert(element), length },
        }
    }

    #[inline]
    pub fn scalar(self) -> Option<S> {
        if let Ty::Scalar(scalar) = self { Some(scalar) } else { None }
    }
}

impl Ty {
    /// A written type, unless it is an array's, whose length takes evaluating.
    pub(crate) fn written(body: &Body, id: NodeId) -> Ty {
        match body[id] {
            Node::ScalarType { scalar, .. } => Ty::Scalar(scalar),
            Node::BufferType { element, mutable } => Ty::Buffer { element, mutable },
            _ => Ty::Error,
        }
    }
}

impl<S: fmt::Display> fmt::Display for Ty<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Error => f.write_str("{unknown}"),
            Ty::Never => f.write_str("!"),
            Ty::Unit => f.write_str("()"),
            Ty::Scalar(scalar) => scalar.fmt(f),
            Ty::Buffer { element, mutable } => write!(f, "&{}[{element}]", if *mutable { "mut " } else { "" }),
            Ty::Array { element, length } => write!(f, "[{element}; {length}]"),
        }
    }
}

/// All that a caller needs to know of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub params: Vec<Ty>,
    pub result: Ty,
    /// False if a syntax error may have cost it a parameter or its result.
    pub is_whole: bool,
}

impl Signature {
    pub fn of(built: &crate::Built) -> Self {
        let body = &*built.body;
        let param = |&id| body.binding(id).and_then(|param| param.ty).map_or(Ty::Error, |ty| Ty::written(body, ty));
        let block_start = built.source_map[body.root].start();
        Signature {
            params: body[body.params].iter().map(param).collect(),
            result: body.result.map_or(Ty::Unit, |ty| Ty::written(body, ty)),
            is_whole: built.errors.iter().all(|error| error.at.start() > block_start),
        }
    }
}

/// A set of scalar types, as bits in the order of `PREFERENCE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalars(u16);

/// A literal that nothing else decides takes the first of these that it can.
const PREFERENCE: [Scalar; 12] = {
    use Scalar::*;
    [U32, I32, F32, U64, I64, F64, U16, I16, F16, U8, I8, Bool]
};

/// Each scalar's bit.
const BITS: [u16; PREFERENCE.len()] = {
    let (mut bits, mut rank) = ([0; PREFERENCE.len()], 0);
    while rank < PREFERENCE.len() {
        bits[PREFERENCE[rank] as usize] = 1 << rank;
        rank += 1;
    }
    bits
};

impl Scalars {
    pub const BOOL: Self = Self::of(&[Scalar::Bool]);
    /// The arithmetic integers.
    pub const INTEGER: Self = Self::of(&[Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64]);
    pub const FLOAT: Self = Self::of(&[Scalar::F32, Scalar::F64]);
    pub const NUMBER: Self = Self::INTEGER.or(Self::FLOAT);
    pub const BITWISE: Self = Self::INTEGER.or(Self::BOOL);
    pub const ANY_INTEGER: Self = Self::INTEGER.or(Self::of(&[Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16]));
    pub const ANY_FLOAT: Self = Self::FLOAT.or(Self::of(&[Scalar::F16]));
    pub const SIGNED: Self = Self::of(&[Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64]);
    pub const STORAGE: Self = Self::of(&[Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16, Scalar::F16]);
    pub const ALL: Self = Self::NUMBER.or(Self::STORAGE).or(Self::BOOL);

    #[inline]
    pub const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [] => Scalars(0),
            [first, rest @ ..] => Self::single(*first).or(Self::of(rest)),
        }
    }

    #[inline]
    pub(crate) const fn single(scalar: Scalar) -> Self {
        Scalars(BITS[scalar as usize])
    }

    #[inline]
    pub const fn or(self, other: Self) -> Self {
        Scalars(self.0 | other.0)
    }

    #[inline]
    pub(crate) const fn and(self, other: Self) -> Self {
        Scalars(self.0 & other.0)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, scalar: Scalar) -> bool {
        !self.and(Self::single(scalar)).is_empty()
    }

    #[inline]
    pub(crate) fn is_within(self, other: Self) -> bool {
        self.and(other) == self
    }

    /// Integers first, then floats.
    pub fn members(self) -> impl Iterator<Item = Scalar> {
        [Self::ANY_INTEGER, Self::ANY_FLOAT, Self::BOOL].into_iter().flat_map(move |class| self.and(class).iter())
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Scalar> {
        PREFERENCE.into_iter().filter(move |&scalar| self.contains(scalar))
    }

    /// The member that a literal takes when nothing else decides. The set must have one.
    #[inline]
    pub(crate) fn preferred(self) -> Scalar {
        PREFERENCE[self.0.trailing_zeros() as usize]
    }
}

/// As a list in prose.
impl fmt::Display for Scalars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.iter().count();
        for (index, scalar) in self.members().enumerate() {
            let separator = if index + 1 == count { " or " } else { ", " };
            write!(f, "{}`{scalar}`", if index == 0 { "" } else { separator })?;
        }
        Ok(())
    }
}

/// The least and the greatest value of an integer type or of `bool`.
pub(crate) fn integer_bounds(scalar: Scalar) -> (i128, i128) {
    let count = if scalar == Scalar::Bool { 2 } else { 1i128 << (8 * scalar.size()) };
    if scalar.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
}

/// The number that these bits stand for.
pub(crate) fn integer_value(scalar: Scalar, bits: u64) -> i128 {
    if scalar.is_signed() { gk_ssa::eval::signed(scalar.value_type(), bits).into() } else { bits.into() }
}

pub(crate) fn integer_bits(scalar: Scalar, value: i128) -> u64 {
    value as u64 & scalar.value_type().mask()
}
