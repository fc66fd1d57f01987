use half::f16;

use super::{Case, Inputs, THREADS, buffer, number, zeros};

pub(super) fn byte_dot(inputs: &mut Inputs) -> Case {
    let [rows, weights] = [64 * THREADS, 64].map(|len| inputs.list(len, |rng| rng.i8(..)));
    let dot = |row: &[i8]| row.iter().zip(&weights).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>();
    Case::new([zeros::<i32>(THREADS), buffer(&rows), buffer(&weights)], rows.chunks(64).map(dot).collect())
}

pub(super) fn half_dot(inputs: &mut Inputs) -> Case {
    let (a, b) = (inputs.quarters(16 * THREADS), inputs.quarters(16 * THREADS));
    let halves = |floats: &[f32]| buffer(&floats.iter().map(|&x| f16::from_f32(x).to_bits()).collect::<Vec<_>>());
    let expected = a.chunks(16).zip(b.chunks(16)).map(|(a, b)| dot(a, b)).collect();
    Case::new([zeros::<f32>(THREADS), halves(&a), halves(&b)], expected)
}

pub(super) fn luma(inputs: &mut Inputs) -> Case {
    let pixels = inputs.list(4 * THREADS, |rng| [(); 3].map(|()| rng.u8(..)));
    let luma = |pixel: &[u8; 3]| {
        let [red, green, blue] = pixel.map(u32::from);
        ((77 * red + 150 * green + 29 * blue + 128) / 256) as u8
    };
    Case::new([zeros::<u8>(pixels.len()), buffer(&pixels)], pixels.iter().map(luma).collect())
}

pub(super) fn mix_audio(inputs: &mut Inputs) -> Case {
    let [track, other] = [(); 2].map(|()| inputs.list(8 * THREADS, |rng| rng.i16(..)));
    let expected = track.iter().zip(&other).map(|(a, &b)| a.saturating_add(b)).collect();
    Case::new([buffer(&track), buffer(&other)], expected)
}

pub(super) fn swap_bytes(inputs: &mut Inputs) -> Case {
    let words = inputs.words(4 * THREADS);
    Case::new([buffer(&words)], words.iter().map(|word| word.swap_bytes()).collect())
}

pub(super) fn derivative(inputs: &mut Inputs) -> Case {
    let f = inputs.quarters(1000);
    let inner = f.windows(5).map(|points| dot(points, &[1.0, -8.0, 0.0, 8.0, -1.0]));
    let expected = [0.0; 2].into_iter().chain(inner).chain([0.0; 2]).collect();
    Case::new([zeros::<f32>(f.len()), buffer(&f), number(f.len())], expected)
}

pub(super) fn knapsack(inputs: &mut Inputs) -> Case {
    let items = 8;
    let (weights, values) =
        (inputs.list(items, |rng| rng.u32(1..10)), inputs.list(items * THREADS, |rng| rng.u32(..99)));
    let best = |thread: usize| {
        let chosen = |subset: u32| (0..items).filter(move |item| subset >> item & 1 == 1);
        let loads = (0..1 << items).filter(|&subset| chosen(subset).map(|item| weights[item]).sum::<u32>() <= 23);
        loads.map(|subset| chosen(subset).map(|item| values[item * THREADS + thread]).sum()).fold(0, u32::max)
    };
    Case::new(
        [zeros::<u32>(THREADS), buffer(&weights), buffer(&values), number(items)],
        (0..THREADS).map(best).collect(),
    )
}

pub(super) fn insertion(inputs: &mut Inputs) -> Case {
    let keys = inputs.words(8 * THREADS);
    let mut expected = keys.clone();
    expected.chunks_mut(8).for_each(<[u32]>::sort);
    Case::new([zeros::<u32>(keys.len()), buffer(&keys)], expected)
}

pub(super) fn edit_distance(inputs: &mut Inputs) -> Case {
    let [words, query] = [12 * THREADS, 10].map(|len| inputs.list(len, |rng| rng.u8(b'a'..=b'd')));
    let expected = words.chunks(12).map(|word| strsim::generic_levenshtein(&word.to_vec(), &query) as u32).collect();
    Case::new([zeros::<u32>(THREADS), buffer(&words), buffer(&query), number(query.len())], expected)
}

pub(super) fn perceptron(inputs: &mut Inputs) -> Case {
    let [samples, hidden, last] = [8 * THREADS, 8 * 16, 16].map(|len| inputs.quarters(len));
    let output = |sample| dot(&hidden.chunks(8).map(|unit| dot(unit, sample).max(0.0)).collect::<Vec<_>>(), &last);
    let expected = samples.chunks(8).map(output).collect();
    Case::new([zeros::<f32>(THREADS), buffer(&samples), buffer(&hidden), buffer(&last)], expected)
}

pub(super) fn cordic(inputs: &mut Inputs) -> Case {
    let [xs, ys] = [(); 2].map(|()| inputs.list(THREADS, |rng| rng.i32(-1 << 20..1 << 20)));
    let turn = |(x, y): (i32, i32), i: u32| {
        let sign = if y < 0 { -1 } else { 1 };
        (x + sign * (y >> i), y - sign * (x >> i))
    };
    let expected = xs.iter().zip(&ys).map(|(x, &y)| (0..16).fold((x.abs(), y), turn).0).collect();
    Case::new([zeros::<i32>(THREADS), buffer(&xs), buffer(&ys)], expected)
}

pub(super) fn sponge(inputs: &mut Inputs) -> Case {
    let (rounds, states) = (12, inputs.list(THREADS, |rng| [(); 5].map(|()| rng.u64(..))));
    let round = |old: [u64; 5], round: usize| {
        std::array::from_fn(|i| {
            let x = old[i] ^ (!old[(i + 1) % 5] & old[(i + 2) % 5]);
            let constant = if i == 0 { round as u64 } else { 0 };
            x ^ x.rotate_right(7 * i as u32 + 3) ^ x.rotate_right(5 * i as u32 + 41) ^ constant
        })
    };
    Case::new([buffer(&states), number(rounds)], states.iter().map(|&state| (0..rounds).fold(state, round)).collect())
}

pub(super) fn mod_power(inputs: &mut Inputs) -> Case {
    let (bases, exponent, modulus) = (inputs.words(THREADS), 1234, 4_000_000_007);
    let power = |&base: &u32| (0..exponent).fold(1, |power, _| power * u64::from(base) % modulus as u64) as u32;
    let arguments = [zeros::<u32>(THREADS), buffer(&bases), number(exponent), number(modulus)];
    Case::new(arguments, bases.iter().map(power).collect())
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
