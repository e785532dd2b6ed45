//! The end of a cup: its podium, and its awards one by one.

use latehome_formats::report::counted;
use latehome_net::wire::CupLine;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::stage::{Heading, Lettering, eased};
use super::{Act, fanfare, words};
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{self, FAINT, FUEL, SPACE, TEXT};

/// One of the three steps.
struct Step {
    metal: Color,
    /// Which of three columns it stands in.
    column: usize,
    /// Its height, and the radius of the ship on it, as shares of the podium's height.
    height: f32,
    ship: f32,
    /// When it rises, in seconds.
    rises_at: f32,
}

const STEPS: [Step; 3] = [
    Step { metal: FUEL, column: 1, height: 0.47, ship: 0.165, rises_at: 1.8 },
    Step { metal: Color::from_hex(0xc5cee0), column: 0, height: 0.34, ship: 0.12, rises_at: 0.9 },
    Step { metal: Color::from_hex(0xdd8f55), column: 2, height: 0.25, ship: 0.11, rises_at: 0.0 },
];
/// The colour of the cup on the winner's step.
const ENGRAVING: Color = Color::from_hex(0x3a2a08);
const RISE_TAKES: f32 = 0.7;
/// The podium is at most this many times as wide as it is high, and at most as high as it is wide.
const WIDEST: f32 = 3.4;
const WIDEST_UNITS: f32 = 1080.0;
/// On a podium that is lower than this, the winner's name is no larger than the others.
const LOW: f32 = 240.0;
/// The most ships, and lines of names, that stand on one step.
const MOST_SHIPS: usize = 4;
const MOST_NAMES: usize = 3;
/// For how many seconds each award is shown.
const AWARD_SHOWN: f32 = 4.0;

/// The awards take turns by the real `seconds` that the podium has been up, even with reduced motion.
pub(super) fn draw(act: &Act<'_>, server: &str, seconds: f32) -> Heading {
    let (canvas, lobby, body) = (act.canvas(), act.lobby, act.stage.body);
    let size = vec2(body.w.min(WIDEST * body.h).min(WIDEST_UNITS), body.h.min(body.w));
    let area = body.middle(size);
    // Pilots who share a place share a step. Nobody below third place has one.
    let steps = lobby
        .table
        .chunk_by(|a, b| a.place == b.place)
        .filter_map(|pilots| Some((STEPS.get(pilots[0].place.checked_sub(1)? as usize)?, pilots)));
    // Nobody waits for a step that nobody stands on.
    let skipped = steps.clone().next_back().map_or(0.0, |(step, _)| step.rises_at);
    let act = &Act { seconds: act.seconds + skipped, ..*act };
    let crowned_for = act.seconds - STEPS[0].rises_at;
    let champion = lobby.table.first().map_or(FUEL, |line| palette::ship(line.livery));
    let light = eased(crowned_for, 0.0, 1.0);
    let sun = area.point() + area.size() * vec2(0.5, 0.22);
    fanfare::rays(
        canvas,
        sun,
        0.7 * canvas.viewport.size.max_element(),
        champion.with_alpha(0.8 * light),
        act.seconds,
    );
    if act.is_lively() {
        fanfare::confetti(canvas, crowned_for);
    }
    floor(canvas, area.bottom());
    for (step, pilots) in steps {
        step.draw(act, area, pilots);
    }

    let own = lobby.table.iter().find(|line| Some(&*line.name) == act.own);
    let title = if crowned_for < 0.0 {
        "And the cup goes to…".to_owned()
    } else {
        words::podium(lobby, own)
    };
    let mut heading = Heading::new(server.to_owned(), title);
    let turn = ((seconds - STEPS[0].rises_at) / AWARD_SHOWN) as usize;
    // One turn in each round of awards is left for the news of who is ready.
    if let Some(award) =
        lobby.awards.get(turn % (lobby.awards.len() + 1)).filter(|_| crowned_for > 0.0)
    {
        heading.note = format!("{}: {} {}", award.title, award.name, award.deed);
    }
    heading
}

/// The floor that the steps stand on, from the height `top` down.
fn floor(canvas: &Canvas, top: f32) {
    let size = canvas.viewport.size;
    let (far, near) = (FAINT.with_alpha(0.9), SPACE.with_alpha(0.9));
    let corners =
        [(0.0, top, far), (size.x, top, far), (size.x, size.y, near), (0.0, size.y, near)];
    canvas.patch(corners.map(|(x, y, colour)| (vec2(x, y), colour.into())));
}

impl Step {
    fn draw(&self, act: &Act<'_>, podium: Rect, pilots: &[CupLine]) {
        let (canvas, letters) = (act.canvas(), Lettering::of(act.canvas().viewport));
        let risen = eased(act.seconds, self.rises_at, RISE_TAKES);
        let mut stand = podium.column(self.column, 3);
        let block = stand.cut_bottom(podium.h * self.height * risen);
        self.block(canvas, block);
        if risen < 1.0 {
            return;
        }
        let mut face = block.inset(GAP);
        if !act.lobby.rules.is_knockout() {
            let points = counted(pilots[0].points as usize, "point");
            let line = face.cut_bottom(letters.note.line().min(face.h * 0.4));
            canvas.fitted_label(&points, line, letters.note.tinted(SPACE).centred());
        }
        match pilots[0].place {
            1 => trophy(canvas, face.center(), 0.42 * face.size().min_element(), ENGRAVING),
            place => canvas.fitted_label(
                &place.to_string(),
                face,
                letters.hero.tinted(SPACE.with_alpha(0.85)).centred(),
            ),
        }

        let is_large = pilots[0].place == 1 && podium.h > LOW;
        let style = if is_large { letters.title } else { letters.line }.centred().for_name();
        let lines = pilots.len().min(MOST_NAMES);
        let pitch = style.line().min(stand.h * 0.5 / lines as f32).max(Style::SMALL.line());
        stand.cut_bottom((block.h * 0.1).min(PADDING) - GAP);
        let names = stand.cut_bottom(pitch * lines as f32);
        for (row, pilot) in pilots[..lines].iter().enumerate() {
            let place = Rect { y: names.y + pitch * row as f32, h: pitch, ..names };
            match pilots.len() - row {
                more @ 2.. if row + 1 == lines => {
                    canvas.fitted_label(&format!("and {more} more"), place, style)
                }
                _ => canvas.fitted_label(&pilot.name, place, style),
            }
        }
        let ships = &pilots[..pilots.len().min(MOST_SHIPS)];
        let radius =
            (podium.h * self.ship).min(stand.w / ships.len() as f32 / 2.2).min(stand.h / 2.3);
        let arrived = eased(act.seconds, self.rises_at + RISE_TAKES, 0.3);
        for (index, pilot) in ships.iter().enumerate() {
            let across = (index as f32 - (ships.len() - 1) as f32 / 2.0) * 2.2 * radius;
            let centre = vec2(stand.center().x + across, stand.bottom() - 1.25 * radius);
            fanfare::ship(canvas, pilot.livery, centre, radius * arrived, act.seconds);
        }
    }

    /// A block of the step's metal, lit from above.
    fn block(&self, canvas: &Canvas, place: Rect) {
        let shade = |share: f32| Color::from_vec(self.metal.to_vec().lerp(SPACE.to_vec(), share));
        let (left, right, top, bottom) = (place.x, place.right(), place.y, place.bottom());
        let face =
            [(left, top, 0.0), (right, top, 0.1), (right, bottom, 0.42), (left, bottom, 0.3)];
        let depth = (place.h * 0.1).min(PADDING);
        let lid = [
            (left + depth, top - depth, 0.5),
            (right - depth, top - depth, 0.5),
            (right, top, 0.25),
            (left, top, 0.25),
        ];
        for corners in [lid, face] {
            canvas.patch(corners.map(|(x, y, share)| (vec2(x, y), shade(share).into())));
        }
        canvas.rectangle(Rect { h: depth / 5.0, ..place }, TEXT.with_alpha(0.7));
    }
}

/// A cup with two handles, which reaches `radius` above and below `centre`.
fn trophy(canvas: &Canvas, centre: Vec2, radius: f32, colour: Color) {
    const HANDLE_DOTS: u8 = 48;
    /// The right half's outline, from the rim down to the foot.
    const PROFILE: [[f32; 2]; 12] = [
        [0.62, -1.0],
        [0.61, -0.6],
        [0.56, -0.3],
        [0.46, -0.04],
        [0.3, 0.17],
        [0.11, 0.3],
        [0.09, 0.55],
        [0.16, 0.7],
        [0.4, 0.78],
        [0.4, 0.86],
        [0.5, 0.86],
        [0.5, 1.0],
    ];
    let at = |x: f32, y: f32| centre + vec2(x, y) * radius;
    for ends in PROFILE.windows(2) {
        let ([x1, y1], [x2, y2]) = (ends[0], ends[1]);
        let corners = [at(-x1, y1), at(x1, y1), at(x2, y2), at(-x2, y2)];
        canvas.patch(corners.map(|corner| (corner, colour.into())));
        // A line has smooth edges, and a patch hasn't.
        for side in [-1.0, 1.0] {
            canvas.line(at(side * x1, y1), at(side * x2, y2), 2.0, colour);
        }
    }
    for side in [-1.0, 1.0] {
        canvas.dots((0..=HANDLE_DOTS).map(|dot| {
            let way = Vec2::from_angle(3.4 * f32::from(dot) / f32::from(HANDLE_DOTS) - 1.5) * 0.34;
            (at(side * (0.59 + way.x), way.y - 0.46), 0.06 * radius, colour)
        }));
    }
}
