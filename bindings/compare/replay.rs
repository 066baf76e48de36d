//! Makes a tape's calls through the Rust interface, and gives the answers.

use crate::tape::{add_commands, or_none, order_numbers};
use sparrer_runtime::game::{Agent, Audience, Brain, Named, Order, Result, Status};

const STATUSES: [Status; 3] = [Status::Active, Status::Completed, Status::Failed];

pub fn replay(export: &[u8], mut calls: &[f64]) -> Result<Vec<f64>> {
    let (brain, copy) = (Brain::load(export)?, Brain::load(export)?);
    let (mut agents, mut answers) = (Vec::new(), Vec::new());
    while let [call, agent, count, rest @ ..] = calls {
        let numbers;
        (numbers, calls) = rest.split_at(*count as usize);
        let whole = |index: usize| numbers[index] as usize;
        if *call == 0.0 {
            let side: String = numbers[3..].iter().map(|letter| char::from(*letter as u8)).collect();
            agents.push(Agent::new(
                &brain,
                (numbers[1] as u64) << 32 | numbers[2] as u64,
                numbers[0] as u32,
                &side,
            )?);
            continue;
        }
        let agent = &mut agents[*agent as usize];
        match *call as u8 {
            1 => {
                agent.update(numbers)?;
                let goal = agent.goal();
                answers
                    .extend([or_none(goal.map(|it| it.goal as u32)), or_none(goal.and_then(|it| it.item))]);
                add_commands(&mut answers, agent.commands().map(|it| (it.action, it.arguments)));
                answers.push(agent.orders().len() as f64);
                answers.extend(agent.orders().iter().flat_map(order_numbers));
            }
            2 => agent.report(whole(0), STATUSES[whole(1)])?,
            3 => agent.hear(&Order {
                signature: numbers[0] as u64,
                to: Audience::ALL[whole(1)],
                sender: Some(numbers[2] as u32),
                arguments: std::array::from_fn(|index| numbers[3 + index]),
            })?,
            4 => {
                let leader = (numbers[1] >= 0.0).then_some(numbers[1] as u32);
                let commands = agent.imagine(numbers[0] as u32, leader, &numbers[2..])?;
                add_commands(&mut answers, commands.map(|it| (it.action, it.arguments)));
            }
            5 => agent.report_imagined(numbers[0] as u32, whole(1), STATUSES[whole(2)])?,
            6 => agent.retire(),
            7 => agent.set_clock(numbers[0] as u64)?,
            8 => agent.set_tactic(brain.names(Named::Tactics).get(whole(0)).unwrap_or(&""))?,
            9 => agent.set_param(brain.names(Named::Params).get(whole(0)).unwrap_or(&""), numbers[1])?,
            10 => *agent = Agent::restore(&brain, agent.save().as_bytes())?,
            _ => agent.set_brain(&copy)?,
        }
    }
    Ok(answers)
}
