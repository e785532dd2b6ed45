//! The macroquad shell: keys in, pictures out. Drawing reads the session and never changes it.

mod camera;
mod canvas;
mod controls;
mod display;
mod effects;
mod hud;
pub(crate) mod launch;
mod palette;
mod panels;
mod race;
mod ships;
mod space;
mod sprites;

use std::net::SocketAddr;
use std::time::Instant;

use macroquad::prelude::{clear_background, is_quit_requested, next_frame, prevent_quit};

use camera::Camera;
use canvas::Canvas;
use controls::Controls;
use race::RaceView;

use crate::link::Client;
use crate::session::{Ending, Session};

/// Draws frames until the player leaves. A host has an address to `share`.
async fn play(client: Client, share: Option<SocketAddr>) {
    prevent_quit();
    let mut game = Game { canvas: Canvas::new(), controls: Controls::default(), race: None, share };
    // The network has its own thread, and waits for the session only while a frame is being laid out.
    while client.with(|session| game.frame(session)) {
        next_frame().await;
    }
}

struct Game {
    canvas: Canvas,
    controls: Controls,
    race: Option<RaceView>,
    share: Option<SocketAddr>,
}

impl Game {
    /// Says whether there should be another.
    fn frame(&mut self, session: &mut Session) -> bool {
        let now = Instant::now();
        let leaving = self.controls.apply(session, now);
        if leaving || is_quit_requested() || session.ending() == Some(&Ending::Left) {
            session.end(Ending::Left);
            return false;
        }
        session.handle_timeout(now);

        self.race = session.flight().map(|flight| {
            let current = self.race.take().filter(|view| view.shows(flight));
            let mut view = current.unwrap_or_else(|| RaceView::new(flight));
            view.update(flight, now);
            view
        });
        self.canvas.fit();
        self.draw(session, now);
        true
    }

    fn draw(&self, session: &Session, now: Instant) {
        clear_background(palette::SPACE);
        match (&self.race, session.flight()) {
            (Some(view), Some(flight)) => {
                view.draw(&self.canvas, flight);
                match flight.results() {
                    Some(results) => panels::results(&self.canvas, session, flight, results),
                    None => hud::draw(&self.canvas, view, flight),
                }
            }
            _ => {
                space::starfield(&self.canvas, &Camera::drifting());
                panels::lobby(&self.canvas, session, self.share);
            }
        }
        panels::notices(&self.canvas, session, now, self.controls.is_about_to_leave(now));
    }
}
