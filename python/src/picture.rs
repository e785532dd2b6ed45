//! A plain picture of a race from overhead, drawn without a display.

use latehome_shared::flight::{Ship, ShipId, Status};
use latehome_shared::map::{BodyKind, Landmark, Mass};
use latehome_shared::race::Race;
use latehome_shared::vector::{Vec2, vec2};
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Transform};

/// The picture's size, in pixels.
pub(crate) const WIDTH: u32 = 640;
pub(crate) const HEIGHT: u32 = 440;
/// Pixels to a px of the course, at which a corridor's walls are both in view from its middle.
const SCALE: f64 = 1.0 / 3.0;
/// The radius at which a ship is drawn, in pixels. At its own size it could hardly be seen.
const DART: f64 = 7.0;

/// Red, green, blue and opacity.
type Colour = [u8; 4];
const OUTSIDE: Colour = [5, 7, 15, 255];
const SPACE: Colour = [16, 24, 48, 255];
const EARTH: Colour = [47, 127, 224, 255];
const PLANET: Colour = [169, 180, 200, 255];
const STAR: Colour = [255, 209, 102, 255];
const STARLIGHT: Colour = [255, 209, 102, 50];
const HOLE: Colour = [0, 0, 0, 255];
const ZONE: Colour = [176, 108, 255, 80];
const OWN_SHIP: Colour = [255, 255, 255, 255];
const RIVAL: Colour = [230, 120, 0, 255];
const TEAMS: [Colour; 2] = [[240, 200, 60, 255], [86, 180, 233, 255]];
const WRECK: Colour = [230, 60, 60, 255];
const SHOT: Colour = [255, 240, 170, 255];

struct Canvas {
    pixels: Pixmap,
    /// The point of the course that is in the middle.
    centre: Vec2,
    scale: f64,
}

/// The rows of red, green and blue pixels round ship number `own`, or of a whole arena. Other ships are drawn only
/// `with_others`.
pub(crate) fn draw(race: &Race, own: usize, with_others: bool) -> Vec<u8> {
    let (map, ships) = (race.course().map(), race.ships());
    let pixels = Pixmap::new(WIDTH, HEIGHT).expect("the picture has an area");
    let mut canvas = Canvas { pixels, centre: ships[own].position, scale: SCALE };
    if race.arena().is_some() {
        let (min, max) = race.course().extent(0.0);
        let fit = (f64::from(WIDTH) / (max.x - min.x)).min(f64::from(HEIGHT) / (max.y - min.y));
        (canvas.centre, canvas.scale) = (min.lerp(max, 0.5), fit);
    }
    canvas.pixels.fill(colour(if map.bounds.is_some() { OUTSIDE } else { SPACE }));
    if let Some(bounds) = map.bounds {
        let (min, max) = (bounds.min, bounds.max);
        canvas.polygons([[min, vec2(max.x, min.y), max, vec2(min.x, max.y)]], SPACE);
    }
    for terrain in &map.terrain {
        let [red, green, blue] = terrain.colour;
        canvas.polygons(terrain.triangles.iter().map(|it| it.corners()), [red, green, blue, 255]);
    }
    for mass in race.course().masses() {
        canvas.mass(mass, mass.position(race.tick().at(0.0)));
    }
    for (structure, live) in map.structures.iter().zip(race.structures().iter()) {
        let [red, green, blue] = structure.shown_colour();
        let whole = live.triangles().filter(|points| !points.iter().any(|&it| live.is_lost(it)));
        let corners = whole.map(|points| points.map(|point| live.particles()[point].position));
        canvas.polygons(corners, [red, green, blue, 200]);
    }
    if let Some((arena, layout)) = race.arena().zip(race.course().arena()) {
        for flag in &arena.flags {
            let paint @ [red, green, blue, _] = TEAMS[flag.team.index()];
            canvas.disc(layout.base(flag.team), layout.flag.goal, [red, green, blue, 40]);
            canvas.disc(flag.position(), 4.0 / canvas.scale, paint);
        }
    }
    for shot in &race.barrage().shots {
        canvas.disc(shot.position, 1.5 / canvas.scale, SHOT);
    }
    for (id, ship) in ShipId::all().zip(ships).filter(|(id, _)| with_others && id.index() != own) {
        let team = race.arena().and_then(|arena| arena.tally.team_of(id));
        canvas.ship(ship, team.map_or(RIVAL, |team| TEAMS[team.index()]));
    }
    canvas.ship(&ships[own], OWN_SHIP);
    canvas.pixels.data().as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
}

fn colour([red, green, blue, opacity]: Colour) -> Color {
    Color::from_rgba8(red, green, blue, opacity)
}

impl Canvas {
    fn mass(&mut self, mass: &Mass, at: Vec2) {
        self.disc(at, mass.refuels_within, STARLIGHT);
        let paint = match mass.landmark {
            Landmark::Earth => EARTH,
            Landmark::Body(BodyKind::Planet) => PLANET,
            Landmark::Body(BodyKind::Star) => STAR,
            Landmark::Body(BodyKind::BlackHole) => {
                self.disc(at, mass.zone.min(10.0 * mass.radius), ZONE);
                HOLE
            }
        };
        self.disc(at, mass.radius, paint);
    }

    /// Draws a ship as a dart that points along its nose or, if it has none, its velocity.
    fn ship(&mut self, ship: &Ship, paint: Colour) {
        let moving = Some(ship.velocity.unit()).filter(|&way| way != Vec2::ZERO);
        let way = ship.body.map(|body| body.nose).or(moving).unwrap_or(ship.nose());
        let dart = [vec2(1.2, 0.0), vec2(-0.8, 0.8), vec2(-0.4, 0.0), vec2(-0.8, -0.8)];
        let dart = dart.map(|corner| ship.position + corner.turned(way) * (DART / self.scale));
        let is_wrecked = matches!(ship.status, Status::Wrecked { .. });
        self.polygons([dart], if is_wrecked { WRECK } else { paint });
    }

    fn disc(&mut self, centre: Vec2, radius: f64, paint: Colour) {
        let [x, y] = self.place(centre);
        self.fill(PathBuilder::from_circle(x, y, (radius * self.scale) as f32), paint);
    }

    /// Draws polygons as one shape, so that no seams show where they meet.
    fn polygons<const N: usize>(
        &mut self,
        all: impl IntoIterator<Item = [Vec2; N]>,
        paint: Colour,
    ) {
        let mut path = PathBuilder::new();
        for corners in all {
            for (index, [x, y]) in corners.map(|at| self.place(at)).into_iter().enumerate() {
                if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
            path.close();
        }
        self.fill(path.finish(), paint);
    }

    fn place(&self, point: Vec2) -> [f32; 2] {
        let at = (point - self.centre) * self.scale + vec2(WIDTH.into(), HEIGHT.into()) / 2.0;
        [at.x as f32, at.y as f32]
    }

    fn fill(&mut self, path: Option<Path>, fill: Colour) {
        let Some(path) = path else { return };
        let mut paint = Paint::default();
        paint.set_color(colour(fill));
        self.pixels.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
    }
}
