//! A step of a goal's tree: a leaf that acts or waits, or a composite of the steps that follow it.

use crate::{Code, Span};

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub arguments: Vec<Code>,
    /// The steps in this one's subtree, itself included.
    pub size: usize,
    /// A composite's word, or the whole of a call.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    Action(u16),
    Wait,
    WaitUntil,
    /// With the order's kind.
    Send(u16),
    Sequence,
    Parallel,
    First,
    Repeat,
    /// A sequence whose locals are its arguments.
    Task,
}
