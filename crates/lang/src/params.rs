//! The values that a brain's params take: under a tactic, or from a text that a user gives.

use crate::{Brain, Diagnostic, Node, Role, check, suggest};

impl Brain {
    pub fn tactic_names(&self) -> impl Iterator<Item = &str> {
        [Self::NEUTRAL].into_iter().chain(self.tactics.iter().map(|tactic| tactic.name.as_str()))
    }

    /// Every param's value under a tactic.
    pub fn params_for(&self, tactic: &str) -> Result<Vec<f64>, Diagnostic> {
        let mut values: Vec<f64> = self.params.iter().map(|param| self.constant(&param.value)).collect();
        match self.tactics.iter().find(|known| known.name == tactic) {
            Some(tactic) => {
                tactic.values.iter().for_each(|(index, code)| values[*index] = self.constant(code))
            }
            None if tactic == Self::NEUTRAL => {}
            None => {
                let error = Diagnostic::new(format!("this brain has no tactic `{tactic}`"));
                return Err(error.help(suggest(tactic, self.tactic_names())));
            }
        }
        Ok(values)
    }

    pub fn param_index(&self, name: &str) -> Result<usize, Diagnostic> {
        self.params.iter().position(|param| param.name == name).ok_or_else(|| {
            let known = self.params.iter().map(|param| param.name.as_str());
            Diagnostic::new(format!("this brain has no param `{name}`")).help(suggest(name, known))
        })
    }

    /// A param's index, and the value that `text` gives it. A bare number is in the param's own unit.
    pub fn read_param(&self, name: &str, text: &str) -> Result<(usize, f64), Diagnostic> {
        let index = self.param_index(name)?;
        let param = &self.params[index];
        let (code, ty) = check::constant(text, &self.role)?;
        let unit = &self.role.units[usize::from(param.unit)];
        let value = match *code {
            [Node::Literal { number, unit: Role::NO_UNIT }] if unit.ty == param.ty => number * unit.scale,
            _ if ty == param.ty => self.constant(&code),
            _ => {
                let (wanted, found) = (self.a_type(param.ty), self.a_type(ty));
                return Err(Diagnostic::new(format!("`{name}` is {wanted}, but `{text}` is {found}")));
            }
        };
        self.check_range(param, value).map_err(Diagnostic::new)?;
        Ok((index, value))
    }
}
