//! A world with a referee, who checks each seat's rules as it acts, on what that seat's instruments show.

use super::record::{Charge, Record};
use super::{Book, Occasion, Rule};
use sparrer_lang::{Role, Type};
use sparrer_world::{Breach, Command, Decision, Digest, Event, News, Picture, Senses, Status, World};
use std::sync::Arc;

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

pub struct Referee {
    world: Box<dyn World>,
    book: Arc<Book>,
    record: Record,
    view: View,
    ticks_per_update: u64,
    tick: u64,
}

impl Referee {
    pub fn new(world: Box<dyn World>, book: Arc<Book>, tick_length: f64) -> Referee {
        let ticks_per_update = (book.sides[0].role.table.period / tick_length).round() as u64;
        Referee { world, record: Record::new(&book), book, view: View::default(), ticks_per_update, tick: 0 }
    }

    /// Of the latest update.
    fn time(&self) -> f64 {
        (self.tick / self.ticks_per_update) as f64 * self.book.sides[0].role.table.period
    }
}

#[deny(clippy::missing_trait_methods)]
impl World for Referee {
    fn act(&mut self, seat: usize, decision: &Decision) {
        let time = self.time();
        let Referee { world, book, record, view, .. } = self;
        let side = book.sides.iter().position(|side| side.seats.contains(&seat)).expect("a seat has a side");
        let (role, rules) = (&book.sides[side].role, &book.briefs[side].rules);
        if rules.is_empty() {
            return world.act(seat, decision);
        }
        view.senses.begin(time, role.table.period, 0.0);
        world.sense_faultlessly(seat, &mut view.senses);
        world.act(seat, decision);

        record.begin_update(seat);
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
        if let Some(outside) =
            self.book.outside.as_ref().filter(|_| self.tick.is_multiple_of(self.ticks_per_update))
        {
            let (time, entities) = (self.time(), self.world.picture().entities);
            outside.watch(&self.book, &mut self.record, time, &entities);
        }
        self.tick += 1;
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
        Box::new(Referee { world, book, record, view: View::default(), ..*self })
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

    fn draw(&self, picture: &mut Picture) {
        self.world.draw(picture);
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
        let has_shot = news.iter().any(|news| matches!(news, News::Shot { .. }));
        let Some(outside) = self.book.outside.as_ref().filter(|_| has_shot) else {
            return self.world.admit(news);
        };
        // The same news may bring the shooter in, and destroy its target.
        let (time, before) = (self.time(), self.world.picture().entities);
        self.world.admit(news);
        let entities = [self.world.picture().entities, before].concat();
        news.iter().for_each(|news| outside.hear(&self.book, &mut self.record, time, news, &entities));
    }

    fn commander(&self, seat: usize) -> Option<usize> {
        self.world.commander(seat)
    }
}
