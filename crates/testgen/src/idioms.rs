//! The patterns that a back end has one instruction for, and near misses of them. Random expressions hardly ever make one.

use gk_ssa::Scalar;

use crate::data::{self, STORAGE};
use crate::expressions::convert;
use crate::generator::{Generator, INPUT_LEN, Owned, Spread, emit};

const LONGEST_ROW: u32 = 18;

impl Generator {
    pub(crate) fn idiom(&mut self) -> Option<()> {
        let (scalar, value) = match self.choices.below(12) {
            7 => (Scalar::U32, self.bit_logic(Scalar::U32)),
            8 => (Scalar::U64, self.bit_logic(Scalar::U64)),
            5 => (Scalar::F32, self.float_pairs()),
            6 => return self.indexed_array(),
            0 => (Scalar::U32, self.shuffled_bytes()),
            1 => (Scalar::I32, self.products()),
            2 => (Scalar::F32, self.half_arithmetic()),
            3 => (Scalar::F32, self.float_choice()),
            4 => (Scalar::I32, self.field_arithmetic()),
            _ => (Scalar::U32, self.word_trick()),
        };
        // An assignment lets the value outlive a loop.
        let variables = self.body.variables.iter();
        let older = variables.filter(|it| it.is_mutable && it.scalar == scalar && it.spread == Spread::Any);
        match self.choices.pick_from(older).map(|variable| variable.name.clone()) {
            Some(name) if self.choices.one_in(2) => emit!(self, "{name} = {value};"),
            _ => _ = self.declare(scalar, Spread::Any, true, &value),
        }
        Some(())
    }

    /// A name for a value, so that several operations can share it.
    fn named(&mut self, scalar: Scalar) -> String {
        let (name, spread) = (self.fresh("w"), self.spread());
        let value = match self.choices.one_in(2) {
            true if scalar == Scalar::U32 => format!("({} + 1) * 0x9e3779b1", self.short(scalar, spread)),
            _ => self.short(scalar, spread),
        };
        emit!(self, "let {name} = {value};");
        name
    }

    /// Usually `expected`.
    fn nearly(&mut self, expected: u32, limit: u32) -> u32 {
        let other = self.choices.below(limit);
        if self.choices.one_in(12) { other } else { expected }
    }

    /// Gives each of a run of neighbouring inputs.
    fn input_row(&mut self, element: Scalar) -> impl Fn(u32) -> String + use<> {
        let (buffer, start, spread) = (self.input(element), self.fresh("start"), self.spread());
        let (index, below) = (self.index(INPUT_LEN / 2, spread), self.choices.pick(&[0, 0, 2, 40]));
        // The compiler cannot know that this is zero, so it knows nothing of the index's range.
        let (zero, ty) = (self.hidden("zero", 0), self.choices.pick(&[Scalar::U32, Scalar::I32]));
        emit!(
            self,
            "let {start} = ({index}{} + {below}) as {ty} - 20;",
            self.choices.pick(&["", &format!(" + {zero}")])
        );
        move |at| format!("{buffer}[{start} + {} - {below}]", at + 20)
    }

    /// An `i32` made of a byte or a half of a word.
    fn field(&mut self, word: &str, element: Scalar, at: u32) -> String {
        let bits = 8 * element.size();
        let offset = self.nearly(at * bits % 32, 32 - bits);
        match (self.choices.one_in(2), element.is_signed()) {
            (true, _) => format!("(({word} >> {offset}) as {element} as i32)"),
            (false, true) => format!("((({word} as i32) << {}) >> {})", 32 - bits - offset, 32 - bits),
            (false, false) => format!("((({word} >> {offset}) & {}) as i32)", (1 << bits) - 1),
        }
    }

    /// Narrow integers, from memory or from words.
    fn fields(&mut self, element: Scalar, count: u32) -> Vec<String> {
        if self.choices.one_in(2) {
            let row = self.input_row(element);
            return (0..count).map(|at| format!("({} as i32)", row(self.nearly(at, count)))).collect();
        }
        let words: Vec<_> = (0..(count * element.size()).div_ceil(4)).map(|_| self.named(Scalar::U32)).collect();
        (0..count).map(|at| self.field(&words[(at * element.size() / 4) as usize], element, at)).collect()
    }

    fn shuffled_bytes(&mut self) -> String {
        let mut parts = Vec::new();
        for _ in 0..self.choices.within(1..=2) {
            let element = self.choices.pick(&[Scalar::U8, Scalar::U8, Scalar::U16, Scalar::I8]);
            parts.extend(self.fields(element, 4));
        }
        let (operator, first) = (self.choices.pick(&[" | ", " | ", " + ", " ^ "]), self.choices.below(4));
        let terms = (0..self.choices.within(1..=4)).map(|place| {
            let (part, count) = (self.choices.pick(&parts), self.nearly(8 * ((first + place) % 4), 32));
            format!("(({part} as u32) << {count})")
        });
        let word = terms.collect::<Vec<_>>().join(operator);
        format!("({word}){}", self.choices.pick(&["", "", " & 0xff00ff", " >> 8", " << 16", " & 0xffff00f0"]))
    }

    fn products(&mut self) -> String {
        let count = self.choices.pick(&[4, 8, 3, 6]);
        let [a, mut b] = [(); 2].map(|()| {
            let element = self.choices.pick(&[Scalar::U8, Scalar::I8, Scalar::U8, Scalar::I8, Scalar::I16]);
            self.fields(element, count)
        });
        if self.choices.one_in(2) {
            b.fill_with(|| self.choices.pick(&["3", "29", "63", "77", "128", "150", "255", "257", "-5"]).to_owned());
        }
        let first = self.choices.pick(&[true, false]).then(|| self.named(Scalar::I32));
        first.into_iter().chain(a.iter().zip(b).map(|(a, b)| format!("{a} * {b}"))).collect::<Vec<_>>().join(" + ")
    }

    fn field_arithmetic(&mut self) -> String {
        let element = self.choices.pick(&STORAGE[..4]);
        let (fields, other) = (self.fields(element, 4), self.named(Scalar::I32));
        let mut result = self.choices.pick(&fields);
        for _ in 0..self.choices.within(1..=4) {
            let (field, constant) = (self.choices.pick(&fields), self.choices.pick(&[3, 100, 255, 70_000, 9_000_000]));
            result = match self.choices.below(9) {
                0 => format!("({result} - {field} * {constant})"),
                1 => format!("(({result} - {constant}) * {field})"),
                2 => format!("{}({result}, {field})", self.choices.pick(&["min", "max"])),
                3 => format!("clamp({result} + {field}, {}, {constant})", self.choices.pick(&[0, -7, 2])),
                4 => format!("({result} + ({field} as f32 * 0.75) as i32)"),
                5 => format!("({result} + ({field} {} {other} as u32))", self.choices.pick(&["<<", ">>"])),
                6 => format!(
                    "(({result} as i64 * {other} as i64 + {field} as i64) >> {}) as i32",
                    self.choices.below(40)
                ),
                _ => format!("({result} {} {field})", self.choices.pick(&["+", "-", "&", "|", "^"])),
            };
            result = format!("({result})");
        }
        result
    }

    fn half_arithmetic(&mut self) -> String {
        let (row, single) = (self.input_row(Scalar::F16), self.named(Scalar::F32));
        let mut result = single.clone();
        for at in 0..self.choices.within(1..=5) {
            let half = format!("{}({} as f32)", self.choices.pick(&["", "", "", "-", "abs"]), row(self.nearly(at, 5)));
            let other = self.choices.pick(&[single.as_str(), &result, &half, "0.0", "1.0", "0.3"]).to_owned();
            result = match self.choices.below(4) {
                0 => format!("fma({half}, {other}, {result})"),
                1 => format!("fma({result}, {other}, {half})"),
                2 => format!("({half} {} {result})", self.choices.pick(&["+", "-", "*"])),
                _ => format!("({result} {} {half})", self.choices.pick(&["+", "-", "*"])),
            };
        }
        result
    }

    /// Two chains of like operations, side by side.
    fn float_pairs(&mut self) -> String {
        let (row, single) = (self.input_row(Scalar::F32), self.named(Scalar::F32));
        let mut results = [row(0), row(1)];
        for _ in 0..self.choices.within(1..=4) {
            let (kind, at, operator) =
                (self.choices.below(5), self.choices.below(8), self.choices.pick(&["+", "-", "*"]));
            let others = [0, 1].map(|side| match self.nearly(kind, 5) {
                0 => single.clone(),
                1 => "0.3".to_owned(),
                2 => results[1 - side].clone(),
                _ => row(at + side as u32),
            });
            let is_fused = self.choices.one_in(3);
            results = [0, 1].map(|side| {
                let (name, result, other) = (self.fresh("w"), &results[side], &others[side]);
                match is_fused {
                    true => emit!(self, "let {name} = fma({result}, {other}, -{});", row(at)),
                    false => emit!(self, "let {name} = {other} {operator} {result};"),
                }
                name
            });
        }
        results.join(" - ")
    }

    /// A private array that is written at indices that vary.
    fn indexed_array(&mut self) -> Option<()> {
        let (name, len, indices) = (self.fresh("array"), self.choices.pick(&[6, 12, 20, 32]), self.spread());
        emit!(self, "let mut {name}: [u32; {len}] = [me; {len}];");
        let array = Owned { name, scalar: Scalar::U32, len, base: String::new(), has_atomics: false, indices };
        for _ in 0..self.choices.within(1..=6) {
            let (index, value) = (self.index(len, indices), self.element(&array));
            emit!(self, "{}[{index}] += {value} * 3 + 1;", array.name);
        }
        self.body.arrays.push(array);
        Some(())
    }

    fn float_choice(&mut self) -> String {
        let mut operand = |is_bound: bool| match self.choices.pick(&[0.0, 1.0, -0.0, -1.0, 255.0, f64::NAN]) {
            bound if is_bound => data::literal(Scalar::F32, data::float_bits(Scalar::F32, bound)),
            _ => self.named(Scalar::F32),
        };
        let (x, low, high, y) = (operand(false), operand(true), operand(true), operand(false));
        let [outer, inner] = [(); 2].map(|()| self.choices.pick(&["min", "max"]));
        format!("{outer}({inner}({x}, {}), {high})", self.choices.pick(&[&low, &low, &y]))
    }

    fn bit_logic(&mut self, scalar: Scalar) -> String {
        let (mut result, width) = (self.named(scalar), 8 * scalar.size());
        for _ in 0..self.choices.within(1..=3) {
            let [y, z] = [(); 2].map(|()| match self.choices.pick(&[0xffff_ffff, 0xffff_ffff_0000_00f0, 0, 0, 0, 0]) {
                0 => self.named(scalar),
                bits => data::literal(scalar, bits & (u64::MAX >> (64 - width))),
            });
            let (x, count) = (self.fresh("w"), self.choices.below(width));
            emit!(self, "let {x} = {result};");
            let [outer, inner] = [(); 2].map(|()| self.choices.pick(&["|", "^", "&", "|", "^", "+"]));
            let [x, y, z] = self.choices.pick(&[[&x, &y, &z], [&y, &x, &z], [&y, &z, &x]]);
            result = match self.choices.below(6) {
                0 => format!("({x} {inner} {y}) {outer} {z}"),
                1 => format!("!{x} {outer} {y}"),
                2 => format!("({x} & {y}) {outer} (!{} & {z})", self.choices.pick(&[x, x, y, z])),
                3 => format!("({x} & ({y} ^ {z})) {outer} {}", self.choices.pick(&[x, y, z])),
                4 => format!("(popcount({x}) + {y} as u32) as {scalar}"),
                _ => format!("({x} << {count}) {outer} ({y} >> {})", self.nearly((width - count) % width, width)),
            };
        }
        result
    }

    fn word_trick(&mut self) -> String {
        let [x, y, z] = [(); 3].map(|()| self.named(Scalar::U32));
        let (bit, operator) = (self.choices.below(32), self.choices.pick(&["|", "^", "+", "-"]));
        let (mask, test) = (self.nearly(1 << bit, 9), self.choices.pick(&["==", "!="]));
        match self.choices.below(7) {
            6 => {
                let (modulus, order) =
                    (self.choices.pick(&[&y, "1000", "0"]), self.choices.pick(&["<", "<=", ">", ">="]));
                let reduced = format!("{x} - {}", self.choices.pick(&[modulus, modulus, modulus, "1001"]));
                let (left, right) = self.choices.pick(&[(&*x, modulus), (modulus, &x)]);
                let (taken, other) = self.choices.pick(&[(&reduced, &x), (&x, &reduced), (&reduced, &z)]);
                format!("if {left} {order} {right} {{ {taken} }} else {{ {other} }}")
            }
            0 => format!("({x} << {y}) {operator} ({x} >> ({} - {y}))", self.nearly(32, 34)),
            1 => format!("({x} >> {y}) {operator} ({x} << ({} - {y}))", self.nearly(0, 34)),
            2 => {
                let (count, expected) = (self.choices.pick(&["0", "5", &z]), self.choices.pick(&[0, 0, mask, 1]));
                let (mask, applied) = (self.choices.pick(&[mask, 1]), format!("{y} {operator} {z}"));
                let (set, clear) = self.choices.pick(&[(&*applied, &*y), (&y, &applied), (&y, "0"), (&applied, &z)]);
                format!("if ({x} >> {count}) & {mask} {test} {expected} {{ {set} }} else {{ {clear} }}")
            }
            3 => {
                let [first, second] = [(); 2].map(|()| self.choices.pick(&["", " + 1", " - 1"]));
                format!(
                    "if {x} < {y} {} {z} > {bit} {{ {z}{first} }} else {{ {z}{second} }}",
                    self.choices.pick(&["&&", "||"])
                )
            }
            4 => {
                let (factor, step) = (self.choices.pick(&[&y, "77"]), self.choices.pick(&["+ 1", "- 1", "+ 3"]));
                format!("({x} * {factor}) ^ (({x} {step}) * {factor})")
            }
            _ => format!("if {x} < {y} {{ {bit} }} else if {z} & 1 {test} 0 {{ {mask} }} else {{ {y} }}"),
        }
    }

    /// Writes most of a row that the thread owns, from neighbouring inputs and from what the row holds.
    pub(crate) fn row_update(&mut self) -> Option<()> {
        let (any, narrow) = (self.element_type(), self.choices.pick(&STORAGE));
        let (scalar, len) = (self.choices.pick(&[any, narrow]), self.choices.within(2..=LONGEST_ROW));
        let stride = self.choices.pick(&[len, len.next_power_of_two()]);
        let (name, base) = if self.choices.one_in(4) {
            let name = self.shared_array(scalar, self.threads() * stride)?;
            emit!(self, "for at in 0..{len} {{ {name}[{stride} * me + at] = (at + me) as {scalar}; }}");
            (name, format!("{stride} * me + "))
        } else {
            let name = self.fresh("row");
            (self.zeroed(&name, scalar, self.grid_threads() * stride), format!("{stride} * thread + "))
        };
        let input_type = self.choices.pick(&[scalar, scalar, Scalar::U8, Scalar::I16]);
        let (input, other) = (self.input_row(input_type), self.named(Scalar::U32));
        let wide = if STORAGE.contains(&scalar) {
            if data::is_float(scalar) { Scalar::F32 } else { Scalar::U32 }
        } else {
            scalar
        };
        for _ in 0..self.choices.within(1..=2) {
            let (usual, operator) = (self.choices.below(7), self.choices.pick(&["+", "-", "*"]));
            for at in 0..len {
                let [to, from, own] = [(); 3].map(|()| self.nearly(at, len));
                let (read, own) = (convert(&input(from), input_type, wide), format!("({name}[{base}{own}] as {wide})"));
                let value = match self.nearly(usual, 7) {
                    0 => read,
                    1 | 5 => format!("({read} {operator} {own})"),
                    6 => format!("clamp({} as i32 {operator} {} as i32, -32768, 32767)", input(from), input(from + 2)),
                    2 => format!("(({other} >> {}) & {}) as {wide}", 8 * at % 32, self.choices.pick(&[255, 0xffff, 7])),
                    3 => format!("({} as {wide})", at * 77),
                    _ => format!("({own} * {read} - {other} as {wide})"),
                };
                emit!(self, "{name}[{base}{to}] = ({value}) as {scalar};");
            }
        }
        self.body.arrays.push(Owned { name, scalar, len, base, has_atomics: false, indices: Spread::Any });
        Some(())
    }
}
