//! Writes a generated graph as LLVM IR.

use std::fmt::Write;

use gk_ssa::{Block, Function, Op, Terminator, Value};

/// The text of a [plain](super::Flavor::Plain) function, for AMDGPU. LLVM declares the intrinsics by itself.
pub fn to_llvm(function: &Function) -> String {
    let operand = |value: Value| match function[value].op {
        Op::Const(bits) => (bits as i32).to_string(),
        Op::Undef => "undef".to_owned(),
        Op::Param(_) => "%n".to_owned(),
        _ => format!("%v{}", value.into_raw()),
    };
    let label = |block: Block| format!("b{}", block.into_raw());
    let mut text = format!("define amdgpu_kernel void @{}(ptr addrspace(1) %memory, i32 %n) {{\n", function.name);
    for &block in &function.layout {
        let data = &function[block];
        let _ = writeln!(text, "{}:", label(block));
        for (index, &param) in data.params.iter().enumerate() {
            let mut incoming = Vec::new();
            for &from in &function.layout {
                let edges = function[from].terminator.edges().iter().filter(|edge| edge.target == block);
                incoming.extend(edges.map(|edge| format!("[ {}, %{} ]", operand(edge.args[index]), label(from))));
            }
            let _ = writeln!(text, "  {} = phi i32 {}", operand(param), incoming.join(", "));
        }
        for &inst in &data.insts {
            let (name, args) =
                (operand(inst), Vec::from_iter(function[inst].args.iter().map(|&arg| operand(arg))).join(", "));
            let _ = match function[inst].op {
                Op::Builtin(_) => writeln!(text, "  {name} = call i32 @llvm.amdgcn.workitem.id.x()"),
                Op::ReadFirst => writeln!(text, "  {name} = call i32 @llvm.amdgcn.readfirstlane.i32(i32 {args})"),
                Op::Load(_) => writeln!(
                    text,
                    "  {name}.at = getelementptr i32, ptr addrspace(1) %memory, i32 {args}\n  \
                     {name} = load i32, ptr addrspace(1) {name}.at"
                ),
                Op::Compare(comparison) => writeln!(text, "  {name} = icmp {comparison} i32 {args}"),
                op => writeln!(text, "  {name} = {op} i32 {args}"),
            };
        }
        let targets: Vec<_> =
            data.terminator.edges().iter().map(|edge| format!("label %{}", label(edge.target))).collect();
        let _ = match data.terminator {
            Terminator::Return => writeln!(text, "  ret void"),
            Terminator::Jump(_) => writeln!(text, "  br {}", targets[0]),
            Terminator::Branch(condition, _) => {
                writeln!(text, "  br i1 {}, {}", operand(condition), targets.join(", "))
            }
            Terminator::Switch(selector, _) => {
                let cases: Vec<_> =
                    targets.iter().enumerate().skip(1).map(|(case, to)| format!("i32 {case}, {to}")).collect();
                writeln!(text, "  switch i32 {}, {} [ {} ]", operand(selector), targets[0], cases.join(" "))
            }
        };
    }
    text + "}\n"
}
