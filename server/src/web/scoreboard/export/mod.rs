//! The scoreboard as a folder of files, which any web server can publish under any path.
//!
//! The pages are the live scoreboard's own, and so know only what that shows to anyone. From the data
//! folder, nothing is copied but the replays of races that have results.

mod site_folder;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use latehome_formats::FileError;
use latehome_formats::report::to_json;
use latehome_net::Timestamp;
use rayon::prelude::*;

use site_folder::SiteFolder;

use super::Links;
use super::address::{Address, GAME_FOLDER};
use super::assets::{self, JOINED_SCRIPT, LOOKS};
use super::charts::{self, ChartLayer};
use super::pages::{Board, Download, Medium, Page, PagePart};
use crate::tournament::export::{CsvTable, csv};
use crate::tournament::{
    Action, Director, Folder, LiveStatus, ShownRace, Summary, TournamentState,
};
use crate::web::page;

/// A tournament, as it is to be published.
pub(crate) struct StaticSite {
    summary: Summary,
    status: LiveStatus,
    links: Links,
    data: Folder,
}

impl StaticSite {
    /// The site of `director`'s tournament, whose replays are in `data`. What was meant for those who
    /// were there is left out: announcements, calls to races, and the state of bots' folders.
    pub(crate) fn of(director: &Director, data: Folder) -> Self {
        let (mut summary, mut status) =
            (director.public_summary(), director.status(Timestamp::now()));
        summary.rulings.retain(|ruling| !matches!(ruling.action, Action::Announce { .. }));
        for bot in summary.league.iter_mut().flat_map(|league| &mut league.bots) {
            bot.problem = None;
        }
        (status.announcement, status.waiting, status.next) = (None, None, Vec::new());
        if status.state != TournamentState::Finished {
            status.headline = "The results so far".to_owned();
        }
        let links = Links { has_game: page::is_built_in(), ..Links::default() };
        Self { summary, status, links, data }
    }

    pub(crate) fn races(&self) -> usize {
        self.summary.races.len()
    }

    /// Whether the site has the replay player.
    pub(crate) fn has_game(&self) -> bool {
        self.links.has_game
    }

    /// Writes the site into the folder at `path`, and calls `after_race` as each race is done. A race whose
    /// replay can't be used goes without it and its chart, and what is wrong with each such is returned.
    pub(crate) fn write(
        mut self,
        path: &Path,
        after_race: impl Fn() + Sync,
    ) -> Result<Vec<FileError>, FileError> {
        self.keep_data_out_of(path)?;
        let site = SiteFolder::open(path, self.names())?;
        let races = self.summary.races.par_iter_mut().map(|race| {
            let fault = write_flight(&site, &self.data, Arc::make_mut(race));
            after_race();
            fault
        });
        let faults = races.filter_map(Result::transpose).collect::<Result<_, _>>()?;

        let board = self.board();
        let now = PagePart::Now.render(board);
        for (name, bytes) in fixed_files() {
            site.write(&name, bytes)?;
        }
        site.write(JOINED_SCRIPT, script(board).as_bytes())?;
        for download in Download::ALL {
            site.write(download.file(), self.table(download).as_bytes())?;
        }
        self.pages().into_par_iter().try_for_each(|page| {
            let name = Address::Page(page).file();
            let part = |part: &PagePart| match part {
                PagePart::Now => now.clone(),
                other => other.render(board),
            };
            site.write(&name, page.render(board, &name, part).into_string().as_bytes())
        })?;
        site.finish().map(|()| faults)
    }

    /// Whoever published a folder with the data folder in it would publish every code and key.
    fn keep_data_out_of(&self, path: &Path) -> Result<(), FileError> {
        match (self.data.path.canonicalize(), path.canonicalize()) {
            (Ok(data), Ok(site)) if data.starts_with(&site) => {
                let problem = "the tournament's data is in this folder, and mustn't be published";
                Err(FileError::new(path, problem).advising("give --html a folder of its own"))
            }
            _ => Ok(()),
        }
    }

    fn board(&self) -> Board<'_> {
        let Self { summary, status, links, .. } = self;
        Board { summary, status, links, medium: Medium::Exported }
    }

    fn pages(&self) -> Vec<Page> {
        let tabs = Page::TABS.into_iter().map(|(_, tab)| tab);
        let races = self.summary.races.iter().map(|race| Page::Race(race.race));
        let bots = self.summary.league.iter().flat_map(|league| &league.bots);
        tabs.chain(races).chain(bots.map(|bot| Page::Bot(bot.number()))).collect()
    }

    /// The name of every file of the site.
    fn names(&self) -> BTreeSet<String> {
        let flown = self.summary.races.iter().filter(|race| race.replay.is_some());
        let flights = flown.flat_map(|race| {
            let drawings = layers(race).map(|layer| Address::Drawing(race.race, layer));
            drawings.chain([Address::Replay(race.race)])
        });
        let linked = self.pages().into_iter().map(Address::Page).chain(flights).map(Address::file);
        let others = Download::ALL.map(Download::file).into_iter().chain([JOINED_SCRIPT]);
        linked.chain(others.map(str::to_owned)).chain(fixed_files().map(|(name, _)| name)).collect()
    }

    fn table(&self, download: Download) -> String {
        match download {
            Download::Standings => csv(&self.summary, CsvTable::Standings) + "\n",
            Download::Races => csv(&self.summary, CsvTable::Races) + "\n",
            Download::Everything => to_json(&self.summary) + "\n",
        }
    }
}

/// The files that every site has the same, with their names.
fn fixed_files() -> impl Iterator<Item = (String, &'static [u8])> {
    let looks = LOOKS.iter().map(|asset| (asset.name.to_owned(), asset.text.as_bytes()));
    looks.chain(page::files().map(|(name, bytes)| (format!("{GAME_FOLDER}/{name}"), bytes)))
}

/// The drawings that `race`'s page may ask for.
fn layers(race: &ShownRace) -> impl Iterator<Item = ChartLayer> + use<> {
    let paths = (0..race.results.len()).map(ChartLayer::Path);
    [ChartLayer::Course, ChartLayer::Leaders].into_iter().chain(paths)
}

/// Writes `race`'s replay and drawings, and has `race` name the copy. If the replay can't be used, `race`
/// is left with none, and this gives the reason.
fn write_flight(
    site: &SiteFolder,
    data: &Folder,
    race: &mut ShownRace,
) -> Result<Option<FileError>, FileError> {
    if race.replay.take().is_none() {
        return Ok(None);
    }
    let (path, copy) = (data.replay(race.race), Address::Replay(race.race).file());
    let read = || fs::read(&path).map_err(|error| FileError::new(&path, error));
    let (chart, replay) = match charts::trace(data, race.race).and_then(|it| Ok((it, read()?))) {
        Ok(flight) => flight,
        Err(fault) => return Ok(Some(fault)),
    };
    site.write(&copy, &replay)?;
    for (layer, svg) in layers(race).filter_map(|layer| Some((layer, layer.of(&chart)?))) {
        site.write(&Address::Drawing(race.race, layer).file(), svg.as_bytes())?;
    }
    race.replay = Some(copy);
    Ok(None)
}

/// The pages' script, which begins with the parts that their search box would ask a server for.
fn script(board: Board<'_>) -> String {
    let cards = board.status.entrants.iter().map(|each| PagePart::Entrant(each.name.clone()));
    let parts = Vec::from_iter(cards.chain([PagePart::Names])).into_par_iter();
    let parts: BTreeMap<_, _> =
        parts.map(|part| (part.to_string(), part.render(board).into_string())).collect();
    format!("var exportedParts = {};\n{}", to_json(&parts), assets::joined_script())
}
