//! Files as people save them, and `gk fmt` on them.

use crate::sandbox::{FILL, Sandbox};

fn variants(text: &str) -> [String; 5] {
    let crlf = text.replace('\n', "\r\n");
    let accents = text.replace("value +", "value /* größe */ +");
    [format!("\u{feff}{crlf}"), crlf, text.replace("    ", "\t"), text.trim_end().to_owned(), accents]
}

#[test]
fn they_give_the_same_result_as_clean_ones() {
    let sandbox = Sandbox::new();
    let (results, assembly) = (sandbox.gk("run fill.gk").ok(), sandbox.gk("build fill.gk --emit asm").ok());
    for text in variants(FILL) {
        assert_eq!(sandbox.write("k.gk", text).gk("run k.gk").ok(), results);
        assert_eq!(sandbox.gk("build k.gk --emit asm").ok(), assembly);
    }
    for text in variants("const A: u32 = b;\nconst C: u32 = d;\n") {
        sandbox.write("k.gk", text).gk("check k.gk").ends(1, "k.gk:1:16").ends(1, "k.gk:2:16");
    }
}

#[test]
fn other_encodings_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("latin.gk", b"kernel k() {}\n// gr\xf6\xdfe\n").write("wide.gk", b"\xff\xfek\0");
    for command in ["build", "check", "run", "fmt"] {
        sandbox.gk(&format!("{command} latin.gk")).ends(1, "`latin.gk` is not UTF-8 text (see line 2)");
        sandbox.gk(&format!("{command} wide.gk")).ends(1, "is not UTF-8");
        sandbox.gk(&format!("{command} .")).ends(1, "cannot read `.`");
    }
}

#[test]
fn an_empty_file_has_no_kernels() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.gk", "").gk("build empty.gk").ok();
    sandbox.gk("run empty.gk").ends(1, "has no kernel");
    sandbox.gk("run empty.hsaco").ends(1, "kernel");
}

#[test]
fn formatting() {
    let sandbox = Sandbox::new();
    let (untidy, broken) = (FILL.replace(" = ", "="), "fn  f( {");
    sandbox.write("untidy.gk", &untidy).write("broken.gk", broken);
    sandbox.gk("fmt --check fill.gk").ok();
    sandbox.gk("fmt --check untidy.gk").ends(1, "`untidy.gk` is not formatted, from line 4 on");
    assert_eq!(sandbox.read("untidy.gk"), untidy.as_bytes());
    assert_eq!(sandbox.gk_with_input("fmt -", &untidy).ok(), FILL);
    sandbox.gk("fmt broken.gk untidy.gk").ends(1, "broken.gk:1:");
    assert_eq!((sandbox.read("untidy.gk"), sandbox.read("broken.gk")), (FILL.into(), broken.into()));
}
