//! Expressions. Each is a name, a call or in brackets, so that it can stand anywhere.

use gk_ssa::Scalar;

use crate::choices::Kind;
use crate::data::{self, FLOATS, INTEGERS, STORAGE, is_float};
use crate::generator::{Generator, INPUT_LEN, Spread};
use crate::kernel::Access;

const TYPES: &[(u32, Scalar)] =
    &[(10, Scalar::U32), (4, Scalar::I32), (3, Scalar::U64), (2, Scalar::I64), (4, Scalar::F32), (2, Scalar::F64)];
const GROUP_VALUES: &[&str] =
    &["group", "group_id.x", "group_id.y", "group_id.z", "group_size.x", "group_count.x", "grid_size.y", "wave_size"];
const THREAD_VALUES: &[&str] = &[
    "me",
    "thread",
    "lane_id",
    "local_id.x",
    "local_id.y",
    "local_id.z",
    "global_id.x",
    "global_id.y",
    "wave_id",
    "(local_id.x / 64)",
    "(local_id.x >> 5)",
    "hash",
];

/// What an expression must be.
#[derive(Clone, Copy)]
struct Want {
    scalar: Scalar,
    spread: Spread,
    depth: u32,
}

/// Gives `None` where it cannot make what is wanted.
type Form = fn(&mut Generator, Want) -> Option<String>;

impl Generator {
    pub(crate) fn number_type(&mut self) -> Scalar {
        self.choices.weighted(TYPES)
    }

    pub(crate) fn value_type(&mut self) -> Scalar {
        let number = self.number_type();
        if self.choices.one_in(6) { Scalar::Bool } else { number }
    }

    pub(crate) fn spread(&mut self) -> Spread {
        self.choices.pick(&[Spread::Any, Spread::Any, Spread::Group])
    }

    pub(crate) fn expression(&mut self, scalar: Scalar, spread: Spread) -> String {
        self.of_depth(Want { scalar, spread, depth: 3 })
    }

    pub(crate) fn short(&mut self, scalar: Scalar, spread: Spread) -> String {
        self.of_depth(Want { scalar, spread, depth: 1 })
    }

    /// A `u32` below the limit.
    pub(crate) fn index(&mut self, limit: u32, spread: Spread) -> String {
        let value = self.short(Scalar::U32, spread);
        match self.choices.below(4) {
            0..=1 if limit.is_power_of_two() => format!("({value} & {})", limit - 1),
            2 => format!("min({value}, {})", limit - 1),
            _ => format!("({value} % {limit})"),
        }
    }

    /// A float whose sums are exact in any order.
    pub(crate) fn exact_addend(&mut self, scalar: Scalar, spread: Spread) -> String {
        format!("(({} as {scalar} - 3.0) * 0.25)", self.index(8, spread))
    }

    /// Holds for some threads and not for others, more often than an arbitrary `bool` does.
    pub(crate) fn condition(&mut self, spread: Spread) -> String {
        self.node(Kind::Expression, |g| match (g.choices.below(8), spread) {
            (0..=2, _) => g.of_depth(Want { scalar: Scalar::Bool, spread, depth: 2 }),
            (3, Spread::Any) => format!("(me < {})", g.choices.pick(&[32, 1, 5, 16, 33, 64, 90])),
            (4, Spread::Any) => {
                let (id, value) = (g.choices.pick(THREAD_VALUES), g.choices.below(3));
                format!("({id} {} {value})", g.choices.pick(&["==", "!=", "& 3 ==", "% 3 !="]))
            }
            _ => format!("({} {} {})", g.index(4, spread), g.choices.pick(&["<", "==", "!="]), g.choices.within(1..=3)),
        })
    }

    fn of_depth(&mut self, want: Want) -> String {
        const LEAVES: [(u32, Form); 5] = [
            (3, Generator::constant),
            (12, Generator::variable),
            (4, Generator::builtin),
            (2, Generator::argument),
            (4, Generator::own_input),
        ];
        const FORMS: [(u32, Form); 11] = [
            (20, Generator::binary),
            (8, Generator::function),
            (8, Generator::conversion),
            (3, Generator::selection),
            (4, Generator::load),
            (3, Generator::owned_element),
            (4, Generator::reduction),
            (3, Generator::lane_read),
            (3, Generator::call),
            (1, Generator::approximation),
            (3, Generator::division),
        ];
        self.node(Kind::Expression, |g| {
            let is_leaf = g.choices.below(3) == 0 || want.depth == 0;
            let form = g.choices.weighted(if is_leaf { &LEAVES } else { &FORMS });
            let inner = Want { depth: want.depth.saturating_sub(1), ..want };
            let made = form(g, inner).or_else(|| g.variable(inner)).or_else(|| g.own_input(inner));
            made.expect("every type has an input")
        })
    }

    fn operand(&mut self, want: Want, scalar: Scalar) -> String {
        self.of_depth(Want { scalar, ..want })
    }

    fn constant(&mut self, want: Want) -> Option<String> {
        let bits = match self.choices.below(u32::MAX) {
            0 => 0,
            seed => data::interesting(want.scalar, &mut fastrand::Rng::with_seed(seed.into())),
        };
        Some(data::literal(want.scalar, bits))
    }

    fn variable(&mut self, want: Want) -> Option<String> {
        let suits = |scalar, spread| scalar == want.scalar && spread <= want.spread;
        let candidates = self.body.variables.iter().rev().filter(|variable| suits(variable.scalar, variable.spread));
        self.choices.pick_from(candidates.take(8)).map(|variable| variable.name.clone())
    }

    fn builtin(&mut self, want: Want) -> Option<String> {
        let is_uniform = self.choices.one_in(5) || want.spread == Spread::Group;
        let name = self.choices.pick(if is_uniform { GROUP_VALUES } else { THREAD_VALUES });
        Some(match want.scalar {
            Scalar::U32 => name.to_owned(),
            Scalar::Bool => format!("({name} & 1 == 0)"),
            scalar => format!("({name} as {scalar})"),
        })
    }

    fn argument(&mut self, Want { scalar, .. }: Want) -> Option<String> {
        let name = format!("{}_{scalar}", self.choices.pick(&["a", "b"]));
        Some(self.param(&name, (scalar, Access::Value, 1), |random| data::interesting(scalar, random)))
    }

    fn own_input(&mut self, want: Want) -> Option<String> {
        let (id, offset) =
            (if want.spread == Spread::Group { "group" } else { "thread" }, self.choices.below(INPUT_LEN));
        let index = format!("({id} + {offset}) % {INPUT_LEN}");
        Some(match want.scalar {
            Scalar::Bool => format!("({}[{index}] & 1 == 1)", self.input(Scalar::U32)),
            scalar => format!("{}[{index}]", self.input(scalar)),
        })
    }

    fn load(&mut self, want: Want) -> Option<String> {
        let scalar = Some(want.scalar).filter(|&scalar| scalar != Scalar::Bool)?;
        let element = self.choices.pick(&[[scalar; 5], STORAGE].concat());
        let index_type = self.choices.pick(&[[Scalar::U32; 4], INTEGERS].concat());
        let (index, buffer) = (self.operand(want, index_type), self.input(element));
        Some(convert(&format!("{buffer}[{index} & {}]", INPUT_LEN - 1), element, scalar))
    }

    fn owned_element(&mut self, want: Want) -> Option<String> {
        if want.spread == Spread::Group || want.scalar == Scalar::Bool {
            return None;
        }
        let array = self.choices.pick_from(self.body.arrays.iter())?.clone();
        Some(convert(&self.element(&array), array.scalar, want.scalar))
    }

    fn binary(&mut self, want: Want) -> Option<String> {
        let (operators, scalar): (&[&str], _) = match want.scalar {
            Scalar::Bool if self.choices.one_in(3) => (&["&&", "||", "&", "|", "^", "==", "!="], Scalar::Bool),
            Scalar::Bool => (&["<", "<=", ">", ">=", "==", "!="], self.number_type()),
            scalar if is_float(scalar) => (&["+", "-", "*"], scalar),
            scalar => (&["+", "+", "-", "*", "&", "|", "^", "<<", ">>"], scalar),
        };
        let (operator, left) = (self.choices.pick(operators), self.operand(want, scalar));
        let right = self.operand(want, if matches!(operator, "<<" | ">>") { Scalar::U32 } else { scalar });
        Some(format!("({left} {operator} {right})"))
    }

    fn division(&mut self, want: Want) -> Option<String> {
        let scalar = Some(want.scalar).filter(|&scalar| scalar != Scalar::Bool)?;
        let (operator, left) = (self.choices.pick(&["/", "%", "/"]), self.of_depth(want));
        let right = if self.choices.one_in(2) { self.constant(want)? } else { self.of_depth(want) };
        Some(if is_float(scalar) {
            format!("({left} {operator} {right})")
        } else {
            self.require_item(format!(
                "fn nonzero_{scalar}(x: {scalar}) -> {scalar} {{ if x == 0 {{ 7 }} else {{ x }} }}\n"
            ));
            format!("({left} {operator} nonzero_{scalar}({right}))")
        })
    }

    fn function(&mut self, want: Want) -> Option<String> {
        const SHARED: [(&str, usize); 3] = [("min", 2), ("max", 2), ("clamp", 3)];
        const SIGNED: [(&str, usize); 2] = [("abs", 1), ("-", 1)];
        const INTEGER: [(&str, usize); 3] = [("!", 1), ("reverse_bits", 1), ("mul_hi", 2)];
        const FLOAT: [(&str, usize); 6] =
            [("fma", 3), ("sqrt", 1), ("floor", 1), ("ceil", 1), ("trunc", 1), ("round", 1)];
        let functions = match want.scalar {
            Scalar::Bool => vec![("!", 1)],
            scalar if is_float(scalar) => [&SHARED[..], &SIGNED, &FLOAT].concat(),
            scalar if scalar.is_signed() => [&SHARED[..], &SIGNED, &INTEGER].concat(),
            _ => [&SHARED[..], &INTEGER].concat(),
        };
        let (name, arity) = self.choices.pick(&functions);
        let operands = (0..arity).map(|_| self.of_depth(want)).collect::<Vec<_>>().join(", ");
        Some(if name.len() == 1 { format!("({name}{operands})") } else { format!("{name}({operands})") })
    }

    fn conversion(&mut self, want: Want) -> Option<String> {
        let scalar = Some(want.scalar).filter(|&scalar| scalar != Scalar::Bool)?;
        let (kind, from) = (self.choices.below(8), self.value_type());
        Some(match kind {
            4 => {
                let narrow = self.choices.pick(&STORAGE);
                convert(&convert(&self.operand(want, from), from, narrow), narrow, scalar)
            }
            5 => {
                let (count, from) = (["popcount", "leading_zeros", "trailing_zeros"], self.choices.pick(&INTEGERS));
                format!("({}({}) as {scalar})", self.choices.pick(&count), self.operand(want, from))
            }
            6 if is_float(scalar) => format!("from_bits({})", self.operand(want, data::unsigned(scalar))),
            6 => {
                let float = self.choices.pick(&FLOATS);
                let value = self.operand(want, float);
                convert(&self.digest(float, &value), Scalar::U32, scalar)
            }
            _ => convert(&self.operand(want, from), from, scalar),
        })
    }

    fn selection(&mut self, want: Want) -> Option<String> {
        let (condition, a, b) = (self.operand(want, Scalar::Bool), self.of_depth(want), self.of_depth(want));
        Some(format!("(if {condition} {{ {a} }} else {{ {b} }})"))
    }

    /// These functions are not exact, so they get only operands whose scaled results are far from a rounding boundary.
    fn approximation(&mut self, want: Want) -> Option<String> {
        let scalar = Some(want.scalar).filter(|&scalar| scalar != Scalar::Bool)?;
        let name = self.choices.pick(&["exp2", "log2", "sin", "cos", "rsqrt"]);
        let operand = self.operand(want, Scalar::U32);
        Some(format!("((round({name}(({operand} % 6 + 1) as f32) * 4.0) as i32) as {scalar})"))
    }

    fn reduction(&mut self, want: Want) -> Option<String> {
        let scalar = (want.spread == Spread::Any).then_some(want.scalar)?;
        if scalar == Scalar::Bool {
            return Some(format!("wave_{}({})", self.choices.pick(&["any", "all"]), self.of_depth(want)));
        }
        let operators = &["add", "min", "max", "and", "or", "xor"][..if is_float(scalar) { 3 } else { 6 }];
        let (operator, prefix) = (self.choices.pick(operators), self.choices.pick(&["", "prefix_"]));
        let (strategy, spread) = (self.choices.pick(&["", "", ", dpp", ", iterative"]), self.spread());
        let operand = if is_float(scalar) && operator == "add" {
            self.exact_addend(scalar, spread)
        } else {
            self.of_depth(Want { spread, ..want })
        };
        Some(format!("wave_{prefix}{operator}({operand}{strategy})"))
    }

    fn lane_read(&mut self, want: Want) -> Option<String> {
        let scalar = (want.spread == Spread::Any).then_some(want.scalar)?;
        let kind = self.choices.below(4);
        if kind == 3 && INTEGERS.contains(&scalar) {
            return Some(convert(&format!("wave_ballot({})", self.operand(want, Scalar::Bool)), Scalar::U64, scalar));
        }
        let value = self.of_depth(want);
        if kind == 0 {
            return Some(format!("wave_first({value})"));
        }
        let choice = "if (wave_ballot(true) >> x % wave_size) & 1 == 1 { x % wave_size } else { lane_id }";
        self.require_item(format!("fn active_lane(x: u32) -> u32 {{ {choice} }}\n"));
        let lane = format!("active_lane({})", self.operand(want, Scalar::U32));
        Some(if kind == 1 {
            format!("wave_read({value}, wave_max({lane}))")
        } else {
            format!("wave_shuffle({value}, {lane})")
        })
    }

    fn call(&mut self, want: Want) -> Option<String> {
        // A call may hold loops of its own.
        if want.spread == Spread::Group
            || want.scalar == Scalar::Bool
            || self.body.trips > 8
            || self.body.result.is_some()
        {
            return None;
        }
        let helper = self.choices.pick_from(self.helpers.iter())?.clone();
        let mut arguments: Vec<_> = helper.inputs.iter().map(|&scalar| self.operand(want, scalar)).collect();
        arguments.extend(helper.params.iter().map(|&index| self.params[index].name.clone()));
        Some(convert(&format!("{}({})", helper.name, arguments.join(", ")), helper.result, want.scalar))
    }
}

pub(crate) fn convert(value: &str, from: Scalar, to: Scalar) -> String {
    match (from, to) {
        _ if from == to => value.to_owned(),
        (Scalar::Bool, _) if is_float(to) => format!("({value} as u32 as {to})"),
        _ => format!("({value} as {to})"),
    }
}
