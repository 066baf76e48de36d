//! `sparrer link`

use super::adapt;
use super::output::{Output, table};
use super::run::told;
use super::staging::Staging;
use clap::Args;
use serde_json::json;
use sparrer_air::{AirSettings, SIDES};
use sparrer_engine::record;
use sparrer_engine::setup::Setup;
use sparrer_engine::worlds::sides_of;
use sparrer_files::{Document, Error, GrowingFile, Result, Source, Stop};
use sparrer_interop::acmi::Host;
use sparrer_link::{Addresses, Audience, Ended, Feed, Network, Recordings, Session};
use sparrer_methods::adapt::{Assignment, Coach};
use sparrer_view::listed;
use sparrer_workbench::{Server, Workbench};
use sparrer_world::Seed;
use sparrer_world::TRACKS;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

/// Where Red and Blue listen unless they are told otherwise, so that two on one machine find each other.
const PORTS: [u16; 2] = [3000, 3001];

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    staging: Staging,
    /// The side that it flies; the other comes from the exercise
    #[arg(long, value_parser = SIDES)]
    side: Option<String>,
    /// Where it listens: HOST:PORT, or a port on 127.0.0.1 [default: 3000 for red, 3001 for blue]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// Where it sends; it may be repeated [default: the other side's port]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    send: Vec<SocketAddr>,
    /// Allow a broadcast address, hear broadcasts, and share the port with other programs
    #[arg(long)]
    broadcast: bool,
    /// Allow a multicast address; one given to --listen is joined
    #[arg(long)]
    multicast: bool,
    /// Run the clock this many times as fast, for tests and demos
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = speed)]
    speed: f64,
    /// Record it, as `run` does. Each file grows as the exercise goes on; if its name is taken, it gets a number
    #[arg(long, value_name = "FILE")]
    record: Vec<PathBuf>,
    /// Let its rule base learn from this exercise, as `adapt` does, and keep that in this folder
    #[arg(long, value_name = "DIR")]
    adapt: Option<PathBuf>,
    /// The win rate that it holds from one exercise to the next [default: it learns to win]
    #[arg(long, value_name = "P", requires = "adapt", value_parser = adapt::win_rate)]
    target: Option<f64>,
    /// Serve the workbench on this port of 127.0.0.1, to watch and tune it
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "7727")]
    ui: Option<u16>,
    /// Serve Tacview's live telemetry here: HOST:PORT, or a port on 127.0.0.1
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "42674", value_parser = address)]
    tacview: Option<SocketAddr>,
    /// The password that Tacview must give. It keeps out mistakes, not attackers
    #[arg(long, value_name = "TEXT", requires = "tacview")]
    tacview_password: Option<String>,
}

fn on_loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

fn address(text: &str) -> std::result::Result<SocketAddr, String> {
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok(on_loopback(port));
    }
    let found =
        text.to_socket_addrs().map_err(|error| format!("{error}; write HOST:PORT, as in 127.0.0.1:3000"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or("this host has no address".into())
}

fn speed(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|speed| (0.01..=10_000.0).contains(speed)).ok_or("it must be from 0.01 to 10000")
}

/// The scenario in which only one side is ours, and that side's index.
fn stage(flags: &Link) -> Result<(Document, usize)> {
    let plain = Staging { brain: Vec::new(), tactic: Vec::new(), ..flags.staging.clone() }.scenario()?;
    if sides_of(&plain)? != SIDES {
        return Err(Error::new("only the air world can join an exercise").help("try `sparrer link air`"));
    }
    if plain.text(TRACKS)?.is_some_and(|tracks| !tracks.is_empty()) {
        return Err(
            plain.error(TRACKS, "in an exercise the other side comes from the link, not from a recording")
        );
    }
    let is_blue =
        flags.side.as_deref().map_or(plain.text("outside.side")? == Some(SIDES[0]), |side| side == SIDES[1]);
    let [own, other] = if is_blue { [SIDES[1], SIDES[0]] } else { SIDES };
    let for_own = |given: &Vec<String>| {
        let given = given.iter().map(|text| {
            match text.split_once('=').filter(|_| !std::path::Path::new(text).exists()) {
                Some((side, _)) if side.split('.').next() == Some(other) => {
                    Err(Error::new(format!("`{text}` would have no effect, because this link flies `{own}`"))
                        .help(format!("to fly `{other}`, add --side {other}")))
                }
                Some(_) => Ok(text.clone()),
                None => Ok(format!("{own}={text}")),
            }
        });
        given.collect::<Result<Vec<_>>>()
    };
    let staging = Staging {
        brain: for_own(&flags.staging.brain)?,
        tactic: for_own(&flags.staging.tactic)?,
        ..flags.staging.clone()
    };
    let mut scenario = staging.scenario()?;
    scenario.set("outside.side", other.into(), &Source::named("--side", own));
    // Both ends of an exercise can then use one file, though it casts seats of either side.
    sparrer_engine::cast::split_off(&mut scenario, &[other]);
    Ok((scenario, usize::from(is_blue)))
}

pub fn link(flags: &Link, caller: &super::Host) -> Result<Output> {
    let stop = &caller.stop;
    let (mut scenario, side) = stage(flags)?;
    let assignment = flags.adapt.clone().map(|folder| Assignment {
        folder,
        cast_by: SIDES[side].into(),
        target: flags.target,
        settings: scenario.take_table("adapt"),
    });
    let (mut setup, mut seed) = (Setup::new(&scenario)?, Seed(flags.staging.seed));
    flags.record.iter().try_for_each(|path| record::check_format(path, &setup))?;
    let coach = assignment.map(|assignment| adapt::open_coach(&setup, assignment, caller)).transpose()?;
    if let Some(coach) = &coach {
        // The same command line must not draw the same script every day.
        (setup, seed) = (coach.cast()?, coach.next_start(seed));
        setup.warnings.extend(coach.edits.clone());
    }
    let (dis, feed) = (setup.settings::<AirSettings>().dis, Arc::new(Feed::new(setup, seed)));
    let tacview = flags
        .tacview
        .map(|address| serve_tacview(address, flags.tacview_password.as_deref(), caller))
        .transpose()?;
    let (server, closing) = (flags.ui.map(Server::bind).transpose()?, Stop::default());
    let bench = server.as_ref().map(|_| Workbench::beside(feed.clone(), &closing)).transpose()?;
    server.iter().for_each(|server| caller.note(&format!("The workbench is at {}", server.url())));

    let addresses = Addresses {
        listen: flags.listen.unwrap_or(on_loopback(PORTS[side])),
        send: if flags.send.is_empty() { vec![on_loopback(PORTS[1 - side])] } else { flags.send.clone() },
        may_broadcast: flags.broadcast,
        may_multicast: flags.multicast,
    };
    let network = Network::open(addresses, dis.exercise)?;
    let files = GrowingFile::create_all(&flags.record)?;
    let recordings = Recordings::begin(files, &feed.setup, seed, flags.speed, &network.warnings);
    let (peers, exercise) =
        (network.peers.iter().map(SocketAddr::to_string).collect::<Vec<_>>().join(", "), dis.exercise);
    caller.note(&format!(
        "flying {} in exercise {exercise}, sending to {peers}, listening on {}",
        SIDES[side], network.address
    ));
    if !recordings.paths().eq(&flags.record) {
        let names: Vec<String> = recordings.paths().map(|path| path.display().to_string()).collect();
        network
            .warnings
            .add(format!("so that no file is replaced, this exercise is recorded in {}", listed(&names)));
    }
    feed.setup.warnings.iter().for_each(|warning| caller.warn_now(warning));
    let warn = |warning: &str| caller.warn_now(warning);
    let audience = Audience { recordings, tacview, has_workbench: server.is_some(), warn: &warn };
    let ended = std::thread::scope(|scope| {
        let serving = server.zip(bench).map(|(server, bench)| scope.spawn(|| server.serve(Arc::new(bench))));
        let ended = Session::new(&feed, side, network, audience, flags.speed, stop).run();
        closing.set();
        let served = serving.and_then(|serving| serving.join().ok()).transpose();
        served.iter().flatten().flatten().for_each(|saved| caller.note(saved));
        served.and(ended)
    })?;
    let mut output = report(&ended, &feed);
    // Neither the result, the lesson nor a recording is lost because another cannot be written.
    let lesson = coach.map(|coach| learn(coach, &ended)).transpose();
    let failures =
        ended.recordings.iter().filter_map(|path| path.as_ref().err()).chain(lesson.as_ref().err());
    let errors: Vec<_> =
        failures.inspect(|error| caller.note(&error.render(false))).flat_map(Error::to_json).collect();
    if !errors.is_empty() {
        output.json["errors"] = errors.into();
    }
    if let Ok(Some(Output { text, mut json })) = lesson {
        output.text += &text;
        let own = json.as_object_mut().and_then(|lesson| lesson.remove("warnings")).unwrap_or_default();
        let all = [&output.json["warnings"], &own].into_iter().filter_map(|warnings| warnings.as_array());
        output.json["warnings"] = all.flatten().cloned().collect();
        output.json["adapted"] = json;
    }
    Ok(output)
}

fn learn(mut coach: Coach, ended: &Ended) -> Result<Output> {
    if let Some(cause) = ended.why_no_lesson {
        let text = format!("nothing was learned, because {cause}\n");
        return Ok(Output { text, json: json!({ "won": null, "encounters": coach.encounters() }) });
    }
    let won = coach.learn(&ended.played)?;
    let warnings = coach.save()?.warnings;
    let text = format!("learned from encounter {}, whose result was {won}\n", coach.encounters());
    Ok(Output { text, json: json!({ "won": won, "encounters": coach.encounters(), "warnings": warnings }) })
}

fn serve_tacview(address: SocketAddr, password: Option<&str>, caller: &super::Host) -> Result<Host> {
    let host =
        Host::bind(address, password, Arc::new(|line| super::output::note(&format!("Tacview: {line}"))));
    let host = host.map_err(|error| {
        Error::new(format!("cannot serve Tacview on {address}: {error}")).help("choose another port")
    })?;
    caller.note(&format!("Tacview can connect to {}", host.address));
    Ok(host)
}

fn report(ended: &Ended, feed: &Feed) -> Output {
    let Ended { played, tally, cause, lost, peak_entities, peak_lag, warnings, .. } = ended;
    let written: Vec<PathBuf> = ended.recordings.iter().flatten().cloned().collect();
    let (Output { mut text, mut json }, dropped) =
        (told(played, &feed.setup, feed.seed, &written), tally.dropped.values().sum::<u64>());
    let causes = tally.dropped.iter().map(|(cause, count)| (format!("  {cause}"), *count));
    let counts = [("sent", tally.sent), ("received", tally.received), ("dropped", dropped)]
        .map(|(name, count)| (name.to_string(), count));
    text += &format!(
        "{}\n",
        table(counts.into_iter().chain(causes).map(|(name, count)| vec![name, count.to_string()]), 1)
    );
    text += &format!("lost: {}\n", if lost.is_empty() { "none".into() } else { lost.join(", ") });
    let more = json!({
        "sent": tally.sent,
        "received": tally.received,
        "dropped": dropped,
        "dropped_by": tally.dropped,
        "unsent": tally.unsent,
        "ended_by": cause,
        "lost": lost,
        "peak_entities": peak_entities,
        "peak_lag_s": peak_lag,
        "recordings": written.iter().map(|path| path.display().to_string()).collect::<Vec<_>>(),
        "warnings": ([&feed.setup.warnings[..], &played.warnings, warnings].concat()),
    });
    more.as_object().into_iter().flatten().for_each(|(key, value)| json[key] = value.clone());
    Output { text, json }
}
