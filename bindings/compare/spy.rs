//! Sits in a seat of a real episode. Sparrer's own agent decides, and all that it is told and answers goes onto the tape.

use crate::tape::{Call, Tape, add_commands, numbers_of, or_none, order_numbers, parts_of};
use sparrer_engine::cast::Seat;
use sparrer_lang::{Imagination, Readings};
use sparrer_runtime::{
    Command, Controller, Decision, Order, Seed, Senses, Situation, Status, Tally, Trace, game,
};
use std::sync::{Arc, Mutex};

/// A saved game and a change of brain must make no difference, so the tape has each once in so many updates.
const RESTORE_EVERY: u64 = 37;
const SET_BRAIN_EVERY: u64 = 53;

#[derive(Clone)]
pub struct Spy {
    agent: Box<dyn Controller>,
    brain: game::Brain,
    tape: Arc<Mutex<Tape>>,
    index: usize,
    seat: usize,
    clock: u64,
    /// What a game has for a model: the role's own imagination, and an agent that tells it what the minds do.
    host: Option<(Box<dyn Imagination>, game::Agent)>,
}

/// An active one need not be reported.
fn status_number(status: Status) -> Option<f64> {
    [Status::Completed, Status::Failed]
        .iter()
        .position(|ended| *ended == status)
        .map(|index| index as f64 + 1.0)
}

impl Spy {
    pub fn new(
        agent: Box<dyn Controller>,
        brain: &game::Brain,
        (index, seat, cast): (usize, usize, &Seat),
        Seed(seed): Seed,
        shared: &Arc<Mutex<Tape>>,
    ) -> Spy {
        let mut tape = shared.lock().expect("nothing has panicked");
        let numbers = [seat as u32, (seed >> 32) as u32, seed as u32]
            .into_iter()
            .chain(cast.cast_by.bytes().map(u32::from));
        tape.call(Call::New, index, &numbers.map(f64::from).collect::<Vec<_>>());
        let tactic =
            cast.brain.tactic_names().position(|name| name == cast.tactic).expect("the tactic was checked");
        tape.call(Call::SetTactic, index, &[tactic as f64]);
        cast.params
            .iter()
            .for_each(|&(param, value)| tape.call(Call::SetParam, index, &[param as f64, value]));
        let host = cast.brain.model.as_ref().and(cast.brain.role.others).map(|others| {
            ((others.imagination)(), game::Agent::new(brain, seed, 0, "").expect("the seat is a valid one"))
        });
        Spy { agent, brain: brain.clone(), tape: shared.clone(), index, seat, clock: 0, host }
    }

    fn imagine(&mut self, senses: &Senses, tape: &mut Tape) -> game::Result<()> {
        let role = &self.brain.checked().role;
        let Some(((imagination, host), others)) = self.host.as_mut().zip(role.others) else { return Ok(()) };
        host.set_clock(self.clock)?;
        imagination.observe(&senses.readings, &senses.lists);
        let width = role.kinds[usize::from(role.lists[others.list].1)].width();
        for &id in senses.readings[senses.lists[others.list].clone()].iter().step_by(width) {
            let mut imagined = Readings::default();
            let leader = imagination.imagine(id as u32, &mut imagined);
            let numbers =
                numbers_of(role, &Senses { readings: imagined.0, lists: imagined.1, ..Senses::default() });
            tape.call(Call::Imagine, self.index, &[&[id, or_none(leader)], &numbers[..]].concat());
            let commands = host.imagine(id as u32, leader, &numbers)?;
            let commands: Vec<Command> =
                commands.map(|it| Command::new(it.action as u16, it.arguments)).collect();
            add_commands(&mut tape.answers, commands.iter().map(|command| parts_of(role, command)));
            for (place, command) in commands.iter().enumerate() {
                if imagination.act(id as u32, command.action, &command.arguments) {
                    host.report_imagined(id as u32, place, Status::Completed)?;
                    tape.call(Call::ReportImagined, self.index, &[id, place as f64, 1.0]);
                }
            }
            tape.imagined += 1;
        }
        Ok(())
    }

    fn note_situation(&mut self, Situation { senses, statuses, orders }: Situation, tape: &mut Tape) {
        let update = (senses.readings[0] / self.brain.period()).round() as u64;
        if std::mem::replace(&mut self.clock, update) != update {
            tape.call(Call::SetClock, self.index, &[update as f64]);
        }
        for (place, status) in statuses.iter().enumerate() {
            status_number(*status)
                .inspect(|status| tape.call(Call::Report, self.index, &[place as f64, *status]));
        }
        orders.iter().for_each(|order| tape.call(Call::Hear, self.index, &order_numbers(order)));
        self.imagine(senses, tape).expect("a built-in role imagines senses that fit it");
        for (call, every) in [(Call::Restore, RESTORE_EVERY), (Call::SetBrain, SET_BRAIN_EVERY)] {
            if (update + self.index as u64) % every == every - 1 {
                tape.call(call, self.index, &[]);
            }
        }
        tape.call(Call::Update, self.index, &numbers_of(&self.brain.checked().role, senses));
    }

    fn note_decision(&mut self, Decision { commands, orders, .. }: &Decision, tape: &mut Tape) {
        let (brain, running) = (self.brain.checked(), self.agent.goal());
        let goal = running
            .as_ref()
            .and_then(|running| brain.goals.iter().position(|goal| goal.name == running.goal));
        tape.answers.extend([
            or_none(goal.map(|goal| goal as u32)),
            or_none(running.and_then(|running| running.item)),
        ]);
        add_commands(&mut tape.answers, commands.iter().map(|command| parts_of(&brain.role, command)));
        tape.answers.push(orders.len() as f64);
        tape.answers.extend(
            orders
                .iter()
                .flat_map(|order| order_numbers(&Order { sender: Some(self.seat as u32), ..*order })),
        );
        tape.updates.push((tape.answers.len(), self.seat, self.clock));
        (tape.commands, tape.orders) = (tape.commands + commands.len(), tape.orders + orders.len());
        self.clock += 1;
    }
}

impl Controller for Spy {
    fn update(&mut self, situation: Situation, decision: &mut Decision, trace: Option<&mut Trace>) {
        let shared = self.tape.clone();
        let mut tape = shared.lock().expect("nothing has panicked");
        self.note_situation(situation, &mut tape);
        self.agent.update(situation, decision, trace);
        self.note_decision(decision, &mut tape);
    }

    fn retire(&mut self, trace: Option<&mut Trace>) {
        self.tape.lock().expect("nothing has panicked").call(Call::Retire, self.index, &[]);
        self.agent.retire(trace);
    }

    fn tally(&self) -> &Tally {
        self.agent.tally()
    }

    fn knows_order(&self, signature: u64) -> bool {
        self.agent.knows_order(signature)
    }
}
