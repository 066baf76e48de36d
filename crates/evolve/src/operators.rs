//! Makes, crosses and mutates the code of one hole. A parent is never changed, and a child keeps its type and the limits.

use crate::Settings;
use crate::grammar::{Grammar, rounded};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sparrer_lang::{Brain, Code, HoleKind, Node, Op, Param, Type, binder, depth, enclosing, subtree};
use std::ops::Range;

/// The depth of the subtrees that mutation grows.
const GROWTH_DEPTH: usize = 3;
const TRIES: usize = 20;

pub(crate) enum Breeder<'a> {
    Tree(Trees<'a>),
    Constant(&'a Brain, &'a Param),
}

pub(crate) struct Trees<'a> {
    brain: &'a Brain,
    hole: usize,
    pub grammar: Grammar,
    settings: &'a Settings,
}

impl<'a> Breeder<'a> {
    pub fn new(brain: &'a Brain, hole: usize, settings: &'a Settings) -> Self {
        match &brain.holes[hole].kind {
            HoleKind::Constant(param) => Breeder::Constant(brain, &brain.params[*param]),
            HoleKind::Expression(scope) => {
                let grammar = Grammar::new(brain, scope, brain.holes[hole].ty, settings);
                Breeder::Tree(Trees { brain, hole, grammar, settings })
            }
        }
    }

    pub fn random(&self, rng: &mut impl Rng) -> Code {
        match self {
            Breeder::Tree(trees) => trees.ramped(rng),
            Breeder::Constant(brain, param) => {
                let [low, high] = range_of(param);
                literal_within(brain, param, low + (high - low) * rng.random::<f64>())
            }
        }
    }

    pub fn mutate(&self, parent: &Code, rng: &mut impl Rng) -> Code {
        match self {
            Breeder::Tree(trees) => {
                let child =
                    (0..TRIES).find_map(|_| trees.mutant(parent, rng).filter(|child| child != parent));
                child.unwrap_or_else(|| parent.clone())
            }
            Breeder::Constant(brain, param) => {
                let [low, high] = range_of(param);
                literal_within(brain, param, brain.constant(parent) + (high - low) * nudge(rng))
            }
        }
    }

    pub fn cross(&self, parents: [&Code; 2], rng: &mut impl Rng) -> [Code; 2] {
        match self {
            Breeder::Tree(trees) => trees.cross(parents, rng),
            Breeder::Constant(..) => [parents[1].clone(), parents[0].clone()],
        }
    }
}

pub(crate) fn range_of(param: &Param) -> [f64; 2] {
    param.range.expect("the checker asks for a range")
}

/// A literal near `value`, in the param's unit and range.
pub(crate) fn literal_within(brain: &Brain, param: &Param, value: f64) -> Code {
    let ([low, high], scale) = (range_of(param), brain.role.units[usize::from(param.unit)].scale);
    let exact = value.clamp(low, high) / scale;
    let candidates = [rounded(exact), exact, exact.next_up(), exact.next_down()];
    let number = candidates.into_iter().find(|number| (low..=high).contains(&(number * scale)));
    [Node::Literal { number: number.unwrap_or(exact), unit: param.unit }].into()
}

/// A random step as a share of some range: mostly a few hundredths, sometimes a third.
fn nudge(rng: &mut impl Rng) -> f64 {
    let size = libm::exp(rng.random_range(-4.6..-1.0));
    if rng.random() { size } else { -size }
}

fn spliced(parent: &[Node], old: Range<usize>, new: &[Node]) -> Vec<Node> {
    [&parent[..old.start], new, &parent[old.end..]].concat()
}

impl Trees<'_> {
    /// Koza's ramped half-and-half.
    fn ramped(&self, rng: &mut impl Rng) -> Code {
        let mut depth = rng.random_range(self.settings.min_first_depth..=self.settings.max_first_depth);
        let is_full = rng.random();
        loop {
            let mut code = Vec::new();
            self.grammar.draw(self.brain.holes[self.hole].ty, depth, is_full, rng, &mut code);
            if code.len() <= self.settings.max_nodes || depth == 1 {
                return code.into();
            }
            depth -= 1;
        }
    }

    /// A child that is within the limits, or at least no further past them than its parent.
    fn within_limits(&self, child: Vec<Node>, parent: &[Node]) -> Option<Code> {
        let is_small = child.len() <= self.settings.max_nodes.max(parent.len());
        let child_depth = depth(&child);
        let is_shallow = child_depth <= self.settings.max_depth || child_depth <= depth(parent);
        (is_small && is_shallow && self.keeps_to_lists(&child, parent)).then(|| child.into())
    }

    /// Whether each item stands within an expression over its list, and those lie no deeper inside each other than in the parent.
    pub fn keeps_to_lists(&self, child: &[Node], parent: &[Node]) -> bool {
        if !child.iter().any(|node| matches!(node, Node::Over(_) | Node::Item { .. })) {
            return true;
        }
        let (within, locals) = (enclosing(child), self.brain.holes[self.hole].locals());
        let is_bound = |(at, node): (usize, &Node)| {
            let Node::Item { local, kind } = *node else { return true };
            match binder(child, &within, at, local).map(|root| child[root]) {
                Some(Node::Over(over)) => self.brain.list(over.list).kind == kind,
                _ => usize::from(local) < locals.len(),
            }
        };
        let nesting = |within: &[Option<usize>]| {
            within.iter().map(|inner| std::iter::successors(*inner, |outer| within[*outer]).count()).max()
        };
        child.iter().enumerate().all(is_bound) && nesting(&within) <= nesting(&enclosing(parent)).max(Some(1))
    }

    /// One of the nodes that `allow` lets through: a function with the set chance, if there is one.
    fn point(&self, code: &[Node], allow: impl Fn(usize) -> bool, rng: &mut impl Rng) -> Option<usize> {
        let (inner, leaves): (Vec<usize>, Vec<usize>) =
            (0..code.len()).filter(|at| allow(*at)).partition(|at| code[*at].arity() > 0);
        let takes_inner =
            leaves.is_empty() || (!inner.is_empty() && rng.random_bool(self.settings.inner_points));
        if takes_inner { inner.choose(rng).copied() } else { leaves.choose(rng).copied() }
    }

    /// Swaps two subtrees of one type. A child that would not fit is a copy of its parent.
    fn cross(&self, parents: [&Code; 2], rng: &mut impl Rng) -> [Code; 2] {
        let types = parents.map(|parent| self.brain.types(self.hole, parent));
        let first = self.point(parents[0], |_| true, rng).expect("a tree has a node");
        let matches = |second: usize| types[1][second] == types[0][first];
        let second = self.point(parents[1], |at| !self.settings.fitting_points || matches(at), rng);
        let Some(second) = second.filter(|second| matches(*second)) else { return parents.map(Code::clone) };
        let cuts = [subtree(parents[0], first), subtree(parents[1], second)];
        [(0, 1), (1, 0)].map(|(own, other)| {
            let child = spliced(parents[own], cuts[own].clone(), &parents[other][cuts[other].clone()]);
            self.within_limits(child, parents[own]).unwrap_or_else(|| parents[own].clone())
        })
    }

    fn mutant(&self, parent: &Code, rng: &mut impl Rng) -> Option<Code> {
        let types = self.brain.types(self.hole, parent);
        let at = rng.random_range(0..parent.len());
        let old = subtree(parent, at);
        let grammar = enclosing(parent)[at].map_or(&self.grammar, |root| self.grammar.under(parent[root]));
        let new = match rng.random_range(0..10) {
            0..3 => return self.tweak_constants(parent, &types, rng),
            3..6 => grammar.wrapped(&parent[old.clone()], types[at], rng)?,
            6..8 => grammar.grown(types[at], rng)?,
            8 => grammar.with_other_function(parent, &types, at, rng)?,
            _ => {
                let smaller: Vec<usize> =
                    (old.start..at).filter(|inner| types[*inner] == types[at]).collect();
                parent[subtree(parent, *smaller.choose(rng)?)].to_vec()
            }
        };
        self.within_limits(spliced(parent, old, &new), parent)
    }

    /// `None` if this vocabulary has no `if`, or the tree would pass the limits.
    pub fn either(&self, one: &Code, other: &Code, rng: &mut impl Rng) -> Option<Code> {
        let choice = Node::Op(Op::If);
        self.grammar
            .rule(self.brain.holes[self.hole].ty)?
            .functions
            .iter()
            .find(|typings| typings[0].node == choice)?;
        let mut code = Vec::new();
        self.grammar.draw(Type::Bool, rng.random_range(2..=GROWTH_DEPTH), rng.random(), rng, &mut code);
        self.within_limits([&code, &one[..], other, &[choice]].concat(), one)
    }

    /// How far it makes sense to move a literal, in its own unit.
    pub fn scale_of(&self, number: f64, unit: u8, ty: Type) -> f64 {
        let usual = self.grammar.rule(ty).and_then(|rule| rule.constants.as_ref());
        let usual =
            usual.filter(|constants| constants.unit == unit).and_then(|constants| constants.ranges.last());
        number.abs() + usual.map_or(1.0, |[low, high]| (high - low) / 8.0)
    }

    /// Moves one constant a little, and each of the others with a small chance.
    fn tweak_constants(&self, parent: &[Node], types: &[Type], rng: &mut impl Rng) -> Option<Code> {
        let literals: Vec<usize> =
            (0..parent.len()).filter(|at| matches!(parent[*at], Node::Literal { .. })).collect();
        let chosen = *literals.choose(rng)?;
        let mut child = parent.to_vec();
        for &at in &literals {
            let Node::Literal { number, unit } = &mut child[at] else { continue };
            if at == chosen || rng.random_range(0..literals.len()) == 0 {
                let scale = self.scale_of(*number, *unit, types[at]);
                *number = Some(rounded(*number + scale * nudge(rng))).filter(|moved| moved.is_finite())?;
            }
        }
        Some(child.into())
    }
}

impl Grammar {
    fn grown(&self, ty: Type, rng: &mut impl Rng) -> Option<Vec<Node>> {
        let mut code = Vec::new();
        self.draw(self.rule(ty)?.ty, rng.random_range(1..=GROWTH_DEPTH), false, rng, &mut code);
        Some(code)
    }

    /// Makes a subtree one argument of a new function, so that what works is built on, not replaced.
    fn wrapped(&self, inner: &[Node], ty: Type, rng: &mut impl Rng) -> Option<Vec<Node>> {
        let production = self.rule(ty)?.functions.choose(rng)?.choose(rng)?;
        let places: Vec<usize> =
            (0..production.arguments.len()).filter(|at| production.arguments[*at] == ty).collect();
        let place = *places.choose(rng)?;
        let mut code = Vec::new();
        for (at, argument) in production.arguments.iter().enumerate() {
            code.extend(if at == place {
                inner.to_vec()
            } else {
                self.under(production.node).grown(*argument, rng)?
            });
        }
        code.push(production.node);
        Some(code)
    }

    /// The subtree at `at` with another function, or another leaf, of the same types at its root.
    fn with_other_function(
        &self,
        parent: &[Node],
        types: &[Type],
        at: usize,
        rng: &mut impl Rng,
    ) -> Option<Vec<Node>> {
        let rule = self.rule(types[at])?;
        if matches!(parent[at], Node::Field { .. }) || parent[at].arity() == 0 {
            return Some(rule.leaves.choose(rng)?.code.clone());
        }
        let (mut arguments, mut start) = (Vec::new(), at);
        for _ in 0..parent[at].arity() {
            arguments.insert(0, types[start - 1]);
            start = subtree(parent, start - 1).start;
        }
        let list_of = |node| if let Node::Over(over) = node { Some((over.list, over.local)) } else { None };
        let fitting: Vec<Node> = rule
            .functions
            .iter()
            .flatten()
            .filter(|other| other.arguments == arguments && list_of(other.node) == list_of(parent[at]))
            .map(|other| other.node)
            .collect();
        Some([&parent[start..at], &[*fitting.choose(rng)?]].concat())
    }
}
