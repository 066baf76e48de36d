//! An export, and the brain that is loaded from it. It holds the brain's text, which every later release reads.

use super::layout::Layout;
use super::{Error, Result, sealed};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sparrer_lang::{Diagnostic, Others, Role, RoleTable, line_and_column, suggest};
use std::sync::Arc;

const KIND: &str = "brain";

#[derive(Serialize, Deserialize)]
struct Export {
    name: String,
    /// With a copy of each file that it uses.
    text: String,
    role: RoleTable,
    /// Only where the role lets a brain have a model.
    minds: Option<Minded>,
    /// What its recordings are drawn on. The runtime only hands it on, from the file.
    #[serde(skip_deserializing)]
    backdrop: Value,
}

/// The list of the things that have minds, and their field that takes the predicted goal.
#[derive(Serialize, Deserialize)]
struct Minded {
    list: usize,
    intent: usize,
}

pub(super) struct Loaded {
    pub name: String,
    /// All of the export.
    pub file: Value,
    pub checked: Arc<sparrer_lang::Brain>,
    pub layout: Layout,
}

/// A loaded brain. It never changes, and a clone is only another handle to it.
#[derive(Clone)]
pub struct Brain(pub(super) Arc<Loaded>);

/// The things of a brain that have names.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Named {
    /// Each number of the senses that comes before the lists. A thing's id has the thing's name.
    Sensors,
    Lists,
    Actions,
    Goals,
    Params,
    Tactics,
    Orders,
}

impl Export {
    fn role(&self) -> Result<Role> {
        let role =
            Role::new(self.role.clone()).map_err(|cause| Error::new(format!("in its role, {cause}")))?;
        let Some(Minded { list, intent }) = self.minds else { return Ok(role) };
        let kind = role.lists.get(list).map(|(_, kind)| &role.kinds[usize::from(*kind)]);
        kind.and_then(|kind| kind.fields.get(intent))
            .ok_or_else(|| Error::new("its `minds` do not fit its role"))?;
        Ok(Role { others: Some(Others { list, intent, imagination: || Box::new(()) }), ..role })
    }

    fn fault(&self, error: Diagnostic) -> Error {
        let (line, column) = line_and_column(&self.text, error.span().unwrap_or_default().start);
        Error::new(format!("{}:{line}:{column}: {}", self.name, Error::of(error)))
    }
}

impl Brain {
    /// From the bytes of a file that `sparrer export` wrote.
    pub fn load(export: &[u8]) -> Result<Brain> {
        let file = sealed::open(KIND, "an exported brain", export)?;
        let export: Export = sealed::read(&file)?;
        let checked = sparrer_lang::Brain::load(&export.text, &[Arc::new(export.role()?)])
            .map_err(|mut all| export.fault(all.swap_remove(0)))?;
        checked.check_runnable().map_err(|error| export.fault(error))?;
        // Compiled now, so that no update has to wait for that.
        checked.plan();
        checked.model.iter().for_each(|model| _ = model.brain.plan());
        let layout = Layout::of(&checked.role);
        Ok(Brain(Arc::new(Loaded { name: export.name, file, checked: Arc::new(checked), layout })))
    }

    /// The time between two updates of an agent, in the role's base unit.
    pub fn period(&self) -> f64 {
        self.0.checked.role.table.period
    }

    /// In the order of their indices.
    pub fn names(&self, of: Named) -> Vec<&str> {
        let Loaded { checked: brain, layout, .. } = &*self.0;
        match of {
            Named::Sensors => layout.sensors.iter().map(String::as_str).collect(),
            Named::Lists => brain.role.lists.iter().map(|list| &*list.0).collect(),
            Named::Actions => brain.role.actions.iter().map(|action| &*action.name).collect(),
            Named::Goals => brain.goals.iter().map(|goal| &*goal.name).collect(),
            Named::Params => brain.params.iter().map(|param| &*param.name).collect(),
            Named::Tactics => brain.tactic_names().collect(),
            Named::Orders => brain.orders().iter().map(|order| &*order.name).collect(),
        }
    }

    /// The [signature](super::Order::signature) of one of its orders.
    pub fn signature(&self, order: &str) -> Result<u64> {
        let brain = &self.0.checked;
        let index = brain.orders().iter().position(|known| known.name == order).ok_or_else(|| {
            Error::new(format!(
                "this brain has no order `{order}`; {}",
                suggest(order, self.names(Named::Orders))
            ))
        })?;
        Ok(brain.plan().signatures[index])
    }

    /// Stands for the order, names and types of its role's senses and actions.
    pub fn layout(&self) -> &str {
        &self.0.layout.digest
    }

    /// Refuses a brain that has other senses or actions than the typed names were written for.
    pub fn check_layout(&self, layout: &str) -> Result<()> {
        let refusal = || {
            let name = &self.0.name;
            Error::new(format!(
                "{name} has other senses or actions than the game was built for; export both again"
            ))
        };
        (self.layout() == layout).then_some(()).ok_or_else(refusal)
    }
}

#[doc(hidden)]
impl Brain {
    /// It is loaded as a game will load it.
    pub fn of(name: &str, brain: &sparrer_lang::Brain, backdrop: Value) -> Result<Brain> {
        let minds = brain.role.others.map(|Others { list, intent, .. }| Minded { list, intent });
        let (text, role) = (brain.text.to_string(), brain.role.table.clone());
        let export = sealed::json(&Export { name: name.into(), text, role, minds, backdrop });
        Brain::load(sealed::seal(KIND, &export).as_bytes())
    }

    pub fn to_export(&self) -> String {
        format!("{:#}\n", self.0.file)
    }

    pub fn checked(&self) -> &sparrer_lang::Brain {
        &self.0.checked
    }
}

impl std::fmt::Debug for Brain {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Brain").field(&self.0.name).finish()
    }
}
