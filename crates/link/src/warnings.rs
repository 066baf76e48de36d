//! What a link's threads find amiss, each thing once. The session passes it on as it comes, and the result holds it all.

use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Default)]
pub struct Warnings(Arc<Mutex<Vec<String>>>);

impl Warnings {
    pub fn add(&self, warning: impl Into<String>) {
        let (mut all, warning) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), warning.into());
        if !all.contains(&warning) {
            all.push(warning);
        }
    }

    /// Without so many of the first.
    pub fn after(&self, count: usize) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)[count..].to_vec()
    }
}
