//! Where a whole group gathers at a barrier, to issue the atomics that its threads have put off.

use gk_ssa::{Builder, Function, Op, Type, Value};

use crate::Context;
use crate::facts::{Facts, Place, Site};
use crate::overlap::Index;
use crate::remark::{Obstacle, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Meeting {
    /// Every thread passes it exactly once, those that return early included.
    pub(crate) place: Place,
    sequel: Sequel,
}

/// What follows a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sequel {
    End,
    Barrier,
    /// Something that the atomics must precede, in threads other than those that issue them.
    Obstacle,
}

impl Meeting {
    /// The latest one that the atomic may wait for.
    pub(crate) fn after(function: &Function, facts: &Facts, site: &Site, index: Index) -> Result<Self, Reason> {
        let obstacles = facts.obstacles(function);
        let start =
            facts.outermost_loop(site.block).map_or(site.place, |id| Place::start_of(facts.cfg.loop_span(id).start));
        let Some(stop) = obstacles.first(function, facts, site, index, start) else {
            let place = Place::end_of(function, function.layout.len() - 1);
            if obstacles.last_common_place(function, place) != place {
                return Err(Reason::NeverEnds);
            }
            // A thread that waited for the atomic would never come to the meeting.
            let meeting = Meeting { place, sequel: Sequel::End };
            return obstacles.wait_on(site.memory).map_or(Ok(meeting), |wait| Err(wait.reason()));
        };
        let place = obstacles.last_common_place(function, stop.place);
        if place <= site.place {
            return Err(stop.reason());
        }
        let is_at_barrier = place == stop.place && stop.obstacle == Obstacle::Barrier;
        let meeting = Meeting { place, sequel: if is_at_barrier { Sequel::Barrier } else { Sequel::Obstacle } };
        obstacles.wait_before(place).map_or(Ok(meeting), |wait| Err(wait.reason()))
    }

    /// Whether each thread has, at the meeting, the one value that the site has used each time that it ran.
    pub(crate) fn has(self, function: &Function, facts: &Facts, site: &Site) -> impl Fn(Value) -> bool {
        let (block, outermost) = (function.layout[self.place.position], facts.outermost_loop(site.block));
        move |value| {
            facts.defining_block(value).is_none_or(|definition| facts.cfg.dominates(definition, block))
                && outermost.is_none_or(|id| facts.precedes_loop(value, id))
        }
    }

    /// Waits for the group to finish writing shared memory, and then runs `issue`.
    pub(crate) fn hold<'m>(
        self,
        b: &mut Builder<'_>,
        context: &mut Context<'m>,
        issue: impl FnOnce(&mut Builder<'_>, &mut Context<'m>),
    ) {
        if self.sequel != Sequel::End {
            b.append(Op::Barrier, Type::Void, &[]);
        } else if context.last_barrier.is_none() {
            context.last_barrier = Some(b.append(Op::Barrier, Type::Void, &[]));
        }
        issue(b, context);
        if self.sequel == Sequel::Obstacle {
            b.append(Op::Barrier, Type::Void, &[]);
        }
    }
}
