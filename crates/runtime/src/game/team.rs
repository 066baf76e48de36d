//! Carries orders within a team, as Sparrer's worlds do by default.

use super::{Agent, Result};
use std::borrow::BorrowMut;

/// Lets each member hear the orders that the others' last updates sent to it. The first member leads.
/// Call it once, after all have been updated. A game with delays or ranges of its own uses [`Agent::hear`].
pub fn deliver(team: &mut [impl BorrowMut<Agent>]) -> Result<()> {
    for from in 0..team.len() {
        for index in 0..team[from].borrow().orders().len() {
            let order = team[from].borrow().orders()[index];
            for to in (0..team.len()).filter(|to| *to != from && order.to.includes(from == 0, *to == 0)) {
                team[to].borrow_mut().hear(&order)?;
            }
        }
    }
    Ok(())
}
