//! `gk analyze`

use expect_test::expect_file;
use gk_testgen::tools::require;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project, project_files};

#[test]
fn each_format_matches_its_golden() {
    let sandbox = Sandbox::new();
    for (extension, why) in [("gk", "steps"), ("gkir", "%late"), ("ll", "count")] {
        for (name, text) in project_files("test_data/analyze", extension) {
            sandbox.write(&name, text);
            let flags =
                ["--format text".to_owned(), "--format json".into(), "--format dot".into(), format!("--why {why}")];
            let outputs = flags.map(|flag| format!("$ {flag}\n{}", sandbox.gk(&format!("analyze {name} {flag}")).ok()));
            expect_file![project(&format!("test_data/analyze/{name}.txt"))].assert_eq(&outputs.join("\n"));
        }
    }
}

#[test]
fn the_wave_size_decides() {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", "kernel k(out: &mut [u32]) { let row = local_id.x / 32; out[row] = 1; }");
    assert!(sandbox.gk("analyze k.gk").ok().contains("row: wave-uniform"));
    assert!(sandbox.gk("analyze k.gk --wave 64").ok().contains("row: divergent"));
}

#[test]
fn a_failed_demand_is_reported_and_still_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", "kernel k(out: &mut [u32]) { let k: uniform u32 = lane_id; out[k] = 1; }");
    let output = sandbox.gk("analyze k.gk --why k --format json").ends(1, "must be uniform");
    let answer: Value = serde_json::from_str(&output.stdout).unwrap();
    let source = answer["functions"][0]["chain"].as_array().unwrap().last().unwrap();
    assert_eq!(source["at"], json!({"file": "k.gk", "line": 1, "column": 50}));
}

#[test]
fn bad_input_is_located() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", "define void @f() {\n  %x = what i32 1\n}").write("a.gkir", "kernel k() {\nb:\n  jump c\n}");
    sandbox.gk("analyze a.ll").ends(1, "a.ll:2:8");
    sandbox.gk("analyze a.gkir").ends(1, "a.gkir:3:8");
    sandbox.gk("analyze fill.gk --why nothing").ends(1, "there is no value `nothing`");
    sandbox.gk("analyze fill.gk --why value --format dot").ends(2, "not dot");
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", r#"define void @"a\22]\0A&b"(i32 %"c\5C d") { ret void }"#);
    let answer: Value = serde_json::from_str(&sandbox.gk("analyze a.ll --format json").ok()).unwrap();
    assert_eq!(answer["functions"][0]["name"], "a\"]\n&b");
    assert_eq!(answer["functions"][0]["divergent"], json!([r#""c\5C d""#]));
    assert!(sandbox.gk("analyze a.ll --format dot").ok().contains(r#"label="a\"] &amp;b""#));
}

#[test]
fn what_clang_prints_for_the_twins_is_read() {
    if !require("clang-22") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("prelude.h", std::fs::read(project("bench/prelude.h")).unwrap());
    let twins = project_files("bench/kernels", "hip");
    // Each twin keeps its own helpers, and one run of clang does for all.
    let text: String =
        twins.iter().enumerate().map(|(index, (_, text))| format!("namespace n{index} {{\n{text}}}\n")).collect();
    sandbox.write("twins.hip", text);
    let clang = "-x hip --cuda-device-only -nogpuinc -nogpulib --offload-arch=gfx1100 -include prelude.h -S -emit-llvm";
    for flags in ["-O0", "-O2", "-O0 -g", "-O2 -g"] {
        sandbox.run("clang-22", &format!("{clang} {flags} twins.hip -o twins.ll")).ends(0, "");
        let answer: Value = serde_json::from_str(&sandbox.gk("analyze twins.ll --format json").ok()).unwrap();
        for (file, _) in &twins {
            let name = file.trim_end_matches(".hip");
            let kernel = answer["functions"].as_array().unwrap().iter().find(|it| it["name"] == name).expect(name);
            assert_ne!(kernel["divergent"], json!([]), "{name} {flags}");
            assert_eq!(kernel["locations"][0]["file"] == "twins.hip", flags.ends_with("-g"), "{name} {flags}");
        }
    }
}
