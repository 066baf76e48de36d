//! What the editor shows of a mission's text: its settings, the fields that its world gives a group, its map, and its faults.
//! As much as can be read is given, whatever is wrong with the rest.

use serde::Serialize;
use serde_json::{Value, json};
use sparrer_engine::record::backdrop_of;
use sparrer_engine::setup::Setup;
use sparrer_engine::worlds::{WorldKind, world_of};
use sparrer_files::{Document, Error, Source, leaves};
use sparrer_world::{Backdrop, GROUPS, Mark, Seed};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default, Serialize)]
pub struct Plan {
    /// As they are written. `None` if the text is no TOML.
    settings: Option<toml::Table>,
    /// Each has the `key` that its line sets, if there is one.
    faults: Vec<Value>,
    world: Option<World>,
    /// Only if it can be played: with all that is not written filled in, each group's brain's tactics, and what a condition can read.
    backdrop: Option<Backdrop>,
    tactics: BTreeMap<String, Vec<String>>,
    metrics: Vec<String>,
    /// Where a world has scenery: that of its first seed, and where each group starts in that.
    scenery: Arc<[Mark]>,
    starts: BTreeMap<String, [f64; 2]>,
}

#[derive(Serialize)]
struct World {
    /// The JSON Schema of a group's own keys.
    fields: Value,
    /// Which of them are its place and its route, and the size of their unit.
    start: Option<String>,
    route: Option<String>,
    unit: f64,
    /// Each with its role, and where it starts unless it is told.
    sides: Vec<Value>,
    backdrop: Option<Backdrop>,
}

fn world_for(kind: &WorldKind, written: &Document) -> Option<World> {
    let (schema, roles) = ((kind.schema)().for_editors(), kind.usual_roles());
    let fields = schema["properties"][GROUPS]["additionalProperties"]["properties"].as_object()?;
    let is_place = |field: &Value| field["minItems"] == 2 && field["maxItems"] == 2;
    let find = |is_it: &dyn Fn(&Value) -> bool| {
        fields.iter().find(|(_, field)| is_it(field)).map(|(name, _)| name.clone())
    };
    let (start, route) = (find(&is_place), find(&|field| is_place(&field["items"])));
    let is_its_unit = |name: &str| start.as_ref().is_some_and(|start| start.ends_with(&format!("_{name}")));
    let unit =
        roles.first()?.1.units.iter().find(|unit| is_its_unit(&unit.name)).map_or(1.0, |unit| unit.scale);
    let sides = roles.iter().map(|(side, role)| {
        let key = start.as_deref().unwrap_or_default();
        let own = written.get(&format!("{side}.{key}")).map(|place| json!(place));
        json!({ "name": side, "role": role.name(), "start": own.unwrap_or(schema["properties"][side]["properties"][key]["default"].clone()) })
    });
    let mut usual = Document::empty();
    usual.set("world", kind.name.into(), &written.source);
    let backdrop = Setup::with_no_seats(&usual)
        .ok()
        .map(|(setup, _)| Backdrop { marks: Vec::new(), ..backdrop_of(&setup) });
    Some(World { fields: json!(fields), sides: sides.collect(), start, route, unit, backdrop })
}

impl Plan {
    fn add_error(&mut self, error: &Error) {
        self.faults.extend(error.to_json());
    }

    /// One that is about a line begins with that, as `NAME:LINE: `.
    fn add_warning(&mut self, warning: &str, name: &str) {
        let placed = warning.strip_prefix(name).and_then(|rest| rest.strip_prefix(':')?.split_once(": "));
        let (line, message) = placed
            .and_then(|(line, message)| Some((Some(line.parse::<u64>().ok()?), message)))
            .unwrap_or((None, warning));
        self.faults.push(
            json!({ "file": line.map(|_| name), "line": line, "message": message, "is_warning": true }),
        );
    }

    fn add_setup(&mut self, setup: &Setup) {
        setup.warnings.iter().for_each(|warning| self.add_warning(warning, &setup.name));
        let seated =
            setup.scenario.groups.iter().filter(|group| group.side.is_some() && !group.ids.is_empty());
        let tactics = seated.map(|group| {
            (
                group.name.clone(),
                setup.seats[group.ids.start].brain.tactic_names().map(String::from).collect(),
            )
        });
        self.tactics = tactics.collect();
        self.metrics = setup.scenario.own_metrics.iter().map(|metric| metric.name.clone()).collect();
        self.backdrop = Some(backdrop_of(setup));
        self.add_scenery(setup);
    }

    fn add_scenery(&mut self, setup: &Setup) -> Option<()> {
        let unit = self.world.as_ref()?.unit;
        let mut world = setup.scenario.start(&Seed(1).into()).ok()?;
        self.scenery = Some(world.picture().scenery).filter(|scenery| !scenery.is_empty())?;
        for (index, group) in setup.scenario.groups.iter().enumerate().filter(|(_, it)| !it.ids.is_empty()) {
            if group.side.is_some() && !world.is_present(group.ids.start) {
                world.bring_in(index);
            }
            let first = world.picture().entities.into_iter().find(|it| it.id as usize == group.ids.start);
            self.starts.extend(first.map(|first| (group.name.clone(), [first.x / unit, first.y / unit])));
        }
        Some(())
    }

    /// A table's own line counts too, so that a group that lacks a key is found.
    fn find_keys(&mut self, written: &Document) {
        let keys = leaves(&written.table).into_iter().map(|(key, _)| key);
        let keys: Vec<String> = keys
            .flat_map(|key| {
                [key.clone(), key.rsplit_once('.').map_or(key.clone(), |(table, _)| table.into())]
            })
            .collect();
        for fault in self
            .faults
            .iter_mut()
            .filter(|fault| fault["file"] == *written.source.name && !fault["line"].is_null())
        {
            let is_named = |key: &&String| {
                fault["message"].as_str().is_some_and(|message| message.contains(&format!("`{key}`")))
            };
            let is_on_its_line = |key: &&String| written.error(key, "").to_json()[0]["line"] == fault["line"];
            fault["key"] =
                json!(keys.iter().find(is_named).or_else(|| keys.iter().take(2000).find(is_on_its_line)));
        }
    }
}

pub fn of(source: &Arc<Source>) -> Plan {
    let mut plan = Plan::default();
    let Ok(written) = Document::parse(source).inspect_err(|error| plan.add_error(error)) else { return plan };
    plan.world = world_of(&written).ok().and_then(|kind| world_for(&kind, &written));
    match Setup::with_sketches(&written) {
        Ok(setup) => plan.add_setup(&setup),
        Err(error) => plan.add_error(&error),
    }
    plan.find_keys(&written);
    Plan { settings: Some(written.table), ..plan }
}
