//! A role's table in a JSON file, with which a brain for a user's world is checked although that world is not run.

use super::Source;
use crate::{Error, Result};
use sparrer_lang::{Diagnostic, Role, Span, role_named};
use std::sync::Arc;

impl Source {
    pub fn read_role(self: &Arc<Self>) -> Result<Role> {
        Role::new(self.read_json("this is not a role's table")?).map_err(|message| {
            // The message quotes the name or the type that is wrong.
            let quoted = format!("\"{}\"", message.split('`').nth(1).unwrap_or_default());
            let place = self.text.find(&quoted).map(|at| (Span::new(at, at + quoted.len()), String::new()));
            Error::within(
                self,
                Diagnostic { labels: place.into_iter().collect(), ..Diagnostic::new(message) },
            )
        })
    }

    /// These roles; and, if this brain names another, that of the nearest `NAME.role.json` in its folder or one above it.
    pub fn roles_beside(&self, mut known: Vec<Arc<Role>>) -> Result<Vec<Arc<Role>>> {
        let name = role_named(&self.text).filter(|name| known.iter().all(|role| role.name() != *name));
        let Some((name, own)) = name.zip(self.path.as_deref()) else { return Ok(known) };
        let own = crate::plain_path(own);
        let mut tables = own.ancestors().skip(1).map(|folder| folder.join(format!("{name}.role.json")));
        if let Some(table) = tables.find(|table| table.is_file()) {
            known.push(Arc::new(Source::read(&table)?.read_role()?));
        }
        Ok(known)
    }
}
