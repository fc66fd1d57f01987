//! Ten times the input may cost at most fifteen times the time and the memory.

use anyhow::Result;

use super::sources::many_kernels;
use super::{Bench, Goal, seconds};

/// A way to grow, with the smaller of the two sizes that are compared.
struct Shape {
    name: &'static str,
    size: usize,
    source: fn(usize) -> Result<String>,
}

const SHAPES: &[Shape] = &[
    Shape { name: "kernels", size: 1020, source: |count| Ok(many_kernels("gk", count)?.0) },
    Shape { name: "statements", size: 4000, source: statements },
    Shape { name: "branches", size: 1000, source: branches },
    Shape { name: "else-ifs", size: 500, source: else_ifs },
    Shape { name: "loops", size: 300, source: loops },
    Shape { name: "nesting", size: 20, source: nesting },
    Shape { name: "live-values", size: 500, source: live_values },
];

pub fn run(bench: &Bench) -> Result<()> {
    for Shape { name, size, source } in SHAPES.iter().filter(|shape| bench.includes(shape.name)) {
        let measure = |size| -> Result<_> {
            let mut build = bench.build(&bench.write("scaled.gk", source(size)?)?);
            let (time, memory) = (seconds(&mut build, 5)?, bench.mebibytes(&build)?);
            println!("{size} {name}: {:.1} ms, {memory:.1} MiB", time * 1e3);
            Ok((time, memory))
        };
        let (small, large) = (measure(*size)?, measure(size * 10)?);
        bench.report(&format!("ten times the {name}, time"), large.0 / small.0, Goal::AtMost(15.0));
        bench.report(&format!("ten times the {name}, memory"), large.1 / small.1, Goal::AtMost(15.0));
    }
    Ok(())
}

fn kernel(name: &str, body: &str) -> String {
    let start = "let i = global_id.x;\nlet mut v = data[i];";
    format!("kernel {name}(out: &mut [u32], data: &[u32], n: u32) {{\n{start}\n{body}out[i] = v;\n}}\n")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

fn statements(count: usize) -> Result<String> {
    Ok(kernel("statements", &lines(count, |k| format!("v = (v ^ (v >> {})) * {} + n;", k % 31 + 1, 2 * k + 1))))
}

fn branches(count: usize) -> Result<String> {
    let branch = |k| format!("if v % 8 == {} {{ v += data[i + {k}]; }} else {{ v ^= v >> 3; }}", k % 8);
    Ok(kernel("branches", &lines(count, branch)))
}

fn else_ifs(count: usize) -> Result<String> {
    Ok(kernel("else_ifs", &(lines(count, |k| format!("if v == {k} {{ v = data[i + {k}]; }} else")) + "{ v = n; }\n")))
}

fn loops(count: usize) -> Result<String> {
    Ok(kernel("loops", &lines(count, |k| format!("for j in 0..v % n {{ v += data[j + {k}]; }}"))))
}

/// A nest cannot be deep enough to take measurable time, so there are many.
fn nesting(depth: usize) -> Result<String> {
    let open = lines(depth, |k| match k % 2 {
        0 => format!("while v % {k} != 0 {{ v += data[v];"),
        _ => format!("if v > data[i + {k}] {{ v -= n;"),
    });
    let body = open + &lines(depth, |k| format!("v ^= {k}; }}"));
    Ok(lines(20, |copy| kernel(&format!("nesting_{copy}"), &body)))
}

/// The second half needs the values in the opposite order, and cannot start until the first has ended.
fn live_values(count: usize) -> Result<String> {
    let define = lines(count, |k| format!("let x{k} = data[v + {k}]; v += x{k};"));
    Ok(kernel("live_values", &(define + &lines(count, |k| format!("v = v * 3 + x{};", count + 1 - k)))))
}
