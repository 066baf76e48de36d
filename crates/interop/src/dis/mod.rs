//! DIS, versions 6 and 7. `dis-rs` reads and writes single PDUs; the framing, the checks and the bookkeeping are ours.
//! Nothing here touches a socket or a clock.

mod capture;
mod codec;
mod detonation;
mod emissions;
mod framing;
mod heard;
mod inbox;
mod outbox;
mod pdu;
mod settings;

pub use capture::CaptureRules;
pub(crate) use capture::read_capture;
pub use codec::encode;
pub use framing::{Dropped, Received, unpack};
pub use inbox::{Inbox, Order};
pub use outbox::Outbox;
pub use pdu::{
    Beam, Burst, Control, Emission, EntityId, EntityState, EntityType, Pdu, StateUpdate, Timestamp,
};
pub use settings::{Identity, Settings};
