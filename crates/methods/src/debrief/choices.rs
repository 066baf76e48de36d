//! Why a seat runs the goal that it runs, from its traces: what that goal beat, and what had kept it from running before.

use super::wording::Wording;
use sparrer_view::figure;
use sparrer_world::{GoalRef, Score, Trace, Verdict};

/// One seat's.
#[derive(Clone, Default)]
pub(super) struct Choices {
    /// Those of its last update.
    scores: Vec<Score>,
    pub running: Option<GoalRef>,
    pub since: f64,
    pub why: String,
}

fn desire(score: &Score) -> Option<f64> {
    if let Verdict::Desire(desire) = score.verdict { Some(desire) } else { None }
}

/// In the past tense. A goal whose list is empty has one score, with no item.
fn bar_to(goal: &GoalRef, scores: &[Score]) -> Option<String> {
    let is_it = |score: &&Score| score.of == *goal || (score.of.goal == goal.goal && score.of.item.is_none());
    let Verdict::Ineligible(why) = &scores.iter().find(is_it)?.verdict else { return None };
    Some(
        why.replace("` is ", "` was ")
            .replace("its desire is", "its desire was")
            .replace("it rests", "it rested"),
    )
}

impl Choices {
    pub fn note(&mut self, time: f64, trace: &Trace, words: &Wording) {
        if trace.running != self.running {
            self.why =
                trace.running.as_ref().map(|goal| self.reasons(goal, trace, words)).unwrap_or_default();
            (self.running, self.since) = (trace.running.clone(), time);
        }
        self.scores.clone_from(&trace.scores);
    }

    fn reasons(&self, goal: &GoalRef, trace: &Trace, words: &Wording) -> String {
        let item = goal.item.filter(|item| (*item as usize) < words.seats.len());
        let item = item.map(|item| format!(" for {}", words.name(item, None))).unwrap_or_default();
        let own = trace.scores.iter().find(|score| score.of == *goal).and_then(desire);
        let rivals = trace
            .scores
            .iter()
            .filter(|score| score.of.goal != goal.goal)
            .filter_map(|score| Some((score, desire(score)?)));
        let contest = match (own, rivals.max_by(|one, other| one.1.total_cmp(&other.1))) {
            (Some(own), Some((rival, its))) => {
                format!(", with a desire of {} against {} for `{}`", figure(own), figure(its), rival.of.goal)
            }
            (Some(_), None) => ", the only goal that was open to it".into(),
            (None, _) => String::new(),
        };
        let freed = bar_to(goal, &self.scores).map(|bar| format!(" Until then {bar}."));
        let left = self.running.as_ref().and_then(|left| {
            Some(format!(" It left `{}`, because {}.", left.goal, bar_to(left, &trace.scores)?))
        });
        format!("It chose `{}`{item}{contest}.{}", goal.goal, freed.or(left).unwrap_or_default())
    }
}
