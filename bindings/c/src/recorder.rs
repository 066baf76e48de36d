//! A game's own recording.

use crate::boundary::{answer, array, exclusive, guarded, hand_over, lend, shared, take_back, text};
use crate::{SparrerAgent, SparrerResult};
use sparrer_runtime::game::{Error, Outline, Recorder, Result};
use std::ffi::{CString, c_char};
use std::ptr::{null, null_mut};

/// Gathers a recording in memory. For each frame, add the agents that were updated, draw, and end the frame.
#[derive(Default)]
pub struct SparrerRecorder {
    recorder: Recorder,
    text: CString,
}

/// The figure of a mark, which says what its numbers are.
pub type SparrerOutline = u32;
/// x and y.
pub const SPARRER_POINT: SparrerOutline = 0;
/// x and y of each point.
pub const SPARRER_LINE: SparrerOutline = 1;
/// x and y of each corner.
pub const SPARRER_POLYGON: SparrerOutline = 2;
/// x, y and the radius.
pub const SPARRER_CIRCLE: SparrerOutline = 3;
/// x, y, the radius, the heading, and the angle to each side of that.
pub const SPARRER_SECTOR: SparrerOutline = 4;

fn outline_of(outline: SparrerOutline, numbers: &[f64]) -> Result<Outline<'_>> {
    Ok(match (outline, numbers, numbers.as_chunks()) {
        (SPARRER_POINT, &[x, y], _) => Outline::Point([x, y]),
        (SPARRER_LINE, _, (points, [])) => Outline::Line(points),
        (SPARRER_POLYGON, _, (corners, [])) => Outline::Polygon(corners),
        (SPARRER_CIRCLE, &[x, y, radius], _) => Outline::Circle { centre: [x, y], radius },
        (SPARRER_SECTOR, &[x, y, radius, heading, half_angle], _) => {
            Outline::Sector { centre: [x, y], radius, heading, half_angle }
        }
        _ => {
            let counts =
                "a point has 2 numbers, a circle 3, a sector 5, and a line or a polygon 2 for each point";
            return Err(Error::new(format!(
                "the outline {outline} cannot have {} numbers: {counts}",
                numbers.len()
            )));
        }
    })
}

unsafe fn with_recorder(
    recorder: *mut SparrerRecorder,
    work: impl FnOnce(&mut Recorder) -> Result<()>,
) -> SparrerResult {
    guarded(|| work(&mut unsafe { exclusive(recorder, "recorder") }?.recorder))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_new(recorder: *mut *mut SparrerRecorder) -> SparrerResult {
    guarded(|| unsafe {
        answer(recorder, "recorder", null_mut()).map(|out| *out = hand_over(SparrerRecorder::default()))
    })
}

/// Null is let be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_free(recorder: *mut SparrerRecorder) {
    unsafe { take_back(recorder) }
}

/// Adds an agent's last update to this frame. The agent must be tracing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_add(
    recorder: *mut SparrerRecorder,
    agent: *const SparrerAgent,
) -> SparrerResult {
    unsafe { with_recorder(recorder, |it| it.add(&shared(agent, "agent")?.agent)) }
}

/// Draws a thing that moves. An agent's has the agent's seat as its id. The shape is any word, and the side may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_entity(
    recorder: *mut SparrerRecorder,
    id: u32,
    shape: *const c_char,
    side: *const c_char,
    x: f64,
    y: f64,
    heading: f64,
) -> SparrerResult {
    unsafe {
        with_recorder(recorder, |it| {
            it.entity(id, text(shape, "shape")?, text(side, "side")?, [x, y], heading)
        })
    }
}

/// Draws a figure that lasts for this frame. The label may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_mark(
    recorder: *mut SparrerRecorder,
    outline: SparrerOutline,
    numbers: *const f64,
    count: usize,
    label: *const c_char,
) -> SparrerResult {
    unsafe {
        with_recorder(recorder, |it| {
            it.mark(outline_of(outline, array(numbers, count, "numbers")?)?, text(label, "label")?)
        })
    }
}

/// Notes what one entity did to another. The kind is any word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_event(
    recorder: *mut SparrerRecorder,
    kind: *const c_char,
    actor: u32,
    target: u32,
) -> SparrerResult {
    unsafe { with_recorder(recorder, |it| text(kind, "kind").map(|kind| it.event(kind, actor, target))) }
}

/// The time is in the role's base unit, and later than that of the last frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_end_frame(
    recorder: *mut SparrerRecorder,
    time: f64,
) -> SparrerResult {
    unsafe { with_recorder(recorder, |it| it.end_frame(time)) }
}

/// Lends the frames that have been ended, as the text of a `.jsonl` file, until it is next called. The recording can go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_recorder_text(
    recorder: *mut SparrerRecorder,
    jsonl: *mut *const c_char,
) -> SparrerResult {
    guarded(|| unsafe {
        let (out, it) = (answer(jsonl, "jsonl", null())?, exclusive(recorder, "recorder")?);
        it.recorder.text().map(|text| *out = lend(&mut it.text, &text))
    })
}
