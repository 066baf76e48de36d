//! Checks goals and their clauses.

use super::declarations::{check_not_reserved, declared_twice};
use super::expression::{Place, Typed};
use super::steps::{Site, Task, written_out};
use super::{Checked, Checker};
use crate::syntax::{self, Expression, Item, Whole};
use crate::{Binding, Brain, Code, Diagnostic, Goal, Node, Op, Role, Span, Type, limits, subtree};

impl<'a> Checker<'a> {
    pub(super) fn goals(&mut self, file: &Whole<'a>) {
        let tasks = self.tasks(file);
        let goals = file
            .items
            .iter()
            .filter_map(|item| if let Item::Goal(goal) = item { Some(&**goal) } else { None });
        let goals: Vec<&syntax::Goal> = goals.collect();
        if goals.is_empty() && file.faults.is_empty() {
            let error = Diagnostic::at(file.role.span, super::DOES_NOTHING);
            self.errors.push(error.help("add a line `do ACTION(...)`, or a goal"));
        }
        let mut room = limits::STEPS;
        for (index, goal) in goals.iter().enumerate() {
            self.note(check_beside(goal, &goals[..index]));
            let goal = self.goal(goal, &tasks, &mut room);
            self.brain.goals.extend(goal);
        }
    }

    /// Each clause is checked, whatever is wrong with the others.
    fn goal(&mut self, goal: &syntax::Goal, tasks: &[Task], room: &mut usize) -> Option<Goal> {
        let (mut list, mut locals) = (None, Vec::new());
        if let Some([item, name]) = goal.each {
            let found = self.note(check_not_reserved(item).and_then(|()| self.list(name)))?;
            let found = *list.insert(self.brain.list(found));
            locals.push(Binding { name: item.text.into(), ty: Type::Handle(found.kind) });
        }
        let when = goal.when.as_ref().map(|when| self.open_to_search(when, &locals, Type::Bool, "`when`"));
        let desire =
            goal.desire.as_ref().map(|it| self.open_to_search(it, &locals, Type::NUMBER, "`desire`"));
        let margin = goal.margin.as_ref().map(|margin| self.margin(margin, &locals));
        let weight = goal.weight.as_ref().map(|weight| self.weight(weight));
        let (when, desire) = (self.note(when.transpose()), self.note(desire.transpose()));
        let (margin, weight) = (self.note(margin.transpose()), self.note(weight.transpose()));
        let body = self.step(&goal.body, Site { locals: &locals, tasks, phases: &[] })?;
        let steps = self.note(written_out(&[body], tasks, None, *room))?;
        *room -= steps.len();
        Some(Goal {
            name: goal.name.text.into(),
            list,
            item: locals.pop(),
            conditions: when?.as_ref().map(conjuncts).unwrap_or_default(),
            desire: desire?.map_or([Node::Literal { number: 1.0, unit: Role::NO_UNIT }].into(), |it| it.code),
            margin: margin?,
            weight: weight?,
            weight_span: goal.weight.as_ref().map_or(goal.name.span, Expression::span),
            resumes: goal.resumes,
            steps,
        })
    }

    /// Checks an expression in a place where an empty hole may stand.
    pub(super) fn open_to_search(
        &mut self,
        value: &Expression,
        locals: &[Binding],
        ty: Type,
        what: &str,
    ) -> Checked<Typed> {
        self.expect(value, &Place { empty_hole: Some(ty), ..Place::with(locals) }, ty, what)
    }

    fn margin(&mut self, margin: &Expression, locals: &[Binding]) -> Checked<Code> {
        let code = self.expect(margin, &Place::with(locals), Type::NUMBER, "`margin`")?.code;
        if matches!(*code, [Node::Literal { number, .. }] if number < 1.0) {
            let error = Diagnostic::at(margin.span(), "a margin is at least 1");
            return Err(error.help("it multiplies the goal's desire: 1.2 asks 20% more of a rival"));
        }
        Ok(code)
    }

    fn weight(&mut self, weight: &Expression) -> Checked<f64> {
        let code = self.expect(weight, &Place::CONSTANT, Type::NUMBER, "`weight`")?.code;
        Some(self.brain.constant(&code)).filter(|value| value.is_finite() && *value >= 0.0).ok_or_else(|| {
            Diagnostic::at(weight.span(), "a weight is finite, and 0 or more")
                .help("it is the rule's share in the draw of a script; with 0 it is never drawn")
        })
    }

    pub(super) fn check_script_size(&self) -> Checked<()> {
        let declared = self.values.get(Brain::SCRIPT_SIZE).filter(|_| self.brain.rules().next().is_some());
        let is_count = |node| matches!(node, Node::Param(_)) && self.brain.type_of(node, &[]) == Type::NUMBER;
        match declared.filter(|declared| !is_count(declared.node)) {
            Some(declared) => {
                Err(Diagnostic::at(declared.span, "`script_size` must be a param that is a number")
                    .help("it says how many rules a script has, as in `param script_size = 4`"))
            }
            None => Ok(()),
        }
    }
}

fn check_beside(goal: &syntax::Goal, earlier: &[&syntax::Goal]) -> Checked<()> {
    let is_bare = |goal: &syntax::Goal| goal.desire.is_none();
    match earlier.first() {
        Some(first) if is_bare(first) && is_bare(goal) => {
            let error = Diagnostic::at(goal.name.span, "a brain has at most one bare `do`");
            Err(error.help("put the actions in `sequence { }` or `parallel { }`"))
        }
        Some(first) if is_bare(first) || is_bare(goal) => {
            let error = Diagnostic::at(goal.name.span, "a bare `do` cannot be mixed with goals");
            Err(error.help("make it a goal: `goal main { desire 1; do ... }`"))
        }
        _ => match earlier.iter().find(|first| first.name.text == goal.name.text) {
            Some(first) => Err(declared_twice(goal.name, first.name.span)),
            None => Ok(()),
        },
    }
}

/// Splits `a and b and c` into its operands.
fn conjuncts(when: &Typed) -> Vec<(Code, Span)> {
    let (mut parts, mut end) = (Vec::new(), when.code.len());
    while when.code[end - 1] == Node::Op(Op::And) {
        let right = subtree(&when.code, end - 2);
        parts.push((when.code[right.clone()].into(), when.spans[end - 2]));
        end = right.start;
    }
    parts.push((when.code[..end].into(), when.spans[end - 1]));
    parts.reverse();
    parts
}
