//! A race's best ten seconds: finding them, and how they are played.

use latehome_shared::flight::ShipId;
use latehome_shared::map::Course;
use latehome_shared::replay::{Replay, VerifyError};
use latehome_shared::time::{EarthTime, Millis, TICKS_PER_SECOND, Tick};

use super::{CloseFinish, Feat, Highlight, Highlights};
use crate::scene::Scene;
use crate::scene::replay_cursor::ReplayCursor;

const SECOND: f64 = TICKS_PER_SECOND as f64;
/// The search looks at the race once in this many ticks.
const STRIDE: u32 = 5;
/// The seconds of a clip that come before its slow motion, how long that lasts, and how fast it runs.
const LEAD_IN: f64 = 5.0;
const SLOW_FOR: f64 = 3.0;
const SLOW_SPEED: f64 = 0.3;
/// What a photo finish is worth, beside [`Highlight::worth`].
const PHOTO_FINISH: f64 = 4.0;
/// What is left of the worth of a filler bot's highlight. A room wants to see its own people.
const FILLERS_SHARE: f64 = 0.1;

/// The part of a race that is shown again.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// The middle of the slow motion.
    pub peak: EarthTime,
    /// The ship to follow.
    pub ship: ShipId,
    /// What to say of it.
    pub caption: String,
}

impl Moment {
    /// How long a clip lasts, in seconds.
    pub const SECONDS: f64 = 10.0;

    /// How close the camera has come, from 0 to 1, `seconds` into the clip. It is closest in the slow motion.
    pub fn closeness(seconds: f64) -> f64 {
        let from_the_peak = (seconds - LEAD_IN - SLOW_FOR / 2.0) / SLOW_FOR;
        (-from_the_peak * from_the_peak).exp()
    }

    /// The race's reading, `seconds` into the clip. An early moment has a slower lead-in.
    pub fn reading(&self, seconds: f64) -> f64 {
        let slow_from = (self.peak.0 - SECOND * SLOW_SPEED * SLOW_FOR / 2.0).max(0.0);
        let to_come = (1.0 - seconds / LEAD_IN).clamp(0.0, 1.0);
        let slowed = (seconds - LEAD_IN).clamp(0.0, SLOW_FOR);
        let after = (seconds - LEAD_IN - SLOW_FOR).max(0.0);
        slow_from - to_come * slow_from.min(LEAD_IN * SECOND)
            + SECOND * (SLOW_SPEED * slowed + after)
    }
}

/// The search for a replay's best moment. It goes a few ticks at a time, so that no frame need wait for it.
#[derive(Debug)]
pub struct MomentSearch {
    cursor: ReplayCursor,
    scene: Scene,
    highlights: Highlights,
    close_finish: Option<CloseFinish>,
    /// The next tick to look at.
    next: Tick,
    /// The moment, once it is chosen. The cursor is then being wound to its start.
    chosen: Option<Moment>,
}

impl MomentSearch {
    /// A search from the start of `replay`. For `known`, see [`Replay::play_beside`].
    pub fn new(replay: &Replay, known: Option<&Course>) -> Result<Self, VerifyError> {
        let cursor = ReplayCursor::beside(replay, known)?;
        Ok(Self {
            scene: cursor.stage(replay),
            cursor,
            highlights: Highlights::default(),
            close_finish: CloseFinish::of(replay.results.iter().map(|line| line.outcome))
                .filter(|_| !replay.mode.has_attempts()),
            next: Tick(0),
            chosen: None,
        })
    }

    /// Flies a little further. It gives the moment once the cursor stands at the start of that.
    pub fn step(&mut self) -> Option<Moment> {
        let reached = self.cursor.race().tick();
        if let Some(moment) = &self.chosen {
            let start = Tick(moment.reading(0.0) as u32);
            self.cursor.seek(start.min(reached + STRIDE));
            let has_arrived = self.cursor.race().tick() > start || self.is_at_the_end();
            return has_arrived.then(|| moment.clone());
        }
        let was_at_the_end = self.is_at_the_end();
        self.cursor.show(&mut self.scene, self.next.at(0.0).0);
        self.highlights.update(&self.scene, &self.scene.course, &self.scene.order());
        self.next = self.next + STRIDE;
        if was_at_the_end {
            let moment = self.choose();
            self.cursor.rewind(Tick(moment.reading(0.0) as u32));
            self.chosen = Some(moment);
        }
        None
    }

    /// The cursor, and a scene for it to show the moment in.
    pub fn into_stage(self) -> (ReplayCursor, Scene) {
        (self.cursor, self.scene)
    }

    fn is_at_the_end(&self) -> bool {
        self.cursor.race().tick() >= self.cursor.end() || self.cursor.race().is_over()
    }

    /// The worthiest highlight. Later ones count for more, and so do the winner's.
    fn choose(&self) -> Moment {
        let (end, order) = (self.cursor.race().tick().at(0.0), self.scene.order());
        let photo = |it: &Highlight| self.close_finish.filter(|_| it.feat == Feat::Win);
        let worth = |it: &Highlight| {
            let is_winners = order.contains(&(1, it.ship));
            let share = if self.scene.figure(it.ship).is_filler { FILLERS_SHARE } else { 1.0 };
            let worth = photo(it).map_or(it.worth(), |_| PHOTO_FINISH);
            worth * share * (1.0 + 0.5 * it.at.0 / end.0.max(1.0) + 0.25 * f64::from(is_winners))
        };
        match self.highlights.found.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))) {
            Some(best) => {
                let caption = best.caption(&self.scene);
                let caption = match photo(best).map(|finish| finish.margin) {
                    Some(Millis(0)) => "Photo finish: a dead heat".to_owned(),
                    Some(_) => format!("Photo finish: {caption}"),
                    None => caption,
                };
                // Nothing follows an arrival, so that comes at the end of the slow motion.
                let early =
                    if best.feat == Feat::Win { 0.4 * SECOND * SLOW_SPEED * SLOW_FOR } else { 0.0 };
                Moment { peak: EarthTime(best.at.0 - early), ship: best.ship, caption }
            }
            None => Moment {
                peak: EarthTime((end.0 - SECOND * (Moment::SECONDS - LEAD_IN - SLOW_FOR)).max(0.0)),
                ship: order.first().map_or(ShipId(0), |&(_, id)| id),
                caption: "How it ended".to_owned(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_runs_forwards_from_within_the_race_and_is_slowest_at_its_peak() {
        for peak in [0.0, 60.0, 2000.0] {
            let moment = Moment { peak: EarthTime(peak), ship: ShipId(0), caption: String::new() };
            let readings =
                Vec::from_iter((0..=100).map(|tenth| moment.reading(f64::from(tenth) / 10.0)));
            assert!(readings[0] >= 0.0 && readings.is_sorted(), "{readings:?}");
            if peak == 2000.0 {
                assert_eq!(readings[65], peak);
                assert!((readings[10] - readings[0] - 50.0).abs() < 1e-9);
                assert!((readings[70] - readings[60] - 15.0).abs() < 1e-9);
            }
        }
    }
}
