//! The debug overlay: what the physics and the network are really doing.

use std::time::Duration;

use latehome_shared::flight::Status;
use macroquad::prelude::vec2;

use super::{RaceView, structures};
use crate::scene::LinkQuality;
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::Area;
use crate::ui::palette::{DANGER, GOOD, PATH, TEXT, WARP};

#[derive(Debug, Default)]
pub(crate) struct DebugOverlay {
    pub(crate) is_on: bool,
    /// A moving average over about ten frames.
    frame_time: Duration,
}

impl DebugOverlay {
    pub(super) fn update(&mut self, elapsed: Duration) {
        self.frame_time = self.frame_time.mul_f64(0.9) + elapsed / 10;
    }

    pub(super) fn draw(&self, canvas: &Canvas, view: &RaceView) {
        if self.is_on {
            draw(canvas, view, self.frame_time);
        }
    }
}

fn draw(canvas: &Canvas, view: &RaceView, frame_time: Duration) {
    let (scene, projection) = (&view.scene, view.projection(canvas));
    let circle = |at, radius: f64, colour| {
        canvas.dotted_circle(projection.place(at), radius as f32 * projection.scale, 3.0, colour)
    };
    for mass in view.shown.course.masses() {
        circle(mass.position(scene.time()), mass.radius, GOOD);
        circle(mass.position(scene.time()), mass.zone.min(1e4), WARP.with_alpha(0.5));
    }
    for figure in scene
        .figures()
        .iter()
        .filter(|each| each.player.is_some() && each.ship.status == Status::Flying)
    {
        let (hull, centre) = (figure.ship.hull(&figure.course), projection.place(figure.position));
        let corners = Vec::from_iter(
            hull.corners().iter().map(|&corner| projection.place(figure.position + corner)),
        );
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .for_each(|(&from, &to)| canvas.line(from, to, 1.0, GOOD));
        [vec2(4.0, 0.0), vec2(0.0, 4.0)]
            .into_iter()
            .for_each(|arm| canvas.line(centre - arm, centre + arm, 1.0, DANGER));
        canvas.dot(projection.place(figure.target), 2.0, PATH);
        if let Some(last_heard) = figure.last_heard {
            circle(last_heard, figure.course.map().ship.radius, DANGER);
        }
    }

    let mut lines = vec![(format!("frame {:.1} ms", frame_time.as_secs_f64() * 1000.0), TEXT)];
    if let Some(LinkQuality { ping, loss }) = scene.link {
        lines.push((format!("ping {} ms", ping.as_millis()), TEXT));
        lines.extend(loss.map(|loss| (format!("loss {:.0}%", 100.0 * loss), TEXT)));
        lines.push(("as last heard from the server".to_owned(), DANGER));
    }
    lines.extend(
        [
            ("hulls, each with + at its centre of mass", GOOD),
            ("before smoothing", PATH),
            ("zones", WARP),
        ]
        .map(|(words, colour)| (words.to_owned(), colour)),
    );
    if let Some(strain) = structures::debug(canvas, &projection, &scene.structures) {
        lines.extend(structures::KEY.map(|(words, colour)| (words.to_owned(), colour)));
        lines.push((format!("greatest strain {:.1}%", 100.0 * strain), TEXT));
    }
    let mut area = view.options.playground.unwrap_or(view.layout(canvas).stage);
    for (line, colour) in lines.iter().rev() {
        canvas.label(line, area.cut_bottom(14.0), Style::SMALL.tinted(*colour).right());
    }
}
