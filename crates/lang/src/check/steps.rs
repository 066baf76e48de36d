//! Checks steps and tasks, and writes a goal's tree out flat with its tasks in place.

use super::declarations::declared_twice;
use super::{Checked, Checker};
use crate::syntax::{self, Expression, Item, Name, Whole};
use crate::{Audience, Binding, Code, Diagnostic, Node, Span, Step, StepKind, Type, limits, suggest};

/// A checked step whose tasks are not written out yet.
pub(super) struct Draft {
    step: Step,
    children: Vec<Draft>,
    task: Option<usize>,
}

pub(super) struct Task<'a> {
    name: Name<'a>,
    arguments: Vec<Binding>,
    body: Vec<Draft>,
}

/// What a step can name where it stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub locals: &'s [Binding],
    pub tasks: &'s [Task<'s>],
    /// The names in each `phases` around it, the outermost first.
    pub phases: &'s [Vec<&'s str>],
}

impl Draft {
    fn new(kind: StepKind, span: Span, arguments: Vec<Code>, children: Vec<Draft>) -> Draft {
        Draft { step: Step { kind, arguments, size: 1, span }, children, task: None }
    }
}

/// `within` is the task whose body this is, if any.
pub(super) fn written_out(
    body: &[Draft],
    tasks: &[Task],
    within: Option<usize>,
    room: usize,
) -> Checked<Vec<Step>> {
    let mut writer = Writer { tasks, open_tasks: within.into_iter().collect(), steps: Vec::new(), room };
    body.iter().try_for_each(|draft| writer.write(draft, 0))?;
    Ok(writer.steps)
}

impl<'a> Checker<'a> {
    pub(super) fn tasks(&mut self, file: &Whole<'a>) -> Vec<Task<'a>> {
        let (mut tasks, mut bodies) = (Vec::<Task>::new(), Vec::new());
        for item in &file.items {
            let Item::Task(task) = item else { continue };
            let arguments = self.declare(task.name, |checker| {
                match tasks.iter().find(|first| first.name.text == task.name.text) {
                    Some(first) => Err(declared_twice(task.name, first.name.span)),
                    None => checker.bindings(&task.arguments, limits::LOCALS),
                }
            });
            bodies.extend(arguments.as_ref().map(|_| &task.body));
            tasks.extend(arguments.map(|arguments| Task { name: task.name, arguments, body: Vec::new() }));
        }
        for (index, body) in bodies.into_iter().enumerate() {
            tasks[index].body =
                self.steps(body, Site { locals: &tasks[index].arguments, tasks: &tasks, phases: &[] });
        }
        // Writing each task out finds recursion and excess also in those that no goal uses.
        let fault = (0..tasks.len())
            .find_map(|at| written_out(&tasks[at].body, &tasks, Some(at), limits::STEPS).err());
        if let Some(fault) = fault {
            self.errors.push(fault);
            tasks.iter_mut().for_each(|task| task.body.clear());
        }
        tasks
    }

    /// Those that have no error.
    fn steps(&mut self, steps: &[syntax::Step], site: Site) -> Vec<Draft> {
        steps.iter().filter_map(|step| self.step(step, site)).collect()
    }

    pub(super) fn step(&mut self, step: &syntax::Step, site: Site) -> Option<Draft> {
        let checked = match step {
            syntax::Step::Composite { kind, span, value, children } => {
                let (ty, what) = match kind {
                    StepKind::Within => (Type::DURATION, "the time of `within`"),
                    _ => (Type::Bool, "the test of `if`"),
                };
                let value = value.as_ref().map(|value| self.argument(value, site, ty, what));
                let children = self.steps(children, site);
                return Some(Draft::new(
                    *kind,
                    *span,
                    value.map_or(Some(Vec::new()), |it| Some(vec![it?]))?,
                    children,
                ));
            }
            syntax::Step::Phases { span, phases } => return Some(self.phases(*span, phases, site)),
            syntax::Step::Call { name, arguments, to, span } => {
                return self.call(*name, arguments, *to, *span, site);
            }
            syntax::Step::Set { memory, value, span } => {
                let index = self.note(self.memory_named(*memory, site))?;
                let (ty, what) =
                    (self.brain.memories[usize::from(index)].ty, format!("the value of `{}`", memory.text));
                Ok(Draft::new(
                    StepKind::Set(index),
                    *span,
                    vec![self.argument(value, site, ty, &what)?],
                    Vec::new(),
                ))
            }
            syntax::Step::Goto { phase, condition: None, span } => {
                goto(*phase, site).map(|kind| Draft::new(kind, *span, Vec::new(), Vec::new()))
            }
            syntax::Step::Goto { span, .. } => {
                Err(Diagnostic::at(*span, "an exit stands directly in its phase")
                    .help("elsewhere, write `if TEST { goto PHASE }`"))
            }
        };
        self.note(checked)
    }

    fn argument(&mut self, value: &Expression, site: Site, ty: Type, what: &str) -> Option<Code> {
        let checked = self.open_to_search(value, site.locals, ty, what);
        self.note(checked).map(|typed| typed.code)
    }

    fn phases(&mut self, span: Span, phases: &[(Name, Vec<syntax::Step>)], site: Site) -> Draft {
        let names = [site.phases, &[phases.iter().map(|phase| phase.0.text).collect()]].concat();
        let (site, mut drafts) = (Site { phases: &names, ..site }, Vec::new());
        for (place, (name, body)) in phases.iter().enumerate().take(limits::STEPS) {
            let first = phases[..place].iter().find(|first| first.0.text == name.text);
            self.errors.extend(first.map(|first| declared_twice(*name, first.0.span)));
            let (mut exits, mut steps) = (Vec::new(), Vec::new());
            for step in body {
                let syntax::Step::Goto { phase, condition: Some(condition), span } = step else {
                    steps.extend(self.step(step, site));
                    continue;
                };
                let exit =
                    self.note(goto(*phase, site)).zip(self.argument(condition, site, Type::Bool, "`when`"));
                exits.extend(exit.map(|(kind, code)| Draft::new(kind, *span, vec![code], Vec::new())));
            }
            exits.append(&mut steps);
            drafts.push(Draft::new(StepKind::Phase, name.span, Vec::new(), exits));
        }
        Draft::new(StepKind::Phases, span, Vec::new(), drafts)
    }

    fn call(
        &mut self,
        name: Name,
        arguments: &[Expression],
        to: Option<Audience>,
        span: Span,
        site: Site,
    ) -> Option<Draft> {
        let task = site.tasks.iter().position(|task| to.is_none() && task.name.text == name.text);
        let (kind, wanted) = self.note(match (task, to) {
            (Some(task), _) => Ok((StepKind::Task, site.tasks[task].arguments.clone())),
            (None, Some(to)) => self.order_named(name, to),
            (None, None) => self.action_named(name, site.tasks),
        })?;
        self.note(self.check_count(name.text, &wanted, arguments.len(), span))?;
        let arguments = arguments.iter().zip(&wanted).map(|(value, wanted)| {
            self.argument(value, site, wanted.ty, &format!("`{}` of `{}`", wanted.name, name.text))
        });
        let arguments = arguments.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        Some(Draft { task, ..Draft::new(kind, span, arguments, Vec::new()) })
    }

    fn memory_named(&self, name: Name, site: Site) -> Checked<u16> {
        let is_local = site.locals.iter().any(|local| local.name == name.text);
        let error = |message: &str| Diagnostic::at(name.span, format!("{message} `{}`", name.text));
        match self.values.get(name.text).map(|declared| declared.node) {
            Some(Node::Memory(index)) if !is_local => Ok(index),
            None if !is_local => Err(self.unknown(name.text, || {
                let known = self.brain.memories.iter().map(|memory| memory.name.as_str());
                error("unknown memory").help(match crate::closest(name.text, known) {
                    Some(other) => format!("did you mean `{other}`?"),
                    None => format!("declare it, as in `memory {} = 0`", name.text),
                })
            })),
            _ => Err(error("only a memory can be set, and not")),
        }
    }

    fn order_named(&self, name: Name, to: Audience) -> Checked<(StepKind, Vec<Binding>)> {
        let orders = self.brain.orders();
        let index = orders.iter().position(|order| order.name == name.text).ok_or_else(|| {
            self.unknown(name.text, || {
                Diagnostic::at(name.span, format!("unknown order `{}`", name.text))
                    .help(suggest(name.text, orders.iter().map(|order| order.name.as_str())))
            })
        })?;
        let arguments =
            orders[index].arguments().iter().map(|it| Binding { name: it.name.clone(), ty: it.ty });
        Ok((StepKind::Send((self.brain.role.kinds.len() + index) as u16, to), arguments.collect()))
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
                let help = if self.brain.orders().iter().any(|order| order.name == other) {
                    format!("this is an order: write `send {other}(...)`")
                } else {
                    suggest(other, known.chain(tasks.iter().map(|task| task.name.text)))
                };
                Err(self.unknown(other, || {
                    Diagnostic::at(name.span, format!("unknown action `{other}`")).help(help)
                }))
            }
        }
    }
}

/// The innermost phase of this name.
fn goto(name: Name, site: Site) -> Checked<StepKind> {
    let found = site.phases.iter().rev().zip(0..=u8::MAX).find_map(|(names, outward)| {
        Some(StepKind::Goto { outward, phase: names.iter().position(|known| *known == name.text)? as u16 })
    });
    found.ok_or_else(|| {
        let error = Diagnostic::at(name.span, format!("there is no phase `{}` here", name.text));
        match site.phases {
            [] => error.help("a `goto` stands within `phases { }`, in the same goal or task"),
            phases => error.help(suggest(name.text, phases.iter().flatten().copied())),
        }
    })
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
