mod basics;
mod editing;
mod errors;
mod format;
mod functions;
mod uses;

use sparrer_lang::{Brain, Diagnostic, Role};
use std::sync::Arc;

fn scout() -> Arc<Role> {
    Arc::new(Role::new(serde_json::from_str(include_str!("../scout.json")).unwrap()).unwrap())
}

fn load(body: &str) -> Result<Brain, Vec<Diagnostic>> {
    Brain::load(&format!("role scout\n{body}"), &[scout()])
}

/// With a = 2, b = NaN, self.x = 30 m, and an unknown base.
fn value_after(declarations: &str, expression: &str) -> f64 {
    let brain = load(&format!("{declarations}\nlet result = {expression}\ndo say(1)")).unwrap();
    let readings = [0.0, 1.0, 0.5, 2.0, f64::NAN, 30.0, 0.0, f64::NAN, 0.0, f64::NAN];
    brain.eval(&brain.lets.last().unwrap().code, &readings)
}

fn config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// It has every kind of declaration, step and expression.
const EVERYTHING: &str = "role scout

param reach = evolve(30 m) in -1 m .. 2 km # how far it looks
tactic bold { reach = 50 m }
order warn(of: thing, level: number)
let near(t: thing) = curve(t.range, 0 m: 1, reach: -0.5)
let closest = argmin(t.range for t in things when not (t == base))
# It counts its visits.
memory visits = 0
memory peak = 0 next max(peak, -a)

task call_on(t: thing) { visit(t); set visits = visits + 1 }

goal work for t in things {
    when (count(u for u in things when u.range < t.range) < 2
        and any(w.level > 1 for w in warn))
    desire evolve(near(t))
    resume
    do phases {
        probe {
            when a > 1 goto commit
            first { within 20 s { call_on(t) }; send warn(closest, -1) to team }
        }
        commit {
            if (a > 2) and b > 1 {
                say(a - 1)
            } else if closest.known { visit(closest) } else { goto probe }
        }
    }
}
";
