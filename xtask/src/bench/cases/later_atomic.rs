use super::atomic::{counts, sorted};
use super::{Case, Inputs, THREADS, buffer, elements, float, number, zeros};

/// The group of a grid-stride loop that takes this item.
fn group_of(item: usize) -> usize {
    item % THREADS / 256
}

pub(super) fn count_above(inputs: &mut Inputs) -> Case {
    let data = inputs.quarters(8100);
    let count = data.iter().filter(|&&value| value > 0.5).count() as u32;
    Case::new([zeros::<u32>(1), buffer(&data), float(0.5), number(data.len())], vec![count])
}

pub(super) fn moments(inputs: &mut Inputs) -> Case {
    let data = inputs.words(8100);
    let fold = |[sum, most, parity]: [u64; 3], v: u64| [sum + v, most.max(v * v), parity ^ v << 7];
    let stats = data.iter().map(|&word| u64::from(word)).fold([0; 3], fold);
    Case::new([zeros::<u64>(3), buffer(&data), number(data.len())], stats.to_vec())
}

pub(super) fn segment_max(inputs: &mut Inputs) -> Case {
    let (data, segments) = (inputs.words(1000), [1u32, 1, 0, 2]);
    let mut best = vec![0; 3];
    for (item, &value) in data.iter().enumerate() {
        let best = &mut best[segments[group_of(item)] as usize];
        *best = value.max(*best);
    }
    Case::new([zeros::<u32>(3), buffer(&segments), buffer(&data), number(data.len())], best)
}

pub(super) fn radix_counts(inputs: &mut Inputs) -> Case {
    let keys = inputs.words(16300);
    let bins = keys.iter().enumerate().map(|(item, &key)| group_of(item) * 16 + (key >> 8 & 15) as usize);
    Case::new([zeros::<u32>(64), buffer(&keys), number(8), number(keys.len())], counts(64, bins))
}

pub(super) fn class_means(inputs: &mut Inputs) -> Case {
    let (labels, values) = (inputs.list(16300, |rng| rng.u32(..44)), inputs.quarters(16300));
    let (mut sums, mut sizes) = ([0f32; 44], [0u32; 44]);
    for (&label, value) in labels.iter().zip(&values) {
        sums[label as usize] += value;
        sizes[label as usize] += 1;
    }
    let arguments = [zeros::<f32>(40), zeros::<u32>(40), buffer(&labels), buffer(&values), number(labels.len())];
    Case::checked(arguments, move |results| results[..2] == [buffer(&sums[..40]), buffer(&sizes[..40])])
}

pub(super) fn row_sums(inputs: &mut Inputs) -> Case {
    let (owners, data) = (inputs.list(THREADS, |rng| rng.u32(..300)), inputs.list(16 * THREADS, |rng| rng.u32(..1000)));
    let mut sums = vec![0u32; 300];
    data.iter().enumerate().for_each(|(item, value)| sums[owners[item % THREADS] as usize] += value);
    Case::new([zeros::<u32>(300), buffer(&owners), buffer(&data), number(16)], sums)
}

pub(super) fn close_pairs(inputs: &mut Inputs) -> Case {
    let x = inputs.quarters(2000);
    let pairs = x.iter().flat_map(|a| x[..20].iter().filter(move |&b| (a - b).abs() < 0.6)).count() as u32;
    Case::new([zeros::<u32>(1), buffer(&x), float(0.6), number(x.len()), number(20)], vec![pairs])
}

pub(super) fn quantize(inputs: &mut Inputs) -> Case {
    let (edges, data) = (sorted(inputs.words(12)), inputs.words(THREADS));
    let levels = data.iter().map(|value| edges.partition_point(|edge| edge <= value));
    Case::new([zeros::<u32>(13), buffer(&edges), buffer(&data), number(edges.len())], counts(13, levels))
}

pub(super) fn group_flags(inputs: &mut Inputs) -> Case {
    let data = inputs.words(8192);
    let mut flags = vec![0u32; 4];
    data.iter().enumerate().for_each(|(item, value)| flags[group_of(item)] ^= 1 << (value & 31));
    Case::new([zeros::<u32>(4), buffer(&data), number(data.len())], flags)
}

pub(super) fn partition(inputs: &mut Inputs) -> Case {
    let data = inputs.words(1000);
    let arguments = [zeros::<u32>(2), zeros::<u32>(data.len()), buffer(&data), number(1 << 31), number(data.len())];
    let (low, high): (Vec<u32>, Vec<u32>) = sorted(data).into_iter().partition(|&value| value < 1 << 31);
    Case::checked(arguments, move |results| {
        let out = elements::<u32>(&results[1]);
        let (front, back) = out.split_at(low.len());
        elements::<u32>(&results[0]) == [low.len() as u32, high.len() as u32]
            && (sorted(front.to_vec()), sorted(back.to_vec())) == (low.clone(), high.clone())
    })
}
