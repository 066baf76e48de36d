//! Limits far above real use. They make every load and every update end in good time.

pub const FILE_BYTES: usize = 4 * 1024 * 1024;
/// Brackets and braces inside each other, and lets or tasks that use each other.
pub const NESTING: usize = 256;
/// Nodes in all that a brain runs, counting those of a let or a task at each use.
pub const NODES: usize = 1_000_000;
/// Steps in all goals, counting a task's at each use.
pub const STEPS: usize = 10_000;
/// Params, tactics, lets, memories, orders, tasks and goals together.
pub const DECLARATIONS: usize = 4096;
/// Files that a brain uses, directly or through others.
pub const USED_FILES: usize = 64;
pub const HOLES: usize = 256;
/// Arguments of an action or an order.
pub const ARGUMENTS: usize = 8;
/// Arguments of a let or a task.
pub const LOCALS: usize = 64;
/// Toward [`NODES`], an expression over a list counts as if the list had so many items. So three can lie inside each other.
pub const ITEMS: usize = 32;
/// Of one curve.
pub const POINTS: usize = 64;
/// Those of one file that are reported.
pub const ERRORS: usize = 50;
