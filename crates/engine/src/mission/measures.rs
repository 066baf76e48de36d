//! Each group's own metrics. They are counted from the world's events, so no world has to.

use sparrer_files::{Document, Result};
use sparrer_world::stats::Bounds;
use sparrer_world::{Event, EventKind, GROUPS, Group, Metric, Simulator};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Count {
    Appeared,
    Losses,
    Shots,
    Kills,
}

const COUNTS: [(Count, &str, &str); 4] = [
    (Count::Appeared, "appeared", "1 if NAME has come into the world, and 0 otherwise"),
    (Count::Losses, "losses", "the number that NAME lost"),
    (Count::Shots, "shots", "the number of shots that NAME fired"),
    (Count::Kills, "kills", "the number of targets that NAME destroyed"),
];

/// A group's index, and what is counted of it.
pub(super) type Measure = (usize, Count);

impl Count {
    pub fn takes(self, event: &Event, group: &Group) -> bool {
        let [by, of] = [event.actor, event.target].map(|id| group.ids.contains(&(id as usize)));
        match (self, event.kind) {
            (Count::Losses, EventKind::Kill | EventKind::OutOfFuel) => of,
            (Count::Shots, EventKind::Shot) => by,
            (Count::Kills, EventKind::Kill) => by && event.actor != event.target,
            _ => false,
        }
    }

    fn bounds(self, group: &Group) -> Bounds {
        match self {
            Count::Losses => Bounds::up_to(group.ids.len() as f64),
            _ if group.ids.is_empty() => Bounds::up_to(0.0),
            Count::Appeared => Bounds::SHARE,
            Count::Shots | Count::Kills => Bounds::NOT_NEGATIVE,
        }
    }
}

/// Adds them to the world's metrics. A group that is all of its side may have that side's name, and shares its metrics.
pub(super) fn add_to(world: &mut Simulator, settings: &Document) -> Result<Vec<Measure>> {
    let mut measures = Vec::new();
    for (index, group) in world.groups.iter().enumerate() {
        let key = format!("{GROUPS}.{}", group.name);
        let is_whole_side = settings.text(&format!("{key}.side"))? == Some(&group.name)
            && world.groups.iter().filter(|other| other.side == group.side).count() == 1;
        let counts = COUNTS
            .into_iter()
            .filter(|(count, ..)| group.side.is_some() || matches!(count, Count::Appeared | Count::Losses));
        for (count, name, meaning) in counts {
            let metric = Metric::new(
                format!("{}.{name}", group.name),
                meaning.replace("NAME", &group.name),
                count.bounds(group),
            );
            if world.own_metrics.iter().all(|known| known.name != metric.name) {
                world.own_metrics.push(Metric { is_timed: count == Count::Appeared, ..metric });
                measures.push((index, count));
            } else if !is_whole_side {
                let error = settings.error(&key, format!("`{}` is a metric already", metric.name));
                return Err(error.help("give the group another name"));
            }
        }
    }
    Ok(measures)
}
