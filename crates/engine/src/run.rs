//! Plays one episode for its recorders, and says what looked wrong in it.

use crate::cast::Seat;
use crate::live::{Script, ScriptedEpisode};
use crate::record::Recorder;
use crate::runner::retrying;
use crate::setup::Setup;
use serde::Serialize;
use serde_json::{Map, Value, json};
use sparrer_files::{Result, Stop};
use sparrer_lang::Type;
use sparrer_view::{Moment, counted, listed};
use sparrer_world::{Breach, Digest, Episode, Outcome, Seed, Tally};

pub struct Played {
    pub outcome: Outcome,
    pub digest: Digest,
    pub warnings: Vec<String>,
    /// The first breach of each rule, in words. The warnings end with them.
    pub breaches: Vec<Moment>,
    /// For each seat, the goals that it began. There are none for one that a person played, or whose brain was changed.
    pub goals_run: Vec<Vec<usize>>,
    /// The actions, and the updates of memories, that were dropped.
    non_finite: [u64; 2],
}

/// How an episode ended, as results and recordings hold it.
#[derive(Serialize)]
pub struct Ending {
    pub ticks: u64,
    pub timed_out: bool,
    pub metrics: Map<String, Value>,
    /// That of the mission's end, if it came to one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    pub digest: String,
    pub non_finite: NonFinite,
}

/// The actions, and the updates of memories, that were dropped.
#[derive(Serialize)]
pub struct NonFinite {
    pub actions: u64,
    pub memories: u64,
}

impl Played {
    pub fn of(setup: &Setup, script: &Script, episode: &Episode) -> Played {
        let tallies = || (0..setup.seats.len()).map(|seat| episode.tally(seat));
        let breaches = breaches(setup, episode);
        let mut warnings = warnings(setup, script, episode);
        warnings.extend(breaches.iter().map(|breach| breach.text.clone()));
        let goals_run = (0..setup.seats.len()).map(|seat| {
            let starts = if script.recasts(seat) { &[][..] } else { &episode.tally(seat).starts };
            (0..starts.len()).filter(|goal| starts[*goal] > Some(0)).collect()
        });
        Played {
            goals_run: goals_run.collect(),
            outcome: episode.outcome(),
            digest: episode.digest().unwrap_or_default(),
            warnings,
            breaches,
            non_finite: [
                tallies().map(|tally| tally.non_finite_actions).sum(),
                tallies().map(|tally| tally.non_finite_memories).sum(),
            ],
        }
    }

    pub fn ending(&self, setup: &Setup) -> Ending {
        let (&Outcome { ticks, timed_out, .. }, [actions, memories]) = (&self.outcome, self.non_finite);
        let values = self.outcome.metrics.iter().map(|value| json!(value));
        let (metrics, digest) =
            (setup.metric_names().into_iter().zip(values).collect(), self.digest.to_string());
        let verdict = setup.mission.verdict(&self.outcome.metrics).map(String::from);
        Ending { ticks, timed_out, metrics, verdict, digest, non_finite: NonFinite { actions, memories } }
    }

    pub fn to_json(&self, setup: &Setup) -> Value {
        let mut json = json!(self.ending(setup));
        json["warnings"] = json!(self.warnings);
        json
    }
}

/// With no script and no recorder.
pub fn play(setup: &Setup, seed: Seed, stop: &Stop) -> Result<Played> {
    let played = retrying(setup, stop, || play_script(setup, seed, &Script::default(), &mut [], stop))?;
    setup.check_outcome(&played.outcome, seed).map(|()| played)
}

pub fn play_script(
    setup: &Setup,
    seed: Seed,
    script: &Script,
    recorders: &mut [&mut dyn Recorder],
    stop: &Stop,
) -> Result<Played> {
    crate::hosted::heeding(stop, || {
        let mut scripted = ScriptedEpisode::new(setup, seed, script);
        loop {
            stop.check()?;
            if scripted.advance(script, recorders)? {
                setup
                    .check_world(&scripted.episode, seed)
                    .map_err(|fault| stop.check().err().unwrap_or(fault))?;
                return Ok(Played::of(setup, script, &scripted.episode));
            }
        }
    })
}

fn breaches(setup: &Setup, episode: &Episode) -> Vec<Moment> {
    let mut groups: Vec<(&Breach, usize)> = Vec::new();
    for breach in episode.world().breaches() {
        let side = |breach: &Breach| setup.seats.get(breach.seat).map(|seat| seat.side);
        let is_same = |first: &Breach| first.rule == breach.rule && side(first) == side(breach);
        match groups.iter_mut().find(|group| is_same(group.0)) {
            Some(group) => group.1 += 1,
            None => groups.push((breach, 0)),
        }
    }
    let in_words = |(Breach { rule, text, seat, time }, others): (&Breach, usize)| {
        // One that is flown elsewhere has no seat.
        let own = setup.seats.get(*seat);
        let (name, brain) =
            (own.map_or("an outside aircraft", |own| &own.name), &own.unwrap_or(&setup.seats[0]).brain);
        let others = match others {
            0 => String::new(),
            1 => "; so does one more seat".into(),
            _ => format!("; so do {others} more seats"),
        };
        let when = brain.role.show(*time, Type::DURATION);
        Moment {
            time: *time,
            seat: own.map_or(0, |_| *seat),
            text: format!("{name} breaks the rule `{rule}` ({text}) at {when}{others}"),
        }
    };
    groups.into_iter().map(in_words).collect()
}

/// One warning of each kind for each group of seats that share a side and a brain.
fn warnings(setup: &Setup, script: &Script, episode: &Episode) -> Vec<String> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, seat) in setup.seats.iter().enumerate().filter(|(index, _)| !script.recasts(*index)) {
        let is_alike = |other: &Seat| other.side == seat.side && other.source.name == seat.source.name;
        match groups.iter_mut().find(|group| is_alike(&setup.seats[group[0]])) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups.iter().flat_map(|group| group_warnings(setup, group, episode)).collect()
}

fn group_warnings(setup: &Setup, seats: &[usize], episode: &Episode) -> Vec<String> {
    let group: Vec<(&Seat, &Tally)> =
        seats.iter().map(|seat| (&setup.seats[*seat], episode.tally(*seat))).collect();
    let Seat { brain, source, .. } = group[0].0;
    let mut casters: Vec<&String> = group.iter().map(|(seat, _)| &seat.cast_by).collect();
    casters.sort();
    casters.dedup();
    let (who, mut warnings) = (format!("{} ({})", listed(&casters), source.label()), Vec::new());
    let is_users = !group.iter().all(|(seat, _)| seat.is_as_shipped());
    let mut ditherers = group.iter().filter_map(|(seat, tally)| Some((seat, tally.dithering?)));
    if let Some((seat, dithering)) = ditherers.next() {
        let name = |goal: usize| &brain.goals[goal].name;
        let goals = match dithering.goals {
            (None, to) => format!("`{}` and no goal", name(to)),
            (Some(from), to) if from == to => format!("items of `{}`", name(to)),
            (Some(from), to) => format!("`{}` and `{}`", name(from), name(to)),
        };
        let others = Some(ditherers.count())
            .filter(|count| *count > 0)
            .map(|count| format!(", along with {}", counted(count, "more seat")));
        let (name, time, others) =
            (&seat.name, brain.role.show(dithering.time, Type::DURATION), others.unwrap_or_default());
        warnings.push(format!("{name} is dithering between {goals} from {time}{others}; raise `margin`, or steady a `when` with a memory"));
    }
    // A goal whose list was always empty, such as a strike with no site, had nothing to win.
    let most_starts = |goal: usize| group.iter().filter_map(|(_, tally)| tally.starts[goal]).max();
    let never_won = brain.goals.iter().enumerate();
    let never_won =
        never_won.filter(|(index, goal)| most_starts(*index) == Some(0) && !brain.is_inherited(goal));
    let never_won: Vec<String> = never_won.map(|(_, goal)| format!("`{}`", goal.name)).collect();
    if !never_won.is_empty() && is_users {
        warnings.push(format!("{who}: these goals never won in this run: {}", never_won.join(", ")));
    }
    for (signature, order) in brain.plan().signatures.iter().zip(brain.orders()) {
        let senders =
            seats.iter().filter(|seat| episode.unheard_orders(**seat).any(|sent| sent == *signature));
        let senders: Vec<&String> = senders.map(|seat| &setup.seats[*seat].name).collect();
        if !senders.is_empty() && is_users {
            warnings.push(format!(
                "{} sent the order `{}`, which nobody could receive: it reaches only team mates whose brains declare it, and without `to team` or `to leader` only a leader's wingmen",
                listed(&senders),
                order.name
            ));
        }
    }
    let actions: u64 = group.iter().map(|(_, tally)| tally.non_finite_actions).sum();
    let memories: u64 = group.iter().map(|(_, tally)| tally.non_finite_memories).sum();
    for (total, what) in
        [(actions, "actions were not issued"), (memories, "updates of a memory were skipped")]
    {
        warnings
            .extend((total > 0).then(|| format!("{who}: {total} {what}, because a value was not finite")));
    }
    warnings
}
