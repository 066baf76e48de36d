//! The hunt's sides, and the start of one from a seed.

use crate::herd::Herd;
use crate::kernel::Kernel;
use crate::maps;
use crate::path::VectorPath;
use crate::role::{sheep_role, wolf_role};
use crate::settings::{Settings, Start};
use crate::world::{Hunt, Wolf};
use rand::RngExt;
use sparrer_files::{Document, Error};
use sparrer_lang::{Role, angle};
use sparrer_world::stats::Bounds;
use sparrer_world::{
    ActionMap, BadSetting, Command, Insights, Metric, Seed, Sharing, Side, Simulator, Stream, Summary,
};
use std::f64::consts::PI;
use std::sync::Arc;

pub fn roles() -> Vec<(String, Arc<Role>)> {
    vec![("wolf".into(), wolf_role()), ("sheep".into(), sheep_role())]
}

pub fn simulator(
    settings: &mut Settings,
    document: &Document,
    cast: &Document,
    warnings: &mut Vec<String>,
) -> sparrer_files::Result<Simulator> {
    // The start of some keys, whether they have an effect, and what gives them one.
    let needs = [
        ("wolf.start_", settings.wolf.start == Start::Fixed, "`wolf.start=fixed`"),
        ("sheep.corner_", settings.sheep.avoid_corners, "`sheep.avoid_corners=true`"),
        ("sheep.packed_spacing", settings.sheep.scatter, "`sheep.scatter=true`"),
        ("sheep.scatter_ticks", settings.sheep.scatter, "`sheep.scatter=true`"),
    ];
    let lacking = |key: &str| Some(needs.iter().find(|need| key.starts_with(need.0) && !need.1)?.2.into());
    warnings.extend(document.idle_overrides(lacking));
    let path = VectorPath::chosen().map_err(Error::new)?;
    let hunt = HuntScenario::new(settings.clone(), path).map_err(|bad| document.refuse(bad))?;
    Ok(if cast.get("sheep").is_some() { hunt.with_seated_sheep() } else { hunt }.simulator())
}

pub struct HuntScenario {
    settings: Arc<Settings>,
    kernel: Arc<Kernel>,
    sides: [Side; 2],
}

impl HuntScenario {
    pub fn new(settings: Settings, path: VectorPath) -> Result<Self, BadSetting> {
        if settings.sheep.start_square > settings.board.width.min(settings.board.height) {
            let message = format!("a square of {} does not fit on the board", settings.sheep.start_square);
            return Err(BadSetting { key: "sheep.start_square".into(), message });
        }
        let wolf = Side {
            default_brain: "chaser",
            metric: "ticks".into(),
            higher_is_better: false,
            ..Side::new("wolf", wolf_role(), 0..1)
        };
        let sheep =
            Side { default_brain: "flock", metric: "ticks".into(), ..Side::new("sheep", sheep_role(), 1..1) };
        let kernel = Arc::new(Kernel::new(&settings, path));
        Ok(HuntScenario { settings: Arc::new(settings), kernel, sides: [wolf, sheep] })
    }

    /// Gives each sheep a seat. Without one, the paper's equations move it.
    pub fn with_seated_sheep(mut self) -> Self {
        self.sides[1].seats = 1..1 + self.settings.sheep.count;
        self
    }

    fn place_wolf(&self, seed: Seed) -> Wolf {
        let Settings { wolf, board, .. } = &*self.settings;
        if wolf.start == Start::Fixed {
            return Wolf {
                x: wolf.start_x,
                y: wolf.start_y,
                heading: angle::norm(wolf.start_heading),
                aim: None,
            };
        }
        let mut rng = seed.derive("wolf").rng();
        let [x, y, heading] = [board.width, board.height, 2.0 * PI].map(|size| size * rng.random::<f64>());
        Wolf { x, y, heading: heading - PI, aim: None }
    }

    fn place_herd(&self, seed: Seed) -> Herd {
        let Settings { sheep, board, .. } = &*self.settings;
        let seed = if sheep.start == Start::Fixed { Seed(sheep.start_seed.into()) } else { seed };
        let mut rng = seed.derive("herd").rng();
        let mut along = |size: f64| (size / 2.0 + sheep.start_square * (rng.random::<f64>() - 0.5)) as f32;
        Herd::new(
            &(0..sheep.count)
                .map(|_| [along(board.width), along(board.height), 0.0, 0.0])
                .collect::<Vec<_>>(),
        )
    }

    pub fn simulator(self) -> Simulator {
        let (scenario, herd) = (Arc::new(self), |count| Bounds::up_to(count as f64));
        let HuntScenario { settings, sides, .. } = &*scenario;
        let starter = scenario.clone();
        Simulator {
            sides: sides.to_vec(),
            is_open_to_missions: true,
            own_metrics: vec![
                Metric::new("ticks", "the number of steps that the hunt took", Bounds::NOT_NEGATIVE),
                Metric::new("sheep_left", "the number of sheep alive at the end", herd(settings.sheep.count)),
                Metric::new("mean_range", "the wolf's mean distance from the herd", Bounds::NOT_NEGATIVE),
                Metric::new(
                    "sheep_caught",
                    "the number of sheep that the wolf caught",
                    herd(settings.sheep.count),
                ),
            ],
            counts_ticks: false,
            tick_limit: settings.tick_limit,
            backdrop: crate::backdrop::of(settings),
            insights: scenario.clone(),
            ..Simulator::of(move |seed| Ok(starter.start(Seed(seed))))
        }
    }

    fn start(&self, seed: Seed) -> Hunt {
        let (wolf, herd) = (self.place_wolf(seed), self.place_herd(seed));
        Hunt::new(self.settings.clone(), self.kernel.clone(), wolf, herd, self.sides[1].seats.len())
    }
}

impl Insights for HuntScenario {
    fn maps(&self, side: usize) -> Vec<ActionMap> {
        if side == 0 { maps::of_wolf(&self.settings) } else { maps::of_sheep() }
    }

    fn real_action(&self, side: usize, readings: &[f64], command: &Command) -> Option<&'static str> {
        if side == 0 { maps::turn(&self.settings.wolf, readings, command) } else { None }
    }

    fn reward(&self, side: usize) -> Option<String> {
        (side == 0).then(|| "-sheep_left - 0.01 * ticks".into())
    }

    fn summary(&self, _: usize, metric: &dyn Fn(&str) -> f64) -> Option<Summary> {
        let (ticks, left) = (metric("ticks"), metric("sheep_left"));
        let title = if left == 0.0 {
            format!("All caught in {ticks} ticks")
        } else {
            format!("{left} sheep got away")
        };
        Some(Summary {
            title,
            reason: None,
            figures: vec![("ticks".into(), ticks), ("sheep left".into(), left)],
        })
    }

    fn sharing(&self) -> Option<Sharing> {
        let wolf = self.settings.wolf;
        let turn = move |readings: &[f64], steer: &Command| {
            (wolf.turn_toward(readings[maps::HEADING], steer.arguments[0]) + 1) as u8
        };
        self.sides[1].seats.is_empty().then(|| Sharing {
            effect: Box::new(turn),
            reads: 1 << maps::HEADING,
            arguments: 1,
            world_bytes: size_of::<Hunt>() + Herd::bytes(self.settings.sheep.count),
        })
    }
}
