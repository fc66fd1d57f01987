use expect_test::{Expect, expect};
use gk_launch::{Argument, Launch};

use crate::{FaultKind, Options, Outcome};

struct Kernel {
    text: String,
    groups: u32,
}

/// A kernel with a buffer `@out` of 128 words, an array `@tile` of 64, and its thread's id in `%id`.
fn kernel(threads: u32, body: &str) -> Kernel {
    let header = format!("kernel test(@out: &mut [u32]) group_size({threads})");
    let text =
        format!("{header} {{\nshared @tile: [u32; 64]\nprivate @own: [u32; 2]\nentry:\n%id = local_id.x\n{body}\n}}");
    Kernel { text, groups: 1 }
}

impl Kernel {
    /// Gives `@out`, or the fault with the lines that it names.
    fn run(&self, options: Options) -> Result<(Vec<u32>, Outcome), String> {
        let parsed = gk_ssa::parse(&self.text).unwrap().remove(0);
        let mut arguments = [Argument::Buffer(vec![0; 4 * 128])];
        let mut launch = Launch { step_limit: 500_000, ..Launch::new([self.groups, 1, 1], &mut arguments) };
        let line = |origin| self.text[parsed.label(origin).unwrap().range.clone()].to_owned();
        let outcome = crate::run(&parsed.function, &mut launch, options).map_err(|fault| match &fault.kind {
            FaultKind::Race { earlier, .. } => format!("{fault}\n{}\n{}", line(fault.origin), line(earlier.origin)),
            _ => format!("{fault}\n{}", line(fault.origin)),
        })?;
        Ok((arguments[0].bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect(), outcome))
    }

    fn output(&self, wave_size: u32) -> Vec<u32> {
        let (output, outcome) = self.run(Options::checked(wave_size)).unwrap();
        assert_eq!(outcome.warnings, []);
        output
    }

    fn fails(&self, expected: Expect) {
        expected.assert_eq(&self.run(Options::checked(32)).unwrap_err());
    }

    fn is_an_author_bug(&self, expected: Expect) {
        self.fails(expected);
        self.run(Options::unchecked(32)).unwrap();
    }
}

#[test]
fn lanes_that_leave_a_loop_together_reduce_together() {
    let body = "jump head(0)
        head(%i: i32):
            %last = urem %id, 3
            %leaves = eq %i, %last
            branch %leaves, leave, latch
        leave:
            %count = reduce.add 1
            jump done
        latch:
            %next = add %i, 1
            jump head(%next)
        done:
            %everyone = reduce.add 100
            %sum = add %count, %everyone
            store @out[%id], %sum
            return";
    assert_eq!(kernel(40, body).output(64)[..4], [4014, 4013, 4013, 4014]);
    assert_eq!(kernel(40, body).output(32)[30..34], [3211, 3211, 803, 803]);
}

#[test]
fn block_parameters_are_assigned_at_once() {
    let body = "jump head(0, 1, 2)
        head(%i: i32, %a: i32, %b: i32):
            %next = add %i, 1
            %more = ult %i, %id
            branch %more, head(%next, %b, %a), done
        done:
            store @out[%id], %a
            return";
    assert_eq!(kernel(4, body).output(32)[..4], [1, 2, 1, 2]);
}

#[test]
fn a_scan_is_exclusive() {
    let body = "%v = add %id, 1\n %before = scan.add %v\n store @out[%id], %before\n return";
    assert_eq!(kernel(4, body).output(32)[..4], [0, 1, 3, 6]);
}

#[test]
fn groups_can_wait_for_later_ones() {
    let body = "atomic.add @out[0], 1
            jump spin
        spin:
            %arrived = atomic.load @out[0]
            %early = ult %arrived, 640
            branch %early, spin, done
        done:
            atomic.add @out[1], 1
            return";
    let (output, outcome) = Kernel { groups: 10, ..kernel(64, body) }.run(Options::checked(32)).unwrap();
    assert_eq!((&output[..2], outcome.stats.global_atomics), (&[640, 640][..], 1280));
}

#[test]
fn the_step_limit_holds_between_the_ends_of_waves() {
    let counting_to = |limit: u32| {
        let body = format!(
            "jump head(0)\n head(%i: i32):\n %next = add %i, 1\n %more = ult %i, {limit}\n branch %more, head(%next), done\n done:\n return"
        );
        Kernel { groups: 3, ..kernel(32, &body) }
    };
    counting_to(10_000).output(32);
    counting_to(u32::MAX).fails(expect![[r#"
        runaway loop: no wave ended within the limit of 500000 steps (in thread 0 of group 0)
        branch %more, head(%next), done"#]]);
}

#[test]
fn every_memory_has_bounds() {
    kernel(200, "store @out[%id], 1\n return").fails(expect![[r#"
        index 128 is out of bounds of `out`, whose length is 128 (in thread 128 of group 0)
        store @out[%id], 1"#]]);
    kernel(200, "store @tile[%id], 1\n return").fails(expect![[r#"
        index 64 is out of bounds of `tile`, whose length is 64 (in thread 64 of group 0)
        store @tile[%id], 1"#]]);
    kernel(200, "store @own[%id], 1\n return").fails(expect![[r#"
        index 2 is out of bounds of `own`, whose length is 2 (in thread 2 of group 0)
        store @own[%id], 1"#]]);
}

#[test]
fn shared_memory_starts_unwritten() {
    kernel(64, "atomic.add @tile[3], 1\n return").is_an_author_bug(expect![[r#"
        shared memory `tile[3]` is read before it is written (in thread 0 of group 0)
        atomic.add @tile[3], 1"#]]);
}

#[test]
fn a_barrier_prevents_a_race() {
    let exchange = |between: &str| {
        kernel(
            64,
            &format!(
                "store @tile[%id], %id\n {between}\n %other = xor %id, 1\n %v = load @tile[%other]\n store @out[%id], %v\n return"
            ),
        )
    };
    assert_eq!(exchange("barrier").output(32)[..4], [1, 0, 3, 2]);
    exchange("").is_an_author_bug(expect![[r#"
        race on shared memory `tile[1]`: no barrier lies between this read and the write by thread 1 of group 0 (in thread 0 of group 0)
        %v = load @tile[%other]
        store @tile[%id], %id"#]]);
}

#[test]
fn a_write_races_with_an_earlier_read() {
    let body = "store @tile[%id], %id\n barrier\n %v = load @tile[0]\n store @tile[%id], 99\n return";
    kernel(64, body).is_an_author_bug(expect![[r#"
        race on shared memory `tile[0]`: no barrier lies between this write and the read by thread 31 of group 0 (in thread 0 of group 0)
        store @tile[%id], 99
        %v = load @tile[0]"#]]);
}

#[test]
fn only_stores_of_different_values_race() {
    let storing = |value: &str| {
        kernel(64, &format!("store @tile[0], {value}\n %v = load @tile[0]\n store @out[%id], %v\n return"))
    };
    assert_eq!(storing("7").output(32)[..64], [7; 64]);
    storing("%id").is_an_author_bug(expect![[r#"
        race on shared memory `tile[0]`: no barrier lies between this write and the write by thread 0 of group 0 (in thread 1 of group 0)
        store @tile[0], %id
        store @tile[0], %id"#]]);
}

#[test]
fn a_release_and_an_acquire_order_plain_accesses() {
    let passing = |release: &str, load: &str, after: &str| {
        let body = format!(
            "store @tile[%id], 0
                barrier
                %sends = eq %id, 63
                branch %sends, send, rest
            send:
                store @tile[1], 5
                {release} @tile[0], 1
                jump rest
            rest:
                %receives = eq %id, 0
                branch %receives, spin, done
            spin:
                %flag = {load} @tile[0]
                %early = eq %flag, 0
                branch %early, spin, receive
            receive:
                {after}
                %v = load @tile[1]
                store @out[0], %v
                jump done
            done:
                return"
        );
        kernel(64, &body)
    };
    assert_eq!(passing("atomic.store.release", "atomic.load.acquire", "").output(32)[0], 5);
    assert_eq!(passing("fence.release\n atomic.store", "atomic.load", "fence.acquire").output(32)[0], 5);
    for (release, load) in [("atomic.store", "atomic.load.acquire"), ("atomic.store.release", "atomic.load")] {
        assert!(passing(release, load, "").run(Options::checked(32)).unwrap_err().starts_with("race"));
    }
}

#[test]
fn assumed_uniformity_must_hold_across_the_group() {
    let assuming = |value: &str| {
        kernel(64, &format!("%wave = wave_id\n %group = group_id.x\n %v = assume_uniform {value}\n return"))
    };
    Kernel { groups: 2, ..assuming("%group") }.output(32);
    assuming("%id").is_an_author_bug(expect![[r#"
        this value must be uniform, but it is 0x1 here and 0x0 in thread 0 of group 0 (in thread 1 of group 0)
        %v = assume_uniform %id"#]]);
    assuming("%wave").is_an_author_bug(expect![[r#"
        this value must be uniform, but it is 0x1 here and 0x0 in thread 0 of group 0 (in thread 32 of group 0)
        %v = assume_uniform %wave"#]]);
}

#[test]
fn every_thread_must_reach_a_barrier() {
    kernel(64, "%low = ult %id, 40\n branch %low, wait, done\n wait:\n barrier\n jump done\n done:\n return").fails(
        expect![[r#"
            thread 40 of group 0 does not arrive at this barrier (in thread 0 of group 0)
            barrier"#]],
    );
}

#[test]
fn unspecified_values_give_one_warning_each() {
    let body = "%q = udiv 1, %id\n %up = add %id, 1\n %v = shuffle %id, %up\n store @out[%id], %v\n return";
    let (output, outcome) = kernel(64, body).run(Options::checked(32)).unwrap();
    assert_eq!(output[..3], [1, 2, 3]);
    expect![[r#"
        [
            "division by zero (in thread 0 of group 0)",
            "lane 32 is read, but it is not active (in thread 31 of group 0)",
        ]
    "#]]
    .assert_debug_eq(&outcome.warnings.iter().map(ToString::to_string).collect::<Vec<_>>());
}
