//! Finds the steps of a brain that can never run, because the one before them never ends as they need.

use crate::{Brain, Diagnostic, Ends, Node, Step, StepKind, children};

/// The ways in which a step may end.
#[derive(Clone, Copy)]
struct Endings {
    completes: bool,
    fails: bool,
}

impl Brain {
    /// The first such step of each composite, once.
    pub fn dead_steps(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for goal in &self.goals {
            self.endings(&goal.steps, &mut found);
        }
        found
    }

    /// Of the first of these steps, which its subtree follows.
    fn endings(&self, steps: &[Step], found: &mut Vec<Diagnostic>) -> Endings {
        let step = &steps[0];
        let children: Vec<&[Step]> = children(steps, 0).map(|place| &steps[place..]).collect();
        let only_completes = |completes| Endings { completes, fails: false };
        match step.kind {
            StepKind::Action(action) => {
                let ends = self.role.table.actions[usize::from(action)].ends;
                Endings { completes: ends != Ends::Never, fails: ends.may_fail() }
            }
            StepKind::Goto { .. } => only_completes(step.is_exit()),
            StepKind::Send(..) => only_completes(false),
            StepKind::Wait | StepKind::Set(_) => only_completes(true),
            StepKind::WaitUntil => only_completes(*step.arguments[0] != [Node::Truth(false)]),
            StepKind::Parallel => children.iter().fold(only_completes(false), |so_far, child| {
                let last = self.endings(child, found);
                Endings { fails: so_far.fails || last.fails, ..last }
            }),
            StepKind::Phase if children.iter().all(|child| child[0].is_exit()) => only_completes(false),
            StepKind::Sequence | StepKind::Task | StepKind::Else | StepKind::Phase => {
                self.in_turn(&children, true, found)
            }
            StepKind::Within => Endings { fails: true, ..self.in_turn(&children, true, found) },
            StepKind::If => {
                let (no, yes): (Vec<_>, Vec<_>) =
                    children.iter().partition(|child| child[0].kind == StepKind::Else);
                let [yes, no] = [yes, no].map(|branch| self.in_turn(&branch, true, found));
                Endings { completes: yes.completes || no.completes, fails: yes.fails || no.fails }
            }
            StepKind::Phases => self.phases(steps, &children, found),
            StepKind::First => self.in_turn(&children, false, found),
            StepKind::Repeat => Endings { completes: false, ..self.in_turn(&children, true, found) },
        }
    }

    /// A phase is entered if it is the first, if the one before it may complete, or if a `goto` names it.
    fn phases(&self, steps: &[Step], phases: &[&[Step]], found: &mut Vec<Diagnostic>) -> Endings {
        let mut last = Endings { completes: true, fails: false };
        for (place, phase) in phases.iter().enumerate() {
            if !last.completes && !goes_to(steps, 0, place as u16) {
                let warning =
                    Diagnostic::at(phase[0].span, "this phase can never run, because nothing leads to it")
                        .help("add a line `when TEST goto NAME` to another phase");
                found.extend((!found.contains(&warning)).then_some(warning));
            }
            let own = self.endings(phase, found);
            last = Endings { fails: last.fails || own.fails, ..own };
        }
        last
    }

    /// Each child begins once the one before it has completed; or, in a `first`, has failed.
    fn in_turn(&self, children: &[&[Step]], on_completion: bool, found: &mut Vec<Diagnostic>) -> Endings {
        let (mut goes_on, mut breaks_off) = (true, false);
        for (place, child) in children.iter().enumerate() {
            if !goes_on {
                let warning = dead_step(&child[0], &children[place - 1][0], on_completion);
                found.extend((!found.contains(&warning)).then_some(warning));
                break;
            }
            let Endings { completes, fails } = self.endings(child, found);
            goes_on = if on_completion { completes } else { fails };
            breaks_off |= if on_completion { fails } else { completes };
        }
        match on_completion {
            true => Endings { completes: goes_on, fails: breaks_off },
            false => Endings { completes: breaks_off, fails: goes_on },
        }
    }
}

/// Whether a step below the first of these names this phase, of the `phases` that lie so far out.
fn goes_to(steps: &[Step], outward: u8, phase: u16) -> bool {
    children(steps, 0).any(|child| match steps[child].kind {
        StepKind::Phases => goes_to(&steps[child..], outward + 1, phase),
        kind => kind == StepKind::Goto { outward, phase } || goes_to(&steps[child..], outward, phase),
    })
}

fn dead_step(step: &Step, before: &Step, on_completion: bool) -> Diagnostic {
    let never = if on_completion { "completes" } else { "fails" };
    let warning = Diagnostic::at(
        step.span,
        format!("this step can never run, because the one before it never {never}"),
    );
    match before.kind {
        _ if !on_completion => warning.help(
            "a `first` goes on only when a step fails, as `within TIME { STEP }` does when its time is up",
        ),
        StepKind::Parallel => {
            warning.help("a `parallel` completes with its last step, so put the one that ends last")
        }
        _ => {
            warning.help("end that one by making it `parallel { STEP; wait(TIME) }`, or with a `wait_until`")
        }
    }
}
