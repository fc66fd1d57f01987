//! An edit runs again only what it changes, and gives what a fresh database gives.

use std::sync::{Arc, Mutex};

use gk_db::{Database, File, lowered, use_divergence};
use gk_syntax::SyntaxKind;

use crate::sources;

const SOURCE: &str = "
const N: u32 = 4;
const M: u32 = 5;
fn twice(x: u32) -> u32 { x * 2 }
// First.
kernel a(out: &mut [u32]) { out[0] = twice(N); }
kernel b(out: &mut [u32]) { out[1] = M; /* inside */ barrier(); }
kernel c(out: &mut [u32]) { out[2] = 3; }
";

fn analyze(db: &Database, file: File) {
    db.diagnostics(file);
    db.kernels(file).into_iter().for_each(|kernel| _ = use_divergence(db, kernel));
}

/// How many items the edit has parsed, checked, lowered and analysed again.
fn work_after(old: &str, new: &str) -> [usize; 4] {
    let log = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&log);
    let mut db = Database::observed(move |query| sink.lock().unwrap().push(query.to_owned()));
    let file = db.add_file(SOURCE);
    analyze(&db, file);
    log.lock().unwrap().clear();
    assert!(SOURCE.contains(old));
    db.set_text(file, SOURCE.replace(old, new));
    analyze(&db, file);
    let log = log.lock().unwrap();
    ["built", "typed", "lowered", "divergence"].map(|name| log.iter().filter(|query| *query == name).count())
}

#[test]
fn an_edit_to_a_kernel_touches_no_other() {
    assert_eq!(work_after("out[1] = M;", "out[lane_id] = M;"), [1, 1, 1, 1]);
    assert_eq!(work_after("kernel b", "kernel renamed"), [1, 1, 1, 1]);
    assert_eq!(work_after("kernel c", "kernel new() {}\nkernel c"), [1, 1, 1, 1]);
    assert_eq!(work_after("out[1] = M;", "if M > 1 { out[1] = (M"), [1, 1, 1, 1]);
}

#[test]
fn an_edit_to_a_comment_lowers_nothing() {
    assert_eq!(work_after("First.", "A longer one.\n// And more."), [1, 1, 0, 0]);
    assert_eq!(work_after("/* inside */", "\n\n"), [1, 1, 0, 0]);
    assert_eq!(work_after("x * 2", "x * /* two */ 2"), [1, 1, 0, 0]);
}

#[test]
fn an_edit_to_a_function_or_constant_reaches_only_its_users() {
    assert_eq!(work_after("x * 2", "x + x"), [1, 1, 1, 1]);
    assert_eq!(work_after("= 5", "= 6"), [1, 2, 1, 1]);
}

#[test]
fn a_clean_kernel_is_judged_again_when_what_it_rests_on_changes() {
    let text = "const N: u32 = 32; fn a() {} kernel b() {} kernel c() { let k: uniform u32 = local_id.x / N; }";
    let mut db = Database::default();
    let file = db.add_file(text);
    for (text, wave_size, errors) in
        [(text, 32, 0), (&text.replace("= 32", "= 3"), 32, 1), (text, 32, 0), (text, 64, 1)]
    {
        db.set_text(file, text);
        db.set_wave_size(file, wave_size);
        assert_eq!(db.diagnostics(file).len(), errors, "{text} at {wave_size}");
    }
}

#[test]
fn random_edits_agree_with_a_fresh_database() {
    let words = SyntaxKind::ALL.iter().filter_map(|kind| kind.text());
    let others =
        ["/*", "*/", "//", "\n", "\nconst ", "\n#[", " fn ", "é", "1.5", "-1", " u8", " f64", " bool", "lane_id"];
    let pieces: Vec<_> = words.chain(others).chain(gk_hir::builtins::all().map(|builtin| builtin.name)).collect();
    let pool = ["bench/kernels", "test_data/traps", "test_data/lower", "test_data/diagnostics"].map(sources).concat();
    let mut random = fastrand::Rng::with_seed(1);
    let mut db = Database::default();
    let file = db.add_file("");
    for _ in 0..40 {
        let mut text: String = (0..3).map(|_| pool[random.usize(..pool.len())].1.as_str()).collect();
        for _ in 0..8 {
            let tokens: Vec<_> =
                gk_syntax::tokens(&text).map(|token| std::ops::Range::<usize>::from(token.1)).collect();
            let [at, other] = [(); 2].map(|()| tokens[random.usize(..tokens.len())].clone());
            let (piece, copy) = (pieces[random.usize(..pieces.len())], text[other.clone()].to_owned());
            match random.u8(..8) {
                0 => text.replace_range(at.start..at.end.max(other.end).min(text.floor_char_boundary(at.end + 60)), ""),
                1 => text.insert_str(text.floor_char_boundary(random.usize(..text.len())), piece),
                2..5 => text.replace_range(at, &copy),
                _ => text.replace_range(at, piece),
            }
            db.set_text(file, text.as_str());
            let mut fresh = Database::default();
            let fresh_file = fresh.add_file(text.as_str());
            assert_eq!(db.diagnostics(file), fresh.diagnostics(fresh_file), "{text}");
            assert_eq!(db.kernels(file).len(), fresh.kernels(fresh_file).len(), "{text}");
            for (kernel, fresh_kernel) in db.kernels(file).into_iter().zip(fresh.kernels(fresh_file)) {
                assert_eq!(gk_ssa::verify(&lowered(&db, kernel).function), Ok(()), "{text}");
                assert_eq!(db.start(kernel), fresh.start(fresh_kernel), "{text}");
                assert_eq!(lowered(&db, kernel), lowered(&fresh, fresh_kernel), "{text}");
                assert_eq!(use_divergence(&db, kernel), use_divergence(&fresh, fresh_kernel), "{text}");
            }
        }
    }
}
