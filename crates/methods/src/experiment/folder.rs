//! A search's folder. One search at a time holds it, and what is already there is never overwritten unasked.

use super::recipe::HEADING;
use super::{Experiment, State};
use sparrer_files::{self as files, Error, OutFolder, Result, io_error, names_in};
use sparrer_lang::limits;
use std::path::{Path, PathBuf};

pub struct Folder(OutFolder);

impl Folder {
    pub const CHAMPION: &'static str = "champion.spar";
    pub const BEST: &'static str = "best-so-far.spar";
    pub const CHECKPOINT: &'static str = "checkpoint.json";
    pub const EXPERIMENT: &'static str = "experiment.toml";
    pub const GENERATIONS: &'static str = "generations.csv";
    pub const FRONT: &'static str = "front";
    pub const RIVAL: &'static str = "rival.spar";
    const RIVAL_GENERATIONS: &'static str = "rival-generations.csv";
    pub const CROSS_PLAY: &'static str = "cross-play.csv";
    pub const TRICK: &'static str = "trick.spar";
    pub const ROUNDS: &'static str = "rounds";
    pub const REPORT: &'static str = "report.html";

    /// The first free name under `runs`; or, to resume, the latest there that holds this search.
    pub fn default_path(experiment: &Experiment, resumes: bool) -> PathBuf {
        let name: String = files::dashed(&experiment.name).chars().take(60).collect();
        let stem = format!("{name}-seed{}", experiment.settings.seed);
        let used = files::used_run_folders(&stem);
        // A damaged checkpoint is picked too, so that it is reported and not passed over.
        let holds_it = |path: &&PathBuf| {
            let checkpoint = path.join(Self::CHECKPOINT);
            resumes
                && checkpoint.exists()
                && !State::load(&checkpoint)
                    .is_ok_and(|state| state.difference_in_settings(experiment).is_some())
        };
        used.iter().rfind(holds_it).cloned().unwrap_or_else(|| files::free_run_folder(&stem))
    }

    /// Takes the folder, writes the recipe, and gives the state to go on from. With no checkpoint, that has no generation.
    pub fn open(path: &Path, experiment: &Experiment, resumes: bool) -> Result<(Folder, State)> {
        let (folder, ()) = OutFolder::claim(path, |is_empty| match is_empty || resumes {
            true => Self::check_resumable(path, experiment),
            false => Err(OutFolder::not_empty(path)
                .help("choose another --out, or add --resume to go on with the search that is there")),
        })?;
        let folder = Folder(folder);
        let state = folder.state(experiment)?;
        experiment.recipe.files().try_for_each(|(name, text)| folder.keep_recipe(&name, &text))?;
        Ok((folder, state))
    }

    /// An edited file of the recipe stays as it is. That is told, unless the search follows the edit.
    fn keep_recipe(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path_of(name);
        let old = files::read_text(&path, limits::FILE_BYTES).unwrap_or_default();
        if !path.exists() || (name == Self::EXPERIMENT && old != text && files::is_sealed(&old)) {
            return self.0.write(name, text);
        }
        let settings = |text: &str| text.parse::<toml::Table>().ok();
        if old != text && settings(&old).is_none_or(|old| Some(old) != settings(text)) {
            self.0.warn(format!(
                "{} is left as it is, and differs from what this search runs with",
                path.display()
            ));
        }
        Ok(())
    }

    fn check_resumable(path: &Path, experiment: &Experiment) -> Result<()> {
        let has = |name: &str| path.join(name).symlink_metadata().is_ok();
        let results = [
            Self::CHAMPION,
            Self::REPORT,
            Self::GENERATIONS,
            Self::RIVAL,
            Self::RIVAL_GENERATIONS,
            Self::CROSS_PLAY,
            Self::FRONT,
            Self::TRICK,
            Self::ROUNDS,
        ]
        .into_iter()
        .find(|name| has(name))
        .map(String::from);
        // A search that failed in its first generation left only its own settings, which may now be others.
        let is_ours = |old: &str, new: &str| old == new || old.starts_with(HEADING);
        let differs = |(name, text): &(String, String)| {
            has(name)
                && !files::read_text(&path.join(name), limits::FILE_BYTES)
                    .is_ok_and(|old| is_ours(&old, text))
        };
        match results.or_else(|| experiment.recipe.files().find(differs).map(|file| file.0)) {
            Some(name) if !has(Self::CHECKPOINT) => {
                let message =
                    format!("there is no checkpoint here, and starting afresh would overwrite {name}");
                Err(Error::about(path, message).help("choose another --out"))
            }
            _ => Ok(()),
        }
    }

    fn state(&self, experiment: &Experiment) -> Result<State> {
        let path = self.path_of(Self::CHECKPOINT);
        if !path.exists() {
            return Ok(State::new(experiment));
        }
        let state = State::load(&path)?;
        if let Some(difference) = state.difference(experiment) {
            let error = Error::about(&path, format!("this checkpoint is of another search: {difference}"));
            return Err(error.help("resume with the same settings, or choose another --out"));
        }
        let rounds = state.league.as_ref().map_or(0, |league| league.rounds_begun());
        if experiment.settings.league.as_ref().is_some_and(|league| rounds > league.rounds) {
            let error = Error::about(&path, format!("this league has already run {rounds} rounds"));
            return Err(error.help("set `league.rounds` to at least that, or choose another --out"));
        }
        if rounds == 0
            && state.growth.is_none()
            && state.lineage.history.len() > experiment.settings.generations()
        {
            let error = Error::about(
                &path,
                format!("this search has already run {} generations", state.lineage.history.len()),
            );
            return Err(error.help("set `search.generations` to at least that, or choose another --out"));
        }
        let is_edited = |path: &PathBuf| {
            path.exists()
                && !files::read_text(path, limits::FILE_BYTES).is_ok_and(|text| state.has_saved(&text))
        };
        let champions = [Self::CHAMPION, Self::RIVAL].map(|name| self.path_of(name));
        if let Some(edited) = champions.into_iter().chain(self.front()?).find(is_edited) {
            let error = Error::about(&edited, "this file has been edited, and resuming would overwrite it");
            return Err(error.help("rename it, or move it away"));
        }
        Ok(state)
    }

    /// The files that the search's own shorter forms have, or may come to have.
    fn front(&self) -> Result<Vec<PathBuf>> {
        let folder = self.path_of(Self::FRONT);
        Ok(names_in(&folder)?
            .iter()
            .filter(|name| name.ends_with("-nodes.spar"))
            .map(|name| folder.join(name))
            .collect())
    }

    /// Those of an earlier champion, unless they have been edited meanwhile.
    pub fn clear_front(&self, state: &State) -> Result<()> {
        let is_own = |path: &PathBuf| {
            files::read_text(path, limits::FILE_BYTES).is_ok_and(|text| state.has_saved(&text))
        };
        let mut own = self.front()?.into_iter().filter(is_own);
        own.try_for_each(|path| {
            std::fs::remove_file(&path).map_err(|error| io_error(&path, "remove it", error))
        })
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.0.path.join(name)
    }

    /// Writes results, each by its name, and gives where they went. The checkpoint hears of them first, so that a kill
    /// cannot make one look edited.
    pub fn save_results(&self, files: &[(String, String)], state: &mut State) -> Result<Vec<PathBuf>> {
        files.iter().for_each(|(_, text)| state.note_saved(text));
        self.save(state)?;
        files.iter().map(|(name, text)| self.0.renew(name, text, |old| state.has_saved(old))).collect()
    }

    /// It stands in for the champion until that is saved.
    pub fn save_best(&self, text: &str) -> Result<()> {
        self.0.renew(Self::BEST, &files::sealed(text), files::is_sealed).map(drop)
    }

    /// Unless it has been edited.
    pub fn remove_best(&self) -> Result<()> {
        let path = self.path_of(Self::BEST);
        if !files::read_text(&path, limits::FILE_BYTES).is_ok_and(|text| files::is_sealed(&text)) {
            return Ok(());
        }
        std::fs::remove_file(&path).map_err(|error| io_error(&path, "remove it", error))
    }

    pub fn save_report(&self, page: &str) -> Result<PathBuf> {
        self.0.renew(Self::REPORT, &files::sealed_page(page), files::is_own_page)
    }

    /// The checkpoint, and the tables that follow from it.
    pub fn save(&self, state: &State) -> Result<()> {
        self.0.write(Self::CHECKPOINT, &state.to_json())?;
        let lineages = [&state.lineage].into_iter().chain(&state.rival);
        lineages.zip([Self::GENERATIONS, Self::RIVAL_GENERATIONS]).try_for_each(|(lineage, name)| {
            let table = lineage.to_csv();
            self.0.renew(name, &table, |old| table.starts_with(old) || state.has_saved(old)).map(drop)
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }
}
