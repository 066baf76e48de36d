//! The running goal, the scores and the trace.

use crate::boundary::{answer, exclusive, guarded, lend, shared};
use crate::{SPARRER_NONE, SparrerAgent, SparrerResult};
use sparrer_runtime::game::Score;
use std::ffi::c_char;
use std::ptr::null;

/// A goal, with its desire at the last update.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SparrerScore {
    /// Its index among the brain's goals.
    pub goal: u32,
    /// The id of the thing that it is for, the seat whose call it answers, or SPARRER_NONE.
    pub item: u32,
    pub desire: f64,
}

#[repr(C)]
pub struct SparrerScores {
    pub items: *const SparrerScore,
    pub count: usize,
}

fn carried(Score { goal, item, desire, .. }: Score) -> SparrerScore {
    SparrerScore { goal: goal as u32, item: item.unwrap_or(SPARRER_NONE), desire }
}

/// The goal that runs, which is SPARRER_NONE if none does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_goal(
    agent: *const SparrerAgent,
    goal: *mut SparrerScore,
) -> SparrerResult {
    guarded(|| unsafe {
        let out =
            answer(goal, "goal", SparrerScore { goal: SPARRER_NONE, item: SPARRER_NONE, desire: f64::NAN })?;
        *out = shared(agent, "agent")?.agent.goal().map_or(*out, carried);
        Ok(())
    })
}

/// Lends one for each goal and item that was eligible at the last update, in written order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_scores(
    agent: *mut SparrerAgent,
    scores: *mut SparrerScores,
) -> SparrerResult {
    guarded(|| unsafe {
        let (out, it) = (
            answer(scores, "scores", SparrerScores { items: null(), count: 0 })?,
            exclusive(agent, "agent")?,
        );
        it.scores.clear();
        it.scores.extend(it.agent.scores().map(carried));
        *out = SparrerScores { items: it.scores.as_ptr(), count: it.scores.len() };
        Ok(())
    })
}

/// From the next update on, it keeps a trace, and can be recorded. Such updates allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_set_tracing(agent: *mut SparrerAgent, is_on: bool) -> SparrerResult {
    guarded(|| unsafe { exclusive(agent, "agent").map(|it| it.agent.set_tracing(is_on)) })
}

/// Lends the last update's trace, in JSON as recordings have it: why each goal was not eligible, the running steps, and the memories.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_agent_trace(
    agent: *mut SparrerAgent,
    trace: *mut *const c_char,
) -> SparrerResult {
    guarded(|| unsafe {
        let (out, it) = (answer(trace, "trace", null())?, exclusive(agent, "agent")?);
        it.agent.trace().map(|json| *out = lend(&mut it.trace, &json))
    })
}
