//! Prints a function. A broken one prints too, with `?` for what it uses and does not define.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashSet;

use super::spelling::{self, Name};
use crate::{Block, Edge, Form, Function, MemoryId, Op, ParamKind, Space, Table, Terminator, Type, Value};

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer::new(self).function(f)
    }
}

struct Printer<'f> {
    function: &'f Function,
    values: Table<Value, Option<usize>>,
    blocks: Table<Block, Option<usize>>,
    params: Vec<String>,
    memories: Table<MemoryId, String>,
}

impl<'f> Printer<'f> {
    fn new(function: &'f Function) -> Self {
        let (mut values, mut blocks) = (Table::new(&function.values, None), Table::new(&function.blocks, None));
        let mut numbers = 0..;
        for (position, &block) in function.layout.iter().enumerate() {
            blocks[block] = Some(position);
            let defined = function[block].params.iter().chain(&function[block].insts);
            defined
                .filter(|&&value| function[value].ty != Type::Void)
                .for_each(|&value| values[value] = numbers.next());
        }
        let params = distinct(function.params.iter().map(|param| param.name.as_str()));
        let mut memories = Table::new(&function.memories, String::new());
        let names = distinct(function.memories.values().map(|memory| memory.name.as_str()));
        function.memories.iter().zip(names).for_each(|((id, _), name)| memories[id] = name);
        Printer { function, values, blocks, params, memories }
    }

    fn function(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        let form = if function.form == Form::Free { "free " } else { "" };
        let params = separated((0..function.params.len()).map(|index| self.param(index)));
        write!(f, "{form}kernel {}({params})", Name(&function.name))?;
        if let Some([x, y, z]) = function.group_size {
            write!(f, " group_size({x}, {y}, {z})")?;
        }
        writeln!(f, " {{")?;
        for (id, memory) in function.memories.iter() {
            let (space, len) = match memory.space {
                Space::Global { .. } => continue,
                Space::Shared { len } => ("shared", len),
                Space::Private { len } => ("private", len),
            };
            writeln!(f, "    {space} @{}: [{}; {len}]", self.memories[id], memory.element)?;
        }
        function.layout.iter().try_for_each(|&block| self.block(f, block))?;
        writeln!(f, "}}")
    }

    fn param(&self, index: usize) -> String {
        match self.function.params[index].kind {
            ParamKind::Scalar(scalar) => format!("%{}: {scalar}", self.params[index]),
            ParamKind::Buffer(id) => {
                let memory = &self.function[id];
                let mutable = if memory.space == (Space::Global { mutable: true }) { "mut " } else { "" };
                format!("@{}: &{mutable}[{}]", self.memories[id], memory.element)
            }
        }
    }

    fn block(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let data = &self.function[block];
        writeln!(f, "{}:", self.label(block, data.params.iter().map(|&param| self.definition(param))))?;
        data.insts.iter().try_for_each(|&inst| self.instruction(f, inst))?;
        let mnemonic = match data.terminator {
            Terminator::Jump(_) => "jump",
            Terminator::Branch(..) => "branch",
            Terminator::Switch(..) => "switch",
            Terminator::Return => return writeln!(f, "    return"),
        };
        let condition = data.terminator.condition().map(|condition| self.operand(condition));
        let edges = data.terminator.edges().iter().map(|edge| self.edge(edge));
        writeln!(f, "    {mnemonic} {}", separated(condition.into_iter().chain(edges)))
    }

    fn instruction(&self, f: &mut Formatter<'_>, inst: Value) -> fmt::Result {
        let data = &self.function[inst];
        let mut operands: Vec<String> = data.args.iter().map(|&arg| self.operand(arg)).collect();
        if let (Some(memory), Some(index)) = (data.op.memory(), operands.first_mut()) {
            *index = format!("@{}[{index}]", self.memories[memory]);
        }
        f.write_str("    ")?;
        if data.ty != Type::Void {
            write!(f, "{} = ", self.definition(inst))?;
        }
        writeln!(f, "{}{}{}", data.op, if operands.is_empty() { "" } else { " " }, operands.join(", "))
    }

    fn edge(&self, edge: &Edge) -> String {
        self.label(edge.target, edge.args.iter().map(|&arg| self.operand(arg)))
    }

    fn label(&self, block: Block, list: impl Iterator<Item = String>) -> String {
        let number = self.blocks[block].map_or_else(|| format!("?{}", block.into_raw()), |number| number.to_string());
        match separated(list).as_str() {
            "" => format!("b{number}"),
            list => format!("b{number}({list})"),
        }
    }

    fn definition(&self, value: Value) -> String {
        format!("{}: {}", self.operand(value), self.function[value].ty)
    }

    fn operand(&self, value: Value) -> String {
        let ty = self.function[value].ty;
        let literal = match (self.function[value].op, self.values[value]) {
            (Op::Const(bits), _) => spelling::literal(bits, ty),
            (Op::Undef, _) => "undef".to_owned(),
            (Op::Param(index), _) if let Some(name) = self.params.get(index as usize) => return format!("%{name}"),
            (_, Some(number)) => return format!("%{number}"),
            (_, None) => return format!("%?{}", value.into_raw()),
        };
        if spelling::default_type(&literal) == ty { literal } else { format!("{literal}:{ty}") }
    }
}

fn separated(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The names as they print. One that repeats another, or looks like a value's number, gains its index.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let print = |(index, name): (usize, &str)| {
        let mut name = name.to_owned();
        while name.bytes().all(|byte| byte.is_ascii_digit()) || !taken.insert(name.clone()) {
            name = format!("{name}.{index}");
        }
        Name(&name).to_string()
    };
    names.enumerate().map(print).collect()
}
