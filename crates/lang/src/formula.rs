//! An expression of the brain language over named numbers, such as a fitness over an episode's metrics.

use crate::table::{RoleTable, SensorRow, UnitRow};
use crate::{Brain, Code, Diagnostic, Role, check};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Formula {
    context: Brain,
    code: Code,
}

impl Formula {
    /// The names are plain numbers in base units, so a unit of `role` only scales its number.
    pub fn parse(text: &str, names: &[String], role: &Role) -> Result<Formula, Diagnostic> {
        let table = RoleTable {
            format: RoleTable::FORMAT,
            name: "formula".into(),
            period: 1.0,
            units: role
                .table
                .units
                .iter()
                .map(|unit| UnitRow::new(&unit.name, "number", unit.scale))
                .collect(),
            sensors: names.iter().map(|name| SensorRow::new(name, "number", None, "")).collect(),
            ..RoleTable::default()
        };
        let role = Arc::new(Role::resolve(table, &[]).map_err(Diagnostic::new)?);
        let code = check::formula(text, &role)?;
        Ok(Formula { context: Brain::empty(text, role), code })
    }

    pub fn text(&self) -> &str {
        &self.context.text
    }

    /// The values come in the order of the names.
    pub fn value(&self, values: &[f64]) -> f64 {
        self.context.eval(&self.code, values)
    }
}
