//! Writes sums as a person would: each weight in the unit that its term needs, and a condition as a comparison.

use super::features::Recipe;
use super::layout::PLACE;
use super::{Features, Sums, Term};
use rand::{Rng, RngExt};
use sparrer_lang::{Brain, Type, angle, formatted};

/// A longer sum goes on several lines.
const LONGEST_SUM: usize = 84;

struct Writer<'a> {
    features: &'a Features,
    digits: usize,
}

impl Sums {
    /// With so many digits in each weight. `None` if one is too large to write, or a name is taken.
    pub fn brain(&self, features: &Features, digits: usize) -> Option<Brain> {
        let (writer, role) = (Writer { features, digits }, &self.layout.role);
        // Only the order of scores counts, so they are brought to a size that is easy to read.
        let strongest =
            self.terms.iter().map(|it| it.weight.abs() * features.spread(it.feature)).fold(0.0, f64::max);
        let scale = Some(libm::exp10(-libm::log10(strongest).floor()))
            .filter(|it| self.layout.are_scores && it.is_normal());
        let terms = |sum: usize| -> Vec<Term> {
            let own = self.terms.iter().filter(|term| term.sum == sum && term.weight != 0.0);
            own.map(|term| Term { weight: term.weight * scale.unwrap_or(1.0), ..*term }).collect()
        };
        let (mut text, mut first, mut used) = (String::new(), 0, Vec::new());
        for (declaration, is_optional) in &self.layout.declarations {
            let sums = first..first + declaration.matches(PLACE).count();
            first = sums.end;
            if *is_optional
                && terms(sums.start).iter().all(|it| it.feature == Features::ONE && it.weight < 0.0)
            {
                continue;
            }
            used.extend(sums.clone().flat_map(terms).map(|term| term.feature));
            let values =
                sums.map(|sum| writer.value(terms(sum), self.outputs()[sum].ty)).chain([String::new()]);
            text.extend(
                declaration.split(PLACE).zip(values).map(|(before, value)| format!("{before}{value}")),
            );
            text += if declaration.contains('\n') { "\n\n" } else { "\n" };
        }
        let memories: String = (0..features.all.len())
            .filter(|it| used.contains(it))
            .filter_map(|it| writer.memories(it))
            .collect();
        let text = format!(
            "role {}\n\n{memories}{}{text}",
            role.name(),
            if memories.is_empty() { "" } else { "\n" }
        );
        let text =
            if text.contains("(\n") { formatted(&text).ok()? } else { format!("{}\n", text.trim_end()) };
        Brain::load(&text, std::slice::from_ref(role)).ok()
    }

    /// In place of each sum it has a slow wave. It senses nothing, so it can show what there is to sense.
    pub fn flailing(&self, rng: &mut impl Rng) -> Option<Brain> {
        let role = &self.layout.role;
        let declarations: String = self.layout.declarations.iter().map(|it| format!("{}\n", it.0)).collect();
        let waves = self.outputs().iter().map(|output| {
            let (pace, phase) = (libm::exp(rng.random_range(-3.5..-0.5)), rng.random_range(0.0..6.3));
            let wave = format!("sin(time / dt * {pace} rad + {phase} rad)");
            match (output.ty, role.usual_unit(output.ty)) {
                (Type::ANGLE, _) => format!("3 rad * {wave}"),
                (_, Some(unit)) => format!("1 {} * {wave}", role.units[usize::from(unit)].name),
                _ => format!("{wave} > 0"),
            }
        });
        let parts = declarations.split(PLACE).zip(waves.chain([String::new()]));
        let text: String = parts.map(|(before, wave)| format!("{before}{wave}")).collect();
        Brain::load(&format!("role {}\n{text}", role.name()), std::slice::from_ref(role)).ok()
    }
}

impl Writer<'_> {
    fn amount(&self, value: f64, ty: Type) -> String {
        let role = &self.features.role;
        let unit = &role.units[usize::from(role.usual_unit(ty).expect("only a type with a unit is written"))];
        let number: f64 = format!("{:.*e}", self.digits - 1, value / unit.scale).parse().unwrap_or(f64::NAN);
        format!("{} {}", number + 0.0, unit.name).trim_end().into()
    }

    fn memories(&self, feature: usize) -> Option<String> {
        let feature = &self.features.all[feature];
        let Recipe::Change(slot) = feature.recipe else { return None };
        let (sensor, _) = self.features.role.columns().into_iter().find(|column| column.1 == slot)?;
        let (change, name, zero) = (&feature.text, sensor.name, self.amount(0.0, feature.ty));
        let last = format!("last_{}", name.replace('.', "_"));
        Some(format!("memory {change} = {zero} next {name} - {last}\nmemory {last} = {name} next {name}\n"))
    }

    fn value(&self, terms: Vec<Term>, ty: Type) -> String {
        if ty == Type::Bool { self.condition(terms) } else { self.sum(terms, ty) }
    }

    /// Its strongest term weighs 1, and gives the unit.
    fn condition(&self, mut terms: Vec<Term>) -> String {
        let constant: f64 =
            terms.extract_if(.., |term| term.feature == Features::ONE).map(|it| it.weight).sum();
        let strength = |term: &Term| term.weight.abs() * self.features.spread(term.feature);
        terms.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
        let Some(&Term { feature, weight, .. }) = terms.first() else { return (constant > 0.0).to_string() };
        let first = &self.features.all[feature];
        if let (Type::Bool, [_], [off, on]) =
            (first.ty, &terms[..], [constant > 0.0, constant + weight > 0.0])
        {
            return if off == on {
                on.to_string()
            } else {
                format!("{}{}", if on { "" } else { "not " }, first.text)
            };
        }
        let ty = if first.ty == Type::Bool { Type::NUMBER } else { first.ty };
        terms.iter_mut().for_each(|term| term.weight /= weight);
        let sign = if weight > 0.0 { '>' } else { '<' };
        format!("{} {sign} {}", self.sum(terms, ty), self.amount(-constant / weight, ty))
    }

    /// It begins with its heading or else with a term that is added, if it has one, and ends with its constant.
    fn sum(&self, mut terms: Vec<Term>, ty: Type) -> String {
        if ty == Type::ANGLE
            && terms.iter().any(|term| term.weight == 1.0 && self.features.is_heading(term.feature))
        {
            let turns = terms.iter_mut().filter(|term| term.feature == Features::ONE);
            turns.for_each(|term| term.weight = angle::dist(0.0, term.weight));
        }
        terms.sort_by_key(|term| (term.feature == Features::ONE, !self.features.is_heading(term.feature)));
        let Some(first) = terms.iter().position(|term| term.weight > 0.0).or(terms.first().map(|_| 0)) else {
            return self.amount(0.0, ty);
        };
        terms[..=first].rotate_right(1);
        let mut lines = vec![self.term(terms[0].feature, terms[0].weight, ty)];
        for Term { feature, weight, .. } in &terms[1..] {
            let term = format!(
                "{} {}",
                if *weight < 0.0 { '-' } else { '+' },
                self.term(*feature, weight.abs(), ty)
            );
            match lines.last_mut().filter(|line| line.len() + term.len() < LONGEST_SUM) {
                Some(line) => *line += &format!(" {term}"),
                None => lines.push(term),
            }
        }
        if lines.len() == 1 { lines.concat() } else { format!("(\n{}\n)", lines.join("\n")) }
    }

    fn term(&self, feature: usize, weight: f64, ty: Type) -> String {
        let (text, own) = (&self.features.all[feature].text, self.features.all[feature].ty);
        let ratio = ty.times(own, -1).filter(|ratio| self.features.role.usual_unit(*ratio).is_some());
        match ratio.map(|ratio| self.amount(weight, ratio)).as_deref() {
            _ if feature == Features::ONE => self.amount(weight, ty),
            _ if own == Type::Bool => {
                format!("if({text}, {}, {})", self.amount(weight, ty), self.amount(0.0, ty))
            }
            Some("1") => text.clone(),
            Some("-1") => format!("-{text}"),
            Some(factor) => format!("{factor} * {text}"),
            None if ty == Type::NUMBER => {
                format!(
                    "{}{text} / {}",
                    if weight < 0.0 { "-" } else { "" },
                    self.amount(1.0 / weight.abs(), own)
                )
            }
            None => {
                let unit =
                    self.features.role.usual_unit(own).map(|it| &self.features.role.units[usize::from(it)]);
                let scale = unit.map_or(1.0, |unit| unit.scale);
                format!("{} * {text} / {}", self.amount(weight * scale, ty), self.amount(scale, own))
            }
        }
    }
}
