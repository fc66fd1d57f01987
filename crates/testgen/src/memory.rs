//! Plain loads and stores, arranged so that no two threads race.

use gk_ssa::Scalar;

use crate::data::STORAGE;
use crate::expressions::convert;
use crate::generator::{Generator, Owned, Spread, emit};

/// What the kernel's own arrays may take, which leaves room on every target.
const MOST_SHARED_BYTES: u32 = 24 * 1024;

impl Generator {
    pub(crate) fn element_type(&mut self) -> Scalar {
        let (number, storage) = (self.number_type(), self.choices.pick(&STORAGE));
        if self.choices.one_in(4) { storage } else { number }
    }

    fn element_value(&mut self, element: Scalar) -> String {
        let scalar = if STORAGE.contains(&element) { self.number_type() } else { element };
        convert(&self.expression(scalar, Spread::Any), scalar, element)
    }

    /// Declares an array in shared memory, if the kernel has room.
    pub(crate) fn shared_array(&mut self, scalar: Scalar, len: u32) -> Option<String> {
        let bytes = self.shared_bytes + scalar.size() * len;
        if bytes > MOST_SHARED_BYTES || self.body.result.is_some() {
            return None;
        }
        let name = self.fresh("tile");
        self.shared.push(format!("    shared {name}: [{scalar}; {len}];\n"));
        self.shared_bytes = bytes;
        Some(name)
    }

    /// Adds a private array, or a part of a buffer or of a shared array, for the thread's own use.
    pub(crate) fn own_array(&mut self) -> Option<()> {
        let (scalar, mut len) = (self.element_type(), self.choices.pick(&[2, 1, 3, 4]));
        let (name, base) = match self.choices.below(5) {
            0..=1 => {
                let name = self.fresh("out");
                (self.zeroed(&name, scalar, self.grid_threads() * len), format!("{len} * thread + "))
            }
            2 => {
                let name = self.shared_array(scalar, self.threads() * len)?;
                for index in 0..len {
                    emit!(self, "{name}[{len} * me + {index}] = {};", self.element_value(scalar));
                }
                (name, format!("{len} * me + "))
            }
            form => {
                let values = if form == 3 {
                    (0..len).map(|_| self.element_value(scalar)).collect::<Vec<_>>().join(", ")
                } else {
                    len *= self.choices.pick(&[1, 4, 9, 8]);
                    format!("{}; {len}", self.element_value(scalar))
                };
                let name = self.fresh("array");
                emit!(self, "let mut {name}: [{scalar}; {len}] = [{values}];");
                (name, String::new())
            }
        };
        let has_atomics = !base.is_empty() && !STORAGE.contains(&scalar);
        let indices = self.choices.pick(&[Spread::Any, Spread::Group]);
        self.body.arrays.push(Owned { name, scalar, len, base, has_atomics, indices });
        Some(())
    }

    pub(crate) fn element(&mut self, array: &Owned) -> String {
        let (constant, spread) = (self.choices.below(array.len), self.spread().min(array.indices));
        let index = if self.choices.one_in(3) { self.index(array.len, spread) } else { constant.to_string() };
        format!("{}[{}{index}]", array.name, array.base)
    }

    pub(crate) fn store(&mut self) -> Option<()> {
        let Some(array) = self.choices.pick_from(self.body.arrays.iter()).cloned() else { return self.own_array() };
        emit!(self, "{} = {};", self.element(&array), self.element_value(array.scalar));
        Some(())
    }

    /// Each thread publishes a value, and reads another's between two barriers.
    pub(crate) fn exchange(&mut self) -> Option<()> {
        let (element, threads) = (self.element_type(), self.is_converged().then(|| self.threads())?);
        let (array, base) = if self.choices.one_in(4) {
            let name = self.fresh("board");
            (self.zeroed(&name, element, self.grid_threads()), format!("group * {threads} + "))
        } else {
            (self.shared_array(element, threads)?, String::new())
        };
        emit!(self, "{array}[{base}me] = {};", self.element_value(element));
        self.line("barrier();");
        let (spread, scalar) = (self.spread(), self.number_type());
        let read = format!("{array}[{base}{}]", self.index(threads, spread));
        self.declare(scalar, Spread::Any, true, &convert(&read, element, scalar));
        self.line("barrier();");
        Some(())
    }
}
