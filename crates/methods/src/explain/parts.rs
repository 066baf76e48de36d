//! The ways of taking one part out of a brain. Each gives a brain that runs, though its text no longer says how.

use sparrer_lang::{Brain, Code, HoleKind, Node, Op, Role, StepKind, Written, operands, subtree};
use sparrer_view::PartKind;
use std::collections::VecDeque;
use std::sync::Arc;

/// Of each kind, so that a huge brain is still explained in good time.
const MOST_PARTS: usize = 40;
const MOST_TERMS: usize = 20;

pub struct Removal {
    pub kind: PartKind,
    pub name: String,
    pub brain: Brain,
}

/// `typical` is each reading's usual value.
pub fn removals(brain: &Brain, typical: &[f64]) -> Vec<Removal> {
    let usage = brain.usage();
    let goals = (0..brain.goals.len()).filter(|_| brain.goals.len() > 1).map(|goal| {
        let mut without = brain.with_holes(&[]);
        Removal { kind: PartKind::Goal, name: without.goals.remove(goal).name, brain: without }
    });
    let memories = usage.memories.iter().map(|&index| {
        let mut frozen = brain.with_holes(&[]);
        frozen.memories[index].next = [Node::Memory(index as u16)].into();
        let steps = frozen.goals.iter_mut().flat_map(|goal| &mut goal.steps);
        for step in steps.filter(|step| step.kind == StepKind::Set(index as u16)) {
            step.arguments[0] = frozen.memories[index].next.clone();
        }
        Removal { kind: PartKind::Memory, name: brain.memories[index].name.clone(), brain: frozen }
    });
    let read = brain.role.columns().into_iter().filter(|(_, slot)| usage.slots.contains(slot));
    let sensors = read.filter_map(|(field, slot)| {
        let value = *typical.get(slot)?;
        Some(Removal {
            kind: PartKind::Sensor,
            name: field.name,
            brain: brain.map_code(|code| with_fixed(code, slot, value)),
        })
    });
    let all = goals.take(MOST_PARTS).chain(memories.take(MOST_PARTS)).chain(sensors.take(MOST_PARTS));
    all.chain(terms(brain)).collect()
}

fn with_fixed(code: &Code, slot: usize, value: f64) -> Code {
    let (mut fixed, constant) = (Vec::new(), Node::Literal { number: value, unit: Role::NO_UNIT });
    for &node in code.iter() {
        match (node, fixed.last_mut()) {
            (Node::Sensor(read), _) if usize::from(read) == slot => fixed.push(constant),
            (Node::Field { index, .. }, Some(thing @ &mut Node::Thing(start)))
                if usize::from(start) + 1 + usize::from(index) == slot =>
            {
                *thing = constant;
            }
            _ => fixed.push(node),
        }
    }
    fixed.into()
}

/// The largest terms first: of the holes' expressions, or of the actions' arguments in a brain of one goal with no such hole.
fn terms(brain: &Brain) -> Vec<Removal> {
    let has_holes = brain.written.iter().any(|written| written.hole.is_some());
    let is_argument = |written: &Written| {
        let mut arguments = brain.goals[0].steps.iter().flat_map(|step| &step.arguments);
        brain.goals.len() == 1 && arguments.any(|code| Arc::ptr_eq(code, &written.code))
    };
    let is_used = |written: &&Written| if has_holes { written.hole.is_some() } else { is_argument(written) };
    let mut pending: VecDeque<(&Written, usize)> =
        brain.written.iter().filter(is_used).map(|written| (written, written.code.len() - 1)).collect();
    let mut terms = Vec::new();
    while let Some((written, at)) = pending.pop_front().filter(|_| terms.len() < MOST_TERMS) {
        let (code, arguments) = (&written.code, operands(&written.code, at));
        let (whole, types) = (subtree(code, at), brain.types_with(&written.locals, code));
        for (gone, kept) in droppable(code[at]) {
            let (gone, kept) = (&arguments[*gone], arguments[*kept].clone());
            let negation = (code[at] == Node::Op(Op::Subtract) && gone.start == whole.start)
                .then_some(Node::Op(Op::Negate));
            if types[kept.end - 1] == types[at] {
                let rest: Code = [&code[..whole.start], &code[kept], negation.as_slice(), &code[whole.end..]]
                    .concat()
                    .into();
                let (file, line, column) = brain.place(written.spans[gone.end - 1].start);
                let file = file.map_or(String::new(), |file| format!("{file}:"));
                let text = brain.print_part(&written.locals, code, gone.clone());
                let without =
                    brain.map_code(|own| if Arc::ptr_eq(own, code) { rest.clone() } else { own.clone() });
                terms.push(Removal {
                    kind: PartKind::Term,
                    name: format!("{file}{line}:{column} {text}"),
                    brain: without,
                });
            }
        }
        pending.extend(arguments.iter().map(|argument| (written, argument.end - 1)));
    }
    terms
}

/// Pairs of an argument that can go, and the one that then stands for the whole.
fn droppable(node: Node) -> &'static [(usize, usize)] {
    match node {
        Node::Op(
            Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max | Op::And | Op::Or | Op::Hypot,
        ) => &[(0, 1), (1, 0)],
        Node::Op(Op::Divide) => &[(1, 0)],
        Node::Op(Op::If) => &[(1, 2), (2, 1)],
        _ => &[],
    }
}

/// The brain with one evolved hole at a time put back as the sketch had it.
pub fn reversals(brain: &Brain, sketch: &Brain) -> Vec<Removal> {
    let evolved: Vec<Code> = brain.holes.iter().flat_map(|hole| hole.code.clone()).collect();
    let changed = sketch.holes.iter().enumerate().filter_map(|(index, hole)| {
        let written = hole.code.as_ref().filter(|written| **written != evolved[index])?;
        let mut fillings = evolved.clone();
        fillings[index] = written.clone();
        let place = match hole.kind {
            HoleKind::Constant(param) => brain.params[param].name.clone(),
            HoleKind::Expression(_) => brain.line_at(brain.holes[index].inside.start),
        };
        let name =
            format!("{place}: {} for {}", brain.print(index, &evolved[index]), brain.print(index, written));
        Some(Removal { kind: PartKind::Change, name, brain: brain.with_holes(&fillings) })
    });
    changed.take(MOST_PARTS).collect()
}
