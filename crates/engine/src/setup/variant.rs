//! A start's setup with a few things changed. Its settings say so too, so its recording sets the same run up again.

use super::Setup;

use sparrer_files::{Document, Result, Source};

impl Setup {
    /// With some of the world's own settings changed, which must leave the seats as they are.
    pub fn with_settings(&self, settings: &[(String, toml::Value)]) -> Result<Setup> {
        let source = Source::named(&self.name, &self.portable);
        let (mut scenario, mut resolved) = (Document::parse(&source)?, self.resolved.clone());
        for (key, value) in settings {
            [&mut scenario, &mut resolved]
                .into_iter()
                .for_each(|document| document.set(key, value.clone(), &source));
        }
        let (Setup { scenario, portable, .. }, _) = Setup::with_no_seats(&scenario)?;
        Ok(Setup { scenario, portable, resolved, ..self.clone() })
    }

    /// A side's seats take this tactic and these params, as far as their brains can. A value is as a file writes it.
    pub fn tune(&mut self, side: usize, tactic: Option<&str>, params: &[(String, String)]) {
        for seat in self.seats.iter_mut().filter(|seat| seat.side == side) {
            let mut set = |key: &str, value: &str| {
                self.resolved.set(&format!("{}.{key}", seat.name), value.into(), &seat.source)
            };
            if let Some(tactic) = tactic.filter(|tactic| seat.brain.params_for(tactic).is_ok()) {
                set("tactic", tactic);
                seat.tactic = tactic.into();
            }
            for (name, value) in params {
                let Ok(param) = seat.brain.read_param(name, value) else { continue };
                set(&format!("param.{name}"), value);
                seat.params.push(param);
            }
        }
    }
}
