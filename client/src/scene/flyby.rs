//! What a close pass gained.

use latehome_shared::flight::{ShipId, Status};
use latehome_shared::map::Course;
use latehome_shared::time::EarthTime;

use super::{Figure, Scene};

/// A pass begins and ends this many px from a moving body. At equal distances the well itself has
/// given as much as it has taken, so any change of speed is the flyby's, or the engine's.
pub(super) const RANGE: f64 = 300.0;

/// One close pass by a moving body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flyby {
    /// The change of speed, as a share of c.
    pub gain: f64,
    /// When the pass ended.
    pub ended: EarthTime,
}

/// Watches one ship at a time for flybys.
#[derive(Debug, Default)]
pub struct FlybyWatch {
    /// The ship that is in a pass, its speed going in, and when that was.
    entered: Option<(ShipId, f64, EarthTime)>,
    /// The last flyby to end.
    pub latest: Option<Flyby>,
}

impl FlybyWatch {
    /// Only the bodies in `shown` count, so that a hidden one isn't given away.
    pub fn update(&mut self, scene: &Scene, shown: &Course, figure: &Figure) {
        let now = scene.time();
        let mut moving = shown.masses().iter().filter(|mass| mass.orbit.is_some());
        let is_near = moving.any(|mass| (mass.position(now) - figure.position).length() < RANGE);
        self.entered.take_if(|&mut (id, _, since)| {
            id != figure.id || since > now || figure.ship.status != Status::Flying
        });
        match self.entered {
            None if is_near && figure.ship.status == Status::Flying => {
                self.entered = Some((figure.id, scene.pace(figure).1, now))
            }
            Some((_, before, _)) if !is_near => {
                (self.entered, self.latest) =
                    (None, Some(Flyby { gain: scene.pace(figure).1 - before, ended: now }));
            }
            _ => {}
        }
    }
}
