//! Runs the examples of the manual. `UPDATE_EXPECT=1` writes the commands' output into it.
//!
//! A `gk` block that starts with a comment such as `// sum.gk` is saved under that name, and any other must have no
//! errors. In a `console` block, each line that starts with `$ ` runs in a shell, and its output follows it.

use std::path::Path;

use crate::sandbox::{GK, Sandbox, project, project_files};

const PAGES: &[&str] =
    &["README.md", "docs/tutorial.md", "docs/commands.md", "docs/library.md", "docs/language.md", "docs/uniformity.md"];

#[test]
fn the_examples_give_what_the_pages_show() {
    for page in PAGES {
        let sandbox = Sandbox::new();
        for (name, text) in project_files("examples", "gk") {
            sandbox.write(&format!("examples/{name}"), text);
        }
        let text = std::fs::read_to_string(project(page)).unwrap();
        let parts: Vec<_> = text.split("```").map(|part| run_block(&sandbox, part)).collect();
        expect_test::expect_file![project(page)].assert_eq(&parts.join("```"));
    }
}

/// Gives the text between two fences as it should be.
fn run_block(sandbox: &Sandbox, block: &str) -> String {
    if let Some(source) = block.strip_prefix("gk\n") {
        match source.lines().next().and_then(|line| line.strip_prefix("// ")).filter(|name| name.ends_with(".gk")) {
            Some(name) => _ = sandbox.write(name, source),
            None => _ = sandbox.gk_with_input("check -", source).ok(),
        }
    }
    let Some(session) = block.strip_prefix("console\n") else { return block.to_owned() };
    let path = format!("{}:{}", Path::new(GK).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut out = String::from("console\n");
    for command in session.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let output =
            sandbox.command("sh", "-c").arg(format!("exec 2>&1; {command}")).env("PATH", &path).output().unwrap();
        out += &format!("$ {command}\n");
        out.extend(
            String::from_utf8(output.stdout).unwrap().trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]),
        );
    }
    out
}
