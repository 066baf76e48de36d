//! A seat's actions and sensors over time, which stand in for the map of a world that draws nothing.

use super::{Replay, Series};
use sparrer_lang::{Role, Type};
use sparrer_world::{Command, Senses};

const MOST_PLOTS: usize = 24;
/// A value takes as much of a page as so many positions.
const VALUE_WEIGHT: usize = 3;

/// Each with its type. An action that is not issued has no arguments, and one that takes none is 1 or 0.
fn values(role: &Role, senses: &Senses, commands: &[Command]) -> Vec<(String, Type, f64)> {
    let mut values = Vec::new();
    for (index, action) in role.actions.iter().enumerate() {
        let issued = commands.iter().find(|command| usize::from(command.action) == index);
        values.extend(
            action
                .arguments
                .is_empty()
                .then(|| (format!("{}()", action.name), Type::Bool, issued.is_some().into())),
        );
        values.extend(action.arguments.iter().enumerate().map(|(at, argument)| {
            let value = issued.map_or(f64::NAN, |command| command.arguments[at]);
            (format!("{}({})", action.name, argument.name), argument.ty, value)
        }));
    }
    let own = role.columns().into_iter().filter(|(_, slot)| *slot >= Role::COMMON_SLOTS);
    values.extend(own.map(|(field, slot)| (field.name, field.ty, senses.readings[slot])));
    for ((name, kind), slots) in role.lists.iter().zip(&senses.lists) {
        let (kind, items) = (&role.kinds[usize::from(*kind)], &senses.readings[slots.clone()]);
        values.push((format!("count of {name}"), Type::NUMBER, (items.len() / kind.width()) as f64));
        values.extend(kind.fields.iter().zip(1..).map(|(field, at)| {
            (
                format!("{} of the first of {name}", field.name),
                field.ty,
                items.get(at).copied().unwrap_or(f64::NAN),
            )
        }));
    }
    values
}

impl Replay {
    /// Belongs to the next frame.
    pub fn add_play(&mut self, seat: usize, role: &Role, senses: &Senses, commands: &[Command]) {
        let Some(detail) = self.minds[seat].detail.as_mut().filter(|_| !self.is_drawn) else { return };
        for (place, (name, ty, value)) in
            values(role, senses, commands).into_iter().take(MOST_PLOTS).enumerate()
        {
            let unit = role
                .usual_unit(ty)
                .map(|unit| &role.units[usize::from(unit)])
                .filter(|unit| !unit.name.is_empty());
            if place == detail.plots.len() {
                detail.plots.push((
                    unit.map_or(name.clone(), |unit| format!("{name}, {}", unit.name)),
                    Series::default(),
                ));
            }
            let value = (value / unit.map_or(1.0, |unit| unit.scale)) as f32;
            detail.plots[place].1.set(self.times.len(), value.is_finite().then_some(value));
        }
    }

    /// Gives about how many positions a frame of them takes.
    pub(super) fn keep_plots_if_undrawn(&mut self) -> usize {
        let details = self.minds.iter_mut().filter_map(|mind| mind.detail.as_mut());
        let kept = details.map(|detail| {
            detail.plots.retain(|_| !self.is_drawn);
            detail.plots.len() * VALUE_WEIGHT
        });
        kept.sum()
    }
}
