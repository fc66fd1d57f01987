//! Atomics whose outcome does not depend on their order.
//!
//! The updates of one element all commute. Their old values do depend on the order, so a thread adds
//! `mix(new) - mix(old)` to a ledger: if the old values fit any one order, the sum telescopes to a fixed number.

use gk_ssa::Scalar;

use crate::choices::Kind;
use crate::data::{self, is_float};
use crate::generator::{Generator, Spread, emit};
use crate::kernel::Access;

/// The records of a target that its users may name.
const RECORDS: u32 = 16;
const ORDERINGS: &[(u32, &str)] =
    &[(24, ""), (1, ", relaxed"), (1, ", acquire"), (1, ", release"), (1, ", acq_rel"), (1, ", seq_cst")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Update {
    /// Adds and subtracts.
    Sum,
    /// The same, with floats that are denormal.
    TinySum,
    Min,
    Max,
    And,
    Or,
    Xor,
    Inc(u64),
    Dec(u64),
    /// Swaps one constant in.
    Flag,
    /// Replaces one constant by another.
    Claim,
    /// Adds by a compare-and-swap loop.
    Retry,
    /// Swaps anything in, so only the ledger knows the outcome.
    Swap,
}

/// An array that many threads update.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    name: String,
    scalar: Scalar,
    /// How each field of a record is updated.
    fields: Vec<Update>,
    /// What comes before the index.
    base: String,
    /// Whether the old values are used. The ledger needs all of them or none.
    is_audited: bool,
}

impl Target {
    fn len(&self) -> u32 {
        RECORDS * self.fields.len() as u32
    }

    /// The bits that an element starts with.
    fn initial(&self, random: &mut fastrand::Rng) -> u64 {
        let is_tiny = self.fields.contains(&Update::TinySum);
        match random.u32(..4) {
            0 => 0,
            _ if is_tiny || !is_float(self.scalar) && self.fields.contains(&Update::Claim) => random.u64(..3),
            1 if is_float(self.scalar) => data::float_bits(self.scalar, -0.0),
            _ if is_float(self.scalar) => data::float_bits(self.scalar, f64::from(random.i32(-8..8))),
            _ => data::interesting(self.scalar, random),
        }
    }
}

impl Generator {
    fn update_kind(&mut self, scalar: Scalar) -> Update {
        use Update::*;
        let bound = self.choices.pick(&[5, 0, 1000, scalar.value_type().mask()]);
        let all = [
            (12, Sum),
            (3, Min),
            (3, Max),
            (2, Flag),
            (2, And),
            (2, Or),
            (2, Xor),
            (1, Claim),
            (1, Retry),
            (1, Inc(bound)),
            (1, Dec(bound)),
        ];
        let usable = if is_float(scalar) { 4 } else { all.len() - if scalar.is_signed() { 2 } else { 0 } };
        self.choices.weighted(&all[..usable])
    }

    /// A target that has no array yet.
    fn new_target(&mut self) -> Target {
        let (scalar, is_audited) = (self.number_type(), self.choices.one_in(4));
        let mut fields: Vec<_> = (0..self.choices.pick(&[1, 1, 1, 2, 3])).map(|_| self.update_kind(scalar)).collect();
        if self.choices.one_in(6) && is_float(scalar) {
            fields = vec![Update::TinySum];
        }
        Target { name: String::new(), scalar, fields, base: String::new(), is_audited }
    }

    fn add_buffer(&mut self, target: &mut Target, len: u32) {
        target.name = self.fresh("cells");
        self.param(&target.name, (target.scalar, Access::Write, len), |random| target.initial(random));
    }

    fn target(&mut self) -> Target {
        let (is_local, is_new) = (!self.choices.one_in(3), self.choices.one_in(2));
        let known = if is_local && !self.body.targets.is_empty() { &self.body.targets } else { &self.targets };
        let reused =
            self.choices.pick_from(known.iter()).filter(|_| !is_new || is_local && !self.body.targets.is_empty());
        let target = reused.cloned().unwrap_or_else(|| {
            let mut target = self.new_target();
            let len = target.len();
            self.add_buffer(&mut target, len);
            self.targets.push(target.clone());
            target
        });
        self.use_array(&target.name);
        target
    }

    /// Updates an element that other threads update too, with an index of one of the shapes that the optimizer knows.
    pub(crate) fn shared_update(&mut self) -> Option<()> {
        let (target, spread) = (self.target(), self.spread());
        let (mut guard, mut open) = (None, 0);
        let record = match self.choices.below(18) {
            0..=4 => format!("{}u32", self.choices.below(3)),
            5..=6 => self.index(RECORDS, Spread::Group),
            7 => format!("(wave_first({}))", self.index(RECORDS, Spread::Any)),
            8 => format!("({} as u32)", self.small_key()),
            9 => format!("({} * 4 + {})", self.index(2, Spread::Group), self.index(8, Spread::Any)),
            10 => format!("(group % 2 * 8 + {} * 2 + {})", self.index(4, spread), self.index(2, Spread::Any)),
            11 => {
                let key = self.short(Scalar::U32, spread);
                let key = self.declare(Scalar::U32, Spread::Any, false, &key);
                let bounds = [RECORDS.to_string(), "5".to_owned(), self.hidden("records", RECORDS)];
                guard = Some(format!("{key} < {}", self.choices.pick(&bounds)));
                key
            }
            13 => {
                let (key, bound) = (self.short(Scalar::U32, Spread::Any), self.hidden("records", RECORDS));
                self.choices.pick(&[format!("({key} % {bound})"), format!("min({key}, {bound} - 1)")])
            }
            14 => {
                let channel = self.fresh("channel");
                emit!(self, "for {channel} in 0..3u32 {{");
                open += 1;
                format!("({channel} + {})", self.index(4, spread))
            }
            // It never runs, so its element need not exist.
            12 => {
                guard = Some(format!("{} > {}", self.index(4, spread), self.hidden("three", 3)));
                let far = self.hidden("far", 1 << 27);
                if self.choices.one_in(2) { format!("{}[{far}]", self.input(Scalar::U32)) } else { far }
            }
            _ => self.index(RECORDS, Spread::Any),
        };
        let trips = self.trip_limit().filter(|_| self.choices.one_in(3));
        if let Some(trips) = trips {
            emit!(self, "for {} in 0..{} {{", self.fresh("i"), self.index(trips + 1, spread));
        }
        guard.iter().for_each(|guard| emit!(self, "if {guard} {{"));
        let variables = self.body.variables.len();
        self.update(&target, &record);
        self.body.variables.truncate(variables);
        (0..open + guard.iter().len() + trips.iter().len()).for_each(|_| self.line("}"));
        Some(())
    }

    /// A `u8` that is smaller than its type says.
    fn small_key(&mut self) -> String {
        let keys = self.param("keys", (Scalar::U8, Access::Read, 64), |random| random.u64(..u64::from(RECORDS)));
        format!("{keys}[{}]", self.index(64, Spread::Any))
    }

    /// The index is uniform in a loop, and divergent after it.
    pub(crate) fn update_after_loop(&mut self) -> Option<()> {
        let (count, target) = (self.counted_loop(Spread::Any)?, self.target());
        let record = match self.choices.below(3) {
            0 => count,
            1 => format!("({count} + {})", self.index(8, Spread::Group)),
            _ => format!("({count} * {})", self.hidden("two", 2)),
        };
        self.update(&target, &record);
        Some(())
    }

    fn update(&mut self, target: &Target, record: &str) {
        let Target { name, scalar, base, fields, .. } = target;
        let (field, ordering) = (self.choices.below(fields.len() as u32), self.choices.weighted(ORDERINGS));
        let index =
            if fields.len() == 1 { record.to_owned() } else { format!("{record} * {} + {field}", fields.len()) };
        let (update, place) = (fields[field as usize], format!("&{name}[{base}{index}]"));
        let mut operand = self.update_operand(update, *scalar);
        if target.is_audited || update == Update::Retry {
            operand = self.declare(*scalar, Spread::Any, false, &operand);
        }
        let (old, is_negative) = (self.fresh("old"), self.choices.one_in(4));
        let infix = |name, sign| (name, format!("{old} {sign} {operand}"));
        let (function, new) = match update {
            Update::Sum | Update::TinySum if is_negative => infix("sub", "-"),
            Update::Sum | Update::TinySum | Update::Retry => infix("add", "+"),
            Update::Min => ("min", format!("min({old}, {operand})")),
            Update::Max => ("max", format!("max({old}, {operand})")),
            Update::And => infix("and", "&"),
            Update::Or => infix("or", "|"),
            Update::Xor => infix("xor", "^"),
            Update::Inc(_) => ("inc", format!("if {old} >= {operand} {{ 0 }} else {{ {old} + 1 }}")),
            Update::Dec(_) => {
                ("dec", format!("if {old} == 0 || {old} > {operand} {{ {operand} }} else {{ {old} - 1 }}"))
            }
            Update::Flag | Update::Swap => ("swap", operand.clone()),
            Update::Claim => ("cas", format!("if {old} == 0 {{ {operand} }} else {{ {old} }}")),
        };
        let expected = if update == Update::Claim { "0, " } else { "" };
        let call = format!("atomic_{function}({place}, {expected}{operand}{ordering})");
        match update {
            // One thread in sixteen, since each round lets only one through.
            Update::Retry if self.body.trips == 1 && !target.is_audited => {
                emit!(self, "let at_{old} = {base}{index};");
                emit!(self, "while me % 16 == 1 {{");
                emit!(self, "let {old} = atomic_load(&{name}[at_{old}]);");
                emit!(self, "if atomic_cas(&{name}[at_{old}], {old}, {new}{ordering}) == {old} {{ break; }}");
                self.line("}");
            }
            _ if target.is_audited => {
                emit!(self, "let {old} = {call};");
                let (new, old) = (self.mix(*scalar, &format!("({new})")), self.mix(*scalar, &old));
                self.audit(&format!("{new} - {old}"));
            }
            _ => emit!(self, "{call};"),
        }
    }

    fn update_operand(&mut self, update: Update, scalar: Scalar) -> String {
        let spread = self.spread();
        match update {
            Update::Sum if self.choices.one_in(4) => format!("1{scalar}"),
            Update::Sum if is_float(scalar) => self.exact_addend(scalar, spread),
            Update::TinySum => format!("from_bits({} as {})", self.index(4, spread), data::unsigned(scalar)),
            Update::Inc(bound) | Update::Dec(bound) => data::literal(scalar, bound),
            Update::Flag | Update::Claim => format!("9{scalar}"),
            _ => self.short(scalar, spread),
        }
    }

    fn mix(&mut self, scalar: Scalar, value: &str) -> String {
        self.require_item("fn mix(x: u32) -> u32 { (x ^ x >> 15) * (x | 1) }\n".to_owned());
        format!("mix({})", self.digest(scalar, value))
    }

    fn audit(&mut self, amount: &str) {
        emit!(self, "atomic_add(&{}[0], {amount});", self.zeroed("ledger", Scalar::U32, 1));
    }

    /// The group updates an array of its own for some statements, and reads it after a barrier.
    pub(crate) fn group_phase(&mut self) -> Option<()> {
        let mut target = self.is_converged().then(|| self.new_target())?;
        let is_swapped = self.choices.one_in(8);
        if is_swapped {
            (target.fields, target.is_audited) = (vec![Update::Swap], true);
        }
        let (scalar, len, threads) = (target.scalar, target.len(), self.threads());
        if is_swapped || self.choices.one_in(2) {
            target.name = self.shared_array(scalar, len)?;
            let initial = target.initial(&mut fastrand::Rng::with_seed(self.choices.below(u32::MAX).into()));
            emit!(
                self,
                "for i in me..{len} step {threads} {{ {}[i] = {}; }}",
                target.name,
                data::literal(scalar, initial)
            );
            self.line("barrier();");
        } else {
            self.add_buffer(&mut target, len * self.group_count());
            target.base = format!("group * {len} + ");
        }
        let element = format!("{}[{}i]", target.name, target.base);
        self.body.targets.push(target);
        self.walled(|g| {
            g.node(Kind::Statement, Self::shared_update);
            g.statements(0..=3);
        });
        self.body.targets.pop();
        self.line("barrier();");
        emit!(self, "for i in me..{len} step {threads} {{");
        if is_swapped {
            let last = self.mix(scalar, &element);
            self.audit(&format!("0 - {last}"));
        } else {
            self.observe(scalar, &element);
        }
        self.line("}");
        self.line("barrier();");
        Some(())
    }

    /// Any atomic at all, on an element that the thread also reads and writes plainly.
    pub(crate) fn owned_update(&mut self) -> Option<()> {
        let arrays = self.body.arrays.iter().filter(|array| array.has_atomics);
        let Some(array) = self.choices.pick_from(arrays).cloned() else { return self.own_array() };
        let scalar = array.scalar;
        let all = ["add", "sub", "min", "max", "swap", "load", "store", "and", "or", "xor", "cas", "inc", "dec"];
        let usable = if is_float(scalar) { 7 } else { all.len() - if scalar.is_signed() { 2 } else { 0 } };
        let (function, spread) = (self.choices.pick(&all[..usable]), self.spread());
        let (place, ordering) = (self.element(&array), self.choices.weighted(ORDERINGS));
        let arguments = match function {
            "load" => self.choices.pick(&["", ", acquire", ", seq_cst"]).to_owned(),
            "store" => {
                format!(", {}{}", self.short(scalar, spread), self.choices.pick(&["", ", release", ", seq_cst"]))
            }
            "cas" => format!(", {}, {}{ordering}", self.short(scalar, spread), self.short(scalar, spread)),
            // Unless its result is used, a float sum may be regrouped.
            "add" | "sub" if is_float(scalar) => format!(", {}, acq_rel", self.short(scalar, spread)),
            _ => format!(", {}{ordering}", self.short(scalar, spread)),
        };
        let call = format!("atomic_{function}(&{place}{arguments})");
        if function != "store" && (function == "load" || self.choices.one_in(3)) {
            self.declare(scalar, Spread::Any, true, &call);
        } else {
            emit!(self, "{call};");
        }
        Some(())
    }

    /// A fence, or threads that wait for others by spinning.
    pub(crate) fn synchronization(&mut self) -> Option<()> {
        let (form, threads) = (self.choices.below(4), self.threads());
        if form == 0 || !self.is_converged() || self.body.trips > 1 {
            emit!(self, "fence({});", self.choices.pick(&["seq_cst", "acquire", "release", "acq_rel"]));
            return Some(());
        }
        let name = self.fresh("gate");
        let gate = format!("&{}[group]", self.zeroed(&name, Scalar::U32, self.group_count()));
        if form == 1 {
            // The first 64 threads wait for an atomic that comes later in the text.
            self.line("if me < 64 {");
            emit!(self, "while atomic_load({gate}) < {} {{}}", threads.saturating_sub(64));
            self.line("} else {");
            emit!(self, "atomic_add({gate}, 1);");
            self.line("}");
        } else if form == 2 {
            emit!(self, "atomic_add({gate}, 1);");
            emit!(self, "while atomic_load({gate}) < {threads} {{}}");
        } else {
            let name = self.fresh("mail");
            let mail = self.zeroed(&name, Scalar::U32, self.grid_threads());
            emit!(self, "{mail}[thread] = {};", self.short(Scalar::U32, Spread::Any));
            emit!(self, "atomic_add({gate}, 1, release);");
            emit!(self, "while atomic_load({gate}, acquire) < {threads} {{}}");
            self.observe(Scalar::U32, &format!("{mail}[group * {threads} + {} - me]", threads - 1));
        }
        Some(())
    }
}
