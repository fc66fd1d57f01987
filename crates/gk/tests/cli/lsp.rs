//! `gk lsp`, over standard input and output and in a real editor.

use std::fmt::Write;
use std::path::Path;

use expect_test::expect_file;
use gk_testgen::editor::{Client, URI};
use lsp_server::Message;
use serde_json::{Value, json};

use crate::sandbox::{FILL, GK, Sandbox, project};

const SOURCE: &str = "\
/// Twice as much.
fn twice(x: u32) -> u32 { x * 2 }

kernel k(out: &mut [u32]) {
    /* é😀 */ let größe = twice(lane_id);
    if größe > 3 {
        barrier();
    }
}
";

fn start(params: Value) -> Client {
    Client::start(Path::new(GK), params).0
}

fn at(line: u32, character: u32) -> Value {
    json!({ "textDocument": { "uri": URI }, "position": { "line": line, "character": character } })
}

#[test]
fn a_session_matches_its_golden() {
    let (mut client, result) = Client::start(Path::new(GK), json!({ "capabilities": {} }));
    let mut log = format!("initialize\n{}\n\npublished\n{}\n", result["capabilities"], client.open(SOURCE));
    let requests = [
        ("inlayHint", 0, 0),
        ("semanticTokens/full", 0, 0),
        ("hover", 5, 8),
        ("hover", 4, 27),
        ("signatureHelp", 4, 32),
        ("definition", 4, 27),
        ("references", 5, 8),
        ("documentHighlight", 1, 9),
        ("prepareRename", 5, 8),
        ("rename", 5, 8),
        ("rename", 6, 9),
        ("documentSymbol", 0, 0),
        ("foldingRange", 0, 0),
        ("codeLens", 0, 0),
        ("formatting", 0, 0),
        ("unheardOf", 0, 0),
    ];
    for (method, line, character) in requests {
        let mut params = at(line, character);
        params["newName"] = json!("size");
        let answer = client.request(&format!("textDocument/{method}"), params);
        writeln!(log, "\n{method} {line}:{character}\n{}", answer.map_or_else(|error| error, |it| it.to_string()))
            .unwrap();
    }
    expect_file![project("test_data/ide/session.txt")].assert_eq(&log);
    let completions = client.request("textDocument/completion", at(6, 8)).unwrap();
    let wave_add = completions.as_array().unwrap().iter().find(|item| item["label"] == "wave_add").unwrap();
    assert!(wave_add["documentation"]["value"].as_str().unwrap().starts_with("The sum"));
    client.shut_down();
}

#[test]
fn positions_count_in_the_agreed_encoding() {
    for (encodings, start_column) in [(json!(["utf-16"]), 32), (json!(["utf-16", "utf-8"]), 37)] {
        let mut client = start(json!({ "capabilities": { "general": { "positionEncodings": encodings } } }));
        assert_eq!(client.open(&SOURCE.replace('\n', "\r\n"))[0]["code"], "E0302");
        let errors = client.edit(4, start_column..start_column + "lane_id".len(), "nope");
        assert_eq!(errors[0]["message"], "cannot find `nope`");
        assert_eq!(errors[0]["range"]["start"], json!({ "line": 4, "character": start_column }));
        assert_eq!(client.edit(4, start_column..999, "1);"), json!([]));
        assert_eq!(client.edit(999, 0..0, "}")[0]["range"]["start"]["line"], 9);
        client.shut_down();
    }
}

#[test]
fn a_client_that_pulls_diagnostics_gets_each_once() {
    let mut client = start(json!({ "capabilities": { "textDocument": { "diagnostic": {} } } }));
    let pushed = client.open(SOURCE);
    assert_eq!(client.request("textDocument/diagnostic", at(0, 0)), Ok(json!({ "kind": "full", "items": pushed })));
    let change = json!({ "textDocument": { "uri": URI, "version": 9 }, "contentChanges": [{ "text": "?" }] });
    client.notify("textDocument/didChange", change);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "gk": { "target": "gfx110" } } }));
    let Message::Notification(next) = client.read() else { panic!() };
    assert!(next.method == "window/showMessage" && next.params["message"].to_string().contains("did you mean"));
    client.shut_down();
}

#[test]
fn lenses_compile_and_run_for_the_configured_target() {
    let mut client = start(json!({ "capabilities": {}, "initializationOptions": { "target": "gfx942" } }));
    client.open(FILL);
    let lenses = client.request("textDocument/codeLens", at(0, 0)).unwrap();
    let title = lenses[0]["command"]["title"].as_str().unwrap();
    assert!(title.starts_with("gfx942: ") && title.contains("VGPRs") && title.contains("occupancy"), "{title}");
    let mut execute =
        |lens: usize| client.request("workspace/executeCommand", lenses[lens]["command"].clone()).unwrap();
    assert_eq!(execute(1), Sandbox::new().gk("run fill.gk --target gfx942").ok());
    assert_eq!(execute(2), Sandbox::new().gk("build fill.gk --target gfx942 --emit asm").ok());
    client.shut_down();
}

#[test]
#[cfg(target_os = "linux")]
fn memory_stays_flat_as_items_come_and_go() {
    let mut client = start(json!({ "capabilities": {} }));
    client.open("kernel a() { barrier(); }\n\n");
    let mut resident_after = |edits: std::ops::Range<u32>| {
        for edit in edits {
            let item = ["const N: u32 = 1;", "fn N() {}", "kernel N() { x }", ""][edit as usize % 4];
            client.edit(1, 0..99, &item.replace('N', &format!("name_{edit}")));
        }
        client.resident_kib().unwrap()
    };
    let (warm, later) = (resident_after(0..100), resident_after(100..1100));
    assert!(later < warm + 128, "{warm} KiB grew to {later} KiB");
    client.shut_down();
}

#[test]
fn neovim_shows_a_diagnostic_and_a_hover() {
    if !gk_testgen::tools::require("nvim") {
        return;
    }
    let manual = std::fs::read_to_string(project("docs/editors.md")).unwrap();
    let settings = manual.split("```").find_map(|block| block.strip_prefix("lua\n")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("init.lua", settings).write("k.gk", format!("{SOURCE}{FILL}"));
    sandbox.write("drive.lua", include_str!("lsp/drive_neovim.lua"));
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path = std::env::join_paths([Path::new(GK).parent().unwrap().to_owned()].iter().chain(&folders)).unwrap();
    let mut nvim = sandbox.command("nvim", "--headless -n -i NONE -u init.lua k.gk -S drive.lua");
    let homes = ["CACHE", "CONFIG", "DATA", "STATE"].map(|kind| (format!("XDG_{kind}_HOME"), sandbox.path("home")));
    let output = nvim.env("PATH", path).envs(homes).output().unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    for expected in
        ["line 7: some of the group's threads", "let größe: u32", "`lane_id` differs between threads", "7, 8, 9, 10"]
    {
        assert!(shown.contains(expected), "{shown}\n{}", String::from_utf8_lossy(&output.stderr));
    }
}
