//! What every way of running a kernel shares: the [`Launch`] that goes in, the [`Stats`] that come out, and for the
//! simulators the order in which groups run and the limit on run length ([`schedule`]).

mod schedule;

use std::fmt;

pub use schedule::{Machine, Turn, schedule};

/// The steps that any launch may take without a wave ending.
pub const BASE_STEP_LIMIT: u64 = 500_000_000;
/// What each byte of the buffers adds to [`BASE_STEP_LIMIT`].
pub const STEPS_PER_BYTE: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The low bytes are passed, as many as the parameter has.
    Scalar(u64),
    /// Little-endian elements. The run changes them in place.
    Buffer(Vec<u8>),
}

impl Argument {
    /// A buffer's contents; nothing for a scalar.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Argument::Scalar(_) => &[],
            Argument::Buffer(bytes) => bytes,
        }
    }
}

pub struct Launch<'a> {
    pub groups: [u32; 3],
    /// In the order of the kernel's parameters.
    pub arguments: &'a mut [Argument],
    /// A simulator calls the run a runaway after this many steps in which no wave ended, so the size of the grid does
    /// not matter. A step is about the work of simulating one operation of one thread.
    pub step_limit: u64,
    /// Called many times a second during a long run.
    pub progress: Option<&'a mut dyn FnMut(Progress)>,
}

impl<'a> Launch<'a> {
    pub fn new(groups: [u32; 3], arguments: &'a mut [Argument]) -> Self {
        let bytes: u64 = arguments.iter().map(|argument| argument.bytes().len() as u64).sum();
        Launch { groups, arguments, step_limit: BASE_STEP_LIMIT + STEPS_PER_BYTE * bytes, progress: None }
    }

    pub fn group_count(&self) -> u64 {
        self.groups.iter().fold(1, |product, &count| product.saturating_mul(count.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub groups_done: u64,
    pub groups: u64,
}

/// What a run counted. A field that the way of running cannot know is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Once a wave, leaving out waits and hints.
    pub instructions: u64,
    /// A model: the sum of the waves' in-order issue times.
    pub cycles: u64,
    /// Read-modify-write operations, once a lane, as is the next.
    pub global_atomics: u64,
    pub shared_atomics: u64,
    /// Registers that the kernel declares, as is the next.
    pub vgprs: u32,
    pub sgprs: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    pub group: [u32; 3],
    pub local: [u32; 3],
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |id: [u32; 3]| match id {
            [x, 0, 0] => x.to_string(),
            [x, y, 0] => format!("({x}, {y})"),
            [x, y, z] => format!("({x}, {y}, {z})"),
        };
        write!(f, "thread {} of group {}", spell(self.local), spell(self.group))
    }
}

/// Where the `index`th element of a box lies, `x` fastest.
pub fn coordinates(index: u64, shape: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = shape.map(u64::from);
    [index % width, index / width % height, index / width / height].map(|coordinate| coordinate as u32)
}

/// The mask of the first `count` lanes, or of all 64.
#[inline]
pub fn first_lanes(count: u32) -> u64 {
    1u64.checked_shl(count).map_or(u64::MAX, |bit| bit - 1)
}

/// The lanes in a mask, lowest first.
#[inline]
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
