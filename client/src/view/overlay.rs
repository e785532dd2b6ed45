//! The debug overlay: what the physics and the network are really doing.

use std::time::Duration;

use latehome_shared::flight::Status;
use macroquad::prelude::vec2;

use super::RaceView;
use crate::session::FlightView;
use crate::ui::canvas::Align::Right;
use crate::ui::canvas::Canvas;
use crate::ui::palette::{DANGER, GOOD, PATH, TEXT, WARP};

pub(super) fn draw(
    canvas: &Canvas,
    view: &RaceView,
    flight: Option<&FlightView>,
    frame_time: Duration,
) {
    let (scene, scale) = (&view.scene, view.camera.scale(canvas));
    let circle = |at, radius: f64, colour| {
        canvas.dotted_circle(view.camera.place(at, canvas), radius as f32 * scale, 3.0, colour)
    };
    for mass in view.shown.masses() {
        circle(mass.position(scene.time()), mass.radius, GOOD);
        circle(mass.position(scene.time()), mass.zone.min(1e4), WARP.with_alpha(0.5));
    }
    for figure in scene
        .figures()
        .iter()
        .filter(|each| each.player.is_some() && each.ship.status == Status::Flying)
    {
        let (hull, centre) =
            (figure.ship.hull(&figure.course), view.camera.place(figure.position, canvas));
        let corners = Vec::from_iter(
            hull.corners()
                .iter()
                .map(|&corner| view.camera.place(figure.position + corner, canvas)),
        );
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .for_each(|(&from, &to)| canvas.line(from, to, 1.0, GOOD));
        [vec2(4.0, 0.0), vec2(0.0, 4.0)]
            .into_iter()
            .for_each(|arm| canvas.line(centre - arm, centre + arm, 1.0, DANGER));
        canvas.dot(view.camera.place(figure.target, canvas), 2.0, PATH);
        if let Some(last_word) = flight.and_then(|flight| flight.last_known(figure.id)) {
            circle(last_word, figure.course.map().ship.radius, DANGER);
        }
    }

    let mut lines = vec![(format!("frame {:.1} ms", frame_time.as_secs_f64() * 1000.0), TEXT)];
    if let Some(flight) = flight {
        lines.push((format!("ping {} ms", flight.ping().unwrap_or_default().as_millis()), TEXT));
        lines.extend(flight.loss().map(|loss| (format!("loss {:.0}%", 100.0 * loss), TEXT)));
        lines.push(("the server's last word".to_owned(), DANGER));
    }
    lines.extend(
        [
            ("hulls, each with + at its centre of mass", GOOD),
            ("before smoothing", PATH),
            ("zones", WARP),
        ]
        .map(|(words, colour)| (words.to_owned(), colour)),
    );
    for (row, (line, colour)) in lines.iter().enumerate() {
        canvas.text(
            line,
            vec2(canvas.size.x - 20.0, canvas.size.y - 150.0 + 20.0 * row as f32),
            (14.0, *colour, Right),
        );
    }
}
