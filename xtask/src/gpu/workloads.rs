//! Inputs for the benchmark kernels, large enough to fill a card and to overflow its caches.

use fastrand::Rng;
use gk::Argument::{self, Buffer, Scalar};

const GROUP: u32 = 256;
/// The elements of most inputs.
const N: u32 = 1 << 26;
const SIDE: u32 = N.isqrt();
/// The grid of a kernel that strides over its input: a few times what a large card holds at once.
const STRIDING_GROUPS: u32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Many threads update few elements.
    Contended,
    Ordinary,
}

pub struct Workload {
    /// Under `bench/`, without `.gk` or `.hip`.
    pub path: &'static str,
    pub kind: Kind,
    /// What `cub.cu` calls the same job. Its input is the second argument, and its result the first.
    pub cub: Option<&'static str>,
    /// An argument whose contents depend on the order in which threads run.
    pub unordered: Option<usize>,
    pub inputs: fn(&mut Rng) -> Inputs,
}

impl Workload {
    pub fn name(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }
}

pub struct Inputs {
    pub groups: [u32; 3],
    pub arguments: Vec<Argument>,
}

const fn contended(path: &'static str, inputs: fn(&mut Rng) -> Inputs) -> Workload {
    Workload { path, kind: Kind::Contended, cub: None, unordered: None, inputs }
}

const fn ordinary(path: &'static str, inputs: fn(&mut Rng) -> Inputs) -> Workload {
    Workload { kind: Kind::Ordinary, ..contended(path, inputs) }
}

pub const WORKLOADS: &[Workload] = &[
    Workload { cub: Some("sum"), ..contended("kernels/sum", |rng| each(N, [zeros(1), random(rng, N), count(N)])) },
    Workload {
        cub: Some("sum"),
        ..contended("cuda/strided_sum", |rng| striding([zeros(1), random(rng, N), count(N)]))
    },
    Workload {
        cub: Some("histogram"),
        ..contended("kernels/histogram", |rng| striding([zeros(256), pixels(rng, 4 * N), count(4 * N)]))
    },
    contended("kernels/extent", |rng| striding([zeros(1), zeros(1), random(rng, N), count(N)])),
    contended("kernels/dot", |rng| striding([zeros(1), quarters(rng, N), quarters(rng, N), count(N)])),
    Workload {
        unordered: Some(1),
        ..contended("kernels/compact", |rng| each(N, [zeros(1), zeros(N), random(rng, N), count(N)]))
    },
    Workload {
        unordered: Some(1),
        ..contended("kernels/allocate", |rng| each(N, [zeros(1), zeros(N), words(N, |_| rng.u32(1..32)), count(N)]))
    },
    contended("kernels/bit_lengths", |rng| each(N, [zeros(33), words(N, |_| rng.u32(..) >> rng.u32(..32))])),
    contended("kernels/group_sum", |rng| each(N, [zeros(N / GROUP), random(rng, N)])),
    ordinary("kernels/wave_spread", |rng| each(N, [zeros(N), random(rng, N)])),
    ordinary("kernels/saxpy", |rng| each(N, [quarters(rng, N), quarters(rng, N), float(2.5), count(N)])),
    ordinary("kernels/matmul", |rng| {
        let side = 2048;
        square(side, [zeros(side * side), quarters(rng, side * side), quarters(rng, side * side), count(side)])
    }),
    ordinary("kernels/blur", |rng| {
        square(SIDE, [zeros(N), words(N, |_| rng.f32().to_bits()), count(SIDE), count(SIDE)])
    }),
    ordinary("kernels/mandelbrot", |_| {
        square(4096, [zeros(4096 * 4096), count(4096), float(3.0 / 4096.0), count(256)])
    }),
    ordinary("kernels/spmv", sparse_product),
    ordinary("kernels/search", |rng| {
        let (len, keys) = (1 << 20, N / 4);
        each(keys, [zeros(keys), words(len, |index| 3 * index), words(keys, |_| rng.u32(..3 * len)), count(len)])
    }),
    ordinary("kernels/bitonic", |rng| each(N / 4, [random(rng, N / 4)])),
    ordinary("kernels/bucket", |rng| each(N, [zeros(N), random(rng, 2 * N), count(997)])),
    ordinary("kernels/transpose", |rng| square(SIDE, [zeros(N), quarters(rng, N), count(SIDE), count(SIDE)])),
    ordinary("kernels/gemv", |rng| {
        let (rows, columns) = (N / 256, 256);
        each(rows, [quarters(rng, rows), quarters(rng, N), quarters(rng, columns), count(rows), count(columns)])
    }),
    ordinary("kernels/convolve", |rng| square(SIDE, [zeros(N / 4), pixels(rng, N), count(SIDE), count(SIDE)])),
    ordinary("kernels/nbody", |rng| each(N / 64, [zeros(3 * N / 64), quarters(rng, N / 16), count(1024)])),
    ordinary("kernels/tree_sum", |rng| each(N, [zeros(N / GROUP), quarters(rng, N), count(N)])),
    ordinary("kernels/prefix_sum", |rng| each(N, [zeros(N), random(rng, N)])),
    ordinary("kernels/crc", |rng| each(N / 16, [zeros(N / 16), random(rng, N), count(64)])),
    ordinary("kernels/standardize", |rng| each(N / 32, [zeros(N / 32 * 24), quarters(rng, N / 32 * 24)])),
    ordinary("kernels/collatz", |_| each(N / 16, [zeros(N / 16), count(1000)])),
    ordinary("kernels/gcd", |rng| each(N / 4, [zeros(N / 4), random(rng, N / 4), random(rng, N / 4)])),
    ordinary("kernels/nearest", |rng| {
        each(N / 16, [zeros(N / 16), quarters(rng, N / 16 * 6), quarters(rng, 32 * 6), count(32), count(6)])
    }),
    ordinary("kernels/median", |rng| each(N, [zeros(N), random(rng, N + 6)])),
    ordinary("kernels/life", |rng| {
        square(SIDE, [zeros(N / 4), words(N / 4, |_| rng.u32(..) & 0x0101_0101), count(SIDE), count(SIDE)])
    }),
    ordinary("kernels/newton", |rng| {
        let cubes = (0..N / 4).flat_map(|_| (0.5 + rng.f64() * 500.0).to_le_bytes());
        striding([zeros(N / 2), Buffer(cubes.collect()), count(N / 4)])
    }),
    ordinary("kernels/parse", |rng| {
        let text = (0..2 * N).map(|_| b"01234567890123456789012345  --- \n"[rng.usize(..33)]);
        each(N / 16, [zeros(N / 16), Buffer(text.collect())])
    }),
    ordinary("kernels/permute", |rng| {
        each(N / 4, [zeros(N / 4), quarters(rng, N / 4), count(250), count(255), count(260)])
    }),
];

fn sparse_product(rng: &mut Rng) -> Inputs {
    let (rows, mut entries) = (N / 16, 0);
    let starts = words(rows + 1, |row| {
        entries += if row == 0 { 0 } else { rng.u32(..=16) };
        entries
    });
    let columns = words(entries, |_| rng.u32(..rows));
    each(rows, [zeros(rows), starts, columns, quarters(rng, entries), quarters(rng, rows), count(rows)])
}

/// One thread for each element.
fn each(elements: u32, arguments: impl Into<Vec<Argument>>) -> Inputs {
    Inputs { groups: [elements / GROUP, 1, 1], arguments: arguments.into() }
}

fn striding(arguments: impl Into<Vec<Argument>>) -> Inputs {
    each(STRIDING_GROUPS * GROUP, arguments)
}

fn square(side: u32, arguments: impl Into<Vec<Argument>>) -> Inputs {
    let tiles = side / GROUP.isqrt();
    Inputs { groups: [tiles, tiles, 1], arguments: arguments.into() }
}

fn count(value: u32) -> Argument {
    Scalar(value.into())
}

fn float(value: f32) -> Argument {
    count(value.to_bits())
}

fn words(len: u32, mut word: impl FnMut(u32) -> u32) -> Argument {
    Buffer((0..len).map(|index| word(index).to_le_bytes()).collect::<Vec<_>>().into_flattened())
}

fn zeros(len: u32) -> Argument {
    Buffer(vec![0; 4 * len as usize])
}

fn random(rng: &mut Rng, len: u32) -> Argument {
    words(len, |_| rng.u32(..))
}

/// Small multiples of a quarter, whose sums and products are exact in any order.
fn quarters(rng: &mut Rng, len: u32) -> Argument {
    words(len, |_| (f32::from(rng.i8(-8..=8)) / 4.0).to_bits())
}

/// Bytes in a bell around 128, like those of a photograph.
fn pixels(rng: &mut Rng, len: u32) -> Argument {
    Buffer((0..len).map(|_| rng.u32(..).to_le_bytes().iter().map(|byte| byte / 4).sum()).collect())
}
