//! The order in which a simulator runs groups.
//!
//! Groups start in order and run one at a time, which is fastest. While the running groups poll memory they may be
//! waiting for a later one, so more are started, up to what a large GPU keeps resident.

use std::collections::VecDeque;

use crate::{Progress, coordinates};

const RESIDENT_GROUPS: usize = 1024;
/// The host memory that resident groups may take.
const RESIDENT_BYTES: usize = 1 << 30;
const STEPS_PER_REPORT: u64 = 1 << 20;

/// What happened while each of a group's waves ran for a short while.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turn {
    pub steps: u64,
    /// A wave looked at global memory in a way that could be a wait for another group.
    pub polled: bool,
    pub wave_ended: bool,
    pub group_ended: bool,
}

impl Turn {
    /// How many instructions a wave runs before the next. Fewer once one polls, since that one may be only waiting.
    #[inline]
    pub fn length(&self) -> u64 {
        if self.polled { 31 } else { 509 }
    }

    /// Runs each of a group's waves for a short while. The `leader`, the first that has not ended, runs several times as
    /// long as all the others unless it polls, so that the step limit is nearly all its own.
    pub fn take<Fault>(
        waves: usize,
        leader: Option<usize>,
        mut run: impl FnMut(usize, &mut Turn) -> Result<(), Fault>,
    ) -> Result<Turn, Fault> {
        let mut turn = Turn::default();
        (0..waves).try_for_each(|wave| run(wave, &mut turn))?;
        for wave in leader.into_iter().cycle().take(4 * (waves - 1)) {
            if !turn.polled {
                run(wave, &mut turn)?;
            }
        }
        Ok(turn)
    }
}

pub trait Machine {
    type Group;
    type Fault;

    /// About how much host memory a group takes.
    fn group_bytes(&self) -> usize;
    fn start(&mut self, id: [u32; 3]) -> Self::Group;
    fn advance(&mut self, group: &mut Self::Group) -> Result<Turn, Self::Fault>;
    /// The fault for a group that is still running at the limit.
    fn runaway(&self, group: &Self::Group, step_limit: u64) -> Self::Fault;
}

/// Runs every group of the grid to its end. The last three arguments are those of the [`Launch`](crate::Launch).
pub fn schedule<M: Machine>(
    machine: &mut M,
    groups: [u32; 3],
    step_limit: u64,
    mut progress: Option<&mut (dyn FnMut(Progress) + '_)>,
) -> Result<(), M::Fault> {
    let total = crate::Launch::new(groups, &mut []).group_count();
    let capacity = (RESIDENT_BYTES / machine.group_bytes().max(1)).clamp(1, RESIDENT_GROUPS);
    let mut resident = VecDeque::new();
    let (mut started, mut polled, mut turns) = (0, false, 0usize);
    let (mut since_end, mut since_report) = (0u64, 0);
    loop {
        if started < total && (resident.is_empty() || (polled && resident.len() < capacity)) {
            resident.push_back(machine.start(coordinates(started, groups)));
            started += 1;
        }
        if resident.is_empty() {
            return Ok(());
        }
        // The oldest group takes every other turn, so that sharing the step limit cannot starve it.
        turns += 1;
        let index = if turns % 2 == 0 { 0 } else { turns / 2 % resident.len() };
        let turn = machine.advance(&mut resident[index])?;
        polled = turn.polled && !turn.wave_ended;
        since_end = if turn.wave_ended { 0 } else { since_end + turn.steps };
        if turn.group_ended {
            resident.remove(index);
        } else if since_end > step_limit {
            return Err(machine.runaway(&resident[0], step_limit));
        }
        since_report += turn.steps;
        if let Some(report) = progress.as_mut().filter(|_| since_report >= STEPS_PER_REPORT) {
            report(Progress { groups_done: started - resident.len() as u64, groups: total });
            since_report = 0;
        }
    }
}
