//! Inputs for the kernels in `bench/kernels`, and their right answers, worked out apart from any GPU compiler.

mod assorted;
mod atomic;
mod later;
mod later_atomic;
mod plain;

use bytemuck::Pod;
use fastrand::Rng;
use gk_launch::Argument;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    /// Atomics and wave operations.
    Atomic,
    Plain,
    /// Plain kernels that were first measured before anything was tuned for them.
    Later,
    /// The same for atomics.
    LaterAtomic,
    /// Plain kernels of the kinds that gk finds hardest: narrow types, private arrays and 64-bit arithmetic.
    Assorted,
}

pub struct Entry {
    pub name: &'static str,
    pub set: Set,
    make: fn(&mut Inputs) -> Case,
}

macro_rules! entries {
    ($($set:ident in $module:ident: $($name:ident)*;)*) => {
        &[$($(Entry { name: stringify!($name), set: Set::$set, make: $module::$name },)*)*]
    };
}

pub const ALL: &[Entry] = entries! {
    Atomic in atomic: sum extent dot compact allocate histogram bit_lengths group_sum wave_spread;
    Plain in plain: saxpy matmul blur mandelbrot spmv search bitonic bucket;
    Later in later: transpose gemv convolve nbody tree_sum prefix_sum crc standardize collatz gcd nearest median life
        newton parse permute;
    LaterAtomic in later_atomic: count_above moments segment_max radix_counts class_means row_sums close_pairs quantize
        group_flags partition;
    Assorted in assorted: byte_dot half_dot luma mix_audio swap_bytes derivative knapsack insertion edit_distance
        perceptron cordic sponge mod_power;
};

impl Entry {
    pub fn case(&self, wave_size: u32) -> Case {
        (self.make)(&mut Inputs { rng: Rng::with_seed(1), wave_size: wave_size as usize })
    }
}

/// Is given the arguments after the run.
type Check = Box<dyn Fn(&[Argument]) -> bool>;

pub struct Case {
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    pub arguments: Vec<Argument>,
    pub is_right: Check,
}

/// How many threads a case has, unless it says otherwise.
const THREADS: usize = 1024;

impl Case {
    fn checked(arguments: impl Into<Vec<Argument>>, is_right: impl Fn(&[Argument]) -> bool + 'static) -> Self {
        Case { groups: [4, 1, 1], group_size: [256, 1, 1], arguments: arguments.into(), is_right: Box::new(is_right) }
    }

    /// The first argument must end up as `expected`.
    fn new<T: Pod + PartialEq>(arguments: impl Into<Vec<Argument>>, expected: Vec<T>) -> Self {
        Case::checked(arguments, move |results| elements::<T>(&results[0]) == expected)
    }

    /// In a square of groups, each 16 by 16.
    fn tiled(self, side: u32) -> Self {
        Case { groups: [side, side, 1], group_size: [16, 16, 1], ..self }
    }
}

struct Inputs {
    rng: Rng,
    wave_size: usize,
}

impl Inputs {
    fn list<T>(&mut self, len: usize, mut element: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        (0..len).map(|_| element(&mut self.rng)).collect()
    }

    fn words(&mut self, len: usize) -> Vec<u32> {
        self.list(len, |rng| rng.u32(..))
    }

    /// Quarters, so that sums and products are exact in any order.
    fn quarters(&mut self, len: usize) -> Vec<f32> {
        self.list(len, |rng| f32::from(rng.i8(-8..=8)) / 4.0)
    }
}

fn buffer<T: Pod>(elements: &[T]) -> Argument {
    Argument::Buffer(bytemuck::cast_slice(elements).to_vec())
}

fn zeros<T>(len: usize) -> Argument {
    Argument::Buffer(vec![0; len * size_of::<T>()])
}

fn number(value: usize) -> Argument {
    Argument::Scalar(value as u64)
}

fn float(value: f32) -> Argument {
    Argument::Scalar(value.to_bits().into())
}

fn elements<T: Pod>(argument: &Argument) -> Vec<T> {
    bytemuck::pod_collect_to_vec(argument.bytes())
}

fn wrapping_sum(words: &[u32]) -> u32 {
    words.iter().fold(0, |sum, &word| sum.wrapping_add(word))
}

/// A row-major table.
fn table<T>(width: usize, height: usize, element: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..width * height).map(|i| element(i % width, i / width)).collect()
}
