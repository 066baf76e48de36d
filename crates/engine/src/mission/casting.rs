//! A group's `brain`, `tactic` and `param` are those of each of its seats. Once they are written so, nothing else need know of groups.

use crate::cast::KEYS;
use sparrer_files::{Document, leaves};
use sparrer_world::{GROUPS, Group, Simulator};

/// Moves them from the mission to the cast. A seat's own key wins over its group's, and that over its side's,
/// unless the side's was given for this run and the group's was not. Gives a warning for each that is of no use.
pub(crate) fn cast_groups(cast: &mut Document, written: &mut Document, world: &Simulator) -> Vec<String> {
    let (all, mut warnings) = (written.clone(), Vec::new());
    let brain_of = |group: &Group| all.get(&format!("{GROUPS}.{}.brain", group.name));
    for group in &world.groups {
        let prefix = format!("{GROUPS}.{}.", group.name);
        let taken = KEYS.map(|key| written.take_table(&format!("{prefix}{key}")));
        for (key, value) in taken.iter().flat_map(|taken| leaves(&taken.table)) {
            let Some(side) = group.side.map(|side| &world.sides[side]) else {
                warnings.push(format!("`{key}` has no effect, because a neutral only keeps to its route"));
                continue;
            };
            let setting = &key[prefix.len()..];
            let of_side = format!("{}.{setting}", side.name);
            let is_given = cast.is_override(&of_side);
            let mut mates = world.groups.iter().filter(|other| other.side == group.side);
            let is_usual =
                cast.get(&of_side).map_or(value.as_str() == Some(side.default_brain), |usual| usual == value);
            if group.ids.is_empty()
                || (is_given && !all.is_override(&key))
                || (setting == "brain" && is_usual)
            {
                continue;
            } else if setting == "brain" && !is_given && mates.all(|mate| brain_of(mate) == Some(value)) {
                // So the side is cast as one, as a search or a rule base wants it.
                cast.copy(&of_side, &all, &key);
                continue;
            }
            for seat in group.ids.clone() {
                let of_seat = format!("{}.{}.{setting}", side.name, seat - side.seats.start + 1);
                if cast.get(&of_seat).is_none() {
                    cast.copy(&of_seat, &all, &key);
                }
            }
        }
    }
    warnings
}
