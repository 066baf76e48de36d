//! Through the C interface: null pointers are errors, and a warm update allocates nothing.

use sparrer_c::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::CStr;
use std::mem::zeroed;
use std::ptr::{null, null_mut};

const EXPORT: &[u8] = include_bytes!("../../../tests/fixtures/format-1/export.json");

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn error() -> String {
    unsafe { CStr::from_ptr(sparrer_error()) }.to_string_lossy().into()
}

#[track_caller]
fn ok(result: SparrerResult) {
    assert!(result == SparrerResult::SparrerOk, "{}", error());
}

fn team() -> (*mut SparrerBrain, [*mut SparrerAgent; 3]) {
    let (mut brain, mut team) = (null_mut(), [null_mut(); 3]);
    unsafe {
        ok(sparrer_brain_load(EXPORT.as_ptr().cast(), EXPORT.len(), &mut brain));
        (0..)
            .zip(&mut team)
            .for_each(|(seat, agent)| ok(sparrer_agent_new(brain, 1, seat, c"".as_ptr(), agent)));
    }
    (brain, team)
}

#[test]
fn each_null_pointer_is_an_error_that_names_it() {
    let ((brain, [agent, ..]), word, numbers) = (team(), c"sight".as_ptr(), [0.0; 5]);
    let (mut recorder, numbers, mut room) = (null_mut(), numbers.as_ptr(), [0_u64; 10]);
    let out = room.as_mut_ptr();
    macro_rules! refused {
        ($($name:literal: $($call:expr),+;)+) => {$($(
            assert_eq!(unsafe { $call }, SparrerResult::SparrerError, stringify!($call));
            assert_eq!(error(), concat!("`", $name, "` is a null pointer"), stringify!($call));
        )+)+};
    }
    ok(unsafe { sparrer_recorder_new(&mut recorder) });
    refused! {
        "brain": sparrer_brain_load(word.cast(), 1, null_mut()), sparrer_brain_check_layout(null(), word), sparrer_brain_period(null(), out.cast()),
            sparrer_brain_name(null(), 0, 0, out.cast()), sparrer_brain_signature(null(), word, out), sparrer_agent_set_brain(agent, null()),
            sparrer_agent_new(null(), 0, 0, word, out.cast()), sparrer_agent_restore(null(), word.cast(), 1, out.cast());
        "agent": sparrer_agent_new(brain, 0, 0, word, null_mut()), sparrer_agent_restore(brain, word.cast(), 1, null_mut()),
            sparrer_agent_update(null_mut(), numbers, 5, out.cast()), sparrer_agent_report(null_mut(), 0, 0), sparrer_agent_retire(null_mut()),
            sparrer_agent_set_clock(null_mut(), 0), sparrer_agent_set_tactic(null_mut(), word), sparrer_agent_set_param(null_mut(), word, 1.0),
            sparrer_agent_param(null(), word, out.cast()), sparrer_agent_set_brain(null_mut(), brain), sparrer_agent_save(null_mut(), out.cast()),
            sparrer_agent_imagine(null_mut(), 0, 0, numbers, 5, out.cast()), sparrer_agent_report_imagined(null_mut(), 0, 0, 0),
            sparrer_agent_orders(null_mut(), out.cast()), sparrer_agent_hear(null_mut(), out.cast()), sparrer_agent_goal(null(), out.cast()),
            sparrer_agent_scores(null_mut(), out.cast()), sparrer_agent_set_tracing(null_mut(), true), sparrer_agent_trace(null_mut(), out.cast()),
            sparrer_recorder_add(recorder, null());
        "recorder": sparrer_recorder_new(null_mut()), sparrer_recorder_add(null_mut(), agent), sparrer_recorder_event(null_mut(), word, 0, 0),
            sparrer_recorder_entity(null_mut(), 0, word, word, 0.0, 0.0, 0.0), sparrer_recorder_mark(null_mut(), 0, numbers, 2, word),
            sparrer_recorder_end_frame(null_mut(), 0.0), sparrer_recorder_text(null_mut(), out.cast());
        "bytes": sparrer_brain_load(null(), 1, out.cast());
        "layout": sparrer_brain_check_layout(brain, null());
        "period": sparrer_brain_period(brain, null_mut());
        "name": sparrer_brain_name(brain, 0, 0, null_mut()), sparrer_agent_set_tactic(agent, null()), sparrer_agent_set_param(agent, null(), 1.0),
            sparrer_agent_param(agent, null(), out.cast());
        "order": sparrer_brain_signature(brain, null(), out), sparrer_agent_hear(agent, null());
        "signature": sparrer_brain_signature(brain, word, null_mut());
        "side": sparrer_agent_new(brain, 0, 0, null(), out.cast()), sparrer_recorder_entity(recorder, 0, word, null(), 0.0, 0.0, 0.0);
        "senses": sparrer_agent_update(agent, null(), 5, out.cast()), sparrer_agent_imagine(agent, 0, 0, null(), 5, out.cast());
        "commands": sparrer_agent_update(agent, numbers, 5, null_mut()), sparrer_agent_imagine(agent, 0, 0, numbers, 5, null_mut());
        "value": sparrer_agent_param(agent, word, null_mut());
        "saved": sparrer_agent_save(agent, null_mut()), sparrer_agent_restore(brain, null(), 1, out.cast());
        "orders": sparrer_agent_orders(agent, null_mut());
        "goal": sparrer_agent_goal(agent, null_mut());
        "scores": sparrer_agent_scores(agent, null_mut());
        "trace": sparrer_agent_trace(agent, null_mut());
        "team": sparrer_deliver(null_mut(), 1);
        "a member of the team": sparrer_deliver([agent, null_mut()].as_mut_ptr(), 2);
        "shape": sparrer_recorder_entity(recorder, 0, null(), word, 0.0, 0.0, 0.0);
        "numbers": sparrer_recorder_mark(recorder, 0, null(), 2, word);
        "label": sparrer_recorder_mark(recorder, 0, numbers, 2, null());
        "kind": sparrer_recorder_event(recorder, null(), 0, 0);
        "jsonl": sparrer_recorder_text(recorder, null_mut());
    }
    unsafe {
        sparrer_brain_free(null_mut());
        sparrer_agent_free(null_mut());
        sparrer_recorder_free(null_mut());
    }
}

#[test]
fn numbers_that_stand_for_nothing_are_errors() {
    let ((brain, [agent, ..]), numbers) = (team(), [0.0; 6]);
    let refused = |result, words: &str| {
        assert!(result == SparrerResult::SparrerError && error().contains(words), "{}", error())
    };
    unsafe {
        let (mut commands, mut recorder) = (zeroed(), null_mut());
        ok(sparrer_recorder_new(&mut recorder));
        refused(sparrer_agent_update(agent, numbers.as_ptr(), 6, &mut commands), "6 numbers");
        refused(sparrer_agent_update(agent, numbers.as_ptr(), usize::MAX, &mut commands), "cannot have");
        refused(sparrer_agent_update(agent, numbers.as_ptr().byte_add(1), 5, &mut commands), "not aligned");
        refused(sparrer_agent_report(agent, 0, 3), "no SparrerStatus");
        refused(sparrer_agent_hear(agent, &SparrerOrder { to: 3, ..zeroed() }), "no SparrerAudience");
        refused(sparrer_agent_set_tactic(agent, c"\xff".as_ptr()), "not UTF-8");
        refused(sparrer_brain_name(brain, 7, 0, &mut null()), "no SparrerNamed");
        refused(
            sparrer_recorder_mark(recorder, SPARRER_LINE, numbers.as_ptr(), 3, c"".as_ptr()),
            "3 numbers",
        );
        refused(
            sparrer_recorder_entity(recorder, 0, c"".as_ptr(), c"".as_ptr(), f64::NAN, 0.0, 0.0),
            "finite",
        );
        refused(sparrer_recorder_add(recorder, agent), "tracing");
        refused(sparrer_recorder_text(recorder, &mut null()), "needs an agent");
        ok(sparrer_recorder_end_frame(recorder, 1.0));
        refused(sparrer_recorder_end_frame(recorder, 1.0), "later");
    }
}

/// A team's updates, with lists that come and go, commands that end, and orders. Gives the goals that ran, a bit each.
fn play(team: &mut [*mut SparrerAgent; 3], updates: std::ops::Range<u64>) -> u32 {
    let mut goals = 0;
    for update in updates {
        for (seat, &agent) in (0..).zip(&*team) {
            let draw = |purpose: u64, pace: u64| {
                sparrer_runtime::Seed(seat).at(purpose).at(update / pace).fraction()
            };
            let (count, range) = ((3.0 * draw(1, 9)).floor(), |id| 1.0 + 20.0 * draw(id, 4));
            let senses = [draw(0, 5), 9.0, 1.0, 1.0, count, 2.0, range(2), 0.0, 1.0, range(3), 1.0];
            unsafe {
                let (mut commands, mut goal): (SparrerCommands, SparrerScore) = zeroed();
                ok(sparrer_agent_update(agent, senses.as_ptr(), 5 + 3 * count as usize, &mut commands));
                (0..commands.count)
                    .for_each(|index| ok(sparrer_agent_report(agent, index, (2.4 * draw(4, 1)) as u32)));
                ok(sparrer_agent_goal(agent, &mut goal));
                ok(sparrer_agent_scores(agent, &mut zeroed()));
                ok(sparrer_agent_orders(agent, &mut zeroed()));
                ok(sparrer_agent_set_param(agent, c"sight".as_ptr(), 9.0 + draw(5, 1)));
                goals |= 1_u32.checked_shl(goal.goal).unwrap_or(0);
            }
        }
        ok(unsafe { sparrer_deliver(team.as_mut_ptr(), team.len()) });
    }
    goals
}

#[test]
fn a_warm_update_allocates_nothing_on_any_thread() {
    let (brain, mut team) = team();
    unsafe { sparrer_brain_free(brain) };
    ok(unsafe { sparrer_agent_set_tactic(team[1], c"keen".as_ptr()) });
    play(&mut team, 0..2000);
    let addresses = team.map(|agent| agent as usize);
    let counted = move || {
        let (mut team, before) = (addresses.map(|address| address as *mut SparrerAgent), ALLOCATIONS.get());
        assert_eq!(play(&mut team, 2000..12_000), 0b11111);
        assert_eq!(ALLOCATIONS.get(), before);
        ok(unsafe { sparrer_agent_set_tracing(team[0], true) });
        play(&mut team, 0..1);
        assert_ne!(ALLOCATIONS.get(), before, "a trace allocates, so the count must see that");
    };
    std::thread::spawn(counted).join().unwrap();
}
