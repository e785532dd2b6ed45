//! Gaps in seconds: how long ago the ship ahead was where the one behind is now.

use latehome_shared::flight::ShipId;
use latehome_shared::outcome::Outcome;
use latehome_shared::time::TICKS_PER_SECOND;

use super::Scene;

/// Timing lines between the start and Earth.
const LINES: f64 = 1000.0;

/// A gap is never more than it would take to close at this share of the slower ship's speed, or at
/// this share of c if that is more. So ships that a crash has brought together read as together.
const SLOWEST_SHARE: f64 = 0.75;
const CRAWL: f64 = 0.05;

/// When each ship last crossed each line.
#[derive(Debug, Default)]
pub struct Splits(Vec<Vec<f32>>);

fn progress(scene: &Scene, id: ShipId) -> f64 {
    // The last that was seen of a ship that is home may have been well short of Earth.
    if let Some(Outcome::Finished { .. }) = scene.figure(id).arrival {
        return LINES;
    }
    let whole = scene.course.distance_left(scene.course.map().start.position);
    (LINES * (1.0 - scene.course.distance_left(scene.figure(id).position) / whole))
        .clamp(0.0, LINES)
}

impl Splits {
    /// Notes the lines crossed since the last call. If time has jumped on, they are taken to have been
    /// crossed at an even pace; if it has gone back, what comes after is forgotten, as are the lines
    /// that a ship has fallen back behind.
    pub fn update(&mut self, scene: &Scene) {
        let now = scene.time().0 as f32;
        self.0.resize(scene.figures().len(), vec![0.0]);
        for (id, times) in ShipId::all().zip(&mut self.0) {
            times.truncate(times.partition_point(|&time| time <= now));
            times.truncate(progress(scene, id) as usize + 1);
            let (last, crossed) = (
                times[times.len() - 1],
                (progress(scene, id) as usize + 1).saturating_sub(times.len()),
            );
            times.extend(
                (1..=crossed)
                    .map(|line| last + (now - last) * (line as f32 / crossed as f32).min(1.0)),
            );
        }
    }

    /// The seconds by which `behind` trails `ahead`.
    pub fn gap(&self, scene: &Scene, ahead: ShipId, behind: ShipId) -> f64 {
        if let [
            Some(Outcome::Finished { earth: first, .. }),
            Some(Outcome::Finished { earth: second, .. }),
        ] = [ahead, behind].map(|id| scene.figure(id).arrival)
        {
            return second.seconds() - first.seconds();
        }
        let (place, now) = (progress(scene, behind), scene.time().0);
        let crossed = |line: usize| {
            self.0
                .get(ahead.index())
                .and_then(|times| times.get(line))
                .map_or(now, |&time| time.into())
        };
        let (before, after) = (crossed(place as usize), crossed(place as usize + 1));
        let since = now - before - (after - before) * place.fract();
        since.min(longest_gap(scene, ahead, behind)).max(0.0) / f64::from(TICKS_PER_SECOND)
    }
}

/// The most ticks by which `behind` may be said to trail `ahead`: see [`SLOWEST_SHARE`].
fn longest_gap(scene: &Scene, ahead: ShipId, behind: ShipId) -> f64 {
    let (figures, c) = ([ahead, behind].map(|id| scene.figure(id)), scene.course.map().physics.c);
    if figures.iter().any(|figure| figure.arrival.is_some()) {
        return f64::INFINITY;
    }
    let [first, second] = figures.map(|figure| scene.course.distance_left(figure.position));
    let proper = figures.map(|it| it.ship.velocity.length()).into_iter().fold(f64::MAX, f64::min);
    (second - first) / (c * (SLOWEST_SHARE * proper / c.hypot(proper)).max(CRAWL))
}
