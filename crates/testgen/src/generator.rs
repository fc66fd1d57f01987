//! The state of generation, and the frame of a kernel.

use std::collections::BTreeSet;

use gk_ssa::Scalar;

use crate::atomics::Target;
use crate::choices::{Choices, Kind};
use crate::data;
use crate::kernel::{Access, Kernel, Param};

/// Small groups are quick to run. Most of these have a last wave that is not full, or rows that straddle waves.
const SHAPES: &[(u32, [u32; 3])] = &[
    (12, [64, 1, 1]),
    (6, [32, 1, 1]),
    (14, [128, 1, 1]),
    (6, [96, 1, 1]),
    (6, [100, 1, 1]),
    (4, [65, 2, 1]),
    (4, [256, 1, 1]),
    (4, [16, 8, 1]),
    (4, [32, 3, 1]),
    (3, [64, 2, 1]),
    (3, [5, 7, 3]),
    (3, [8, 4, 4]),
    (2, [1, 70, 1]),
    (2, [33, 1, 1]),
    (2, [7, 1, 1]),
    (1, [1, 1, 1]),
    (1, [576, 1, 1]),
    (1, [1024, 1, 1]),
];
const GRIDS: &[(u32, [u32; 3])] = &[(8, [1, 1, 1]), (6, [2, 1, 1]), (1, [3, 1, 1]), (1, [1, 2, 1]), (1, [1, 1, 2])];
/// The elements of an input buffer.
pub(crate) const INPUT_LEN: u32 = 64;

/// How uniform a value is known to be. It may well be more so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spread {
    Group,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) scalar: Scalar,
    pub(crate) spread: Spread,
    pub(crate) is_mutable: bool,
}

/// An array, or a part of one, that no other thread touches.
#[derive(Clone, Debug)]
pub(crate) struct Owned {
    pub(crate) name: String,
    pub(crate) scalar: Scalar,
    pub(crate) len: u32,
    /// What comes before the index, such as `4u32 * thread + `.
    pub(crate) base: String,
    pub(crate) has_atomics: bool,
    /// How uniform its indices are kept.
    pub(crate) indices: Spread,
}

/// What a `break`, `continue` or `return` would leave.
#[derive(Clone, Debug)]
pub(crate) enum Enclosure {
    /// Where `is_converged`, the group's threads all leave together.
    Loop { label: String, is_converged: bool },
    /// May not be left early at all.
    Wall,
}

#[derive(Clone, Debug)]
pub(crate) struct Helper {
    pub(crate) name: String,
    pub(crate) inputs: Vec<Scalar>,
    pub(crate) result: Scalar,
    /// The kernel's parameters that it takes after its inputs.
    pub(crate) params: BTreeSet<usize>,
}

/// The kernel or `fn` that is being written.
#[derive(Default)]
pub(crate) struct Body {
    pub(crate) text: String,
    pub(crate) indent: usize,
    pub(crate) variables: Vec<Variable>,
    pub(crate) arrays: Vec<Owned>,
    /// Arrays that the whole group is updating until some barrier.
    pub(crate) targets: Vec<Target>,
    pub(crate) enclosures: Vec<Enclosure>,
    pub(crate) params: BTreeSet<usize>,
    /// `None` in the kernel.
    pub(crate) result: Option<Scalar>,
    /// Whether the conditions and loops around here part no threads of a group.
    pub(crate) is_converged: bool,
    /// Whether some threads may have returned without the others.
    pub(crate) has_parted: bool,
    /// How often a thread may run this code, at most.
    pub(crate) trips: u32,
}

pub(crate) struct Generator {
    pub(crate) choices: Choices,
    pub(crate) shape: [u32; 3],
    pub(crate) groups: [u32; 3],
    pub(crate) params: Vec<Param>,
    pub(crate) body: Body,
    pub(crate) helpers: Vec<Helper>,
    /// Buffers that the whole grid is updating.
    pub(crate) targets: Vec<Target>,
    /// The text of the items before the kernel.
    pub(crate) items: Vec<String>,
    /// The kernel's `shared` declarations.
    pub(crate) shared: Vec<String>,
    pub(crate) shared_bytes: u32,
    /// How many more statements may be written.
    pub(crate) fuel: u32,
    /// How much more likely atomics are than usual.
    pub(crate) atomic_bias: u32,
    pub(crate) data_seed: u64,
    names: u32,
}

/// Appends a line of source.
macro_rules! emit {
    ($generator:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $generator.line(&line)
    }};
}
pub(crate) use emit;

pub(crate) fn generate(mut choices: Choices) -> Kernel {
    let (shape, groups) = (choices.weighted(SHAPES), choices.weighted(GRIDS));
    let mut generator = Generator {
        shape,
        groups: if shape.iter().product::<u32>() > 256 { [1; 3] } else { groups },
        params: Vec::new(),
        body: Body { indent: 1, is_converged: true, trips: 1, ..Body::default() },
        helpers: Vec::new(),
        targets: Vec::new(),
        items: Vec::new(),
        shared: Vec::new(),
        shared_bytes: 0,
        fuel: choices.pick(&[24, 4, 8, 12, 16, 40]),
        atomic_bias: choices.pick(&[1, 0, 1, 8]),
        data_seed: choices.below(u32::MAX).into(),
        names: 0,
        choices,
    };
    generator.begin_body();
    generator.statements(3..=10);
    generator.save_hash();
    generator.finish()
}

impl Generator {
    fn finish(self) -> Kernel {
        let [x, y, z] = self.shape;
        let params = self.params.iter().map(Param::declaration).collect::<Vec<_>>().join(", ");
        let (items, shared, body) = (self.items.concat(), self.shared.concat(), self.body.text);
        let source = format!("{items}#[group_size({x}, {y}, {z})]\nkernel generated({params}) {{\n{shared}{body}}}\n");
        Kernel { source, groups: self.groups, params: self.params, choices: self.choices.into_record() }
    }

    /// Declares the thread's number in its group and in the grid, and the `hash` of all that it observes.
    pub(crate) fn begin_body(&mut self) {
        let number = |id: &str, [x, y, z]: [u32; 3]| match (y, z) {
            (1, 1) => format!("{id}.x"),
            _ => format!("{id}.x + {x} * ({id}.y + {y} * {id}.z)"),
        };
        emit!(self, "let me = {};", number("local_id", self.shape));
        emit!(self, "let group = {};", number("group_id", self.groups));
        emit!(self, "let thread = group * {} + me;", self.threads());
        self.line("let mut hash = 0u32;");
    }

    pub(crate) fn save_hash(&mut self) {
        let hashes = self.zeroed("hashes", Scalar::U32, self.grid_threads());
        emit!(self, "{hashes}[thread] = hash;");
    }

    pub(crate) fn threads(&self) -> u32 {
        self.shape.iter().product()
    }

    pub(crate) fn group_count(&self) -> u32 {
        self.groups.iter().product()
    }

    pub(crate) fn grid_threads(&self) -> u32 {
        self.threads() * self.group_count()
    }

    /// Whether a barrier may stand here.
    pub(crate) fn is_converged(&self) -> bool {
        self.body.is_converged && !self.body.has_parted
    }

    pub(crate) fn line(&mut self, line: &str) {
        self.body.indent -= usize::from(line.starts_with('}'));
        self.body.text.extend(std::iter::repeat_n("    ", self.body.indent).chain([line, "\n"]));
        self.body.indent += usize::from(line.ends_with('{'));
    }

    pub(crate) fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub(crate) fn node<T>(&mut self, kind: Kind, generate: impl FnOnce(&mut Self) -> T) -> T {
        self.choices.enter(kind);
        let result = generate(self);
        self.choices.leave();
        result
    }

    /// Adds an item once.
    pub(crate) fn require_item(&mut self, text: String) {
        if !self.items.contains(&text) {
            self.items.push(text);
        }
    }

    /// The name of a parameter, which is added if it is new. `element` draws from a stream of the parameter's own.
    pub(crate) fn param(
        &mut self,
        name: &str,
        (scalar, access, len): (Scalar, Access, u32),
        mut element: impl FnMut(&mut fastrand::Rng) -> u64,
    ) -> String {
        if !self.params.iter().any(|param| param.name == name) {
            let letters = name.trim_end_matches(|c: char| c.is_ascii_digit()).bytes().chain([scalar as u8]);
            let seed = letters.fold(self.data_seed, |seed, byte| seed.wrapping_mul(257) ^ u64::from(byte));
            let mut random = fastrand::Rng::with_seed(seed);
            let values = (0..len).map(|_| element(&mut random)).collect();
            self.params.push(Param { name: name.to_owned(), scalar, access, values });
        }
        self.use_array(name);
        name.to_owned()
    }

    /// Has the body take the parameter of this name, if there is one.
    pub(crate) fn use_array(&mut self, name: &str) {
        self.body.params.extend(self.params.iter().position(|param| param.name == name));
    }

    pub(crate) fn input(&mut self, scalar: Scalar) -> String {
        self.param(&format!("in_{scalar}"), (scalar, Access::Read, INPUT_LEN), |random| {
            data::interesting(scalar, random)
        })
    }

    pub(crate) fn zeroed(&mut self, name: &str, scalar: Scalar, len: u32) -> String {
        self.param(name, (scalar, Access::Write, len), |_| 0)
    }

    /// A `u32` parameter whose value the generator knows, and the compiler does not.
    pub(crate) fn hidden(&mut self, name: &str, value: u32) -> String {
        self.param(name, (Scalar::U32, Access::Value, 1), |_| value.into())
    }

    pub(crate) fn declare(&mut self, scalar: Scalar, spread: Spread, is_mutable: bool, value: &str) -> String {
        let name = self.fresh("v");
        emit!(self, "let {}{name}: {scalar} = {value};", if is_mutable { "mut " } else { "" });
        self.body.variables.push(Variable { name: name.clone(), scalar, spread, is_mutable });
        name
    }

    /// A `u32` that depends on every bit of the value, but not on which NaN it is.
    pub(crate) fn digest(&mut self, scalar: Scalar, value: &str) -> String {
        let body = match scalar {
            Scalar::U32 => return value.to_owned(),
            Scalar::F16 => return self.digest(Scalar::F32, &format!("({value} as f32)")),
            Scalar::U64 | Scalar::I64 => "(x as u32) ^ ((x >> 32) as u32) * 77",
            Scalar::F32 => "if x != x { 1 } else { to_bits(x) }",
            Scalar::F64 => "if x != x { 1 } else { (to_bits(x) as u32) ^ ((to_bits(x) >> 32) as u32) * 77 }",
            _ => return format!("({value} as u32)"),
        };
        self.require_item(format!("fn digest_{scalar}(x: {scalar}) -> u32 {{ {body} }}\n"));
        format!("digest_{scalar}({value})")
    }

    pub(crate) fn observe(&mut self, scalar: Scalar, value: &str) {
        let digest = self.digest(scalar, value);
        emit!(self, "hash = hash * 31 + {digest};");
    }
}
