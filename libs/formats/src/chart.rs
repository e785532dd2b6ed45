//! A course as an SVG drawing, with the paths that were flown through it.

use std::f64::consts::TAU;
use std::fmt::{self, Write};
use std::sync::Arc;

use latehome_shared::flight::Status;
use latehome_shared::map::Mesh;
use latehome_shared::map::{BodyKind, Course, Landmark, Mass};
use latehome_shared::names;
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::replay::{Playback, Replay, VerifyError};
use latehome_shared::terrain::Terrain;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::{Vec2, vec2};

/// The drawing's width on a page, in CSS pixels.
const PAGE_WIDTH: f64 = 1800.0;
/// Ticks between the points of a path, unless that would give it too many.
const SAMPLE_EVERY: u32 = 3;
const MOST_POINTS: u32 = 10_000;
/// A path isn't drawn beyond this many wrecks.
const MOST_WRECKS: usize = 1000;
/// Okabe and Ito's colours, which stay distinct for colour-blind readers.
pub const COLOURS: [&str; 7] =
    ["#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#ffffff"];

/// Paths beyond those that have a colour are drawn in this one, up to [`MOST_PATHS`] in all.
pub const GREY: &str = "#5b6788";
const MOST_PATHS: usize = 64;
/// The most points in all the paths of a race.
const MOST_POINTS_IN_ALL: u64 = 640_000;
/// About how many square CSS pixels a layer is shown in. The widths of its lines follow from this.
const LAYER_AREA: f64 = 200_000.0;

/// Where one ship went: a run of points for each life.
pub struct Path {
    /// The index of its ship.
    ship: usize,
    label: String,
    lives: Vec<Vec<Vec2>>,
    wrecks: Vec<Vec2>,
}

/// A race's course, and each pilot's path in the order of their results.
pub struct Chart {
    course: Arc<Course>,
    paths: Vec<Path>,
}

/// The part of space that the drawings of a course show.
#[derive(Clone, Copy, Debug)]
pub struct ChartFrame {
    min: Vec2,
    size: Vec2,
}

impl ChartFrame {
    /// The frame round all of `course`.
    pub fn of(course: &Course) -> Self {
        let (min, max) = course.extent(300.0);
        Self { min, size: max - min }
    }

    /// How far across and down `at` is, each from 0 to 1. What is outside is put on the edge.
    pub fn share(self, at: Vec2) -> Vec2 {
        let Vec2 { x, y } = at - self.min;
        vec2((x / self.size.x).clamp(0.0, 1.0), (y / self.size.y).clamp(0.0, 1.0))
    }

    /// An SVG document of this frame and nothing else, so that it can be laid over another. `draw`
    /// is given the scale, in CSS pixels to a px of the course.
    fn layer(self, draw: impl FnOnce(&mut String, f64) -> fmt::Result) -> String {
        let Self { min, size } = self;
        let scale = (LAYER_AREA / size.x / size.y).sqrt();
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="{} {} {} {}" preserveAspectRatio="none" fill="none" stroke-width="{}" stroke-linejoin="round">"#,
            (size.x * scale).ceil(),
            (size.y * scale).ceil(),
            min.x,
            min.y,
            size.x,
            size.y,
            1.0 / scale
        );
        draw(&mut svg, scale).expect("writing to a string can't fail");
        svg + "</svg>"
    }
}

impl Chart {
    /// Flies `replay` again, to trace it.
    pub fn of(replay: &Replay) -> Result<Self, VerifyError> {
        let playback = replay.play()?;
        let course = playback.race().course().clone();
        let ship_of =
            |line: &Standing| replay.entrants.iter().position(|each| each.name == line.name);
        let ships = replay.results.iter().filter_map(ship_of);
        let ship_ticks = u64::from(replay.end.0) * replay.results.len() as u64;
        let sample_every = SAMPLE_EVERY
            .max(replay.end.0 / MOST_POINTS)
            .max((ship_ticks / MOST_POINTS_IN_ALL) as u32);
        Ok(Self { course, paths: paths(playback, ships, sample_every) })
    }

    /// The SVG document, with the leaders' paths and a key to them.
    pub fn document(&self) -> String {
        draw(&self.course, self.leaders())
    }

    /// A layer with the course alone.
    pub fn course_layer(&self) -> String {
        course_layer(&self.course)
    }

    /// A layer with the leaders' paths, to lay over that.
    pub fn leaders_layer(&self) -> String {
        ChartFrame::of(&self.course).layer(|svg, scale| write_paths(svg, self.leaders(), scale))
    }

    /// A layer with one bold path: that of the pilot in this row of the results, from 0.
    pub fn path_layer(&self, row: usize) -> Option<String> {
        let path = self.paths.get(row)?;
        Some(
            ChartFrame::of(&self.course)
                .layer(|svg, scale| write_path(svg, path, "#fff", scale / 1.6)),
        )
    }

    fn leaders(&self) -> &[Path] {
        &self.paths[..self.paths.len().min(MOST_PATHS)]
    }
}

/// The SVG document for a race, with its pilots in the order of their results.
pub fn of_replay(replay: &Replay) -> Result<String, VerifyError> {
    Chart::of(replay).map(|chart| chart.document())
}

/// A layer with `course` alone.
pub fn course_layer(course: &Course) -> String {
    ChartFrame::of(course).layer(|svg, scale| write_course(svg, course, scale))
}

/// Flies `playback` to its end, following the ships with these indices.
fn paths(
    mut playback: Playback,
    ships: impl Iterator<Item = usize>,
    sample_every: u32,
) -> Vec<Path> {
    let mut paths = Vec::from_iter(ships.map(|ship| Path {
        ship,
        label: playback.race().entrants()[ship].name.clone(),
        lives: vec![vec![playback.race().ships()[ship].position]],
        wrecks: Vec::new(),
    }));
    while !playback.race().is_over() {
        let before = playback.race().ships().to_vec();
        playback.step();
        let race = playback.race();
        for path in paths.iter_mut().filter(|path| path.wrecks.len() < MOST_WRECKS) {
            let (ship, before) = (race.ships()[path.ship], before[path.ship]);
            let (flew, flies) = (before.status == Status::Flying, ship.status == Status::Flying);
            if flies && !flew {
                path.lives.push(Vec::new());
            }
            if let Some(life) = path.lives.last_mut()
                && (flies != flew || (flies && race.tick().0.is_multiple_of(sample_every)))
            {
                life.push(ship.position);
            }
            if ship.crashes > before.crashes {
                path.wrecks.push(ship.position);
            }
        }
    }
    for path in &mut paths {
        let ship = &playback.race().ships()[path.ship];
        if let Outcome::Finished { earth, .. } = Outcome::of(ship, playback.race().course()) {
            path.label += &format!(" {earth} s");
        }
    }
    paths
}

/// The SVG document.
pub fn draw(course: &Course, paths: &[Path]) -> String {
    let mut svg = String::new();
    write_chart(&mut svg, course, paths).expect("writing to a string can't fail");
    svg
}

fn write_chart(svg: &mut String, course: &Course, paths: &[Path]) -> fmt::Result {
    const ROW: f64 = 22.0;
    const COLUMNS: usize = 4;
    let ChartFrame { min, size } = ChartFrame::of(course);
    let scale = (PAGE_WIDTH / size.x).min(PAGE_WIDTH / 2.0 / size.y);
    let (width, height) = (size.x * scale, size.y * scale);
    let page = height + ROW * (1.5 + paths.len().min(COLOURS.len()).div_ceil(COLUMNS) as f64);
    let title = escape(&course.map().name);
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{page:.0}" viewBox="0 0 {width:.0} {page:.0}" font-family="sans-serif" font-size="14">"#
    )?;
    writeln!(svg, r##"<title>{title}</title><rect width="100%" height="100%" fill="#05070f"/>"##)?;
    writeln!(
        svg,
        r#"<svg width="{width:.1}" height="{height:.1}" viewBox="{} {} {} {}" fill="none" stroke-width="{}">"#,
        min.x,
        min.y,
        size.x,
        size.y,
        1.0 / scale
    )?;
    write_course(svg, course, scale)?;
    write_paths(svg, paths, scale)?;
    writeln!(
        svg,
        r##"</svg><text x="8" y="{:.0}" fill="#fff" font-weight="bold">{title}</text>"##,
        height + ROW
    )?;
    for (index, (path, colour)) in paths.iter().zip(COLOURS).enumerate() {
        let x = 8.0 + width * (index % COLUMNS) as f64 / COLUMNS as f64;
        let y = height + ROW * (2 + index / COLUMNS) as f64;
        writeln!(
            svg,
            r#"<text x="{x:.0}" y="{y:.0}" fill="{colour}">{}</text>"#,
            escape(&path.label)
        )?;
    }
    write!(svg, "</svg>")
}

fn write_course(svg: &mut String, course: &Course, scale: f64) -> fmt::Result {
    let ChartFrame { min, size } = ChartFrame::of(course);
    writeln!(
        svg,
        r##"<rect x="{}" y="{}" width="{}" height="{}" fill="#101830"/>"##,
        min.x, min.y, size.x, size.y
    )?;
    course.map().terrain.iter().try_for_each(|terrain| write_terrain(svg, terrain))?;
    course.meshes().iter().try_for_each(|mesh| write_structure(svg, mesh, scale))?;
    course.masses().iter().try_for_each(|mass| write_mass(svg, mass, 2.0 / scale))?;
    let mark = r##"stroke="#fff""##;
    let Some(arena) = &course.map().arena else {
        return circle(svg, course.map().start.position, 4.0 / scale, mark);
    };
    arena.bases.iter().try_for_each(|&base| circle(svg, base, arena.flag.goal, mark))?;
    arena.spawns.iter().try_for_each(|&spawn| circle(svg, spawn, 4.0 / scale, mark))
}

/// The winner's path is drawn last, so that it lies on top.
fn write_paths(svg: &mut String, paths: &[Path], scale: f64) -> fmt::Result {
    let mut paths = paths.iter().enumerate().rev();
    paths
        .try_for_each(|(row, path)| write_path(svg, path, COLOURS.get(row).unwrap_or(&GREY), scale))
}

fn write_path(svg: &mut String, path: &Path, colour: &str, scale: f64) -> fmt::Result {
    for life in &path.lives {
        let points: Vec<_> = life.iter().map(|at| format!("{:.0},{:.0}", at.x, at.y)).collect();
        writeln!(
            svg,
            r#"<polyline points="{}" stroke="{colour}" stroke-width="{}"/>"#,
            points.join(" "),
            1.4 / scale
        )?;
    }
    let paint = format!(r#"stroke="{colour}""#);
    path.wrecks.iter().try_for_each(|&wreck| circle(svg, wreck, 5.0 / scale, &paint))
}

fn write_terrain(svg: &mut String, terrain: &Terrain) -> fmt::Result {
    let [red, green, blue] = terrain.colour;
    write!(svg, r#"<path fill="rgb({red},{green},{blue})" fill-opacity="0.55" d=""#)?;
    for [a, b, c] in terrain.triangles.iter().map(|triangle| triangle.corners()) {
        write!(svg, "M{:.0} {:.0} {:.0} {:.0} {:.0} {:.0}z", a.x, a.y, b.x, b.y, c.x, c.y)?;
    }
    writeln!(svg, r#""/>"#)
}

/// Draws a structure as it starts.
fn write_structure(svg: &mut String, mesh: &Mesh, scale: f64) -> fmt::Result {
    let ([red, green, blue], width) = (mesh.structure().shown_colour(), (0.6 / scale).max(2.0));
    write!(svg, r#"<path stroke="rgb({red},{green},{blue})" stroke-width="{width:.1}" d=""#)?;
    for [a, b] in mesh.edges().iter().map(|edge| edge.ends.map(|end| mesh.structure().points[end]))
    {
        write!(svg, "M{:.0} {:.0} {:.0} {:.0}", a.x, a.y, b.x, b.y)?;
    }
    writeln!(svg, r#""/>"#)
}

fn write_mass(svg: &mut String, mass: &Mass, least_radius: f64) -> fmt::Result {
    if let Some(orbit) = mass.orbit {
        circle(svg, mass.centre, orbit.radius, r##"stroke="#46527a""##)?;
    }
    let at = mass.position(EarthTime(0.0));
    let paint = match mass.landmark {
        Landmark::Earth => r##"fill="#2f7fe0""##,
        Landmark::Body(BodyKind::Planet) => r##"fill="#a9b4c8""##,
        Landmark::Body(BodyKind::Star) => {
            circle(svg, at, mass.refuels_within, r##"fill="#ffd166" fill-opacity="0.2""##)?;
            r##"fill="#ffd166""##
        }
        Landmark::Body(BodyKind::BlackHole) => {
            circle(
                svg,
                at,
                mass.zone.min(10.0 * mass.radius),
                r##"fill="#b06cff" fill-opacity="0.3""##,
            )?;
            if mass.spin != 0.0 {
                write_spin(svg, mass, at)?;
            }
            r##"fill="#000" stroke="#d9b8ff""##
        }
    };
    circle(svg, at, mass.radius.max(least_radius), paint)
}

/// A hole's ergosphere, and three arrows that show which way it turns. More spin draws longer ones.
fn write_spin(svg: &mut String, hole: &Mass, at: Vec2) -> fmt::Result {
    circle(svg, at, hole.ergosphere(), r##"fill="#d9b8ff" fill-opacity="0.6""##)?;
    let radius = 4.0 * hole.ergosphere();
    for arrow in 0..3 {
        let point = |turn: f64, size: f64| {
            let angle = f64::from(arrow) * TAU / 3.0 + turn;
            let Vec2 { x, y } = at + Vec2::from_angle(angle) * (radius * size);
            format!("{x:.0},{y:.0}")
        };
        let (end, barb) = (1.5 * hole.spin, 1.5 * hole.spin - 0.3 * hole.spin.signum());
        writeln!(
            svg,
            r##"<path d="M{} A{radius:.0},{radius:.0} 0 0 {} {tip} M{} L{tip} {}" stroke="#d9b8ff"/>"##,
            point(0.0, 1.0),
            u8::from(hole.spin > 0.0),
            point(barb, 0.8),
            point(barb, 1.2),
            tip = point(end, 1.0),
        )?;
    }
    Ok(())
}

fn circle(svg: &mut String, at: Vec2, radius: f64, paint: &str) -> fmt::Result {
    writeln!(svg, r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" {paint}/>"#, at.x, at.y)
}

fn escape(text: &str) -> String {
    names::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
