//! The `evolve(...)` parts of a brain: what may stand in each, and how they are filled.
//! Filling changes only what is between a hole's brackets; every other byte is kept.

use crate::{Binding, Brain, Code, Diagnostic, Node, Op, Span, Type};

#[derive(Clone, Debug)]
pub struct Hole {
    /// What lies between the brackets.
    pub inside: Span,
    pub ty: Type,
    /// `None` while the hole is empty.
    pub code: Option<Code>,
    pub kind: HoleKind,
}

#[derive(Clone, Debug)]
pub enum HoleKind {
    Expression(std::sync::Arc<Scope>),
    /// The value of the param with this index, as written or in a tactic.
    Constant(usize),
}

/// What an expression in a hole can name.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub locals: Vec<Binding>,
    pub leaves: Vec<Leaf>,
    /// The built-in functions that the file's own names do not hide.
    pub functions: Vec<Op>,
    /// The lets above the hole that take arguments, by index.
    pub lets: Vec<u16>,
}

#[derive(Clone, Debug)]
pub struct Leaf {
    pub name: String,
    pub ty: Type,
    pub range: Option<[f64; 2]>,
    /// A search takes it only when it is asked to.
    pub is_optional: bool,
    /// One node, or a handle followed by fields.
    pub code: Vec<Node>,
}

impl Hole {
    pub(crate) fn locals(&self) -> &[Binding] {
        match &self.kind {
            HoleKind::Expression(scope) => &scope.locals,
            HoleKind::Constant(_) => &[],
        }
    }
}

impl Brain {
    /// A brain with an empty hole checks, but does not run.
    pub fn check_runnable(&self) -> Result<(), Diagnostic> {
        match self.holes.iter().find(|hole| hole.code.is_none()) {
            None => Ok(()),
            Some(hole) => {
                let brackets = Span::new(hole.inside.start - 1, hole.inside.end + 1);
                Err(Diagnostic::at(brackets, "this brain cannot run, because it has an empty `evolve()`")
                    .help(
                        "fill it with `sparrer evolve --brain FILE`, or write an expression in the brackets",
                    ))
            }
        }
    }

    /// This brain running other code in its holes. Its text stays the sketch's.
    pub fn with_holes(&self, fillings: &[Code]) -> Brain {
        let mut brain = Brain { plan: Default::default(), ..self.clone() };
        for (hole, code) in brain.holes.iter_mut().zip(fillings) {
            hole.code = Some(code.clone());
        }
        brain
    }

    /// The file with code written into its holes, laid out for reading.
    pub fn text_with(&self, fillings: &[Code]) -> String {
        let line_break = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        self.splice(|index, hole| {
            if hole.code.as_ref() == Some(&fillings[index]) {
                return hole.inside.of(&self.text).into();
            }
            let laid_out = self.lay_out(index, &fillings[index]);
            if !laid_out.contains('\n') {
                return laid_out;
            }
            let line = self.text[..hole.inside.start].rsplit(['\n', '\r']).next().unwrap_or_default();
            let indent = &line[..line.len() - line.trim_start().len()];
            let lines = laid_out.lines().map(|line| format!("{line_break}{indent}    {line}"));
            format!("{}{line_break}{indent}", lines.collect::<String>())
        })
    }

    /// Reads back what [`Brain::print`] wrote, one text for each hole.
    pub fn parse_holes(&self, texts: &[String]) -> Result<Vec<Code>, Diagnostic> {
        let unfit = || Diagnostic::new("these expressions do not fill the brain's holes");
        if texts.len() != self.holes.len() {
            return Err(unfit());
        }
        let text = self.splice(|index, _| texts[index].clone());
        let filled =
            Brain::load(&text, std::slice::from_ref(&self.role)).map_err(|mut all| all.swap_remove(0))?;
        let fillings = filled.holes.into_iter().map(|hole| hole.code).collect::<Option<Vec<Code>>>();
        fillings.filter(|fillings| fillings.len() == texts.len()).ok_or_else(unfit)
    }

    fn splice(&self, filling: impl Fn(usize, &Hole) -> String) -> String {
        self.edited(self.holes.iter().enumerate().map(|(index, hole)| (hole.inside, filling(index, hole))))
    }

    /// The text with these spans replaced. They must not overlap.
    pub(crate) fn edited(&self, edits: impl Iterator<Item = (Span, String)>) -> String {
        let mut edits: Vec<(Span, String)> = edits.collect();
        edits.sort_by_key(|edit| edit.0.start);
        let (mut text, mut kept) = (String::new(), 0);
        for (span, new) in edits {
            text.extend([&self.text[kept..span.start], &new]);
            kept = span.end;
        }
        text + &self.text[kept..]
    }

    /// The type of each node of code that stands in a hole.
    pub fn types(&self, hole: usize, code: &[Node]) -> Vec<Type> {
        self.types_with(self.holes[hole].locals(), code)
    }

    pub fn types_with(&self, locals: &[Binding], code: &[Node]) -> Vec<Type> {
        let mut stack: Vec<Type> = Vec::new();
        let types = code.iter().map(|&node| {
            let arguments = stack.len() - node.arity();
            let ty = match node {
                Node::Op(op) => {
                    op.function().result(&stack[arguments..]).expect("checked code is well typed")
                }
                _ => self.type_of(node, locals),
            };
            stack.truncate(arguments);
            stack.push(ty);
            ty
        });
        types.collect()
    }

    /// The type of any node but an operator, whose type depends on its arguments.
    pub(crate) fn type_of(&self, node: Node, locals: &[Binding]) -> Type {
        match node {
            Node::Literal { unit, .. } => self.role.units[usize::from(unit)].ty,
            Node::Truth(_) | Node::Same { .. } => Type::Bool,
            Node::Pi => Type::ANGLE,
            Node::Sensor(slot) | Node::Thing(slot) => self.role.sensor_at(slot).ty,
            Node::Param(index) => self.params[usize::from(index)].ty,
            Node::Memory(index) => self.memories[usize::from(index)].ty,
            Node::Local(index) => locals[usize::from(index)].ty,
            Node::Field { kind, index } => self.kinds[usize::from(kind)].fields[usize::from(index)].ty,
            Node::Let { index, .. } => self.lets[usize::from(index)].ty,
            Node::Hole(index) => self.holes[usize::from(index)].ty,
            Node::Op(_) => unreachable!("an operator's type comes from its signature"),
        }
    }
}
