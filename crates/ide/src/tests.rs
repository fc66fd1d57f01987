use std::fmt::Write;

use expect_test::{Expect, expect, expect_file};
use gk_db::compile::Options;
use gk_db::{Database, TextRange, TextSize};

use crate::Analysis;

/// Runs `check` on a text in which `$` marks the cursor.
fn at_cursor<T>(marked: &str, check: impl FnOnce(Analysis<'_>, TextSize) -> T) -> T {
    let mut db = Database::default();
    let file = db.add_file(marked.replace('$', ""));
    check(Analysis { db: &db, file, options: Options::default() }, (marked.find('$').unwrap_or(0) as u32).into())
}

fn with_hints(text: &str) -> String {
    at_cursor(text, |analysis, _| {
        let mut shown = text.to_owned();
        for hint in analysis.hints(analysis.whole()).iter().rev() {
            shown.insert_str(hint.offset.into(), &format!(" «{}»", hint.label));
        }
        shown
    })
}

const SAMPLE: &str = include_str!("../../../test_data/ide/hints.gk");

#[test]
fn hints() {
    let shown = with_hints(SAMPLE);
    expect_file!["../../../test_data/ide/hints.txt"].assert_eq(&shown);
    let sample = shown.split("\n\n").nth(1).unwrap();
    for page in [include_str!("../../../docs/editors.md"), include_str!("../../../README.md")] {
        assert!(page.contains(sample), "the manual's sample is stale");
    }
}

#[test]
fn a_half_typed_kernel_keeps_its_hints() {
    let text = "kernel a() { let x = lane_id; if x > 1 { let y = x + ; let z = min(x,\nkernel b() { let w = lane_id; }";
    expect![[r#"
        kernel a() { let x «divergent» = lane_id; if x > 1 «divergent» { let y = x + ; let z = min(x,
        kernel b() { let w «divergent» = lane_id; }"#]]
    .assert_eq(&with_hints(text));
}

#[test]
fn modifiers_mark_what_diverges() {
    let text = "kernel k(n: u32) { let mut i = 0; loop { i += 1; if i > lane_id { break; } } if n > 0 { i; } }";
    let marked = at_cursor(text, |analysis, _| {
        let divergent = analysis.highlights(analysis.whole()).into_iter().filter(|it| it.modifiers.divergent);
        divergent.map(|it| (&text[it.range], it.modifiers.temporal)).collect::<Vec<_>>()
    });
    assert_eq!(marked, [("if", false), ("lane_id", false), ("break", false), ("i", true)]);
}

fn check_hovers(text: &str, expected: Expect) {
    let mut shown = String::new();
    for (index, _) in text.match_indices('$') {
        let marked = format!("{}${}", text[..index].replace('$', ""), text[index..].replace('$', ""));
        at_cursor(&marked, |analysis, offset| {
            let hover = analysis.hover(offset).unwrap();
            writeln!(shown, "{} => {} | {}", &analysis.text()[hover.range], hover.code, hover.docs.replace('\n', " "))
                .unwrap();
            for finding in hover.findings {
                writeln!(shown, "  {}", finding.text).unwrap();
                finding
                    .causes
                    .iter()
                    .for_each(|it| _ = writeln!(shown, "    {}: {}", &analysis.text()[it.at], it.message));
            }
        });
    }
    expected.assert_eq(&shown.replace(" \n", "\n"));
}

#[test]
fn hovers() {
    let text = "
        /// The most steps.
        const LIMIT: i32 = -2 * 4;
        /// Counts.
        #[group_size(64)]
        kernel $k(out: &mut [u32], $n: u32) {
            /// How far it got.
            let mut steps = 0;
            $while steps < $global_id.x { steps += 1; }
            out[$steps] = $LIMIT as u32 $+ $wave_add(n * lane_id);
            $atomic_add(&out[n], 1);
        }";
    check_hovers(
        text,
        expect![[r#"
        k => kernel k(out: &mut [u32], n: u32) | Counts.
        n => n: u32 |
          **group-uniform**: a kernel's argument
        while =>  |
          **divergent**: the lanes of a wave may leave the loop at different iterations
            steps < global_id.x: threads take different paths here
            global_id.x: `global_id.x` differs between threads
        global_id => global_id.{x, y, z}: u32 | The thread's place in the grid: `group_id * group_size + local_id`.
          **divergent**: it may differ between the lanes of a wave
            global_id.x: `global_id.x` differs between threads
        steps => let mut steps: u32 | How far it got.
          **divergent**: uniform inside its loop, but lanes left the loop at different iterations
            steps: each thread keeps the `steps` that it had when it left the loop
            steps < global_id.x: this makes threads leave the loop at different iterations
            global_id.x: `global_id.x` differs between threads
        LIMIT => const LIMIT: i32 = -8 | The most steps.
        LIMIT as u32 + wave_add(n * lane_id) => u32 |
          **wave-uniform**: the same in the lanes of a wave, but it may differ between waves
            wave_add(n * lane_id): each wave has its own result
        wave_add => wave_add(value: T, strategy: Strategy = auto) -> T | The sum of the active lanes' values. Uniform.  `T` is `u32`, `i32`, `u64`, `i64`, `f32` or `f64`.
          **wave-uniform**: the same in the lanes of a wave, but it may differ between waves
            wave_add(n * lane_id): each wave has its own result
        atomic_add => atomic_add(place: &T, value: T, ordering: Ordering = relaxed) -> T | Adds to the element, and gives the old value.  `T` is `u32`, `i32`, `u64`, `i64`, `f32` or `f64`.
          **In `k` on gfx1100**, with a group-uniform address: combined across the group, which issues one atomic
    "#]],
    );
}

fn completions(marked: &str) -> Vec<String> {
    at_cursor(marked, |analysis, offset| analysis.completions(offset).into_iter().map(|it| it.label).collect())
}

#[test]
fn completions_fit_their_place() {
    let found =
        completions("const N: u32 = 1; kernel k(p: u32) { let a = 1; { let b = 2; } for i in 0..1 { w$ } let c = 3; }");
    assert_eq!(found[..5], ["i", "a", "p", "N", "local_id"]);
    assert!(found.contains(&"wave_add".to_owned()) && found.contains(&"while".to_owned()));
    assert_eq!(
        completions("kernel k() { let a = 1; if a > 0 { let b = 2;\n $\nkernel other(p: u32) {}")[..2],
        ["b", "a"]
    );
    assert_eq!(completions("kernel k() { let a = global_id.$ }"), ["x", "y", "z"]);
    assert_eq!(completions("kernel k() { wave_max(min(1, 2), $ }"), ["auto", "iterative", "dpp"]);
    assert_eq!(completions("kernel k(a: &mut [f$")[..2], ["bool", "i8"]);
    assert_eq!(completions("kernel k() {}\nk$"), ["kernel", "fn", "const"]);
    assert_eq!(completions("kernel k() { // w$\n}"), [""; 0]);
}

#[test]
fn signature_help_follows_the_cursor() {
    let help = |marked| {
        at_cursor(marked, |analysis, offset| analysis.signature_help(offset).map(|it| it.params[it.active].clone()))
    };
    assert_eq!(help("kernel k() { atomic_add(&a[min(1, 2)], $").as_deref(), Some("value: T"));
    assert_eq!(help("kernel k() { f(1, (2 + $\nfn f(a: u32, b: uniform f32) {}").as_deref(), Some("b: uniform f32"));
    assert_eq!(help("kernel k() { min(1, 2) + $ }"), None);
    assert_eq!(help("fn f(a: u32, $"), None);
}

#[test]
fn references_and_renaming_respect_scopes() {
    let text = "const N: u32 = 1; fn f(a: u32) -> u32 { let b = a + N; let a = b; a + N } kernel k() { f(N); }";
    let starts = |ranges: Vec<TextRange>| ranges.iter().map(|range| u32::from(range.start())).collect::<Vec<_>>();
    at_cursor(text, |analysis, _| {
        assert_eq!(starts(analysis.references(6.into())), [6, 52, 70, 89]);
        assert_eq!(starts(analysis.references(48.into())), [23, 48]);
        assert_eq!(analysis.definition(87.into()), Some(TextRange::at(21.into(), 1.into())));
        assert_eq!(analysis.rename(66.into(), "größe").map(starts), Ok(vec![59, 66]));
        for (offset, name) in [(66, "N"), (6, "b"), (6, "k"), (66, "let"), (66, "1x"), (0, "x")] {
            assert!(analysis.rename(offset.into(), name).is_err(), "{offset} to {name}");
        }
    });
}

#[test]
fn outline_folds_and_lenses() {
    let text = "// One\n// Two\nconst N: u32 = 64;\nkernel a(out: &mut [u32]) {\n shared s: [u32; N]; s[lane_id] = 1; barrier(); out[0] = s[0];\n}\nkernel b() { x }";
    at_cursor(text, |analysis, _| {
        let outline: Vec<_> = analysis.outline().into_iter().map(|entry| entry.detail).collect();
        assert_eq!(outline, ["const N: u32", "kernel a(out: &mut [u32])", "kernel b()"]);
        assert_eq!(analysis.folds().iter().map(|fold| fold.is_comment).collect::<Vec<_>>(), [true, false]);
        let [a, b] = &analysis.lenses()[..] else { panic!() };
        assert!(a.summary.starts_with("gfx1100: ") && a.summary.contains("256 B shared, occupancy"), "{a:?}");
        assert_eq!(b.summary, "gfx1100: not compiled, because of errors");
        assert!(analysis.assembly("a").unwrap().contains("s_endpgm"));
    });
}

#[test]
fn every_feature_answers_in_any_prefix_of_a_file() {
    let mut db = Database::default();
    let file = db.add_file("");
    for end in (0..SAMPLE.len()).step_by(3) {
        db.set_text(file, format!("{}\nconst LAST: u32 = 1;", &SAMPLE[..end]));
        let (analysis, offset) = (Analysis { db: &db, file, options: Options::default() }, TextSize::new(end as u32));
        let highlights = analysis.highlights(analysis.whole());
        assert!(highlights.windows(2).all(|pair| pair[0].range.end() <= pair[1].range.start()));
        assert!(analysis.hints(analysis.whole()).iter().all(|hint| hint.offset <= offset + TextSize::new(1)));
        assert!(analysis.outline().iter().all(|entry| entry.whole.contains_range(entry.name)));
        assert!(analysis.references(offset).iter().all(|&range| !analysis.text()[range].is_empty()));
        let before = offset.checked_sub(1.into()).unwrap_or_default();
        assert!(analysis.hover(before).is_none_or(|hover| hover.range.contains_inclusive(before)));
        assert!(analysis.completions(offset).iter().all(|completion| !completion.label.is_empty()));
        assert!(
            analysis.signature_help(offset).is_none_or(|help| help.params.iter().all(|it| help.label.contains(it)))
        );
    }
}
