//! Checks goals and tasks, and writes each goal's tree out flat with its tasks in place.

use super::declarations::{check_not_reserved, declared_twice};
use super::expression::{Place, Typed};
use super::{Checked, Checker};
use crate::syntax::{self, Expression, Item, Name, Whole};
use crate::{
    Binding, Brain, Code, Diagnostic, Goal, ListOf, Node, Op, Role, Source, Span, Step, StepKind, Type,
};
use crate::{limits, subtree, suggest};

/// A checked step whose tasks are not written out yet.
struct Draft {
    step: Step,
    children: Vec<Draft>,
    task: Option<usize>,
}

struct Task<'a> {
    name: Name<'a>,
    arguments: Vec<Binding>,
    body: Vec<Draft>,
}

impl Checker<'_> {
    pub(super) fn goals(&mut self, file: &Whole) -> Vec<Diagnostic> {
        let tasks = match self.tasks(file) {
            Ok(tasks) => tasks,
            Err(error) => return vec![error],
        };
        let goals =
            file.items.iter().filter_map(|item| if let Item::Goal(goal) = item { Some(goal) } else { None });
        let goals: Vec<&syntax::Goal> = goals.collect();
        if goals.is_empty() {
            let error = Diagnostic::at(file.role.span, "this brain does nothing");
            return vec![error.help("add a line `do ACTION(...)`, or a goal")];
        }
        let mut room = limits::STEPS;
        let checked = goals.iter().enumerate().map(|(index, goal)| {
            check_beside(goal, &goals[..index])?;
            let goal = self.goal(goal, &tasks, &mut room)?;
            self.brain.goals.push(goal);
            Ok(())
        });
        checked.filter_map(Result::err).collect()
    }

    fn tasks<'f>(&mut self, file: &Whole<'f>) -> Checked<Vec<Task<'f>>> {
        let written = || {
            file.items.iter().filter_map(|item| if let Item::Task(task) = item { Some(task) } else { None })
        };
        let mut tasks: Vec<Task> = Vec::new();
        for task in written() {
            if let Some(first) = tasks.iter().find(|first| first.name.text == task.name.text) {
                return Err(declared_twice(task.name, first.name.span));
            }
            tasks.push(Task {
                name: task.name,
                arguments: self.bindings(&task.arguments, limits::LOCALS)?,
                body: Vec::new(),
            });
        }
        for (index, task) in written().enumerate() {
            tasks[index].body = self.steps(&task.body, &tasks[index].arguments, &tasks)?;
        }
        // Writing each task out finds recursion and excess also in those that no goal uses.
        for (index, task) in tasks.iter().enumerate() {
            let mut writer =
                Writer { tasks: &tasks, open_tasks: vec![index], steps: Vec::new(), room: limits::STEPS };
            task.body.iter().try_for_each(|draft| writer.write(draft, 0))?;
        }
        Ok(tasks)
    }

    fn goal(&mut self, goal: &syntax::Goal, tasks: &[Task], room: &mut usize) -> Checked<Goal> {
        let (mut list, mut locals) = (None, Vec::new());
        if let Some([item, name]) = goal.each {
            check_not_reserved(item)?;
            let found = self.list(name)?;
            locals.push(Binding { name: item.text.into(), ty: Type::Handle(found.kind) });
            list = Some(found);
        }
        let conditions = match &goal.when {
            Some(when) => conjuncts(&self.open_to_search(when, &locals, Type::Bool, "`when`")?),
            None => Vec::new(),
        };
        let desire = match &goal.desire {
            Some(desire) => self.open_to_search(desire, &locals, Type::NUMBER, "`desire`")?.code,
            None => [Node::Literal { number: 1.0, unit: Role::NO_UNIT }].into(),
        };
        let margin = goal.margin.as_ref().map(|margin| self.margin(margin, &locals)).transpose()?;
        let mut writer = Writer { tasks, open_tasks: Vec::new(), steps: Vec::new(), room: *room };
        writer.write(&self.step(&goal.body, &locals, tasks)?, 0)?;
        *room -= writer.steps.len();
        Ok(Goal {
            name: goal.name.text.into(),
            list,
            item: locals.pop(),
            conditions,
            desire,
            margin,
            weight: goal.weight.as_ref().map(|weight| self.weight(weight)).transpose()?,
            weight_span: goal.weight.as_ref().map_or(goal.name.span, Expression::span),
            resumes: goal.resumes,
            steps: writer.steps,
        })
    }

    /// Checks an expression in a place where an empty hole may stand.
    fn open_to_search(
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

    fn orders(&self) -> impl Iterator<Item = (&str, u16)> {
        let kinds = self.brain.kinds.iter().enumerate().skip(self.brain.role.kinds.len());
        kinds.map(|(index, kind)| (kind.name.as_str(), index as u16))
    }

    fn list(&self, name: Name) -> Checked<ListOf> {
        let orders = self.orders().map(|(name, kind)| (name, ListOf { kind, source: Source::Order }));
        let sensed = self.brain.role.lists.iter().enumerate();
        let sensed = sensed.map(|(index, (name, kind))| {
            (name.as_str(), ListOf { kind: *kind, source: Source::Sensed(index) })
        });
        find("list", name, &orders.chain(sensed).collect::<Vec<_>>())
    }

    fn steps(&mut self, steps: &[syntax::Step], locals: &[Binding], tasks: &[Task]) -> Checked<Vec<Draft>> {
        steps.iter().map(|step| self.step(step, locals, tasks)).collect()
    }

    fn step(&mut self, step: &syntax::Step, locals: &[Binding], tasks: &[Task]) -> Checked<Draft> {
        match step {
            syntax::Step::Composite { kind, word, children } => {
                let step = Step { kind: *kind, arguments: Vec::new(), size: 1, span: *word };
                Ok(Draft { step, children: self.steps(children, locals, tasks)?, task: None })
            }
            syntax::Step::Call { name, arguments, sends, span } => {
                let task = tasks.iter().position(|task| !sends && task.name.text == name.text);
                let (kind, wanted) = match task {
                    Some(task) => (StepKind::Task, tasks[task].arguments.clone()),
                    None if *sends => self.order_named(*name)?,
                    None => self.action_named(*name, tasks)?,
                };
                self.check_count(name.text, &wanted, arguments.len(), *span)?;
                let arguments = arguments.iter().zip(&wanted).map(|(value, wanted)| {
                    let what = format!("`{}` of `{}`", wanted.name, name.text);
                    Ok(self.open_to_search(value, locals, wanted.ty, &what)?.code)
                });
                let step = Step { kind, arguments: arguments.collect::<Checked<_>>()?, size: 1, span: *span };
                Ok(Draft { step, children: Vec::new(), task })
            }
        }
    }

    fn order_named(&self, name: Name) -> Checked<(StepKind, Vec<Binding>)> {
        let kind = find("order", name, &self.orders().collect::<Vec<_>>())?;
        let fields = self.brain.kinds[usize::from(kind)].fields.iter();
        Ok((
            StepKind::Send(kind),
            fields.map(|field| Binding { name: field.name.clone(), ty: field.ty }).collect(),
        ))
    }

    fn action_named(&self, name: Name, tasks: &[Task]) -> Checked<(StepKind, Vec<Binding>)> {
        let actions = &self.brain.role.actions;
        let one = |name: &str, ty| vec![Binding { name: name.into(), ty }];
        match (actions.iter().position(|action| action.name == name.text), name.text) {
            (Some(index), _) => Ok((StepKind::Action(index as u16), actions[index].arguments.clone())),
            (None, "wait") => Ok((StepKind::Wait, one("time", Type::DURATION))),
            (None, "wait_until") => Ok((StepKind::WaitUntil, one("condition", Type::Bool))),
            (None, other) => {
                let known = actions.iter().map(|action| action.name.as_str()).chain(["wait", "wait_until"]);
                let help = if self.orders().any(|order| order.0 == other) {
                    format!("this is an order: write `send {other}(...)`")
                } else {
                    suggest(other, known.chain(tasks.iter().map(|task| task.name.text)))
                };
                Err(Diagnostic::at(name.span, format!("unknown action `{other}`")).help(help))
            }
        }
    }
}

fn find<T: Copy>(what: &str, name: Name, known: &[(&str, T)]) -> Checked<T> {
    known.iter().find(|pair| pair.0 == name.text).map(|pair| pair.1).ok_or_else(|| {
        Diagnostic::at(name.span, format!("unknown {what} `{}`", name.text))
            .help(suggest(name.text, known.iter().map(|pair| pair.0)))
    })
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

struct Writer<'w, 'a> {
    tasks: &'w [Task<'a>],
    open_tasks: Vec<usize>,
    steps: Vec<Step>,
    room: usize,
}

impl Writer<'_, '_> {
    fn write(&mut self, draft: &Draft, depth: usize) -> Checked<()> {
        let refuse = |message: String| Err(Diagnostic::at(draft.step.span, message));
        if self.steps.len() == self.room {
            return refuse(format!(
                "with its tasks written out, this brain has more than {} steps",
                limits::STEPS
            ));
        }
        if depth == limits::NESTING {
            return refuse(format!("with its tasks written out, this is nested more than {depth} deep"));
        }
        if let Some(task) = draft.task.filter(|task| self.open_tasks.contains(task)) {
            let message = format!("the task `{}` uses itself", self.tasks[task].name.text);
            return refuse(message).map_err(|error| error.help("to go round again, use `repeat { }`"));
        }
        let (index, tasks, open) = (self.steps.len(), self.tasks, self.open_tasks.len());
        self.steps.push(draft.step.clone());
        self.open_tasks.extend(draft.task);
        for child in draft.task.map_or(&draft.children, |task| &tasks[task].body) {
            self.write(child, depth + 1)?;
        }
        self.open_tasks.truncate(open);
        self.steps[index].size = self.steps.len() - index;
        Ok(())
    }
}
