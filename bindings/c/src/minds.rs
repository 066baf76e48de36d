//! The senses that a game imagines for a brain's model.

use crate::agent::{status_of, with_agent};
use crate::boundary::{answer, array, exclusive, guarded};
use crate::{SPARRER_NONE, SparrerAgent, SparrerCommands, SparrerResult, SparrerStatus};

/// For a brain with a `model`: runs that on the senses which the game supposes a contact to have, and gives its commands. Its goal
/// is that contact's `intent` at the next update. It hears the orders of the contact that is its `leader`, which may be SPARRER_NONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_imagine(
    agent: *mut SparrerAgent,
    contact: u32,
    leader: u32,
    senses: *const f64,
    count: usize,
    commands: *mut SparrerCommands,
) -> SparrerResult {
    guarded(|| unsafe {
        let (out, it) = (answer(commands, "commands", SparrerCommands::NONE)?, exclusive(agent, "agent")?);
        let leader = Some(leader).filter(|leader| *leader != SPARRER_NONE);
        let imagined = it.agent.imagine(contact, leader, array(senses, count, "senses")?)?;
        *out = SparrerCommands::lend(&mut it.imagined, imagined);
        Ok(())
    })
}

/// As `sparrer_agent_report`, for a command that `sparrer_agent_imagine` gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_report_imagined(
    agent: *mut SparrerAgent,
    contact: u32,
    command: usize,
    status: SparrerStatus,
) -> SparrerResult {
    unsafe { with_agent(agent, |agent| agent.report_imagined(contact, command, status_of(status)?)) }
}
