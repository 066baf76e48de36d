//! A sentry in a corridor, and an intruder who walks up to it.

#[rustfmt::skip]
mod sentry;

use sentry::{Action, Intruder, Senses};
use sparrer_runtime::game::{Agent, Outline, Recorder, Status};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let brain = sentry::load(&std::fs::read("sentry.json")?)?;
    let mut agent = Agent::new(&brain, 7, 0, "sentries")?;
    let (mut senses, mut numbers) = (Senses { health: 1.0, ..Senses::default() }, Vec::new());
    let mut recorder = Recorder::new();
    agent.set_tracing(true);

    let mut sentry_x = 0.0;
    for step in (0..5).map(f64::from) {
        let intruder_x = 12.0 - step;
        senses.intruders.clear();
        senses.intruders.push(Intruder { id: 1, range: intruder_x - sentry_x, is_armed: false });
        agent.update(senses.pack(&mut numbers))?;
        let chase = agent.commands().position(|it| matches!(Action::of(it), Some(Action::Chase { .. })));
        if let Some(index) = chase {
            sentry_x += 7.0;
            agent.report(index, Status::Completed)?;
        }

        if let Some((goal, command)) = agent.goal().zip(agent.commands().next()) {
            println!("{} {:.2}: {}", goal.name, goal.desire, command.name);
        }

        recorder.add(&agent)?;
        recorder.entity(0, "sentry", "sentries", [sentry_x, 0.0], 0.0)?;
        recorder.entity(1, "intruder", "intruders", [intruder_x, 0.0], 0.0)?;
        recorder.mark(Outline::Circle { centre: [sentry_x, 0.0], radius: 10.0 }, "sight")?;
        recorder.end_frame(step * brain.period())?;
    }
    Ok(std::fs::write("fight.jsonl", recorder.text()?)?)
}
