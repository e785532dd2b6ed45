//! Draws the reference flights, with the engine's error on each, for `docs/physics.md`.
//!
//! `cargo run -p latehome-tests --example plot_flights > docs/flights.svg`

use std::path::Path;

use latehome_formats::map;
use latehome_shared::flight::Input;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::MapUse;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::flight;
use serde_json::Value;

/// The side of each flight's panel.
const PANEL: f64 = 280.0;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/flights");
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let (width, height) = (3.0 * PANEL, 2.0 * PANEL);
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13" text-anchor="middle">"#
    );
    println!(r##"<rect width="100%" height="100%" fill="#05070f"/>"##);
    for (index, (name, wanted)) in (0..).zip(expected.as_object().unwrap()) {
        let course =
            map::load(&folder.join(format!("{name}.toml")), MapUse::Flying, ReadLimits::Usual)
                .unwrap()
                .into();
        let [ticks, x, y, clock] =
            ["ticks", "x", "y", "ship_time"].map(|key| wanted[key].as_f64().unwrap());
        let ships = Vec::from_iter(flight(&course, Input::COAST).take(ticks as usize + 1));
        let last = ships[ships.len() - 1];

        let reach =
            |along: Vec2| ships.iter().map(|ship| ship.position.dot(along)).fold(30.0, f64::max);
        let [right, left, down, up] =
            [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)].map(reach);
        let scale = 0.7 * PANEL / (right + left).max(down + up);
        let middle = vec2(f64::from(index % 3) + 0.5, f64::from(index / 3) + 0.42) * PANEL;
        let place = |point: Vec2| middle + (point - vec2(right - left, down - up) / 2.0) * scale;
        let circle = |point: Vec2, radius: f64, paint: &str| {
            println!(
                r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" {paint}/>"#,
                place(point).x,
                place(point).y
            );
        };

        let points = ships
            .iter()
            .step_by(2)
            .map(|ship| place(ship.position))
            .map(|at| format!("{:.1},{:.1}", at.x, at.y));
        println!(
            r##"<polyline points="{}" fill="none" stroke="#56c4f9"/>"##,
            Vec::from_iter(points).join(" ")
        );
        course
            .masses()
            .iter()
            .for_each(|hole| circle(hole.centre, hole.radius * scale, r##"stroke="#c08cff""##));
        circle(vec2(x, y), 5.0, r##"fill="none" stroke="#ffd166" stroke-width="2""##);
        let (miss, late) = ((last.position - vec2(x, y)).length(), (last.clock.0 - clock).abs());
        for (line, text) in
            [(0.45, name.clone()), (0.51, format!("off by {miss:.1e} px, {late:.1e} ship ticks"))]
        {
            println!(
                r##"<text x="{}" y="{:.0}" fill="#eef3ff">{text}</text>"##,
                middle.x,
                middle.y + line * PANEL
            );
        }
    }
    println!("</svg>");
}
