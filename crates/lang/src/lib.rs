//! The brain language: text to checked brain and back, with flat expressions and their evaluator.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

pub mod angle;
mod bounds;
mod brain;
mod check;
mod code;
mod dead_steps;
mod diagnostic;
mod eval;
mod formula;
mod functions;
mod hole;
pub mod limits;
mod link;
mod model;
mod plan;
mod print;
mod retune;
mod rewrite;
mod role;
mod simplify;
mod syntax;
mod table;
mod terms;
mod types;
mod usage;
mod variation;
mod weights;

pub use brain::{Binding, Brain, Goal, Let, ListOf, Memory, Param, Source, Step, StepKind, Tactic, Written};
pub use check::Condition;
pub use code::{Code, Node, depth, subtree};
pub use diagnostic::{Diagnostic, Span, closest, line_and_column, suggest, with_plain_line_breaks};
pub use eval::Routine;
pub use formula::Formula;
pub use functions::{FUNCTIONS, Function, Op};
pub use hole::{Hole, HoleKind, Leaf, Scope};
pub use link::Wanted;
pub use model::{Imagination, Model, Others, Readings};
pub use plan::{GoalPlan, Plan, StepPlan};
pub use role::{Action, Field, Kind, Role, Sensor, Unit};
pub use table::{ActionRow, ArgumentRow, Ends, KindRow, ListRow, RoleTable, SensorRow, UnitRow};
pub use terms::{Term, Values};
pub use types::Type;
pub use usage::{Unread, Usage};
pub use variation::Variation;
