//! The decisions that make a kernel, drawn at random or replayed.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Block,
    Statement,
    Expression,
}

/// The decisions for one piece of syntax. Zero is the simplest choice, and stands for any that is missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) draws: Vec<u32>,
    pub(crate) children: Vec<Node>,
}

#[derive(Default)]
struct Frame {
    script: Node,
    record: Node,
}

pub(crate) struct Choices {
    /// `None` in a replay.
    random: Option<fastrand::Rng>,
    current: Frame,
    outer: Vec<Frame>,
}

impl Choices {
    pub(crate) fn random(seed: u64) -> Self {
        Choices { random: Some(fastrand::Rng::with_seed(seed)), current: Frame::default(), outer: Vec::new() }
    }

    pub(crate) fn replay(script: Node) -> Self {
        Choices { random: None, current: Frame { script, record: Node::default() }, outer: Vec::new() }
    }

    pub(crate) fn into_record(self) -> Node {
        self.current.record
    }

    pub(crate) fn enter(&mut self, kind: Kind) {
        let Frame { script, record } = &mut self.current;
        let script = script.children.get_mut(record.children.len()).map(std::mem::take).unwrap_or_default();
        let inner = Frame { script, record: Node { kind, ..Node::default() } };
        self.outer.push(std::mem::replace(&mut self.current, inner));
    }

    pub(crate) fn leave(&mut self) {
        let outer = self.outer.pop().expect("a node is left after it is entered");
        let inner = std::mem::replace(&mut self.current, outer);
        self.current.record.children.push(inner.record);
    }

    /// How many children the current node is to have.
    pub(crate) fn children(&mut self, count: RangeInclusive<u32>) -> u32 {
        self.random.as_mut().map_or(self.current.script.children.len() as u32, |random| random.u32(count))
    }

    pub(crate) fn below(&mut self, limit: u32) -> u32 {
        let Frame { script, record } = &mut self.current;
        let draw = match &mut self.random {
            Some(random) => random.u32(..limit),
            None => script.draws.get(record.draws.len()).map_or(0, |draw| draw % limit),
        };
        record.draws.push(draw);
        draw
    }

    pub(crate) fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub(crate) fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == odds - 1
    }

    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize].clone()
    }

    /// `None` if there are no options. It draws even then, so that the later draws keep their meaning.
    pub(crate) fn pick_from<T: Clone>(&mut self, options: impl Iterator<Item = T>) -> Option<T> {
        let (options, draw): (Vec<T>, _) = (options.collect(), self.below(u32::MAX) as usize);
        Some(options[draw.checked_rem(options.len())?].clone())
    }

    pub(crate) fn weighted<T: Copy>(&mut self, options: &[(u32, T)]) -> T {
        let mut draw = self.below(options.iter().map(|(weight, _)| weight).sum());
        let holds_draw = |&&(weight, _): &&(u32, T)| draw.checked_sub(weight).map(|rest| draw = rest).is_none();
        options.iter().find(holds_draw).expect("the draw is below the sum of the weights").1
    }
}
