//! Turns eight steps of a bitwise CRC, or of any other shift register with feedback, into one look-up in a table.
//!
//! Such steps are linear over exclusive or, however they are written. So the effect of each input bit can be followed
//! by itself, and once one byte's bits are all that do more than shift, that byte indexes the table.

use gk_ssa::BinaryOp::{AShr, And, LShr, Mul, Or, Shl, Sub, Xor};
use gk_ssa::{Builder, Cfg, Comparison, Function, Memory, MemoryId, Op, Rewrite, Scalar, Space, Type, Value, eval};
use rustc_hash::FxHashMap;

use crate::{Changed, Expansion, Options};

const BYTE: u32 = 8;

/// A value as the exclusive or of a constant and one column for each bit that is set in `root`. A `bool` is 0 or 1.
#[derive(Clone, Copy)]
struct Linear {
    /// `None` for a constant.
    root: Option<Value>,
    columns: [u32; 32],
    constant: u32,
}

/// `table[(root >> byte_at) & 0xff] ^ (root shifted by a byte) & kept`
struct Lookup {
    root: Value,
    byte_at: u32,
    shift: gk_ssa::BinaryOp,
    kept: u32,
    table: Vec<u32>,
}

/// Only for AMD, whose back end keeps an array of constants in one table for all threads.
pub(crate) fn run(function: &mut Function, _: &Cfg, options: &Options) -> Changed {
    let mut lookups = FxHashMap::default();
    for &block in function.layout.iter().filter(|_| options.expand == Expansion::Amd) {
        let insts = &function[block].insts;
        if insts.iter().filter(|&&inst| function[inst].op == Op::Binary(Xor)).count() >= BYTE as usize {
            find_lookups(function, insts, &mut lookups);
        }
    }
    if lookups.is_empty() {
        return Changed::Nothing;
    }
    let mut tables: Vec<(Vec<u32>, MemoryId)> = Vec::new();
    let mut results = FxHashMap::default();
    function.rewrite(|builder, inst| {
        let Some(mut lookup) = lookups.remove(&inst) else { return Rewrite::Keep };
        lookup.root = results.get(&lookup.root).copied().unwrap_or(lookup.root);
        let known = tables.iter().find(|known| known.0 == lookup.table).map(|known| known.1);
        let memory = known.unwrap_or_else(|| {
            let (name, space) = ("table".to_owned(), Space::Private { len: 1 << BYTE });
            let memory =
                builder.function.memories.alloc(Memory { name, element: Scalar::U32, space, origin: builder.origin });
            tables.push((lookup.table.clone(), memory));
            memory
        });
        Rewrite::Replace(*results.entry(inst).or_insert(lookup.build(builder, memory)))
    });
    tables.iter().for_each(|(table, memory)| fill(function, *memory, table));
    Changed::Values
}

fn find_lookups(function: &Function, insts: &[Value], lookups: &mut FxHashMap<Value, Lookup>) {
    let mut forms = FxHashMap::<Value, Linear>::default();
    for &inst in insts {
        let form_of = |value: Value| match function.as_constant(value) {
            Some(bits) => Linear { root: None, columns: [0; 32], constant: bits as u32 },
            None => forms.get(&value).copied().unwrap_or_else(|| Linear::identity(value, function[value].ty)),
        };
        let Some(form) = derive(function, inst, form_of) else { continue };
        match Lookup::of(&form) {
            Some(lookup) => _ = lookups.insert(inst, lookup),
            None => _ = forms.insert(inst, form),
        }
    }
}

fn derive(function: &Function, inst: Value, form_of: impl Fn(Value) -> Linear) -> Option<Linear> {
    let data = &function[inst];
    let is_narrow = |&value: &Value| matches!(function[value].ty, Type::I32 | Type::Bool);
    if !data.op.is_pure() || data.args.len() < 2 || !data.args.iter().all(is_narrow) {
        return None;
    }
    let (a, b, right) = (form_of(data.args[0]), form_of(data.args[1]), function.as_constant(data.args[1]));
    match (data.op, right) {
        (Op::Binary(Xor), _) => a.xor(b),
        (Op::Binary(Or), _) if a.possible_bits() & b.possible_bits() == 0 => a.xor(b),
        (Op::Binary(op @ (And | Shl | LShr | AShr)), Some(right)) => {
            Some(a.map(|bits| eval::binary(op, Type::I32, bits.into(), right).unwrap_or(0) as u32))
        }
        (Op::Binary(Mul), Some(factor)) if a.possible_bits() == 1 => Some(a.map(|bit| bit * factor as u32)),
        (Op::Binary(Sub), _) if a.possible_bits() == 0 && b.possible_bits() == 1 => Some(b.map(u32::wrapping_neg)),
        (Op::Compare(Comparison::SLt), Some(0)) => Some(a.map(|bits| bits >> 31)),
        (Op::Compare(comparison @ (Comparison::Eq | Comparison::Ne)), Some(_)) => {
            let difference = a.xor(b).filter(|difference| difference.possible_bits().is_power_of_two())?;
            let differs = difference.map(|bit| (bit != 0).into());
            Some(Linear { constant: differs.constant ^ u32::from(comparison == Comparison::Eq), ..differs })
        }
        (Op::Select, _) => {
            let if_false = form_of(data.args[2]);
            let change = b.xor(if_false).filter(|change| change.columns == [0; 32])?;
            if_false.xor(a.map(|bit| bit * change.constant))
        }
        _ => None,
    }
}

impl Linear {
    fn identity(root: Value, ty: Type) -> Self {
        Linear { root: Some(root), columns: std::array::from_fn(|bit| (1 << bit) & ty.mask() as u32), constant: 0 }
    }

    /// `function` must be linear too.
    fn map(self, function: impl Fn(u32) -> u32) -> Self {
        Linear { root: self.root, columns: self.columns.map(&function), constant: function(self.constant) }
    }

    fn xor(self, other: Linear) -> Option<Self> {
        let columns = std::array::from_fn(|bit| self.columns[bit] ^ other.columns[bit]);
        let has_one_root = self.root.zip(other.root).is_none_or(|(a, b)| a == b);
        has_one_root.then_some(Linear {
            root: self.root.or(other.root),
            columns,
            constant: self.constant ^ other.constant,
        })
    }

    fn possible_bits(&self) -> u32 {
        self.columns.iter().fold(self.constant, |all, column| all | column)
    }
}

impl Lookup {
    fn of(form: &Linear) -> Option<Lookup> {
        let feeds_back =
            (0..32).filter(|&bit| form.columns[bit].count_ones() > 1).fold(0u32, |all, bit| all | 1 << bit);
        let byte_at = feeds_back.trailing_zeros();
        if feeds_back.checked_shr(byte_at) != Some(0xff) {
            return None;
        }
        let others =
            || (0..32).filter(|bit| feeds_back >> bit & 1 == 0).map(|bit| (1u64 << bit, form.columns[bit as usize]));
        let kept = others().fold(0, |all, (_, column)| all | column);
        let moved = |shift, bit| eval::binary(shift, Type::I32, bit, BYTE.into()).unwrap_or(0) as u32;
        let shift = [LShr, Shl]
            .into_iter()
            .find(|&shift| kept != 0 && others().all(|(bit, column)| moved(shift, bit) & kept == column))?;
        // What the shift makes of the byte's own bits is taken out again.
        let column = |bit: u32| form.columns[(byte_at + bit) as usize] ^ (moved(shift, 1 << (byte_at + bit)) & kept);
        let entry = |index: u32| {
            (0..BYTE).filter(|bit| index >> bit & 1 == 1).fold(form.constant, |all, bit| all ^ column(bit))
        };
        Some(Lookup { root: form.root?, byte_at, shift, kept, table: (0..1 << BYTE).map(entry).collect() })
    }

    fn build(&self, builder: &mut Builder<'_>, memory: MemoryId) -> Value {
        let byte = builder.binary_constant(LShr, self.root, self.byte_at.into());
        let index = builder.binary_constant(And, byte, 0xff);
        let entry = builder.append(Op::Load(memory), Type::I32, &[index]);
        let moved = builder.binary_constant(self.shift, self.root, BYTE.into());
        let rest = builder.binary_constant(And, moved, self.kept.into());
        builder.binary(Xor, entry, rest)
    }
}

/// At the very start of the kernel.
fn fill(function: &mut Function, memory: MemoryId, table: &[u32]) {
    let (entry, origin) = (function.entry(), function[memory].origin);
    let mut builder = Builder::new(function, entry, origin);
    for (index, &bits) in (0..).zip(table) {
        let operands = [index, bits.into()].map(|bits| builder.constant(Type::I32, bits));
        builder.append(Op::Store(memory), Type::Void, &operands);
    }
    function[entry].insts.rotate_right(table.len());
}
