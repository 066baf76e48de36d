//! Loading a brain, and asking for its names.

use crate::SparrerResult;
use crate::boundary::{answer, array, c_text, guarded, hand_over, shared, take_back, text};
use sparrer_runtime::game::{Brain, Error, Named};
use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

/// A loaded brain, which any number of agents share.
pub struct SparrerBrain {
    pub(crate) brain: Brain,
    /// For each [`SparrerNamed`].
    names: [Vec<CString>; NAMED.len()],
}

/// The things of a brain that have names.
pub type SparrerNamed = u32;
/// Each number of the senses that comes before the lists. A thing's id has the thing's name.
pub const SPARRER_SENSORS: SparrerNamed = 0;
pub const SPARRER_LISTS: SparrerNamed = 1;
pub const SPARRER_ACTIONS: SparrerNamed = 2;
pub const SPARRER_GOALS: SparrerNamed = 3;
pub const SPARRER_PARAMS: SparrerNamed = 4;
pub const SPARRER_TACTICS: SparrerNamed = 5;
pub const SPARRER_ORDERS: SparrerNamed = 6;
const NAMED: [Named; 7] = [
    Named::Sensors,
    Named::Lists,
    Named::Actions,
    Named::Goals,
    Named::Params,
    Named::Tactics,
    Named::Orders,
];

/// Loads the bytes of a file that `sparrer export` wrote. They are not needed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_brain_load(
    bytes: *const c_void,
    size: usize,
    brain: *mut *mut SparrerBrain,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(brain, "brain", null_mut())?;
        let brain = Brain::load(array(bytes.cast(), size, "bytes")?)?;
        let names = NAMED.map(|of| brain.names(of).into_iter().map(c_text).collect());
        *out = hand_over(SparrerBrain { brain, names });
        Ok(())
    })
}

/// Its agents go on without it. Null is let be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_brain_free(brain: *mut SparrerBrain) {
    unsafe { take_back(brain) }
}

/// Refuses a brain that has other senses or actions than the typed names with this layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_brain_check_layout(
    brain: *const SparrerBrain,
    layout: *const c_char,
) -> SparrerResult {
    guarded(|| unsafe { shared(brain, "brain")?.brain.check_layout(text(layout, "layout")?) })
}

/// The time between two updates of an agent, in the role's base unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_brain_period(brain: *const SparrerBrain, period: *mut f64) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(period, "period", f64::NAN)?;
        shared(brain, "brain").map(|it| *out = it.brain.period())
    })
}

/// The name with this index, or null past the last. It lasts as long as the brain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_brain_name(
    brain: *const SparrerBrain,
    of: SparrerNamed,
    index: u32,
    name: *mut *const c_char,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(name, "name", null())?;
        let names = shared(brain, "brain")?.names.get(of as usize);
        let names = names.ok_or_else(|| Error::new(format!("{of} is no SparrerNamed")))?;
        *out = names.get(index as usize).map_or(null(), |name| name.as_ptr());
        Ok(())
    })
}

/// The signature of the brain's order with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sparrer_brain_signature(
    brain: *const SparrerBrain,
    order: *const c_char,
    signature: *mut u64,
) -> SparrerResult {
    guarded(|| unsafe {
        let out = answer(signature, "signature", 0)?;
        shared(brain, "brain")?.brain.signature(text(order, "order")?).map(|found| *out = found)
    })
}
