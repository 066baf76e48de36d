//! A step of a goal's tree: a leaf that acts or waits, or a composite of the steps that follow it.

use crate::{Code, Span};

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub arguments: Vec<Code>,
    /// The steps in this one's subtree, itself included.
    pub size: usize,
    /// A composite's heading, a phase's name, or the whole of a leaf.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    Action(u16),
    Wait,
    WaitUntil,
    /// With the order's kind.
    Send(u16, Audience),
    /// With the memory's index.
    Set(u16),
    /// To the phase in this place, so many `phases` further out. With an argument it is an exit, and those stand first in their phase.
    Goto {
        outward: u8,
        phase: u16,
    },
    Sequence,
    Parallel,
    First,
    Repeat,
    /// A sequence whose locals are its arguments.
    Task,
    /// A sequence that runs while its argument holds. Its last child may be an `Else`.
    If,
    Else,
    /// A sequence with a time limit.
    Within,
    Phases,
    Phase,
}

impl Step {
    pub fn is_exit(&self) -> bool {
        matches!(self.kind, StepKind::Goto { .. }) && !self.arguments.is_empty()
    }
}

/// The places of a step's children.
#[inline]
pub fn children(steps: &[Step], parent: usize) -> impl Iterator<Item = usize> + Clone {
    let end = parent + steps[parent].size;
    std::iter::successors(Some(parent + 1), move |&child| steps.get(child).map(|step| child + step.size))
        .take_while(move |&child| child < end)
}

/// Whom an order is sent to.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    #[default]
    Wingmen,
    Leader,
    Team,
}

impl Audience {
    pub const ALL: [Audience; 3] = [Audience::Wingmen, Audience::Leader, Audience::Team];

    pub fn name(self) -> &'static str {
        ["wingmen", "leader", "team"][self as usize]
    }

    /// Of two members of one team.
    pub fn includes(self, is_from_leader: bool, is_to_leader: bool) -> bool {
        [is_from_leader, is_to_leader, true][self as usize]
    }
}
