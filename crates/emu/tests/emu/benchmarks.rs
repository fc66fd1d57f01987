//! Inputs and right answers for the kernels in `bench/kernels`. The inputs are those behind `bench/llvm-counts.tsv`.

use gk_launch::Argument;

use crate::{buffer, words};

pub(crate) const NAMES: [&str; 17] = [
    "allocate",
    "bit_lengths",
    "bitonic",
    "blur",
    "bucket",
    "compact",
    "dot",
    "extent",
    "group_sum",
    "histogram",
    "mandelbrot",
    "matmul",
    "saxpy",
    "search",
    "spmv",
    "sum",
    "wave_spread",
];

type Check = Box<dyn Fn(&[Argument]) -> bool>;

pub(crate) struct Case {
    pub(crate) groups: [u32; 3],
    pub(crate) group_size: [u32; 3],
    pub(crate) arguments: Vec<Argument>,
    pub(crate) is_right: Check,
}

/// Draws what `numpy.random.default_rng(1).integers` does.
struct Numpy {
    state: u128,
    spare: Option<u32>,
}

impl Numpy {
    const SEEDED: Numpy = Numpy { state: 207833532711051698738587646355624148094, spare: None };

    /// PCG64.
    fn long(&mut self) -> u64 {
        let product = self.state.wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645);
        self.state = product.wrapping_add(194290289479364712180083596243593368443);
        ((self.state >> 64) as u64 ^ self.state as u64).rotate_right((self.state >> 122) as u32)
    }

    fn word(&mut self) -> u32 {
        self.spare.take().unwrap_or_else(|| {
            let long = self.long();
            self.spare = Some((long >> 32) as u32);
            long as u32
        })
    }

    fn below(&mut self, bound: u64, count: usize) -> Vec<u32> {
        let scaled = std::iter::repeat_with(|| u64::from(self.word()) * bound);
        scaled
            .filter(|scaled| scaled % (1 << 32) >= (1 << 32) % bound)
            .map(|scaled| (scaled >> 32) as u32)
            .take(count)
            .collect()
    }

    fn words(&mut self, count: usize) -> Vec<u32> {
        self.below(1 << 32, count)
    }

    /// Their sums and products are exact in any order.
    fn quarters(&mut self, count: usize) -> Vec<f32> {
        self.below(17, count).into_iter().map(|n| (n as f32 - 8.0) / 4.0).collect()
    }
}

fn zeros(count: usize) -> Argument {
    buffer(vec![0; count])
}

fn floats(values: &[f32]) -> Argument {
    buffer(values.iter().map(|value| value.to_bits()))
}

fn number(value: u32) -> Argument {
    Argument::Scalar(value.into())
}

fn total(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

fn sorted(values: &[u32]) -> Vec<u32> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values
}

fn counts(bins: usize, values: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut counts = vec![0; bins];
    values.for_each(|value| counts[value] += 1);
    counts
}

fn checked_by(arguments: Vec<Argument>, is_right: impl Fn(&[Argument]) -> bool + 'static) -> Case {
    Case { groups: [4, 1, 1], group_size: [256, 1, 1], arguments, is_right: Box::new(is_right) }
}

/// The first argument must end up as `expected`.
fn giving(expected: Vec<u32>, arguments: Vec<Argument>) -> Case {
    checked_by(arguments, move |after| words(&after[0]) == expected)
}

fn giving_floats(expected: Vec<f32>, arguments: Vec<Argument>) -> Case {
    checked_by(arguments, move |after| words(&after[0]).into_iter().map(f32::from_bits).eq(expected.iter().copied()))
}

fn tiled(side: u32, case: Case) -> Case {
    Case { groups: [side, side, 1], group_size: [16, 16, 1], ..case }
}

pub(crate) fn case(name: &str, lanes: u32) -> Case {
    let mut random = Numpy::SEEDED;
    match name {
        "allocate" => {
            let sizes: Vec<_> = random.below(100, 1000).iter().map(|size| size + 1).collect();
            checked_by(vec![zeros(1), zeros(1000), buffer(sizes.clone()), number(1000)], move |after| {
                let mut blocks: Vec<_> = words(&after[1]).into_iter().zip(&sizes).collect();
                blocks.sort_unstable();
                blocks.iter().try_fold(0, |end, &(start, size)| (start == end).then_some(end + size))
                    == Some(words(&after[0])[0])
            })
        }
        "bit_lengths" => {
            let data: Vec<_> =
                std::iter::zip(random.words(1024), random.below(32, 1024)).map(|(v, by)| v >> by).collect();
            giving(counts(33, data.iter().map(|value| (value | 1).ilog2() as usize + 1)), vec![zeros(33), buffer(data)])
        }
        "bitonic" => {
            let keys = random.words(512);
            Case { groups: [2, 1, 1], ..giving(keys.chunks(256).flat_map(sorted).collect(), vec![buffer(keys)]) }
        }
        "blur" => {
            let image: Vec<_> = random.words(930).iter().map(|word| (word >> 8) as f32 / (1 << 24) as f32).collect();
            let blurred = |i: usize| match (i % 31, i / 31) {
                (1..30, 1..29) => (image[i] + image[i - 1] + image[i + 1] + image[i - 31] + image[i + 31]) / 5.0,
                _ => 0.0,
            };
            tiled(
                2,
                giving_floats(
                    (0..930).map(blurred).collect(),
                    vec![zeros(930), floats(&image), number(31), number(30)],
                ),
            )
        }
        "bucket" => {
            let keys: Vec<_> = (0..1024).map(|_| random.long()).collect();
            let bucket = |&key: &u64| {
                let a = (key ^ key >> 31).wrapping_mul(0x7fb5_d329_728e_a185);
                let b = (a ^ a >> 27).wrapping_mul(0x81da_def4_bc2d_d44d);
                (b ^ b >> 33) as u32 % 997 + (b >> 32) as u32 / 1000
            };
            let bytes = Argument::Buffer(keys.iter().flat_map(|key| key.to_le_bytes()).collect());
            giving(keys.iter().map(bucket).collect(), vec![zeros(1024), bytes, number(997)])
        }
        "compact" => {
            let data = random.words(1000);
            let kept: Vec<_> = sorted(&data).into_iter().filter(|value| value % 4 == 0).collect();
            checked_by(vec![zeros(1), zeros(1000), buffer(data), number(1000)], move |after| {
                sorted(&words(&after[1])[..words(&after[0])[0] as usize]) == kept
            })
        }
        "dot" => {
            let (a, b) = (random.quarters(8100), random.quarters(8100));
            let dot = a.iter().zip(&b).map(|(a, b)| a * b).sum();
            giving_floats(vec![dot], vec![zeros(1), floats(&a), floats(&b), number(8100)])
        }
        "extent" => {
            let data = random.words(8100);
            let signed = data.iter().copied();
            let extremes = [signed.clone().min_by_key(|&it| it as i32), signed.max_by_key(|&it| it as i32)];
            let arguments = vec![buffer([i32::MAX as u32]), buffer([i32::MIN as u32]), buffer(data), number(8100)];
            checked_by(arguments, move |after| [0, 1].map(|index| words(&after[index]).pop()) == extremes)
        }
        "group_sum" => {
            let data = random.words(1024);
            giving(data.chunks(256).map(total).collect(), vec![zeros(4), buffer(data)])
        }
        "histogram" => {
            let pixels: Vec<_> = random.below(256, 32700).iter().map(|&pixel| pixel as u8).collect();
            giving(
                counts(256, pixels.iter().map(|&pixel| pixel.into())),
                vec![zeros(256), Argument::Buffer(pixels), number(32700)],
            )
        }
        "mandelbrot" => {
            let scale = 3.0f32 / 32.0;
            let steps = |i: u32| {
                let (cx, cy) = ((i % 32) as f32 * scale - 2.0, (i / 32) as f32 * scale - 1.5);
                let orbit =
                    std::iter::successors(Some((0.0f32, 0.0)), |(x, y)| Some((x * x - y * y + cx, 2.0 * x * y + cy)));
                orbit.take(24).take_while(|(x, y)| x * x + y * y <= 4.0).count() as u32
            };
            tiled(
                2,
                giving(
                    (0..1024).map(steps).collect(),
                    vec![zeros(1024), number(32), number(scale.to_bits()), number(24)],
                ),
            )
        }
        "matmul" => {
            let (a, b) = (random.quarters(48 * 48), random.quarters(48 * 48));
            let product =
                (0..48 * 48).map(|i| (0..48).map(|k| a[i / 48 * 48 + k] * b[k * 48 + i % 48]).sum()).collect();
            tiled(3, giving_floats(product, vec![zeros(48 * 48), floats(&a), floats(&b), number(48)]))
        }
        "saxpy" => {
            let (x, y) = (random.quarters(1000), random.quarters(1024));
            let expected = (0..1024).map(|i| y[i] + x.get(i).map_or(0.0, |x| 2.5 * x)).collect();
            giving_floats(expected, vec![floats(&y), floats(&x), number(2.5f32.to_bits()), number(1000)])
        }
        "search" => {
            let (mut table, keys) = (sorted(&random.below(2000, 700)), random.below(2000, 1024));
            table.dedup();
            let found =
                keys.iter().map(|key| table.binary_search(key).map_or(u32::MAX, |index| index as u32)).collect();
            giving(found, vec![zeros(1024), buffer(table.clone()), buffer(keys), number(table.len() as u32)])
        }
        "spmv" => {
            let lengths = random.below(9, 1000);
            let starts: Vec<_> = (0..=1000).map(|row| total(&lengths[..row])).collect();
            let columns = random.below(1000, starts[1000] as usize);
            let (values, x) = (random.quarters(columns.len()), random.quarters(1000));
            let row =
                |span: &[u32]| (span[0] as usize..span[1] as usize).map(|j| values[j] * x[columns[j] as usize]).sum();
            let expected = starts.windows(2).map(row).collect();
            giving_floats(
                expected,
                vec![floats(&[1.0; 1000]), buffer(starts), buffer(columns), floats(&values), floats(&x), number(1000)],
            )
        }
        "sum" => {
            let data = random.words(1000);
            giving(vec![total(&data)], vec![zeros(1), buffer(data), number(1000)])
        }
        "wave_spread" => {
            let data = random.words(1024);
            let spreads = |wave: &[u32]| {
                let (most, least_odd) =
                    (sorted(wave)[wave.len() - 1], sorted(wave).into_iter().find(|value| value % 2 == 1));
                wave.iter().map(|value| most - least_odd.unwrap_or(0) * (value % 2)).collect::<Vec<_>>()
            };
            giving(data.chunks(lanes as usize).flat_map(spreads).collect(), vec![zeros(1024), buffer(data)])
        }
        _ => unreachable!("{name} is not a benchmark"),
    }
}
