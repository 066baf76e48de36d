//! The well-typed trees that may stand in one hole, and how to draw one at random.

use crate::Settings;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use sparrer_lang::{Brain, Fold, Leaf, Listed, Node, Op, Over, Scope, Type};

/// A function at one choice of types.
#[derive(Clone)]
pub(crate) struct Production {
    pub node: Node,
    pub arguments: Vec<Type>,
}

#[derive(Clone)]
pub(crate) struct Constants {
    pub unit: u8,
    /// In that unit. A constant is drawn from one of these.
    pub ranges: Vec<[f64; 2]>,
}

/// All the ways of making one type.
#[derive(Clone)]
pub(crate) struct Rule {
    pub ty: Type,
    pub leaves: Vec<Leaf>,
    pub constants: Option<Constants>,
    /// Grouped by function, so that one with many typings is not drawn more often than the others.
    pub functions: Vec<Vec<Production>>,
    /// The depth of the shallowest tree.
    least_depth: usize,
}

pub(crate) struct Grammar {
    /// Only for the types that can be built.
    rules: Vec<Rule>,
    /// By list: the same with its item among the leaves, for the operands of an expression over it. Those do not nest.
    within: Vec<(u16, Grammar)>,
}

pub(crate) fn function_name(brain: &Brain, node: Node) -> &str {
    match node {
        Node::Op(Op::Negate) => "neg",
        Node::Op(op) => op.function().name,
        Node::Let { index, .. } => &brain.lets[usize::from(index)].name,
        Node::Over(over) => over.fold.name(),
        Node::Field { .. } => Fold::ArgMin.name(),
        _ => unreachable!("no other node is a function of a search"),
    }
}

/// Each is drawn with a condition and without one.
fn folds_over(list: &Listed) -> impl Iterator<Item = Node> {
    let each = |fold| [false, true].map(|is_filtered| Node::Over(Over { fold, is_filtered, ..list.over }));
    Fold::ALL.into_iter().flat_map(each)
}

pub(crate) fn all_functions_in<'a>(brain: &'a Brain, scope: &'a Scope) -> impl Iterator<Item = Node> + 'a {
    functions_in(brain, scope).chain(scope.lists.iter().flat_map(folds_over))
}

fn functions_in<'a>(brain: &'a Brain, scope: &'a Scope) -> impl Iterator<Item = Node> + 'a {
    let lets = scope
        .lets
        .iter()
        .map(|&index| Node::Let { index, arity: brain.lets[usize::from(index)].arguments.len() as u8 });
    scope.functions.iter().map(|op| Node::Op(*op)).chain(lets)
}

/// Rounds to the digits that a reader can take in.
pub(crate) fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().expect("a printed number parses")
}

impl Grammar {
    pub fn new(brain: &Brain, scope: &Scope, wanted: Type, settings: &Settings) -> Grammar {
        let leaves: Vec<&Leaf> =
            scope.leaves.iter().filter(|leaf| settings.takes_sensor(&leaf.name, leaf.is_optional)).collect();
        let mut grammar = Grammar::over(brain, scope, leaves.clone(), wanted, settings);
        for list in scope.lists.iter().filter(|list| settings.takes_sensor(&list.name, false)) {
            let is_taken = |leaf: &&Leaf| !leaf.is_optional && !settings.without.contains(&leaf.name);
            let leaves = leaves.iter().copied().chain(list.leaves.iter().filter(is_taken)).collect();
            grammar.add_list(brain, list, Grammar::over(brain, scope, leaves, wanted, settings), settings);
        }
        grammar.drop_unbuildable();
        grammar
    }

    /// `inner` is the grammar that has the list's item.
    fn add_list(&mut self, brain: &Brain, list: &Listed, mut inner: Grammar, settings: &Settings) {
        inner.drop_unbuildable();
        inner.favour_items();
        for rule in &mut self.rules {
            // A value from the list is compared with constants in the range of its items.
            rule.constants = inner
                .rule(rule.ty)
                .and_then(|rule| rule.constants.clone())
                .filter(|_| rule.leaves.is_empty())
                .or(rule.constants.take());
        }
        let kind = brain.list(list.over.list).kind;
        for node in
            folds_over(list).filter(|node| settings.takes_function(function_name(brain, *node), false))
        {
            let Node::Over(over) = node else { continue };
            for value in inner.rules.iter().filter(|rule| rule.leaves.iter().any(reads_item)) {
                // `count` takes the item itself only with a condition, or it would not ask anything.
                let is_idle = over.fold == Fold::Count && (value.ty == Type::Bool) == over.is_filtered;
                let result = over.fold.result(value.ty, kind).filter(|_| !is_idle);
                let arguments =
                    [value.ty].into_iter().chain(over.is_filtered.then_some(Type::Bool)).collect();
                self.add_over_list(result, Production { node, arguments });
            }
        }
        // So that the item which `argmin` gives can be asked for its fields.
        let gives_item = |rule: &Rule| rule.functions.iter().flatten().any(Production::is_over_list);
        if self.rule(Type::Handle(kind)).is_some_and(gives_item) {
            for leaf in
                list.leaves.iter().filter(|leaf| !leaf.is_optional && !settings.without.contains(&leaf.name))
            {
                if let [_, node] = leaf.code[..] {
                    self.add_over_list(
                        Some(leaf.ty),
                        Production { node, arguments: vec![Type::Handle(kind)] },
                    );
                }
            }
        }
        self.within.push((list.over.list, inner));
    }

    /// All of these together are drawn as often as one function.
    fn add_over_list(&mut self, result: Option<Type>, production: Production) {
        let Some(rule) = self.rules.iter_mut().find(|rule| Some(rule.ty) == result) else { return };
        match rule.functions.last_mut().filter(|last| last.first().is_some_and(Production::is_over_list)) {
            Some(others) => others.push(production),
            None => rule.functions.push(vec![production]),
        }
    }

    /// An operand that reads nothing of its item is wasted, so these become about half of the leaves.
    fn favour_items(&mut self) {
        for rule in &mut self.rules {
            let own: Vec<Leaf> = rule.leaves.iter().filter(|leaf| reads_item(leaf)).cloned().collect();
            let more = rule.leaves.len().saturating_sub(2 * own.len());
            rule.leaves.extend(own.into_iter().cycle().take(more));
        }
    }

    /// That of a function's operands.
    pub fn under(&self, node: Node) -> &Grammar {
        let is_its = |(list, _): &&(u16, Grammar)| matches!(node, Node::Over(over) if over.list == *list);
        self.within.iter().find(is_its).map_or(self, |(_, inner)| inner)
    }

    /// With no expression over a list, and some types that may not be buildable.
    fn over(brain: &Brain, scope: &Scope, leaves: Vec<&Leaf>, wanted: Type, settings: &Settings) -> Grammar {
        let is_optional = |node: &Node| matches!(node, Node::Op(op) if op.is_optional());
        let functions = functions_in(brain, scope);
        let functions: Vec<Node> = functions
            .filter(|node| settings.takes_function(function_name(brain, *node), is_optional(node)))
            .collect();

        // Products could make endless new types, so trees keep to these.
        let mut types = vec![Type::Bool, Type::NUMBER];
        // Where nothing senses or makes an angle, constants in degrees would only stand in for numbers.
        let is_about_angles = |node: &Node| match node {
            Node::Op(op) => matches!(op, Op::Sin | Op::Cos | Op::Atan2 | Op::Deg2Rad | Op::Rad2Deg),
            _ => true,
        };
        if wanted == Type::ANGLE
            || leaves.iter().any(|leaf| leaf.ty == Type::ANGLE)
            || functions.iter().any(is_about_angles)
        {
            types.push(Type::ANGLE);
        }
        let lists = scope.lists.iter().filter(|list| settings.takes_sensor(&list.name, false));
        let of_items = lists.flat_map(|list| &list.leaves).filter(|leaf| !leaf.is_optional);
        for ty in leaves.iter().map(|leaf| leaf.ty).chain([wanted]).chain(of_items.map(|leaf| leaf.ty)) {
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
        let rules = types.iter().map(|&ty| Rule {
            ty,
            leaves: leaves.iter().filter(|leaf| leaf.ty == ty).map(|leaf| (*leaf).clone()).collect(),
            constants: constants(brain, &leaves, ty).filter(|_| settings.constants),
            functions: Vec::new(),
            least_depth: usize::MAX,
        });
        let mut grammar = Grammar { rules: rules.collect(), within: Vec::new() };
        for node in functions {
            let typings = typings(brain, node, &types);
            for rule in &mut grammar.rules {
                let typings = typings.iter().filter(|(_, result)| *result == rule.ty);
                rule.functions.push(
                    typings.map(|(arguments, _)| Production { node, arguments: arguments.clone() }).collect(),
                );
            }
        }
        grammar
    }

    fn drop_unbuildable(&mut self) {
        for _ in 0..self.rules.len() {
            for index in 0..self.rules.len() {
                let rule = &self.rules[index];
                let through_functions =
                    rule.functions.iter().flatten().map(|production| self.depth_needed(production));
                let has_leaf = !rule.leaves.is_empty() || rule.constants.is_some();
                self.rules[index].least_depth =
                    if has_leaf { 1 } else { through_functions.min().unwrap_or(usize::MAX) };
            }
        }
        self.rules.retain(|rule| rule.least_depth != usize::MAX);
        for index in 0..self.rules.len() {
            let mut functions = std::mem::take(&mut self.rules[index].functions);
            functions.iter_mut().for_each(|typings| typings.retain(|it| self.depth_needed(it) != usize::MAX));
            functions.retain(|typings| !typings.is_empty());
            self.rules[index].functions = functions;
        }
    }

    pub fn rule(&self, ty: Type) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.ty == ty)
    }

    /// The rules that a tree of this type can come to use.
    pub fn reachable(&self, ty: Type) -> Vec<&Rule> {
        let mut found: Vec<&Rule> = self.rule(ty).into_iter().collect();
        let mut next = 0;
        while let Some(&rule) = found.get(next) {
            for &ty in rule.functions.iter().flatten().flat_map(|production| &production.arguments) {
                if found.iter().all(|known| known.ty != ty) {
                    found.extend(self.rule(ty));
                }
            }
            next += 1;
        }
        let goes_over = |list: u16| {
            let mut productions = found.iter().flat_map(|rule| rule.functions.iter().flatten());
            productions.any(|it| matches!(it.node, Node::Over(over) if over.list == list))
        };
        let inner: Vec<&Rule> =
            self.within.iter().filter(|it| goes_over(it.0)).flat_map(|it| &it.1.rules).collect();
        [found, inner].concat()
    }

    fn depth_needed(&self, production: &Production) -> usize {
        let depths = production
            .arguments
            .iter()
            .map(|ty| self.under(production.node).rule(*ty).map_or(usize::MAX, |rule| rule.least_depth));
        depths.max().unwrap_or(0).saturating_add(1)
    }

    /// Appends a random tree of a type that can be built. It is at most `depth` deep, unless the type needs more.
    /// A full tree takes a leaf only where no function fits; a grown one draws from leaves and functions alike.
    pub fn draw(&self, ty: Type, depth: usize, is_full: bool, rng: &mut impl Rng, out: &mut Vec<Node>) {
        let rule = self.rule(ty).expect("the type can be built");
        let depth = depth.max(rule.least_depth);
        let fits = |production: &&Production| self.depth_needed(production) <= depth;
        let functions: Vec<&Vec<Production>> =
            rule.functions.iter().filter(|typings| typings.iter().any(|one| fits(&one))).collect();
        let leaves =
            if is_full && !functions.is_empty() { 0 } else { rule.leaves.len() + rule.constant_weight() };
        match rng.random_range(0..leaves + functions.len()) {
            pick if pick >= leaves => {
                let typings: Vec<&Production> = functions[pick - leaves].iter().filter(fits).collect();
                let production = typings.choose(rng).expect("one typing fits");
                for argument in &production.arguments {
                    self.under(production.node).draw(*argument, depth - 1, is_full, rng, out);
                }
                out.push(production.node);
            }
            pick if pick < rule.leaves.len() => out.extend(&rule.leaves[pick].code),
            _ => out.extend(rule.constants.as_ref().map(|constants| constants.draw(rng))),
        }
    }
}

fn reads_item(leaf: &Leaf) -> bool {
    matches!(leaf.code[0], Node::Item { .. })
}

impl Production {
    fn is_over_list(&self) -> bool {
        matches!(self.node, Node::Over(_) | Node::Field { .. })
    }
}

impl Rule {
    /// Constants are about a third of the leaves, however many sensors there are.
    fn constant_weight(&self) -> usize {
        if self.constants.is_some() { self.leaves.len().div_ceil(2).max(1) } else { 0 }
    }
}

impl Constants {
    fn draw(&self, rng: &mut impl Rng) -> Node {
        let [low, high] = *self.ranges.choose(rng).expect("there is a range");
        Node::Literal { number: rounded(low + (high - low) * rng.random::<f64>()), unit: self.unit }
    }
}

fn constants(brain: &Brain, leaves: &[&Leaf], ty: Type) -> Option<Constants> {
    let unit = brain.role.usual_unit(ty)?;
    let mut ranges: Vec<[f64; 2]> =
        leaves.iter().filter(|leaf| leaf.ty == ty).filter_map(|leaf| leaf.range).collect();
    let scale = brain.role.units[usize::from(unit)].scale;
    match ty {
        // Numbers also serve as weights, whatever the sensors' ranges.
        Type::NUMBER => ranges.push([-2.0, 2.0]),
        _ if !ranges.is_empty() => {}
        Type::ANGLE => ranges.push([-std::f64::consts::PI, std::f64::consts::PI]),
        Type::DURATION => ranges.push([0.0, 100.0 * brain.role.table.period]),
        _ => ranges.push([0.0, 100.0 * scale]),
    }
    Some(Constants { unit, ranges: ranges.into_iter().map(|range| range.map(|end| end / scale)).collect() })
}

/// Each choice of argument types that a function takes, with its result.
fn typings(brain: &Brain, node: Node, types: &[Type]) -> Vec<(Vec<Type>, Type)> {
    let function = match node {
        Node::Op(op) => op.function(),
        Node::Let { index, .. } => {
            let own = &brain.lets[usize::from(index)];
            return vec![(own.arguments.iter().map(|argument| argument.ty).collect(), own.ty)];
        }
        _ => unreachable!("only operators and lets are functions"),
    };
    let mut choices: Vec<Vec<Type>> = vec![Vec::new()];
    for _ in 0..function.arity() {
        choices = choices
            .iter()
            .flat_map(|choice| types.iter().map(move |ty| [&choice[..], &[*ty]].concat()))
            .collect();
    }
    // Handles are compared by another node than values, which a search has no use for.
    let compares_handles = |choice: &[Type]| matches!(choice[0], Type::Handle(_));
    let choices = choices.into_iter().filter(|choice| !compares_handles(choice));
    choices.filter_map(|choice| function.result(&choice).map(|result| (choice, result))).collect()
}
