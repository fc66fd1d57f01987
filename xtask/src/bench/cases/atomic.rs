use super::{Case, Inputs, THREADS, buffer, elements, number, wrapping_sum, zeros};

pub(super) fn counts(bins: usize, indices: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut counts = vec![0; bins];
    indices.for_each(|index| counts[index] += 1);
    counts
}

pub(super) fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

pub(super) fn sum(inputs: &mut Inputs) -> Case {
    let data = inputs.words(1000);
    Case::new([zeros::<u32>(1), buffer(&data), number(data.len())], vec![wrapping_sum(&data)])
}

pub(super) fn extent(inputs: &mut Inputs) -> Case {
    let data = inputs.list(8100, |rng| rng.i32(..));
    let arguments = [buffer(&[i32::MAX]), buffer(&[i32::MIN]), buffer(&data), number(data.len())];
    let data = sorted(data);
    Case::checked(arguments, move |results| results[..2] == [buffer(&data[..1]), buffer(&data[data.len() - 1..])])
}

pub(super) fn dot(inputs: &mut Inputs) -> Case {
    let (a, b) = (inputs.quarters(8100), inputs.quarters(8100));
    let total: f32 = a.iter().zip(&b).map(|(x, y)| x * y).sum();
    Case::new([zeros::<f32>(1), buffer(&a), buffer(&b), number(a.len())], vec![total])
}

pub(super) fn compact(inputs: &mut Inputs) -> Case {
    let data = inputs.words(1000);
    let kept = sorted(data.iter().copied().filter(|word| word & 3 == 0).collect());
    Case::checked([zeros::<u32>(1), zeros::<u32>(data.len()), buffer(&data), number(data.len())], move |results| {
        elements::<u32>(&results[0]) == [kept.len() as u32]
            && sorted(elements::<u32>(&results[1])[..kept.len()].to_vec()) == kept
    })
}

/// The blocks must tile the space up to the top, in any order.
pub(super) fn allocate(inputs: &mut Inputs) -> Case {
    let sizes = inputs.list(1000, |rng| rng.u32(1..=100));
    Case::checked([zeros::<u32>(1), zeros::<u32>(sizes.len()), buffer(&sizes), number(sizes.len())], move |results| {
        let blocks: Vec<(u32, u32)> = sorted(elements(&results[1]).into_iter().zip(sizes.iter().copied()).collect());
        let end = blocks.iter().try_fold(0, |end, &(offset, size)| (offset == end).then_some(end + size));
        end == Some(elements(&results[0])[0])
    })
}

/// Bell-shaped, as a photograph's pixels are.
pub(super) fn histogram(inputs: &mut Inputs) -> Case {
    let pixels = inputs.list(32700, |rng| 38 + (0..3).map(|_| rng.u8(..=60)).sum::<u8>());
    let expected = counts(256, pixels.iter().map(|&pixel| pixel.into()));
    Case::new([zeros::<u32>(256), buffer(&pixels), number(pixels.len())], expected)
}

pub(super) fn bit_lengths(inputs: &mut Inputs) -> Case {
    let data = inputs.list(THREADS, |rng| rng.u32(..) >> rng.u32(..32));
    Case::new([zeros::<u32>(33), buffer(&data)], counts(33, data.iter().map(|word| (word | 1).ilog2() as usize + 1)))
}

pub(super) fn group_sum(inputs: &mut Inputs) -> Case {
    let data = inputs.words(THREADS);
    Case::new([zeros::<u32>(4), buffer(&data)], data.chunks(256).map(wrapping_sum).collect())
}

pub(super) fn wave_spread(inputs: &mut Inputs) -> Case {
    let data = inputs.words(THREADS);
    let spread = |wave: &[u32]| {
        let most = wave.iter().copied().fold(0, u32::max);
        let least_odd = wave.iter().copied().filter(|word| word & 1 == 1).fold(u32::MAX, u32::min);
        wave.iter().map(|word| if word & 1 == 1 { most - least_odd } else { most }).collect::<Vec<_>>()
    };
    Case::new([zeros::<u32>(THREADS), buffer(&data)], data.chunks(inputs.wave_size).flat_map(spread).collect())
}
