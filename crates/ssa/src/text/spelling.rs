//! How operations, literals and names are written, in both directions.

use std::fmt::{self, Display, Write};

use crate::{
    AtomicOp, Axis, BinaryOp, Builtin, Comparison, MemoryId, Op, OpaqueRule, Ordering, Strategy, Type, UnaryOp, eval,
};

const PLAIN: &[(Op, &str)] = &[
    (Op::Builtin(Builtin::LaneId), "lane_id"),
    (Op::Builtin(Builtin::WaveId), "wave_id"),
    (Op::Builtin(Builtin::WaveSize), "wave_size"),
    (Op::Copy, "copy"),
    (Op::RequireUniform, "require_uniform"),
    (Op::AssumeUniform, "assume_uniform"),
    (Op::Fma, "fma"),
    (Op::Select, "select"),
    (Op::Barrier, "barrier"),
    (Op::Ballot, "ballot"),
    (Op::Any, "any"),
    (Op::All, "all"),
    (Op::Elect, "elect"),
    (Op::ReadFirst, "read_first"),
    (Op::ReadLane, "read_lane"),
    (Op::Shuffle, "shuffle"),
];

const ATOMICS: &[(AtomicOp, &str)] = &[
    (AtomicOp::Swap, "swap"),
    (AtomicOp::Inc, "inc"),
    (AtomicOp::Dec, "dec"),
    (AtomicOp::CompareSwap, "cas"),
    (AtomicOp::Load, "load"),
    (AtomicOp::Store, "store"),
];

fn name_in<T: PartialEq>(table: &[(T, &'static str)], item: T) -> Option<&'static str> {
    table.iter().find(|row| row.0 == item).map(|row| row.1)
}

fn named_in<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|row| row.1 == name).map(|row| row.0)
}

/// The mnemonic, without any memory.
impl Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Op::Builtin(Builtin::LocalId(axis)) => write!(f, "local_id.{axis}"),
            Op::Builtin(Builtin::GroupId(axis)) => write!(f, "group_id.{axis}"),
            Op::Builtin(Builtin::GroupCount(axis)) => write!(f, "group_count.{axis}"),
            Op::Unary(op) => op.fmt(f),
            Op::Binary(op) => op.fmt(f),
            Op::Compare(comparison) => comparison.fmt(f),
            Op::Load(_) => f.write_str("load"),
            Op::Store(_) => f.write_str("store"),
            Op::Atomic(AtomicOp::Update(op), _, Ordering::Relaxed) => write!(f, "atomic.{op}"),
            Op::Atomic(op, _, Ordering::Relaxed) => write!(f, "atomic.{}", name_in(ATOMICS, op).unwrap_or_default()),
            Op::Atomic(op, memory, ordering) => write!(f, "{}.{ordering}", Op::Atomic(op, memory, Ordering::Relaxed)),
            Op::Fence(ordering) => write!(f, "fence.{ordering}"),
            Op::Reduce(op, Strategy::Auto) => write!(f, "reduce.{op}"),
            Op::Reduce(op, strategy) => write!(f, "reduce.{op}.{strategy}"),
            Op::Scan(op, Strategy::Auto) => write!(f, "scan.{op}"),
            Op::Scan(op, strategy) => write!(f, "scan.{op}.{strategy}"),
            Op::Opaque(rule) => write!(f, "opaque.{rule}"),
            op => match name_in(PLAIN, op) {
                Some(name) => f.write_str(name),
                None => write!(f, "{op:?}"),
            },
        }
    }
}

/// `memory` is the one that follows the mnemonic, if any does.
pub(super) fn operation(mnemonic: &str, memory: Option<MemoryId>) -> Option<Op> {
    let parts: Vec<&str> = mnemonic.splitn(3, '.').collect();
    let strategy = || parts.get(2).map_or(Some(Strategy::Auto), |name| Strategy::from_name(name));
    let ordering = || parts.get(2).map_or(Some(Ordering::Relaxed), |name| Ordering::from_name(name));
    Some(match (&parts[..], memory) {
        (["load"], Some(memory)) => Op::Load(memory),
        (["store"], Some(memory)) => Op::Store(memory),
        (["atomic", name, ..], Some(memory)) => {
            let op = named_in(ATOMICS, name).or(BinaryOp::from_name(name).map(AtomicOp::Update))?;
            Op::Atomic(op, memory, ordering()?)
        }
        (["local_id", axis], None) => Op::Builtin(Builtin::LocalId(Axis::from_name(axis)?)),
        (["group_id", axis], None) => Op::Builtin(Builtin::GroupId(Axis::from_name(axis)?)),
        (["group_count", axis], None) => Op::Builtin(Builtin::GroupCount(Axis::from_name(axis)?)),
        (["fence", ordering], None) => Op::Fence(Ordering::from_name(ordering)?),
        (["reduce", op, ..], None) => Op::Reduce(BinaryOp::from_name(op)?, strategy()?),
        (["scan", op, ..], None) => Op::Scan(BinaryOp::from_name(op)?, strategy()?),
        (["opaque", rule], None) => Op::Opaque(OpaqueRule::from_name(rule)?),
        ([name], None) => (BinaryOp::from_name(name).map(Op::Binary))
            .or_else(|| Comparison::from_name(name).map(Op::Compare))
            .or_else(|| UnaryOp::from_name(name).map(Op::Unary))
            .or_else(|| named_in(PLAIN, name))?,
        _ => return None,
    })
}

/// The type of a literal that states none.
pub(super) fn default_type(literal: &str) -> Type {
    match literal {
        "true" | "false" => Type::Bool,
        _ if literal.starts_with("0x") || literal == "undef" || literal.parse::<i128>().is_ok() => Type::I32,
        _ => Type::F32,
    }
}

/// A hexadecimal literal gives the bits themselves, of a float too.
pub(super) fn literal_bits(literal: &str, ty: Type) -> Option<u64> {
    if let Some(digits) = literal.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= ty.mask());
    }
    match ty {
        Type::Bool => literal.parse::<bool>().ok().map(u64::from),
        Type::F32 => literal.parse::<f32>().ok().map(|value| value.to_bits().into()),
        Type::F64 => literal.parse::<f64>().ok().map(f64::to_bits),
        Type::I32 | Type::I64 => {
            let range = -(1i128 << (ty.bits() - 1))..1 << ty.bits();
            literal.parse::<i128>().ok().filter(|value| range.contains(value)).map(|value| value as u64)
        }
        Type::Void | Type::Opaque => None,
    }
}

pub(super) fn literal(bits: u64, ty: Type) -> String {
    match ty {
        Type::Bool => (bits != 0).to_string(),
        Type::F32 if !f32::from_bits(bits as u32).is_nan() => format!("{:?}", f32::from_bits(bits as u32)),
        Type::F64 if !f64::from_bits(bits).is_nan() => format!("{:?}", f64::from_bits(bits)),
        Type::I32 | Type::I64 if eval::signed(ty, bits).unsigned_abs() <= 1 << 24 => eval::signed(ty, bits).to_string(),
        _ => format!("{bits:#x}"),
    }
}

pub(super) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.')
}

/// A name, in quotes if it needs them. `\u{22}` is the one kind of escape.
pub(super) struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() && self.0.chars().all(is_name_character) {
            return f.write_str(self.0);
        }
        f.write_char('"')?;
        for c in self.0.chars() {
            if c.is_control() || matches!(c, '"' | '\\') { c.escape_unicode().fmt(f)? } else { f.write_char(c)? }
        }
        f.write_char('"')
    }
}

/// What stands between a name's quotes, without its escapes.
pub(super) fn unescape(quoted: &str) -> Option<String> {
    let mut pieces = quoted.split('\\');
    let mut name = pieces.next()?.to_owned();
    for piece in pieces {
        let (digits, rest) = piece.strip_prefix("u{")?.split_once('}')?;
        name.push(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?);
        name.push_str(rest);
    }
    Some(name)
}
