//! Flies one side in a DIS exercise, in real time. The world takes in what was heard at each update, and runs that update's
//! ticks at once; what the others need of each tick is then sent when its time comes.

mod feed;
mod network;
mod session;
mod tally;

pub use feed::Feed;
pub use network::{Addresses, Network};
pub use session::{Ended, Session};
pub use tally::Tally;
