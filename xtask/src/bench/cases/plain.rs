use super::{Case, Inputs, THREADS, buffer, float, number, table, zeros};

pub(super) fn saxpy(inputs: &mut Inputs) -> Case {
    let (x, y) = (inputs.quarters(1000), inputs.quarters(THREADS));
    let expected = (0..THREADS).map(|i| y[i] + x.get(i).map_or(0.0, |x| 2.5 * x)).collect();
    Case::new([buffer(&y), buffer(&x), float(2.5), number(x.len())], expected)
}

pub(super) fn matmul(inputs: &mut Inputs) -> Case {
    const SIDE: usize = 48;
    let (a, b) = (inputs.quarters(SIDE * SIDE), inputs.quarters(SIDE * SIDE));
    let expected = table(SIDE, SIDE, |x, y| (0..SIDE).map(|k| a[y * SIDE + k] * b[k * SIDE + x]).sum::<f32>());
    Case::new([zeros::<f32>(a.len()), buffer(&a), buffer(&b), number(SIDE)], expected).tiled(3)
}

pub(super) fn blur(inputs: &mut Inputs) -> Case {
    let (width, height) = (31, 30);
    let image = inputs.list(width * height, |rng| rng.f32());
    let expected = table(width, height, |x, y| {
        let (i, is_inside) = (y * width + x, (1..width - 1).contains(&x) && (1..height - 1).contains(&y));
        if is_inside {
            (image[i] + image[i - 1] + image[i + 1] + image[i - width] + image[i + width]) / 5.0
        } else {
            0.0
        }
    });
    Case::new([zeros::<f32>(image.len()), buffer(&image), number(width), number(height)], expected).tiled(2)
}

pub(super) fn mandelbrot(_: &mut Inputs) -> Case {
    let (scale, limit) = (3.0 / 32.0, 24);
    let expected = table(32, 32, |column, row| {
        let (cx, cy) = (column as f32 * scale - 2.0, row as f32 * scale - 1.5);
        let orbit = std::iter::successors(Some((0.0, 0.0)), |&(x, y)| Some((x * x - y * y + cx, 2.0 * x * y + cy)));
        orbit.take(limit).take_while(|(x, y): &(f32, f32)| x * x + y * y <= 4.0).count() as u32
    });
    Case::new([zeros::<u32>(THREADS), number(32), float(scale), number(limit)], expected).tiled(2)
}

pub(super) fn spmv(inputs: &mut Inputs) -> Case {
    let rows = 1000;
    let starts: Vec<_> =
        std::iter::successors(Some(0), |end| Some(end + inputs.rng.u32(..=8))).take(rows + 1).collect();
    let columns = inputs.list(starts[rows] as usize, |rng| rng.u32(..rows as u32));
    let (values, x) = (inputs.quarters(columns.len()), inputs.quarters(rows));
    let row =
        |ends: &[u32]| (ends[0] as usize..ends[1] as usize).map(|j| values[j] * x[columns[j] as usize]).sum::<f32>();
    let arguments =
        [buffer(&vec![1f32; rows]), buffer(&starts), buffer(&columns), buffer(&values), buffer(&x), number(rows)];
    Case::new(arguments, starts.windows(2).map(row).collect())
}

pub(super) fn search(inputs: &mut Inputs) -> Case {
    let (mut sorted, keys) = (inputs.list(700, |rng| rng.u32(..2000)), inputs.list(THREADS, |rng| rng.u32(..2000)));
    sorted.sort();
    sorted.dedup();
    let expected = keys.iter().map(|key| sorted.binary_search(key).map_or(-1, |index| index as i32)).collect();
    Case::new([zeros::<i32>(THREADS), buffer(&sorted), buffer(&keys), number(sorted.len())], expected)
}

pub(super) fn bitonic(inputs: &mut Inputs) -> Case {
    let keys = inputs.words(512);
    let mut expected = keys.clone();
    expected.chunks_mut(256).for_each(<[u32]>::sort);
    Case { groups: [2, 1, 1], ..Case::new([buffer(&keys)], expected) }
}

pub(super) fn bucket(inputs: &mut Inputs) -> Case {
    let keys = inputs.list(THREADS, |rng| rng.u64(..));
    let bucket = |key: &u64| {
        let a = (key ^ key >> 31).wrapping_mul(0x7fb5_d329_728e_a185);
        let b = (a ^ a >> 27).wrapping_mul(0x81da_def4_bc2d_d44d);
        let hash = b ^ b >> 33;
        hash as u32 % 997 + (hash >> 32) as u32 / 1000
    };
    Case::new([zeros::<u32>(THREADS), buffer(&keys), number(997)], keys.iter().map(bucket).collect())
}
