//! Asks brains how much they want each goal, in staged encounters at many ranges.

use crate::cast::Seat;
use crate::setup::Setup;
use itertools::Itertools;
use sparrer_lang::Type;
use sparrer_view::{DesireCurves, counted};
use sparrer_world::{Decision, Situation, Trace, Verdict};

const CONTACTS: [usize; 2] = [1, 4];
const RANGES: usize = 240;
const MOST_BRAINS: usize = 4;

/// For each different brain in the cast, if the world can stage such an encounter.
pub fn against_range(setup: &Setup) -> Vec<DesireCurves> {
    let bits = |seat: &Seat| seat.params(&seat.brain).into_iter().map(f64::to_bits).collect_vec();
    let different = setup.seats.iter().unique_by(|seat| (&seat.source.name, bits(seat))).take(MOST_BRAINS);
    different.cartesian_product(CONTACTS).filter_map(|(seat, count)| curves(setup, seat, count)).collect()
}

fn curves(setup: &Setup, seat: &Seat, contacts: usize) -> Option<DesireCurves> {
    let role = &seat.brain.role;
    let unit = &role.units[usize::from(role.usual_unit(Type::LENGTH)?)];
    let furthest = setup.scenario.backdrop.radar?.range;
    let mut goals: Vec<(String, Vec<[f64; 2]>)> =
        seat.brain.goals.iter().map(|goal| (goal.name.clone(), Vec::new())).collect();
    for range in (RANGES / 60..=RANGES).map(|step| furthest * step as f64 / RANGES as f64) {
        let (senses, mut trace) =
            (setup.scenario.insights.head_on(seat.side, contacts, range)?, Trace::default());
        let situation = Situation { senses: &senses, statuses: &[], orders: &[] };
        seat.controller(&seat.brain, sparrer_world::Seed(0)).update(
            situation,
            &mut Decision::default(),
            Some(&mut trace),
        );
        for ((_, points), verdict) in goals.iter_mut().zip(trace.best_verdicts()) {
            points.push([
                range / unit.scale,
                if let Verdict::Desire(desire) = verdict { *desire } else { f64::NAN },
            ]);
        }
    }
    let title = format!("{} ({}), {}", seat.source.name, seat.tactic, counted(contacts, "contact"));
    Some(DesireCurves { title, range_unit: unit.name.clone(), goals })
}
