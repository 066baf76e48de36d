//! An agent's life: making, updating, tuning, saving and freeing it.

use crate::boundary::{answer, array, exclusive, guarded, hand_over, lend, shared, take_back, text};
use crate::{SparrerBrain, SparrerOrder, SparrerResult, SparrerScore};
use sparrer_runtime::game::{Agent, Command, Error, Result, Status};
use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

/// The most arguments of an action or an order.
pub const SPARRER_ARGUMENTS: usize = 8;

/// One character's running brain. What a call on it lends lasts until the same function is called on it again, or it is freed.
pub struct SparrerAgent {
    pub(crate) agent: Agent,
    commands: Vec<SparrerCommand>,
    pub(crate) imagined: Vec<SparrerCommand>,
    pub(crate) orders: Vec<SparrerOrder>,
    pub(crate) scores: Vec<SparrerScore>,
    pub(crate) trace: CString,
    saved: CString,
}

/// An action that is to be carried out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SparrerCommand {
    /// Its index among the role's actions.
    pub action: u32,
    pub argument_count: u32,
    /// In base units, and finite. A bool is 0 or 1, and a thing is its id.
    pub arguments: [f64; SPARRER_ARGUMENTS],
}

#[repr(C)]
pub struct SparrerCommands {
    pub items: *const SparrerCommand,
    pub count: usize,
}

/// How a command has fared.
pub type SparrerStatus = u32;
pub const SPARRER_ACTIVE: SparrerStatus = 0;
pub const SPARRER_COMPLETED: SparrerStatus = 1;
pub const SPARRER_FAILED: SparrerStatus = 2;

pub(crate) fn status_of(status: SparrerStatus) -> Result<Status> {
    let known = [Status::Active, Status::Completed, Status::Failed].get(status as usize).copied();
    known.ok_or_else(|| Error::new(format!("{status} is no SparrerStatus")))
}

impl SparrerCommands {
    pub(crate) const NONE: SparrerCommands = SparrerCommands { items: null(), count: 0 };

    #[inline]
    pub(crate) fn lend<'a>(
        keeper: &mut Vec<SparrerCommand>,
        commands: impl Iterator<Item = Command<'a>>,
    ) -> SparrerCommands {
        keeper.clear();
        keeper.extend(commands.map(|Command { action, arguments, .. }| SparrerCommand {
            action: action as u32,
            argument_count: arguments.len() as u32,
            arguments: std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0.0)),
        }));
        SparrerCommands { items: keeper.as_ptr(), count: keeper.len() }
    }
}

fn wrapped(agent: Agent) -> *mut SparrerAgent {
    let (imagined, orders, trace, saved) = Default::default();
    // More than a usual update needs, so that a rare one does not allocate.
    let (commands, scores) = (Vec::with_capacity(8), Vec::with_capacity(32));
    hand_over(SparrerAgent { agent, commands, imagined, orders, scores, trace, saved })
}

#[inline(always)]
pub(crate) unsafe fn with_agent(
    agent: *mut SparrerAgent,
    work: impl FnOnce(&mut Agent) -> Result<()>,
) -> SparrerResult {
    guarded(|| work(&mut unsafe { exclusive(agent, "agent") }?.agent))
}

/// The seed picks all that the brain leaves to chance. `seat` is a number that no other agent of the game has: it gives this one
/// its own `random`, and names it as an order's sender. Agents of one seed and `side` draw the same rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_new(
    brain: *const SparrerBrain,
    seed: u64,
    seat: u32,
    side: *const c_char,
    agent: *mut *mut SparrerAgent,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(agent, "agent", null_mut())?;
        Agent::new(&shared(brain, "brain")?.brain, seed, seat, text(side, "side")?)
            .map(|new| *out = wrapped(new))
    })
}

/// Null is let be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_free(agent: *mut SparrerAgent) {
    unsafe { take_back(agent) }
}

/// Senses, remembers and decides. Call it once in each period. An action that goes on is issued at every update.
///
/// The senses are the role's sensors in order, and then for each list the count of its items, and those. A thing is its id, then
/// its fields. NaN is not known: as a bool it is false, and as a sensor's id there is no such thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_update(
    agent: *mut SparrerAgent,
    senses: *const f64,
    count: usize,
    commands: *mut SparrerCommands,
) -> SparrerResult {
    guarded(|| unsafe {
        let (out, it) = (answer(commands, "commands", SparrerCommands::NONE)?, exclusive(agent, "agent")?);
        it.agent.update(array(senses, count, "senses")?)?;
        *out = SparrerCommands::lend(&mut it.commands, it.agent.commands());
        Ok(())
    })
}

/// Says how the last update's command with this index has fared, for the next update to hear. Until then it is active.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_report(
    agent: *mut SparrerAgent,
    command: usize,
    status: SparrerStatus,
) -> SparrerResult {
    unsafe { with_agent(agent, |agent| agent.report(command, status_of(status)?)) }
}

/// Ends its goals, as for a character that has left the game. If it comes back, it has kept its memories.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_retire(agent: *mut SparrerAgent) -> SparrerResult {
    guarded(|| unsafe { exclusive(agent, "agent").map(|it| it.agent.retire()) })
}

/// Says how many periods of the game lie before the next update, which gives its `time` and `random`.
/// Each update adds one, so only an agent that joins late, or that skips updates, needs this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_set_clock(agent: *mut SparrerAgent, periods: u32) -> SparrerResult {
    unsafe { with_agent(agent, |agent| agent.set_clock(periods.into())) }
}

/// Gives every param its value under this tactic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_set_tactic(
    agent: *mut SparrerAgent,
    name: *const c_char,
) -> SparrerResult {
    unsafe { with_agent(agent, |agent| agent.set_tactic(text(name, "name")?)) }
}

/// The value is in base units, and within the param's range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_set_param(
    agent: *mut SparrerAgent,
    name: *const c_char,
    value: f64,
) -> SparrerResult {
    unsafe { with_agent(agent, |agent| agent.set_param(text(name, "name")?, value)) }
}

/// In base units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_param(
    agent: *const SparrerAgent,
    name: *const c_char,
    value: *mut f64,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(value, "value", f64::NAN)?;
        shared(agent, "agent")?.agent.param(text(name, "name")?).map(|found| *out = found)
    })
}

/// Goes on with another brain that has the same senses, actions and period. Memories, goals and params that still fit carry over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_set_brain(
    agent: *mut SparrerAgent,
    brain: *const SparrerBrain,
) -> SparrerResult {
    unsafe { with_agent(agent, |agent| agent.set_brain(&shared(brain, "brain")?.brain)) }
}

/// Lends all that it takes to go on, as one line of JSON for a saved game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_save(
    agent: *mut SparrerAgent,
    saved: *mut *const c_char,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(saved, "saved", null())?;
        exclusive(agent, "agent").map(|it| *out = lend(&mut it.saved, &it.agent.save()))
    })
}

/// Makes an agent that goes on exactly as the saved one would have. With a later brain for the same role, it keeps what still fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_restore(
    brain: *const SparrerBrain,
    saved: *const c_void,
    size: usize,
    agent: *mut *mut SparrerAgent,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(agent, "agent", null_mut())?;
        Agent::restore(&shared(brain, "brain")?.brain, array(saved.cast(), size, "saved")?)
            .map(|new| *out = wrapped(new))
    })
}
