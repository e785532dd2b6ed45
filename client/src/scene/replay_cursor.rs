//! A replay that can be wound to any moment.

use latehome_shared::flight::Ship;
use latehome_shared::map::Course;
use latehome_shared::race::Race;
use latehome_shared::replay::{Playback, Replay, VerifyError};
use latehome_shared::time::Tick;

use super::{EventLog, Mishaps, Pose, Scene};

/// Ticks between the points that winding back can start from.
const BOOKMARK_EVERY: u32 = 250;

/// A replay, at one tick.
#[derive(Debug)]
pub struct ReplayCursor {
    /// The playback at the end of the tick that is shown.
    playback: Playback,
    before: Vec<Ship>,
    /// Copies of the playback at tick 0, and at each bookmark reached so far.
    bookmarks: Vec<Playback>,
    end: Tick,
    log: EventLog,
}

impl ReplayCursor {
    /// A cursor at the start of `replay`.
    pub fn new(replay: &Replay) -> Result<Self, VerifyError> {
        Self::beside(replay, None)
    }

    /// As [`ReplayCursor::new`], with a course that may be the replay's: see [`Replay::play_beside`].
    pub fn beside(replay: &Replay, known: Option<&Course>) -> Result<Self, VerifyError> {
        let playback = replay.play_beside(known)?;
        let (before, bookmarks) = (playback.race().ships().to_vec(), vec![playback.clone()]);
        Ok(Self { playback, before, bookmarks, end: replay.end, log: EventLog::default() })
    }

    /// The race at the end of the tick that is shown.
    pub fn race(&self) -> &Race {
        self.playback.race()
    }

    /// In a match, what has happened as far as it has ever been wound.
    pub fn log(&self) -> &EventLog {
        &self.log
    }

    /// A search of the whole replay for what went wrong in it.
    pub fn mishaps(&self) -> Mishaps {
        Mishaps::of(self.bookmarks[0].clone(), self.end)
    }

    /// The tick at which the race ended.
    pub fn end(&self) -> Tick {
        self.end
    }

    /// Shows `tick`. Past the end, the ships stay as they finished.
    pub fn seek(&mut self, tick: Tick) {
        let wanted = (tick + 1).min(self.end);
        if wanted < self.race().tick() {
            self.rewind(tick);
        }
        while self.race().tick() < wanted && !self.race().is_over() {
            self.playback.race().ships().clone_into(&mut self.before);
            self.playback.step();
            self.log.note(self.playback.race());
            if self.race().tick().0 == self.bookmarks.len() as u32 * BOOKMARK_EVERY {
                self.bookmarks.push(self.playback.clone());
            }
        }
    }

    /// The ships of `replay`, which this cursor is for, on the start line.
    pub fn stage(&self, replay: &Replay) -> Scene {
        Scene::entered(self.race().fleet(), &replay.entrants, replay.liveries(), None)
    }

    /// Winds to `reading`, and has `scene` show the race as it is then.
    pub fn show(&mut self, scene: &mut Scene, reading: f64) {
        let tick = Tick(reading as u32);
        self.seek(tick);
        scene.cutoff = self.race().cutoff().filter(|_| tick < self.end);
        scene.pose(reading, self.poses(tick));
        scene.show_race(self.race(), &self.log);
    }

    /// Goes back to the last bookmark at or before `tick`, which takes no flying.
    pub fn rewind(&mut self, tick: Tick) {
        let index = ((tick.0 / BOOKMARK_EVERY) as usize).min(self.bookmarks.len() - 1);
        self.playback = self.bookmarks[index].clone();
    }

    /// Each ship through `tick`, which must be the one last sought.
    pub fn poses(&self, tick: Tick) -> impl Iterator<Item = Pose> {
        let before = if tick < self.end { &self.before } else { self.race().ships() };
        let ships = before.iter().zip(self.race().ships()).zip(self.playback.inputs());
        ships.map(|((&before, &after), &input)| Pose { before, after, input })
    }
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;
    use latehome_shared::contest::local::simulate;
    use latehome_shared::pilot::PilotKind;

    use super::*;

    #[test]
    fn winding_back_and_forth_shows_what_playing_straight_through_does() {
        let replay = simulate(&BuiltIn::TUTORIAL.course(), &[("Al".to_owned(), PilotKind::Rookie)]);
        let (mut straight, mut wound) =
            (replay.play().unwrap(), ReplayCursor::new(&replay).unwrap());
        let ships = Vec::from_iter((0..=replay.end.0).map(|_| {
            let ship = straight.race().ships()[0];
            straight.step();
            ship
        }));
        for tick in [900, 250, 249, 0, 1, 99_999, 500, replay.end.0] {
            wound.seek(Tick(tick));
            assert_eq!(
                wound.poses(Tick(tick)).next().unwrap().before,
                ships[tick.min(replay.end.0) as usize]
            );
        }
    }
}
