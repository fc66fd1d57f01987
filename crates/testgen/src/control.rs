//! Statements, and those among them that steer threads.

use std::ops::RangeInclusive;

use gk_ssa::Scalar;

use crate::choices::Kind;
use crate::data::{self, INTEGERS, is_float};
use crate::generator::{Body, Enclosure, Generator, Helper, Spread, Variable, emit};

/// How often a thread may run one statement.
const MOST_TRIPS: u32 = 40;
const DEEPEST: usize = 7;

/// Gives `None`, having written nothing, where it may not stand.
pub(crate) type Statement = fn(&mut Generator) -> Option<()>;

impl Generator {
    /// Statements whose names end with them. Most of the values that they declare are observed last.
    pub(crate) fn statements(&mut self, count: RangeInclusive<u32>) {
        let (variables, arrays) = (self.body.variables.len(), self.body.arrays.len());
        self.node(Kind::Block, |g| {
            for _ in 0..g.choices.children(count) {
                let Some(fuel) = g.fuel.checked_sub(1) else { break };
                g.fuel = fuel;
                g.node(Kind::Statement, Self::statement);
            }
        });
        for Variable { name, scalar, .. } in self.body.variables.split_off(variables) {
            self.observe(scalar, &name);
        }
        for array in self.body.arrays.split_off(arrays) {
            let key = if array.indices == Spread::Any { "hash" } else { "wave_first(hash)" };
            self.observe(array.scalar, &format!("{}[{}{key} % {}]", array.name, array.base, array.len));
        }
    }

    fn statement(&mut self) {
        let bias = self.atomic_bias;
        let statements: [(u32, Statement); 21] = [
            (16, Self::binding),
            (16, Self::assignment),
            (6, Self::observation),
            (14, Self::branch),
            (3, Self::match_statement),
            (2, Self::block_value),
            (8, Self::for_loop),
            (8, Self::open_loop),
            (12, Self::exit),
            (3, Self::helper),
            (4, Self::own_array),
            (6, Self::store),
            (3, Self::exchange),
            (8, Self::idiom),
            (2, Self::row_update),
            (1, Self::pressure),
            (8 * bias, Self::shared_update),
            (3 * bias, Self::owned_update),
            (2 * bias, Self::group_phase),
            (bias, Self::update_after_loop),
            (bias.min(2), Self::synchronization),
        ];
        let statement = self.choices.weighted(&statements);
        if self.body.indent > DEEPEST || statement(self).is_none() {
            self.binding();
        }
    }

    fn binding(&mut self) -> Option<()> {
        let (scalar, spread) = (self.value_type(), self.spread());
        let value = self.expression(scalar, spread);
        // A variable that starts uniform may still be assigned anything.
        let promised = if self.choices.one_in(2) { spread } else { Spread::Any };
        self.declare(scalar, promised, true, &value);
        Some(())
    }

    fn assignment(&mut self) -> Option<()> {
        let is_converged = self.is_converged();
        let may_change = |variable: &&Variable| variable.is_mutable && (is_converged || variable.spread == Spread::Any);
        let Variable { name, scalar, spread, .. } =
            self.choices.pick_from(self.body.variables.iter().filter(may_change))?.clone();
        let operator = self.choices.pick(match scalar {
            Scalar::Bool => &["=", "= !", "^=", "|=", "&="],
            _ if is_float(scalar) => &["=", "=", "+=", "-=", "*="],
            _ => &["=", "+=", "-=", "*=", "^="],
        });
        let spread = self.spread().min(spread);
        emit!(self, "{name} {operator} {};", self.expression(scalar, spread));
        Some(())
    }

    fn observation(&mut self) -> Option<()> {
        let scalar = self.value_type();
        let value = self.expression(scalar, Spread::Any);
        self.observe(scalar, &value);
        Some(())
    }

    /// Writes code that runs under a condition with this spread.
    pub(crate) fn under<T>(&mut self, spread: Spread, write: impl FnOnce(&mut Self) -> T) -> T {
        let was_converged = self.body.is_converged;
        self.body.is_converged &= spread == Spread::Group;
        let result = write(self);
        self.body.is_converged = was_converged;
        result
    }

    fn branch(&mut self) -> Option<()> {
        let (spread, arms) = (self.spread(), self.choices.pick(&[1, 1, 2, 2, 3]));
        emit!(self, "if {} {{", self.condition(spread));
        self.under(spread, |g| {
            for remaining in (0..arms).rev() {
                g.statements(1..=3);
                match remaining {
                    0 => g.line("}"),
                    1 => g.line("} else {"),
                    _ => emit!(g, "}} else if {} {{", g.condition(spread)),
                }
            }
        });
        Some(())
    }

    fn match_statement(&mut self) -> Option<()> {
        let (spread, scalar) = (self.spread(), self.choices.pick(&INTEGERS));
        let patterns = self.choices.pick(&[
            &["0", "_"][..],
            &["1", "2", "3", "_"],
            &["0 | 5", "2..=3", "_"],
            &["1..=4 if group == 0", "2", "_"],
        ]);
        emit!(self, "match {} as {scalar} {{", self.index(6, spread));
        for pattern in patterns {
            emit!(self, "{pattern} => {{");
            self.under(spread, |g| g.statements(1..=2));
            self.line("}");
        }
        self.line("}");
        Some(())
    }

    /// How often a new loop may go round. `None` if that is too seldom to be worth it.
    pub(crate) fn trip_limit(&mut self) -> Option<u32> {
        Some(self.choices.within(2..=7).min(MOST_TRIPS / self.body.trips)).filter(|&trips| trips > 1)
    }

    /// Writes what is inside a loop, and closes it. `spread` is that of the number of trips.
    fn loop_body(&mut self, label: String, spread: Spread, trips: u32, write: impl FnOnce(&mut Self)) {
        // A loop with a uniform bound may still be left early by some threads, if it holds no barrier.
        let spread = if self.choices.one_in(2) { Spread::Any } else { spread };
        self.under(spread, |g| {
            g.body.enclosures.push(Enclosure::Loop { label, is_converged: g.is_converged() });
            g.body.trips *= trips;
            write(g);
            g.body.trips /= trips;
            g.body.enclosures.pop();
        });
        self.line("}");
    }

    fn for_loop(&mut self) -> Option<()> {
        let (trips, spread) = (self.trip_limit()?, self.spread());
        let (label, name) = (self.fresh("'l"), self.fresh("i"));
        let mut scalar = self.choices.pick(&[[Scalar::U32; 4], INTEGERS].concat());
        let step = self.choices.pick(&[1, 1, 2, 3]);
        let span = format!("({} as {scalar})", self.index(trips * step + 1, spread));
        let range = match self.choices.below(8) {
            0 => format!("0{scalar}..{} step {step}", trips * step),
            1 if spread == Spread::Any => {
                scalar = Scalar::U32;
                let (threads, most) = (self.grid_threads(), self.grid_threads() * trips);
                let end = self.hidden(&format!("items{trips}"), most - threads / 3);
                format!("thread..{end} step {threads}")
            }
            2 => {
                let last = data::literal(scalar, scalar.value_type().mask() >> u32::from(scalar.is_signed()));
                format!("{last} - {span}..{last} step {step}")
            }
            3 if scalar.is_signed() => format!("-{span}..0 step {step}"),
            4 => {
                let last = data::literal(scalar, scalar.value_type().mask() >> u32::from(scalar.is_signed()));
                format!("{last} - {span}..={last} step {}", self.step(scalar, step))
            }
            5 => format!("0..{span} step {}", self.step(scalar, step)),
            _ if step == 1 => format!("0..{span}"),
            _ => format!("0..{span} step {step}"),
        };
        emit!(self, "{label}: for {name} in {range} {{");
        self.loop_body(label, spread, trips, |g| {
            let spread = if g.is_converged() { spread } else { Spread::Any };
            g.body.variables.push(Variable { name, scalar, spread, is_mutable: false });
            g.statements(1..=4);
            g.body.variables.pop();
        });
        Some(())
    }

    /// A step that the compiler does not know.
    fn step(&mut self, scalar: Scalar, step: u32) -> String {
        format!("({} as {scalar})", self.hidden(&format!("step{step}"), step))
    }

    /// A labelled block that gives a value, and may be left early with one.
    fn block_value(&mut self) -> Option<()> {
        let (scalar, label, name) = (self.value_type(), self.fresh("'b"), self.fresh("v"));
        emit!(self, "let mut {name}: {scalar} = {label}: {{");
        self.under(Spread::Any, |g| {
            for _ in 0..g.choices.within(1..=2) {
                let spread = g.spread();
                emit!(g, "if {} {{", g.condition(spread));
                g.statements(0..=2);
                emit!(g, "break {label} {};", g.short(scalar, spread));
                g.line("}");
            }
            g.statements(0..=2);
        });
        emit!(self, "{}", self.expression(scalar, Spread::Any));
        self.line("};");
        self.body.variables.push(Variable { name, scalar, spread: Spread::Any, is_mutable: true });
        Some(())
    }

    fn open_loop(&mut self) -> Option<()> {
        let spread = self.spread();
        self.counted_loop(spread).map(drop)
    }

    /// A `while` or a `loop`. Gives its counter, which outlives it and ends below 8.
    pub(crate) fn counted_loop(&mut self, spread: Spread) -> Option<String> {
        let (trips, label) = (self.trip_limit()?, self.fresh("'l"));
        let (count, bound) = (self.fresh("count"), self.index(trips, spread));
        emit!(self, "let mut {count} = 0u32;");
        self.body.variables.push(Variable {
            name: count.clone(),
            scalar: Scalar::U32,
            spread: Spread::Any,
            is_mutable: false,
        });
        let form = self.choices.below(3);
        match form {
            0 => emit!(self, "{label}: while {count} <= {bound} {{"),
            _ => emit!(self, "{label}: loop {{"),
        }
        self.loop_body(label, spread, trips, |g| {
            let leave = |g: &mut Self| {
                emit!(g, "if {count} > {bound} {{");
                g.statements(0..=1);
                g.line("break;");
                g.line("}");
            };
            emit!(g, "{count} += 1;");
            // A `continue` must not skip the test.
            match form {
                0 => g.statements(1..=4),
                1 => {
                    g.walled(leave);
                    g.statements(1..=4);
                }
                _ => g.walled(|g| {
                    g.statements(1..=4);
                    leave(g);
                }),
            }
        });
        Some(count)
    }

    pub(crate) fn walled(&mut self, write: impl FnOnce(&mut Self)) {
        self.body.enclosures.push(Enclosure::Wall);
        write(self);
        self.body.enclosures.pop();
    }

    /// A `break`, `continue` or `return` under a condition, with statements on the way to it.
    fn exit(&mut self) -> Option<()> {
        let spread = self.spread();
        let is_together = spread == Spread::Group && self.is_converged();
        let labels = self.body.enclosures.iter().rev().map_while(|enclosure| match enclosure {
            Enclosure::Loop { label, is_converged } if is_together || !is_converged => Some(label.clone()),
            _ => None,
        });
        let labels: Vec<String> = labels.collect();
        let may_return = labels.len() == self.body.enclosures.len();
        let jumps =
            labels.iter().flat_map(|label| ["break", "continue", "break"].map(|verb| Some(format!("{verb} {label};"))));
        let jump = self.choices.pick_from(jumps.chain(may_return.then_some(None)))?;
        emit!(self, "if {} {{", self.condition(spread));
        self.under(spread, |g| g.statements(0..=2));
        match (jump, self.body.result) {
            (Some(jump), _) => self.line(&jump),
            (None, Some(result)) => emit!(self, "return {};", self.result(result)),
            (None, None) => {
                self.save_hash();
                self.line("return;");
                self.body.has_parted |= !is_together;
            }
        }
        self.line("}");
        Some(())
    }

    fn result(&mut self, scalar: Scalar) -> String {
        format!("{} + (hash as {scalar})", self.expression(scalar, Spread::Any))
    }

    /// Adds a `fn`, which later expressions may call.
    fn helper(&mut self) -> Option<()> {
        if self.body.result.is_some() {
            return None;
        }
        let (name, result) = (self.fresh("f"), self.number_type());
        let inputs: Vec<Scalar> = (0..self.choices.below(4)).map(|_| self.value_type()).collect();
        let input = |&scalar| Variable { name: self.fresh("p"), scalar, spread: Spread::Any, is_mutable: false };
        let variables: Vec<Variable> = inputs.iter().map(input).collect();
        let mut declarations: Vec<String> = variables.iter().map(|it| format!("{}: {}", it.name, it.scalar)).collect();
        let body = Body { indent: 1, variables, result: Some(result), trips: MOST_TRIPS / 6, ..Body::default() };
        let caller = std::mem::replace(&mut self.body, body);
        self.begin_body();
        self.statements(1..=4);
        emit!(self, "return {};", self.result(result));
        let Body { text, params, .. } = std::mem::replace(&mut self.body, caller);
        declarations.extend(params.iter().map(|&index| self.params[index].declaration()));
        self.items.push(format!("fn {name}({}) -> {result} {{\n{text}}}\n", declarations.join(", ")));
        self.helpers.push(Helper { name, inputs, result, params });
        Some(())
    }

    /// Keeps more values alive across some statements than there are registers of one kind.
    fn pressure(&mut self) -> Option<()> {
        if self.body.trips > 1 {
            return None;
        }
        let (spread, scalar) =
            (self.spread(), self.choices.pick(&[Scalar::U32, Scalar::U64, Scalar::F32, Scalar::Bool]));
        let count = self.choices.pick(&[20, 60, 120, 140, 280]) * 4 / scalar.size().max(4);
        let (stem, first, input) = (self.fresh("live"), self.short(Scalar::U32, spread), self.input(Scalar::U32));
        // Each follows from the one before and they are observed in reverse, so no order of the code keeps few alive.
        emit!(self, "let mut {stem} = {first};");
        for index in 0..count {
            emit!(self, "{stem} = {stem} * 5 + {input}[{}];", index % 16);
            match scalar {
                Scalar::Bool => emit!(self, "let {stem}_{index} = {stem} & 64 == 0;"),
                Scalar::U64 => emit!(self, "let {stem}_{index} = ({stem} as u64) * 0x1_0000_0003;"),
                _ => emit!(self, "let {stem}_{index} = {stem} as {scalar};"),
            }
        }
        self.statements(1..=3);
        (0..count).rev().for_each(|index| self.observe(scalar, &format!("{stem}_{index}")));
        Some(())
    }
}
