//! Structures from overhead: girders and barricades as plates and beams, nets as glowing cord, and jelly.

use latehome_shared::map::{Edge, Look};
use latehome_shared::structure::LiveStructure;
use macroquad::prelude::{Color, Vec2};

use super::camera::Projection;
use super::terrain::shade;
use crate::scene::{ShownStructure, ShownStructures};
use crate::ui::canvas::Canvas;
use crate::ui::palette::{DANGER, GOOD, PATH, SPACE, TEXT, mix};
use crate::ui::sprites::scatter;

/// A structure is drawn if it comes within this many px of the screen.
const MARGIN: f64 = 60.0;
/// An edge that nothing breaks looks fully strained at this much.
const GREAT_STRAIN: f64 = 1.0;

type Facet = [(Vec2, Color); 3];

/// How one [`Look`] is drawn. Widths are in px of the course.
struct Finish {
    /// How much of its colour a whole triangle has, and how much it hides.
    light: f32,
    opacity: f32,
    inner_width: f32,
    inner_opacity: f32,
    rim_width: f32,
    glow_width: f32,
    joint_radius: f32,
}

impl Finish {
    fn of(look: Look) -> Self {
        let beams = Self {
            light: 0.16,
            opacity: 0.9,
            inner_width: 2.4,
            inner_opacity: 0.7,
            rim_width: 4.0,
            glow_width: 0.0,
            joint_radius: 3.4,
        };
        match look {
            Look::Girder => beams,
            Look::Barricade => Self { light: 0.36, rim_width: 3.2, glow_width: 9.0, ..beams },
            Look::Net => Self {
                light: 1.0,
                opacity: 0.06,
                inner_width: 1.2,
                inner_opacity: 0.75,
                rim_width: 1.8,
                glow_width: 11.0,
                joint_radius: 2.4,
            },
            Look::Jelly => Self {
                light: 0.7,
                opacity: 0.55,
                inner_width: 1.0,
                inner_opacity: 0.22,
                rim_width: 2.2,
                glow_width: 15.0,
                joint_radius: 2.6,
            },
        }
    }
}

pub(super) fn hue(structure: &LiveStructure) -> Color {
    let [red, green, blue] = structure.mesh().structure().shown_colour();
    Color::from_rgba(red, green, blue, u8::MAX)
}

/// How near `edge` is to snapping, from 0 to 1. It is negative if it is squeezed.
fn stress(structure: &LiveStructure, edge: &Edge) -> f32 {
    let most = (structure.mesh().structure().breaks_at - 1.0).min(GREAT_STRAIN);
    (structure.strain(edge) / most).clamp(-1.0, 1.0) as f32
}

/// A strip from one point to another, from `inside` at its middle to `outside` at each side.
fn strand([from, to]: [Vec2; 2], width: f32, inside: Color, outside: Color) -> [Facet; 4] {
    let out = (to - from).perp().normalize_or_zero() * (width / 2.0);
    let [left, right] = [out, -out].map(|out| {
        let (near, far) = ((from + out, outside), (to + out, outside));
        [[(from, inside), (to, inside), far], [(from, inside), far, near]]
    });
    [left[0], left[1], right[0], right[1]]
}

/// Each structure that may be on the screen, with where each of its particles is.
fn in_view<'a>(
    canvas: &Canvas,
    projection: &Projection,
    structures: &'a ShownStructures,
) -> impl Iterator<Item = (ShownStructure<'a>, Vec<Vec2>)> {
    let (min, max) = projection.extent(canvas.viewport.size);
    let (centre, range) = (min.lerp(max, 0.5), (max - min).length() / 2.0 + MARGIN);
    structures.iter().filter(move |it| it.live.distance_to(centre) < range).map(|structure| {
        let points = 0..structure.live.particles().len();
        (structure, points.map(|point| projection.place(structure.position(point))).collect())
    })
}

pub(super) fn draw(canvas: &Canvas, projection: &Projection, structures: &ShownStructures) {
    for (ShownStructure { live, .. }, places) in in_view(canvas, projection, structures) {
        let (look, colour) = (live.mesh().structure().look(), hue(live));
        let (finish, scale) = (Finish::of(look), projection.scale);
        let ends = |edge: &Edge| edge.ends.map(|end| places[end]);
        let is_shown = |edge: &&Edge| {
            let [from, to] = ends(edge);
            canvas.shows(from.midpoint(to), from.distance(to) + finish.glow_width * scale)
        };
        // What can break reddens as it nears that, and what can't whitens.
        let strained = if live.mesh().structure().breaks_at.is_finite() { DANGER } else { TEXT };
        let tint = |edge: &Edge| mix(colour, strained, stress(live, edge).max(0.0));

        canvas.triangles(live.rim().filter(is_shown).flat_map(|edge| {
            let glow = tint(edge).with_alpha(0.25 + 0.3 * stress(live, edge).abs());
            strand(ends(edge), 2.0 * finish.glow_width * scale, glow, glow.with_alpha(0.0))
        }));
        canvas.triangles(live.triangles().map(|corners| {
            corners.map(|point| {
                // Jelly is mottled smoothly, and plates each have a shade of their own.
                let seed = if look == Look::Jelly { point } else { corners.iter().sum() };
                let light = finish.light * (0.7 + 0.5 * scatter(seed as i32, 0, 5));
                (places[point], shade(colour, light).with_alpha(finish.opacity))
            })
        }));
        let beam = |edge: &Edge, width: f32, opacity: f32| {
            let colour = tint(edge).with_alpha(opacity);
            let (lit, unlit) = (mix(colour, TEXT, 0.25), mix(colour, SPACE, 0.35));
            let [lit, unlit] = [lit, unlit].map(|it| it.with_alpha(opacity));
            strand(ends(edge), (width * scale).max(1.0), lit, unlit)
        };
        let inner = live.edges().filter(is_shown);
        canvas.triangles(inner.flat_map(|it| beam(it, finish.inner_width, finish.inner_opacity)));
        canvas
            .triangles(live.rim().filter(is_shown).flat_map(|it| beam(it, finish.rim_width, 1.0)));

        let there = || (0..places.len()).filter(|&point| !live.is_lost(point));
        let joint = mix(colour, TEXT, 0.3).with_alpha(finish.inner_opacity.max(0.6));
        canvas.dots(there().map(|point| (places[point], finish.joint_radius * scale, joint)));
        let pins = there().filter(|&point| live.mesh().is_pinned(point));
        canvas.dots(pins.flat_map(|point| {
            [(7.0, colour), (5.0, SPACE), (2.4, TEXT)]
                .map(|(radius, colour)| (places[point], radius * scale, colour))
        }));
    }
}

/// What the debug overlay's colours mean.
pub(super) const KEY: [(&str, Color); 3] =
    [("particles, by mass", TEXT), ("stretched edges", DANGER), ("squeezed edges", PATH)];

/// Every particle and edge, for the debug overlay. It gives the greatest strain that is in view.
pub(super) fn debug(
    canvas: &Canvas,
    projection: &Projection,
    structures: &ShownStructures,
) -> Option<f64> {
    let strains =
        in_view(canvas, projection, structures).map(|(ShownStructure { live, .. }, places)| {
            canvas.triangles(live.edges().flat_map(|edge| {
                // The root makes slight strains show.
                let stress = stress(live, edge);
                let colour =
                    mix(GOOD, if stress > 0.0 { DANGER } else { PATH }, stress.abs().sqrt());
                strand(edge.ends.map(|end| places[end]), 2.0, colour, colour)
            }));
            let particles = live.particles().iter().zip(places).enumerate();
            canvas.dots(
                particles
                    .filter(|&(point, _)| !live.is_lost(point))
                    .map(|(_, (it, place))| (place, (it.mass as f32).sqrt().clamp(2.0, 9.0), TEXT)),
            );
            live.edges().map(|edge| live.strain(edge).abs()).fold(0.0, f64::max)
        });
    strains.reduce(f64::max)
}
