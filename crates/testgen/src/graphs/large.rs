//! LLVM functions of any size, each of a shape that tempts an analysis into quadratic time.

use std::fmt::Write;

use fastrand::Rng;

/// A family of graphs. Block 0 is the first after the entry, and block `count` comes after all others.
pub struct Family {
    pub name: &'static str,
    /// Gives the successors of a block, from its number and the number of blocks.
    successors: fn(usize, usize, &mut Rng) -> Vec<usize>,
}

pub const FAMILIES: &[Family] = &[
    Family {
        name: "diamonds",
        successors: |at, _, _| [vec![at + 1, at + 2], vec![at + 2], vec![at + 1]][at % 3].clone(),
    },
    Family { name: "early-exits", successors: |at, count, _| vec![at + 1, count] },
    Family { name: "loops", successors: |at, _, _| if at % 2 == 1 { vec![at - 1, at + 1] } else { vec![at + 1] } },
    Family {
        name: "nested-ifs",
        successors: |at, count, _| if 2 * at + 2 < count { vec![at + 1, count - 1 - at] } else { vec![at + 1] },
    },
    Family {
        name: "nested-loops",
        successors: |at, count, _| if 2 * at < count { vec![at + 1] } else { vec![count - 1 - at, at + 1] },
    },
    Family {
        name: "nested-exits",
        successors: |at, count, _| vec![if 2 * at < count { count } else { count - 1 - at }, at + 1],
    },
    Family {
        name: "switch",
        successors: |at, count, _| if at == 0 { (1..count).collect() } else { vec![at + 1 + at % 2 * count] },
    },
    Family {
        name: "irreducible",
        successors: |at, _, _| [vec![at + 1, at + 2], vec![at + 1], vec![at.saturating_sub(1), at + 1]][at % 3].clone(),
    },
    Family {
        name: "random",
        successors: |at, _, random| match random.u32(..40) {
            0 => vec![at + 1, at.saturating_sub(random.usize(..20))],
            _ => vec![at + 1, at + random.usize(1..40)],
        },
    },
];

impl Family {
    /// Every other branch is divergent. Each block has a value, which is a phi where it has several predecessors. After
    /// them all, `%last` joins the arms of a uniform branch.
    pub fn text(&self, count: usize) -> String {
        let mut random = Rng::with_seed(1);
        let mut predecessors = vec![Vec::new(); count + 1];
        let mut successors: Vec<Vec<usize>> = (0..count).map(|at| (self.successors)(at, count, &mut random)).collect();
        predecessors[0].push("[ 0, %entry ]".to_owned());
        for (from, targets) in successors.iter_mut().enumerate() {
            targets.iter_mut().for_each(|target| *target = count.min(*target));
            targets.dedup();
            targets.iter().for_each(|&to| predecessors[to].push(format!("[ {from}, %b{from} ]")));
        }
        let mut text = "define amdgpu_kernel void @large(ptr addrspace(1) %out, i32 %n) {\nentry:\n  \
                        %id = call i32 @llvm.amdgcn.workitem.id.x()\n  br label %b0\n"
            .to_owned();
        let mut selectors = ["%id", "%n"].into_iter().cycle();
        for (at, inputs) in predecessors.iter().enumerate() {
            _ = match inputs.len() {
                0 | 1 => writeln!(text, "b{at}:\n  %v{at} = add i32 %n, {at}"),
                _ => writeln!(text, "b{at}:\n  %v{at} = phi i32 {}", inputs.join(", ")),
            };
            _ = match successors.get(at).map(Vec::as_slice) {
                None | Some([]) => Ok(()),
                Some([only]) => writeln!(text, "  br label %b{only}"),
                Some([first, second]) => {
                    let selector = selectors.next().unwrap_or_default();
                    writeln!(
                        text,
                        "  %c{at} = icmp ult i32 {selector}, {at}\n  br i1 %c{at}, label %b{first}, label %b{second}"
                    )
                }
                Some([default, cases @ ..]) => {
                    let cases: String = cases.iter().map(|to| format!("    i32 {to}, label %b{to}\n")).collect();
                    writeln!(text, "  switch i32 %id, label %b{default} [\n{cases}  ]")
                }
            };
        }
        text + &format!(
            "  %c = icmp eq i32 %n, 0\n  br i1 %c, label %then, label %end\nthen:\n  br label %end\nend:\n  \
             %last = phi i32 [ 1, %b{count} ], [ 2, %then ]\n  store i32 %v{count}, ptr addrspace(1) %out\n  ret void\n}}\n"
        )
    }
}
