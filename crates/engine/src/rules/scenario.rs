//! A scenario whose worlds each have a referee, and whose metrics are joined by each side's breaches and success.

use super::outside::{Outside, first_read};
use super::referee::Referee;
use super::{BREACHES, Book, Brief, Occasion, SUCCESS, read};
use sparrer_files::{Document, Result};
use sparrer_lang::Formula;
use sparrer_world::stats::Bounds;
use sparrer_world::{ActionMap, Backdrop, Command, Metric, Scenario, Seed, Senses, Sharing, Side, World};
use std::sync::Arc;

struct Refereed {
    scenario: Arc<dyn Scenario>,
    metrics: Vec<Metric>,
    book: Arc<Book>,
}

/// The scenario itself, if nothing is asked of any side. `settings` are the world's own.
pub fn refereed(
    scenario: Arc<dyn Scenario>,
    asked: &Document,
    settings: &Document,
    warnings: &mut Vec<String>,
) -> Result<Arc<dyn Scenario>> {
    if asked.table.is_empty() {
        return Ok(scenario);
    }
    let (mut sides, mut metrics, mut briefs) = (scenario.sides().to_vec(), scenario.metrics(), Vec::new());
    let add = |metrics: &mut Vec<Metric>, metric: Metric, key: String| {
        if metrics.iter().any(|known| known.name == metric.name) {
            return Err(asked.error(&key, format!("this world has a metric `{}` of its own", metric.name)));
        }
        metrics.push(metric);
        Ok(())
    };
    let mut outside = Outside::of(settings, &sides);
    for (index, side) in sides.iter().enumerate() {
        let mut rules = read::rules(asked, side)?;
        if let Some(outside) = outside.as_mut().filter(|outside| outside.side == index) {
            rules = outside.judgeable(rules, side, warnings);
        }
        if !rules.is_empty() {
            let meaning = format!("how often {} broke its rules", side.name);
            let metric = Metric::new(format!("{}.{BREACHES}", side.name), meaning, Bounds::NOT_NEGATIVE);
            add(&mut metrics, metric, format!("{}.rules", side.name))?;
        }
        briefs.push(Brief { rules, measure: None });
    }
    let measurable: Vec<String> = metrics.iter().map(|metric| metric.name.clone()).collect();
    let unheard = outside.as_ref().map_or(Vec::new(), |outside| outside.unheard(&sides[outside.side]));
    let absent = unheard.iter().filter(|name| !measurable.contains(name));
    let named: Vec<String> = measurable.iter().chain(absent).cloned().collect();
    for (side, brief) in sides.iter_mut().zip(&mut briefs) {
        let Some(measure) = read::measure(asked, side, &named)? else { continue };
        match first_read(&measure, &unheard, &named, &side.role) {
            None => brief.measure = read::measure(asked, side, &measurable)?,
            Some(metric) => {
                let message = format!(
                    "cannot be judged, because `{metric}` is not known of a side that is flown elsewhere"
                );
                if !side.seats.is_empty() {
                    return Err(
                        asked.error(&format!("{}.measure", side.name), format!("this measure {message}"))
                    );
                }
                warnings.push(format!("{}'s measure (`{}`) {message}", side.name, measure.text()));
            }
        }
        if let Some(measure) = &brief.measure {
            (side.metric, side.higher_is_better) = (format!("{}.{SUCCESS}", side.name), true);
            // Only a condition can be negated.
            let is_condition =
                Formula::parse(&format!("not ({})", measure.text()), &measurable, &side.role).is_ok();
            let bounds = if is_condition { Bounds::SHARE } else { Bounds::NONE };
            let metric = Metric::new(&side.metric, format!("`{}`", measure.text()), bounds);
            add(&mut metrics, metric, format!("{}.measure", side.name))?;
        }
    }
    let book = Arc::new(Book { sides, briefs, own_metrics: scenario.metrics().len(), outside });
    Ok(Arc::new(Refereed { scenario, metrics, book }))
}

// A method that is added to the trait with a default must be passed on here too.
#[deny(clippy::missing_trait_methods)]
impl Scenario for Refereed {
    fn sides(&self) -> &[Side] {
        &self.book.sides
    }

    fn metrics(&self) -> Vec<Metric> {
        self.metrics.clone()
    }

    fn start(&self, seed: Seed) -> Box<dyn World> {
        Box::new(Referee::new(self.scenario.start(seed), self.book.clone(), self.tick_length()))
    }

    fn tick_length(&self) -> f64 {
        self.scenario.tick_length()
    }

    fn tick_limit(&self) -> u64 {
        self.scenario.tick_limit()
    }

    fn order_delay(&self) -> f64 {
        self.scenario.order_delay()
    }

    fn backdrop(&self) -> Backdrop {
        self.scenario.backdrop()
    }

    fn head_on(&self, side: usize, contacts: usize, range: f64) -> Option<Senses> {
        self.scenario.head_on(side, contacts, range)
    }

    fn maps(&self, side: usize) -> Vec<ActionMap> {
        self.scenario.maps(side)
    }

    /// Two decisions with one effect on the world can still differ before a rule on their arguments.
    fn sharing(&self) -> Option<Sharing> {
        let mut rules = self.book.briefs.iter().flat_map(|brief| &brief.rules);
        self.scenario.sharing().filter(|_| rules.all(|rule| !matches!(rule.occasion, Occasion::On(_))))
    }

    fn real_action(&self, side: usize, readings: &[f64], command: &Command) -> Option<&'static str> {
        self.scenario.real_action(side, readings, command)
    }
}
