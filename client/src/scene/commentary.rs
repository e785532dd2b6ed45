//! What is made of a race for the person who is looking: who leads, whom to follow, and what to tell them.

use latehome_net::wire::{BestTimes, Occasion};
use latehome_shared::assist::Help;
use latehome_shared::flight::{ShipId, Status};
use latehome_shared::map::Course;
use latehome_shared::time::Tick;

use super::analysis::Highlights;
use super::{Coach, FlybyWatch, Lesson, Preview, Scene, SpectatorCamera, Splits};

/// What has been worked out from a scene, frame after frame.
#[derive(Debug, Default)]
pub struct Commentary {
    /// Picks the ship to follow.
    pub spectator: SpectatorCamera,
    /// The ship that is being followed.
    pub subject: Option<ShipId>,
    /// The ships from first to last, with their places.
    pub order: Vec<(usize, ShipId)>,
    /// How a time attack stands now. The instruments show it in place of the order.
    pub best_times: Option<BestTimes>,
    /// The gaps between ships.
    pub splits: Splits,
    /// The subject's flybys.
    pub flybys: FlybyWatch,
    /// Everyone's highlights. They are watched for only once a screen has put a watch here.
    pub highlights: Option<Highlights>,
    /// Where the viewer's own ship would coast.
    pub preview: Option<Preview>,
    /// The lessons that a first-timer has done.
    pub coach: Coach,
    /// How the viewer's steering help stands.
    pub help: Help,
    /// The tick in which the viewer's own ship was last wrecked.
    pub last_wreck: Option<Tick>,
}

impl Commentary {
    /// Catches up with `scene`. Only the bodies in `shown` count, so that no hidden one is given away.
    pub fn update(&mut self, scene: &Scene, shown: &Course) {
        self.order = scene.order();
        self.subject = self.spectator.subject(scene, &self.order);
        self.preview = scene.preview(shown);
        if let Some(highlights) = &mut self.highlights {
            highlights.update(scene, shown, &self.order);
        }
        if let Some(Status::Wrecked { during, .. }) = scene.own_figure().map(|own| own.ship.status)
        {
            self.last_wreck = Some(during);
        }
        let is_race = scene.occasion != Occasion::WarmUp && scene.arena.is_none();
        if let Some(subject) = self.subject.filter(|_| is_race) {
            self.flybys.update(scene, shown, scene.figure(subject));
            self.splits.update(scene);
        }
    }

    /// What a first-timer should be told now. The lessons are about racing, so a match has none.
    pub fn lesson(&mut self, scene: &Scene, shown: &Course) -> Option<Lesson> {
        if scene.arena.is_some() {
            return None;
        }
        let end = self.preview.as_ref().map(|preview| preview.end);
        let is_doomed = matches!(end, Some(Status::Wrecked { .. }));
        self.coach.advise(scene, shown, is_doomed, self.flybys.latest)
    }
}
