//! Writes new goals, and small brains of them, from a role's table alone.

use super::vocabulary::{Vocabulary, Word, within};
use crate::grammar::rounded;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use sparrer_lang::{Binding, Ends, Type};

pub(super) struct NewGoal {
    pub name: String,
    /// All that follows the name.
    pub rest: String,
}

/// What a goal is about: the items of a list, or the thing that its condition names.
#[derive(Clone, Copy, Default)]
pub(super) struct Subject<'a> {
    pub list: Option<usize>,
    pub thing: &'a str,
}

pub(super) const ITEM: &str = "it";

fn together(steps: Vec<String>) -> Option<String> {
    if steps.len() > 1 {
        Some(format!("parallel {{ {} }}", steps.join("; ")))
    } else {
        steps.into_iter().next()
    }
}

impl Vocabulary {
    /// One goal to fall back on, one that acts on the items of a list if there are any, and a few reflexes above those.
    pub(super) fn sketch(&self, rng: &mut impl Rng) -> Option<String> {
        let roam = self.goal("roam", Subject::default(), None, 0.1, self.conduct(Subject::default(), rng)?);
        let mut goals = vec![roam];
        if let Some(list) = self.list(rng) {
            let subject = Subject { list: Some(list), thing: "" };
            goals.push(self.goal("engage", subject, None, 1.0, self.engagement(list, rng)?));
        }
        goals.extend((0..rng.random_range(0..=3)).filter_map(|_| self.reflex(rng)));
        let goals: String =
            goals.iter().map(|NewGoal { name, rest }| format!("\ngoal {name}{rest}\n")).collect();
        Some(format!("role {}\n{goals}", self.role.name()))
    }

    /// A goal that answers one condition, or two.
    pub(super) fn reflex(&self, rng: &mut impl Rng) -> Option<NewGoal> {
        let list = self.list(rng).filter(|_| rng.random_ratio(2, 5));
        let word = match list {
            Some(list) => self.telling_field(list, rng)?,
            None => self.telling_sensor(rng)?,
        };
        let mut when = self.test(&list.map(|_| format!("{ITEM}.")).unwrap_or_default(), word, rng)?;
        let thing =
            word.name.rsplit_once('.').filter(|_| !when.starts_with("not ")).map_or("", |parts| parts.0);
        if rng.random_ratio(1, 4) {
            when +=
                &format!(" and {}", self.condition(list.map(|list| [ITEM, &self.role.lists[list].0]), rng)?);
        }
        let subject = Subject { list, thing };
        let steps = match list.filter(|_| rng.random_ratio(1, 4)) {
            Some(list) => self.engagement(list, rng)?,
            None => self.conduct(subject, rng)?,
        };
        let name = word.name.trim_start_matches("self.").trim_end_matches(".known").replace('.', "_");
        let desire = rounded(libm::exp(rng.random_range(-1.0..3.0)));
        Some(self.goal(&format!("on_{name}"), subject, Some(when), desire, steps))
    }

    fn goal(
        &self,
        name: &str,
        subject: Subject,
        when: Option<String>,
        desire: f64,
        steps: String,
    ) -> NewGoal {
        let each = subject
            .list
            .map(|list| format!(" for {ITEM} in {}", self.role.lists[list].0))
            .unwrap_or_default();
        let nearer = subject.list.and_then(|list| self.range_field(list)).and_then(|range| {
            Some(format!(" / (1 + {ITEM}.range / {})", self.literal(range, range.range?[1])?))
        });
        let (when, nearer) =
            (when.map(|when| format!("    when {when}\n")).unwrap_or_default(), nearer.unwrap_or_default());
        NewGoal {
            name: name.into(),
            rest: format!("{each} {{\n{when}    desire {desire}{nearer}\n    do {steps}\n}}"),
        }
    }

    fn range_field(&self, list: usize) -> Option<&Word> {
        self.fields[list].iter().find(|field| field.name == "range")
    }

    /// One that had items. Those that something can be done to come up most.
    fn list(&self, rng: &mut impl Rng) -> Option<usize> {
        let lists: Vec<usize> =
            (0..self.fields.len()).filter(|list| !self.fields[*list].is_empty()).collect();
        lists.choose_weighted(rng, |list| if self.deeds(*list).is_empty() { 1 } else { 8 }).ok().copied()
    }

    /// The actions that take an item of this list and can fail, in the role's order: the steps of doing something to it.
    fn deeds(&self, list: usize) -> Vec<usize> {
        let is_deed = |action: &usize| {
            self.role.table.actions[*action].ends == Ends::CompletedOrFailed
                && self.role.actions[*action]
                    .arguments
                    .iter()
                    .any(|it| it.ty == Type::Handle(self.role.lists[list].1))
        };
        (0..self.role.actions.len()).filter(is_deed).collect()
    }

    /// Approaches an item and does those things to it, the last when the time is right. Then it goes on in other ways, for a while and for good.
    pub(super) fn engagement(&self, list: usize, rng: &mut impl Rng) -> Option<String> {
        let subject = Subject { list: Some(list), thing: "" };
        let deeds = self.deeds(list).into_iter().map(|action| self.call(action, subject, rng));
        let mut deeds: Vec<String> = deeds.collect::<Option<_>>()?;
        let Some(last) = deeds.pop() else { return self.conduct(subject, rng) };
        let range = self.range_field(list).and_then(|range| {
            self.literal(range, range.range?[1] * rng.random_range(0.05..0.7))
                .map(|near| format!("{ITEM}.range < {near}"))
        });
        let each = Some([ITEM, self.role.lists[list].0.as_str()]);
        deeds.extend([format!("wait_until({})", range.or_else(|| self.condition(each, rng))?), last]);
        let mut approach = self.controls(subject, 0.9, rng);
        approach.push(format!("sequence {{ {} }}", deeds.join("; ")));
        let (approach, after) = (together(approach)?, self.conduct(subject, rng)?);
        let mut stages = vec![approach, after];
        if let Some(unit) = self.role.usual_unit(Type::DURATION).filter(|_| rng.random_ratio(2, 3)) {
            let time = self.role.show_in(f64::from(rng.random_range(1..60)) * self.role.table.period, unit);
            stages.insert(
                1,
                together([self.controls(subject, 0.3, rng), vec![format!("wait({time})")]].concat())?,
            );
        }
        Some(format!("sequence {{\n        {}\n    }}", stages.join("\n        ")))
    }

    /// Sets the controls, or else takes one of the other actions.
    pub(super) fn conduct(&self, subject: Subject, rng: &mut impl Rng) -> Option<String> {
        let controls = self.controls(subject, 0.3, rng);
        if !controls.is_empty() && rng.random_ratio(5, 6) {
            return together(controls);
        }
        let deeds = subject.list.map(|list| self.deeds(list)).unwrap_or_default();
        let actions = (0..self.role.actions.len()).filter(|action| !deeds.contains(action));
        actions.filter_map(|action| self.call(action, subject, rng)).collect::<Vec<_>>().choose(rng).cloned()
    }

    /// The actions that take only values. Those that can end come first, since a `parallel` ends with its last.
    fn controls(&self, subject: Subject, straight: f64, rng: &mut impl Rng) -> Vec<String> {
        let is_control = |action: &usize| {
            let arguments = &self.role.actions[*action].arguments;
            !arguments.is_empty() && arguments.iter().all(|argument| !matches!(argument.ty, Type::Handle(_)))
        };
        let mut controls: Vec<usize> = (0..self.role.actions.len()).filter(is_control).collect();
        controls.sort_by_key(|action| self.role.table.actions[*action].ends == Ends::Never);
        controls.into_iter().filter_map(|action| self.aimed_call(action, subject, straight, rng)).collect()
    }

    pub(super) fn call(&self, action: usize, subject: Subject, rng: &mut impl Rng) -> Option<String> {
        self.aimed_call(action, subject, 0.3, rng)
    }

    /// `straight` is the chance that a direction is that of the subject itself.
    fn aimed_call(
        &self,
        action: usize,
        subject: Subject,
        straight: f64,
        rng: &mut impl Rng,
    ) -> Option<String> {
        let action = &self.role.actions[action];
        let arguments = action.arguments.iter().map(|argument| match argument.ty {
            Type::Handle(kind) if subject.list.is_some_and(|list| self.role.lists[list].1 == kind) => {
                Some(ITEM.into())
            }
            Type::Handle(_) => {
                let is_always_there = |name: &str| {
                    self.sensors
                        .iter()
                        .any(|word| word.name.starts_with(name) && word.ty != Type::Bool && !word.has_gaps)
                };
                let things = self
                    .role
                    .sensors
                    .iter()
                    .filter(|thing| thing.ty == argument.ty && is_always_there(&thing.name));
                things.choose(rng).map(|thing| thing.name.clone())
            }
            Type::Bool => self.condition(None, rng),
            Type::ANGLE => self.direction(subject, straight, rng).or_else(|| self.amount(argument, rng)),
            _ => self.amount(argument, rng),
        });
        Some(format!("{}({})", action.name, arguments.collect::<Option<Vec<_>>>()?.join(", ")))
    }

    /// Toward something, away from it, or at an angle to it.
    fn direction(&self, subject: Subject, straight: f64, rng: &mut impl Rng) -> Option<String> {
        let of_item =
            subject.list.and_then(|list| self.fields[list].iter().find(|field| field.name == "bearing"));
        let weight = |word: &Word| match word.name.rsplit_once('.') {
            _ if !word.is_direction() => 0,
            Some((thing, "bearing")) if thing == subject.thing => 30,
            _ if word.has_gaps => 0,
            Some((_, "bearing")) => 3,
            _ => 1,
        };
        let base = match of_item {
            Some(_) if straight > 0.5 || rng.random_ratio(5, 6) => format!("{ITEM}.bearing"),
            _ => self.sensors.choose_weighted(rng, weight).ok()?.name.clone(),
        };
        Some(match rng.random_range(-60..=60_i32) * rng.random_range(1..=2) {
            _ if rng.random_bool(straight) => base,
            _ if rng.random_ratio(1, 3) => format!("{base} + 180 deg"),
            offset => format!("{base} {} {} deg", if offset < 0 { '-' } else { '+' }, offset.abs()),
        })
    }

    /// A constant in the range of the sensor of its name, as for a speed. With no such sensor, it may follow others of its type.
    fn amount(&self, argument: &Binding, rng: &mut impl Rng) -> Option<String> {
        let alike = || self.sensors.iter().filter(|word| word.ty == argument.ty && word.range.is_some());
        if let Some(named) = alike().find(|word| word.last_part() == argument.name) {
            return self.literal(named, within(named.range?, rng));
        }
        let weight = rounded(rng.random_range(-2.0..2.0));
        match [0; 2].map(|_| alike().filter(|word| !word.has_gaps).choose(rng)) {
            [Some(one), Some(other)] if one.name != other.name && rng.random() => {
                Some(format!("{weight} * ({} - {})", one.name, other.name))
            }
            [Some(word), _] if rng.random() => Some(format!("{weight} * {}", word.name)),
            [Some(word), _] => self.literal(word, within(word.range?, rng)),
            _ => {
                let unit = &self.role.units[usize::from(self.role.usual_unit(argument.ty)?)];
                Some(format!("{weight} {}", unit.name).trim_end().into())
            }
        }
    }
}
