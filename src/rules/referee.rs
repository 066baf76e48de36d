//! A scenario and its worlds with a referee, who checks each seat's rules as it acts, on what that seat's instruments show.
//! A rule that stays broken from one update to the next is one breach.

use super::{BREACHES, Brief, Occasion, Rule, SUCCESS, read};
use crate::error::Result;
use crate::settings::Document;
use sparrer_lang::{Role, Type};
use sparrer_sim::{
    ActionMap, Backdrop, Breach, Command, Decision, Digest, Entity, Event, News, Scenario, Seed, Senses,
    Sharing, Side, Status, World,
};
use std::sync::Arc;

struct Refereed {
    scenario: Arc<dyn Scenario>,
    metrics: Vec<String>,
    book: Arc<Book>,
}

struct Book {
    sides: Vec<Side>,
    briefs: Vec<Brief>,
    /// How many metrics the world itself has.
    own_metrics: usize,
}

/// The scenario itself, if nothing is asked of any side.
pub fn refereed(scenario: Arc<dyn Scenario>, asked: &Document) -> Result<Arc<dyn Scenario>> {
    if asked.table.is_empty() {
        return Ok(scenario);
    }
    let (mut sides, mut metrics, mut briefs) = (scenario.sides().to_vec(), scenario.metrics(), Vec::new());
    let add = |metrics: &mut Vec<String>, name: String, key: String| {
        if metrics.contains(&name) {
            return Err(asked.error(&key, format!("this world has a metric `{name}` of its own")));
        }
        metrics.push(name);
        Ok(())
    };
    for side in &sides {
        let rules = read::rules(asked, side)?;
        if !rules.is_empty() {
            add(&mut metrics, format!("{}.{BREACHES}", side.name), format!("{}.rules", side.name))?;
        }
        briefs.push(Brief { rules, measure: None });
    }
    let measurable = metrics.clone();
    for (side, brief) in sides.iter_mut().zip(&mut briefs) {
        brief.measure = read::measure(asked, side, &measurable)?;
        if brief.measure.is_some() {
            (side.metric, side.higher_is_better) = (format!("{}.{SUCCESS}", side.name), true);
            add(&mut metrics, side.metric.clone(), format!("{}.measure", side.name))?;
        }
    }
    let book = Arc::new(Book { sides, briefs, own_metrics: scenario.metrics().len() });
    Ok(Arc::new(Refereed { scenario, metrics, book }))
}

// A method that is added to the trait with a default must be passed on here too.
#[deny(clippy::missing_trait_methods)]
impl Scenario for Refereed {
    fn sides(&self) -> &[Side] {
        &self.book.sides
    }

    fn metrics(&self) -> Vec<String> {
        self.metrics.clone()
    }

    fn start(&self, seed: Seed) -> Box<dyn World> {
        let sides = &self.book.sides;
        let period = sides[0].role.table.period;
        let record = Record {
            ticks_per_update: (period / self.tick_length()).round() as u64,
            tick: 0,
            conduct: vec![Conduct::default(); sides.iter().map(|side| side.seats.end).max().unwrap_or(0)],
            counts: vec![0; sides.len()],
            firsts: Vec::new(),
            attempts: Vec::new(),
        };
        let world = self.scenario.start(seed);
        Box::new(Referee { world, book: self.book.clone(), record, view: View::default() })
    }

    fn tick_length(&self) -> f64 {
        self.scenario.tick_length()
    }

    fn tick_limit(&self) -> u64 {
        self.scenario.tick_limit()
    }

    fn order_delay(&self) -> f64 {
        self.scenario.order_delay()
    }

    fn backdrop(&self) -> Backdrop {
        self.scenario.backdrop()
    }

    fn head_on(&self, side: usize, contacts: usize, range: f64) -> Option<Senses> {
        self.scenario.head_on(side, contacts, range)
    }

    fn maps(&self, side: usize) -> Vec<ActionMap> {
        self.scenario.maps(side)
    }

    /// Two decisions with one effect on the world can still differ before a rule on their arguments.
    fn sharing(&self) -> Option<Sharing> {
        let mut rules = self.book.briefs.iter().flat_map(|brief| &brief.rules);
        self.scenario.sharing().filter(|_| rules.all(|rule| !matches!(rule.occasion, Occasion::On(_))))
    }

    fn real_action(&self, side: usize, readings: &[f64], command: &Command) -> Option<&'static str> {
        self.scenario.real_action(side, readings, command)
    }
}

/// A bit for each of a seat's rules.
#[derive(Clone, Copy, Default)]
struct Conduct {
    is_broken: u64,
    /// At the update before.
    was_broken: u64,
    was_ever_broken: u64,
}

#[derive(Clone)]
struct Record {
    ticks_per_update: u64,
    tick: u64,
    conduct: Vec<Conduct>,
    /// By side.
    counts: Vec<u64>,
    firsts: Vec<Breach>,
    /// Actions against a rule. The next step shows whether they failed, and so broke nothing.
    attempts: Vec<(Charge, Command)>,
}

#[derive(Clone, Copy)]
struct Charge {
    side: usize,
    seat: usize,
    rule: usize,
    time: f64,
}

impl Record {
    /// After an action that has completed, the next one counts anew.
    fn note(&mut self, book: &Book, Charge { side, seat, rule, time }: Charge, is_completed: bool) {
        let (conduct, bit) = (&mut self.conduct[seat], 1 << rule);
        self.counts[side] += u64::from((conduct.was_broken | conduct.is_broken) & bit == 0);
        conduct.is_broken |= if is_completed { 0 } else { bit };
        if conduct.was_ever_broken & bit == 0 {
            conduct.was_ever_broken |= bit;
            let Rule { name, text, .. } = &book.briefs[side].rules[rule];
            self.firsts.push(Breach { rule: name.clone(), text: text.clone(), seat, time });
        }
    }
}

/// What the acting seat senses, and room to work in.
#[derive(Default)]
struct View {
    senses: Senses,
    registers: Vec<f64>,
}

impl View {
    /// Where the thing with this id starts in the readings. One that the seat does not sense is added, as not known.
    fn slot_of(&mut self, role: &Role, kind: u16, id: f64) -> usize {
        self.senses.slot_of(role, kind, id).unwrap_or_else(|| {
            let (readings, of_kind) = (&mut self.senses.readings, &role.kinds[usize::from(kind)]);
            readings.push(id);
            readings.extend(
                of_kind.fields.iter().map(|field| if field.ty == Type::Bool { 0.0 } else { f64::NAN }),
            );
            readings.len() - of_kind.width()
        })
    }

    fn allows(&mut self, rule: &Rule, values: &[f64]) -> bool {
        rule.condition.holds(&self.senses.readings, values, &mut self.registers)
    }

    fn allows_command(&mut self, rule: &Rule, role: &Role, command: &Command) -> bool {
        let mut values = command.arguments;
        for (value, argument) in values.iter_mut().zip(&role.actions[usize::from(command.action)].arguments) {
            if let Type::Handle(kind) = argument.ty {
                *value = self.slot_of(role, kind, *value) as f64;
            }
        }
        self.allows(rule, &values)
    }
}

struct Referee {
    world: Box<dyn World>,
    book: Arc<Book>,
    record: Record,
    view: View,
}

#[deny(clippy::missing_trait_methods)]
impl World for Referee {
    fn act(&mut self, seat: usize, decision: &Decision) {
        let Referee { world, book, record, view } = self;
        let side = book.sides.iter().position(|side| side.seats.contains(&seat)).expect("a seat has a side");
        let (role, rules) = (&book.sides[side].role, &book.briefs[side].rules);
        if rules.is_empty() {
            return world.act(seat, decision);
        }
        let time = (record.tick / record.ticks_per_update) as f64 * role.table.period;
        view.senses.begin(time, role.table.period, 0.0);
        world.sense_faultlessly(seat, &mut view.senses);
        world.act(seat, decision);

        let conduct = &mut record.conduct[seat];
        conduct.was_broken = std::mem::take(&mut conduct.is_broken);
        for (index, rule) in rules.iter().enumerate() {
            let charge = Charge { side, seat, rule: index, time };
            let is_broken = match rule.occasion {
                Occasion::Always => !view.allows(rule, &[]),
                Occasion::Each(list) => {
                    let width = role.kinds[usize::from(role.lists[list].1)].width();
                    view.senses.lists[list]
                        .clone()
                        .step_by(width)
                        .any(|slot| !view.allows(rule, &[slot as f64]))
                }
                Occasion::On(action) => {
                    let taken = decision.commands.iter().filter(|command| command.action == action);
                    let barred = taken.filter(|command| !view.allows_command(rule, role, command));
                    record.attempts.extend(barred.map(|command| (charge, *command)));
                    false
                }
            };
            if is_broken {
                record.note(book, charge, false);
            }
        }
    }

    fn step(&mut self) {
        self.record.tick += 1;
        self.world.step();
        for (charge, command) in std::mem::take(&mut self.record.attempts) {
            match self.world.status(charge.seat, &command) {
                Status::Failed => {}
                status => self.record.note(&self.book, charge, status == Status::Completed),
            }
        }
    }

    fn fault(&self) -> Option<&str> {
        self.world.fault()
    }

    fn measure(&self) -> Vec<f64> {
        let (mut metrics, briefs) = (self.world.measure(), &self.book.briefs);
        // A user's world has none before its end, or after a fault.
        metrics.resize(self.book.own_metrics, f64::NAN);
        let counts = briefs.iter().zip(&self.record.counts).filter(|(brief, _)| !brief.rules.is_empty());
        metrics.extend(counts.map(|(_, count)| *count as f64));
        let successes: Vec<f64> =
            briefs.iter().flat_map(|brief| &brief.measure).map(|measure| measure.value(&metrics)).collect();
        [metrics, successes].concat()
    }

    fn breaches(&self) -> &[Breach] {
        &self.record.firsts
    }

    fn fork(&self) -> Box<dyn World> {
        let (world, book, record) = (self.world.fork(), self.book.clone(), self.record.clone());
        Box::new(Referee { world, book, record, view: View::default() })
    }

    fn is_present(&self, seat: usize) -> bool {
        self.world.is_present(seat)
    }

    fn sense(&self, seat: usize, senses: &mut Senses) {
        self.world.sense(seat, senses);
    }

    fn sense_faultlessly(&self, seat: usize, senses: &mut Senses) {
        self.world.sense_faultlessly(seat, senses);
    }

    fn status(&self, seat: usize, command: &Command) -> Status {
        self.world.status(seat, command)
    }

    fn is_over(&self) -> bool {
        self.world.is_over()
    }

    fn timed_out(&self) -> bool {
        self.world.timed_out()
    }

    fn draw(&self, entities: &mut Vec<Entity>) {
        self.world.draw(entities);
    }

    fn events(&self) -> &[Event] {
        self.world.events()
    }

    fn digest(&self, digest: &mut Digest) {
        self.world.digest(digest);
    }

    fn warm_up(&self, seat: usize) {
        self.world.warm_up(seat);
    }

    fn admit(&mut self, news: &[News]) {
        self.world.admit(news);
    }

    fn commander(&self, seat: usize) -> Option<usize> {
        self.world.commander(seat)
    }
}
