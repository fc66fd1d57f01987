use super::{Case, Inputs, THREADS, buffer, elements, number, table, zeros};

pub(super) fn transpose(inputs: &mut Inputs) -> Case {
    let (width, height) = (45, 40);
    let matrix = inputs.quarters(width * height);
    let expected = table(height, width, |x, y| matrix[x * width + y]);
    Case::new([zeros::<f32>(matrix.len()), buffer(&matrix), number(width), number(height)], expected).tiled(3)
}

pub(super) fn gemv(inputs: &mut Inputs) -> Case {
    let (rows, columns) = (1000, 37);
    let (y, matrix, x) = (inputs.quarters(rows), inputs.quarters(rows * columns), inputs.quarters(columns));
    let expected =
        (0..rows).map(|row| (0..columns).fold(y[row], |sum, k| sum + matrix[k * rows + row] * x[k])).collect();
    Case::new([buffer(&y), buffer(&matrix), buffer(&x), number(rows), number(columns)], expected)
}

pub(super) fn convolve(inputs: &mut Inputs) -> Case {
    let (width, height) = (31, 30);
    let image = inputs.list(width * height, |rng| rng.u8(..));
    let taps = |at: usize, len: usize| [at.saturating_sub(1), at, at, (at + 1).min(len - 1)];
    let expected = table(width, height, |x, y| {
        let row = |y: usize| taps(x, width).iter().map(|x| u32::from(image[y * width + x])).sum::<u32>();
        ((taps(y, height).into_iter().map(row).sum::<u32>() + 8) / 16) as u8
    });
    Case::new([zeros::<u8>(image.len()), buffer(&image), number(width), number(height)], expected).tiled(2)
}

/// Within a tolerance, as `rsqrt` is only as accurate as the hardware.
pub(super) fn nbody(inputs: &mut Inputs) -> Case {
    let (sources, bodies) = (50, inputs.quarters(4 * THREADS));
    let expected = table(3, THREADS, |axis, i| {
        let pull = |source: &[f32]| {
            let offset = [0, 1, 2].map(|k| source[k] - bodies[4 * i + k]);
            offset[axis] * source[3] * (offset.iter().map(|d| d * d).sum::<f32>() + 0.25).powf(-1.5)
        };
        bodies.chunks(4).take(sources).map(pull).sum::<f32>()
    });
    Case::checked([zeros::<f32>(expected.len()), buffer(&bodies), number(sources)], move |results| {
        elements::<f32>(&results[0]).iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-4)
    })
}

pub(super) fn tree_sum(inputs: &mut Inputs) -> Case {
    let data = inputs.quarters(1000);
    let expected = data.chunks(256).map(|run| run.iter().sum::<f32>()).collect();
    Case::new([zeros::<f32>(4), buffer(&data), number(data.len())], expected)
}

pub(super) fn prefix_sum(inputs: &mut Inputs) -> Case {
    let data = inputs.words(THREADS);
    let expected = (0..THREADS).map(|i| super::wrapping_sum(&data[i / 256 * 256..=i])).collect();
    Case::new([zeros::<u32>(THREADS), buffer(&data)], expected)
}

pub(super) fn crc(inputs: &mut Inputs) -> Case {
    let length = 21;
    let bytes = inputs.list(THREADS * length, |rng| rng.u8(..));
    let shift_out = |state: u32| (0..8).fold(state, |state, _| (state >> 1) ^ ((state & 1) * 0xedb8_8320));
    let crc = |record: &[u8]| !record.iter().fold(u32::MAX, |state, &byte| shift_out(state ^ u32::from(byte)));
    Case::new([zeros::<u32>(THREADS), buffer(&bytes), number(length)], bytes.chunks(length).map(crc).collect())
}

pub(super) fn standardize(inputs: &mut Inputs) -> Case {
    let rows = inputs.quarters(THREADS * 24);
    let standardize = |row: &[f32]| {
        let mean = row.iter().sum::<f32>() / 24.0;
        let squares = row.iter().fold(0.0, |squares, x| (x - mean).mul_add(x - mean, squares));
        let scale = 1.0 / (squares / 24.0 + 0.125).sqrt();
        row.iter().map(|x| (x - mean) * scale).collect::<Vec<_>>()
    };
    Case::new([zeros::<f32>(rows.len()), buffer(&rows)], rows.chunks(24).flat_map(standardize).collect())
}

pub(super) fn collatz(_: &mut Inputs) -> Case {
    let first = 1000;
    let next = |&v: &u64| (v != 1).then_some(if v % 2 == 0 { v / 2 } else { 3 * v + 1 });
    let expected = (first..first + THREADS).map(|v| std::iter::successors(Some(v as u64), next).count() as u32 - 1);
    Case::new([zeros::<u32>(THREADS), number(first)], expected.collect())
}

pub(super) fn gcd(inputs: &mut Inputs) -> Case {
    fn euclid(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { euclid(b, a % b) }
    }
    let (left, right) = (inputs.words(THREADS), inputs.words(THREADS));
    let expected = left.iter().zip(&right).map(|(&a, &b)| euclid(a, b)).collect();
    Case::new([zeros::<u32>(THREADS), buffer(&left), buffer(&right)], expected)
}

pub(super) fn nearest(inputs: &mut Inputs) -> Case {
    let (count, dimensions) = (10, 6);
    let (points, centres) = (inputs.quarters(THREADS * dimensions), inputs.quarters(count * dimensions));
    let label = |point: &[f32]| {
        let distance = |centre: &[f32]| point.iter().zip(centre).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
        let distances = (0u32..).zip(centres.chunks(dimensions).map(distance));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(label, _)| label)
    };
    let arguments = [zeros::<u32>(THREADS), buffer(&points), buffer(&centres), number(count), number(dimensions)];
    Case::new(arguments, points.chunks(dimensions).map(label).collect())
}

pub(super) fn median(inputs: &mut Inputs) -> Case {
    let signal = inputs.list(THREADS + 6, |rng| rng.i32(..));
    let expected = signal.windows(7).map(|window| *window.to_vec().select_nth_unstable(3).1).collect();
    Case::new([zeros::<i32>(THREADS), buffer(&signal)], expected)
}

pub(super) fn life(inputs: &mut Inputs) -> Case {
    const SIDE: usize = 32;
    let cells = inputs.list(SIDE * SIDE, |rng| u8::from(rng.bool()));
    let expected = table(SIDE, SIDE, |x, y| {
        let block = table(3, 3, |dx, dy| cells[(y + SIDE + dy - 1) % SIDE * SIDE + (x + SIDE + dx - 1) % SIDE]);
        u8::from([3, 3 + block[4]].contains(&block.iter().sum()))
    });
    Case::new([zeros::<u8>(cells.len()), buffer(&cells), number(SIDE), number(SIDE)], expected).tiled(2)
}

pub(super) fn newton(inputs: &mut Inputs) -> Case {
    let data = inputs.list(3000, |rng| 0.5 + rng.f64() * 500.0);
    Case::checked([zeros::<f64>(data.len()), buffer(&data), number(data.len())], move |results| {
        elements::<f64>(&results[0]).iter().zip(&data).all(|(root, x)| (root - x.cbrt()).abs() < 2e-9)
    })
}

pub(super) fn parse(inputs: &mut Inputs) -> Case {
    let lines = inputs.list(THREADS, |rng| (0..rng.u32(1..=5)).map(|_| rng.i32(-9999..=9999)).collect::<Vec<_>>());
    let spell = |line: &Vec<i32>| line.iter().map(i32::to_string).collect::<Vec<_>>().join(" ") + "\n";
    let text: String = lines.iter().map(|line| format!("{:32}", spell(line))).collect();
    let expected = lines.iter().map(|line| line.iter().sum::<i32>()).collect();
    Case::new([zeros::<i32>(THREADS), buffer(text.as_bytes())], expected)
}

pub(super) fn permute(inputs: &mut Inputs) -> Case {
    let (a, b, c) = (7, 11, 13);
    let tensor = inputs.quarters(a * b * c);
    let expected = table(a, b * c, |i, row| tensor[(i * b + row % b) * c + row / b]);
    Case::new([zeros::<f32>(tensor.len()), buffer(&tensor), number(a), number(b), number(c)], expected)
}
