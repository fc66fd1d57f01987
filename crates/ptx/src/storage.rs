//! A kernel's parameters and arrays: their declarations, and the limits on their size.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use gk_ssa::{Function, MemoryId, Origin, ParamKind, Scalar, Space, Table};

use crate::Error;
use crate::target::{ARGUMENT_BYTES, PRIVATE_BYTES_PER_THREAD, SHARED_BYTES_PER_GROUP};

/// The widest access, which ptxas makes from neighbouring ones where it knows the alignment.
const VECTOR_BYTES: u64 = 16;

/// A `shared` or private array that the kernel uses.
pub(crate) struct Array {
    pub(crate) memory: MemoryId,
    space: Space,
    bytes: u64,
    alignment: u64,
}

impl Array {
    pub(crate) fn name(&self) -> impl Display {
        fmt::from_fn(|f| write!(f, "$array{}", self.memory.into_raw().into_u32()))
    }

    pub(crate) fn declaration(&self) -> impl Display {
        let Array { space, bytes, alignment, .. } = *self;
        fmt::from_fn(move |f| write!(f, ".{} .align {alignment} .b8 {}[{bytes}]", state_space(space), self.name()))
    }
}

pub(crate) fn state_space(space: Space) -> &'static str {
    match space {
        Space::Global { .. } => "global",
        Space::Shared { .. } => "shared",
        Space::Private { .. } => "local",
    }
}

/// The type in which memory holds a scalar.
pub(crate) fn stored_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool | Scalar::U8 => "u8",
        Scalar::F16 => "u16",
        Scalar::I8 => "s8",
        Scalar::I16 => "s16",
        Scalar::I32 => "s32",
        Scalar::I64 => "s64",
        Scalar::U16 | Scalar::U32 | Scalar::U64 | Scalar::F32 | Scalar::F64 => scalar.name(),
    }
}

pub(crate) fn parameter_name(index: usize) -> impl Display {
    fmt::from_fn(move |f| write!(f, "$param{index}"))
}

pub(crate) fn parameter_list(function: &Function) -> impl Display {
    fmt::from_fn(|f| {
        function.params.iter().enumerate().try_for_each(|(index, param)| {
            let ty = match param.kind {
                ParamKind::Scalar(scalar) => stored_type(scalar),
                ParamKind::Buffer(_) => "u64",
            };
            write!(f, "{}\n    .param .{ty} {}", if index == 0 { "" } else { "," }, parameter_name(index))
        })
    })
}

pub(crate) struct Storage {
    /// The most aligned first. Each size is a multiple of its alignment, so this order needs no padding.
    pub(crate) arrays: Vec<Array>,
    pub(crate) shared_bytes: u32,
}

impl Storage {
    pub(crate) fn new(function: &Function) -> Result<Self, Error> {
        let mut is_used = Table::new(&function.memories, false);
        function.instructions().filter_map(|(_, inst)| function[inst].op.memory()).for_each(|id| is_used[id] = true);
        let mut arrays = Vec::new();
        for (memory, data) in function.memories.iter().filter(|&(memory, _)| is_used[memory]) {
            if let Space::Shared { len } | Space::Private { len } = data.space {
                let bytes = u64::from(len) * u64::from(data.element.size());
                let alignment = VECTOR_BYTES.min(1 << bytes.trailing_zeros());
                arrays.push(Array { memory, space: data.space, bytes, alignment });
            }
        }
        arrays.sort_by_key(|array| Reverse(array.alignment));

        let total = |what, limit, space: fn(&&Array) -> bool| {
            let largest = arrays.iter().filter(space).max_by_key(|array| array.bytes);
            let origin = largest.map_or(Origin::UNKNOWN, |array| function[array.memory].origin);
            within(what, arrays.iter().filter(space).map(|array| array.bytes).sum(), limit, origin)
        };
        let shared_bytes =
            total("shared memory", SHARED_BYTES_PER_GROUP, |array| matches!(array.space, Space::Shared { .. }))?;
        total("private memory", PRIVATE_BYTES_PER_THREAD, |array| matches!(array.space, Space::Private { .. }))?;
        within("arguments", function.argument_offsets().1.into(), ARGUMENT_BYTES, Origin::UNKNOWN)?;
        Ok(Storage { arrays, shared_bytes })
    }
}

fn within(what: &'static str, bytes: u64, limit: u32, origin: Origin) -> Result<u32, Error> {
    u32::try_from(bytes).ok().filter(|&bytes| bytes <= limit).ok_or(Error { what, bytes, limit, origin })
}
