//! Moves a tree on by one update: which steps begin, and which end.

use super::{Progress, Tree, pass_arguments};
use crate::Status;
use crate::context::Context;
use crate::tracer::Tracer;
use sparrer_lang::{Step, StepKind, children};

/// A step gives `Inactive` when a `goto` has ended it, and then `jump` says where that leads.
pub(super) struct Advance<'a, 'c, T> {
    pub tree: &'a mut Tree,
    pub steps: &'a [Step],
    pub context: &'a mut Context<'c>,
    pub statuses: &'a [Status],
    pub tracer: &'a mut T,
    /// How many `phases` are still to be left, and the place of the phase.
    pub jump: Option<(u8, u16)>,
    /// Within `phases` that have just made a jump. Their next waits for the next update, so every update ends.
    pub has_jumped: bool,
}

impl<T: Tracer> Advance<'_, '_, T> {
    pub fn step(&mut self, index: usize) -> Status {
        let (brain, step) = (self.context.brain, &self.steps[index]);
        let plan = &self.context.plan.goals[self.tree.choice.goal].steps[index];
        let progress = &mut self.tree.progress[index];
        match progress.status {
            Status::Completed | Status::Failed => return progress.status,
            Status::Active => progress.waited = progress.waited.saturating_add(1),
            Status::Inactive => {
                progress.status = Status::Active;
                self.tracer.change(brain, self.tree.choice, Some(index), None);
            }
        }
        let Progress { waited, command, .. } = *progress;
        let completed_if = |holds: bool| if holds { Status::Completed } else { Status::Active };
        let elapsed = f64::from(waited) * brain.role.table.period;
        let status = match step.kind {
            StepKind::Action(_) => command
                .and_then(|command| self.statuses.get(usize::from(command)))
                .copied()
                .unwrap_or(Status::Active),
            StepKind::Send(..) => Status::Active,
            StepKind::Set(memory) => {
                let value = self.context.run(&plan.arguments[0]);
                self.set(memory, value)
            }
            StepKind::Goto { .. } if self.has_jumped => Status::Active,
            StepKind::Goto { outward, phase } => {
                self.jump = Some((outward, phase));
                self.tree.end(brain, index, Status::Completed, self.tracer);
                return Status::Inactive;
            }
            StepKind::If => {
                let holds = self.context.run(&plan.arguments[0]) != 0.0;
                self.branch(index, holds)
            }
            StepKind::Within => {
                let is_late = elapsed >= self.context.run(&plan.arguments[0]);
                Some(self.in_turn(index, Status::Completed))
                    .filter(|it| *it != Status::Active || !is_late)
                    .unwrap_or(Status::Failed)
            }
            StepKind::Phases => self.phases(index),
            StepKind::Phase => self.phase(index),
            StepKind::Wait => completed_if(elapsed >= self.context.run(&plan.arguments[0])),
            StepKind::WaitUntil => completed_if(self.context.run(&plan.arguments[0]) != 0.0),
            StepKind::Sequence | StepKind::Task | StepKind::Else => {
                pass_arguments(plan, self.context);
                self.in_turn(index, Status::Completed)
            }
            StepKind::First => self.in_turn(index, Status::Failed),
            StepKind::Parallel => self.together(index),
            StepKind::Repeat => self.repeat(index),
        };
        if status != Status::Active {
            self.tree.end(brain, index, status, self.tracer);
        }
        status
    }

    /// Runs the children one by one, for as long as each ends with `go_on`.
    fn in_turn(&mut self, parent: usize, go_on: Status) -> Status {
        self.each(children(self.steps, parent), go_on)
    }

    fn each(&mut self, steps: impl Iterator<Item = usize>, go_on: Status) -> Status {
        steps.map(|step| self.step(step)).find(|status| *status != go_on).unwrap_or(go_on)
    }

    /// So that they can begin afresh. None of them may be active.
    fn forget_children(&mut self, parent: usize) {
        self.tree.progress[parent + 1..parent + self.steps[parent].size].fill(Progress::default());
    }

    fn set(&mut self, memory: u16, value: f64) -> Status {
        if value.is_finite() {
            self.context.registers[self.context.brain.params.len() + usize::from(memory)] = value;
        }
        self.context.sets += 1;
        self.context.non_finite_sets += u64::from(!value.is_finite());
        Status::Completed
    }

    fn branch(&mut self, parent: usize, holds: bool) -> Status {
        let steps = self.steps;
        if std::mem::replace(&mut self.tree.progress[parent].branch, (!holds).into()) != u16::from(!holds) {
            children(steps, parent).for_each(|child| self.tree.halt(self.context.brain, child, self.tracer));
            self.forget_children(parent);
        }
        self.each(
            children(steps, parent).filter(|child| (steps[*child].kind == StepKind::Else) != holds),
            Status::Completed,
        )
    }

    fn phases(&mut self, parent: usize) -> Status {
        let had_jumped = self.has_jumped;
        let status = loop {
            let place = self.tree.progress[parent].branch;
            let Some(phase) = children(self.steps, parent).nth(place.into()) else { break Status::Completed };
            self.tree.progress[parent].branch = match (self.step(phase), self.jump.take()) {
                (Status::Completed, _) => place + 1,
                (_, Some((0, next))) => {
                    self.forget_children(parent);
                    self.has_jumped = true;
                    next
                }
                (status, jump) => {
                    self.jump = jump.map(|(outward, phase)| (outward - 1, phase));
                    break status;
                }
            };
        };
        self.has_jumped = had_jumped;
        status
    }

    /// A phase that has exits and no steps waits for one of them.
    fn phase(&mut self, parent: usize) -> Status {
        let (steps, plans) = (self.steps, &self.context.plan.goals[self.tree.choice.goal].steps);
        let mut exits = children(steps, parent).take_while(|child| steps[*child].is_exit());
        if let Some(exit) = exits.find(|exit| self.context.run(&plans[*exit].arguments[0]) != 0.0) {
            return if self.has_jumped { Status::Active } else { self.step(exit) };
        }
        let mut own = children(steps, parent).filter(|child| !steps[*child].is_exit()).peekable();
        if own.peek().is_some() { self.each(own, Status::Completed) } else { Status::Active }
    }

    fn together(&mut self, parent: usize) -> Status {
        let mut last = Status::Active;
        for child in children(self.steps, parent) {
            last = self.step(child);
            if matches!(last, Status::Failed | Status::Inactive) {
                break;
            }
        }
        last
    }

    fn repeat(&mut self, parent: usize) -> Status {
        // A round that began in this update is not followed by another, so every update ends.
        let was_under_way = self.tree.progress[parent + 1].status != Status::Inactive;
        let mut status = self.round(parent);
        if status == Status::Completed && was_under_way {
            status = self.round(parent);
        }
        if status == Status::Completed { Status::Active } else { status }
    }

    fn round(&mut self, parent: usize) -> Status {
        let status = self.in_turn(parent, Status::Completed);
        if status == Status::Completed {
            self.forget_children(parent);
        }
        status
    }
}
