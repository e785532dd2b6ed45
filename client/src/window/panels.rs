//! What is shown between races: the lobby, the results, and trouble with the connection.

use std::net::SocketAddr;
use std::time::Instant;

use latehome_shared::race::{Outcome, ShipId, Standing};
use latehome_shared::wire::{LobbyView, Member, Role, StartRule};
use macroquad::prelude::{Color, Vec2, vec2};

use super::canvas::Align::{Centre, Left, Right};
use super::canvas::Canvas;
use super::hud::ordinal;
use super::palette::{self, DANGER, DIM, EARTH, FAINT, FUEL, GOOD, PANEL, TEXT, WARP};
use super::sprites::EARTH_GROUND;
use crate::session::{Flight, Health, Session};

const PANEL_WIDTH: f32 = 860.0;
const ROW: f32 = 26.0;
/// Rows that fit in the results, and in each column of the lobby.
const RESULT_ROWS: usize = 16;
const LOBBY_ROWS: usize = 8;
const LOBBY_COLUMNS: usize = 4;

const HOW_TO_FLY: [(&str, Color); 3] = [
    (
        "Arrows or WASD thrust, and Space boosts. Nothing slows you down: the dots show where you will coast.",
        TEXT,
    ),
    (
        "Fuel goes in two seconds. Fly through a star's ring to fill up, or coast to win a little back.",
        FUEL,
    ),
    ("Pass close behind a moving black hole, and it throws you towards Earth.", WARP),
];

fn own_name(session: &Session) -> &str {
    session.welcome().map_or("", |welcome| &welcome.name)
}

pub(super) fn lobby(canvas: &Canvas, session: &Session, share: Option<SocketAddr>) {
    let (middle, top) = (canvas.size.x / 2.0, canvas.size.y / 2.0 - 360.0);
    let earth = vec2(canvas.size.x + 60.0, canvas.size.y + 120.0);
    canvas.sprite(&canvas.sprites.earth, earth, 460.0 / EARTH_GROUND, TEXT);
    canvas.text("LATE HOME", vec2(middle, top + 100.0), (64.0, TEXT, Centre));
    canvas.text("First to Earth, by Earth's clock", vec2(middle, top + 132.0), (20.0, DIM, Centre));
    let (Some(welcome), Some(lobby)) = (session.welcome(), session.lobby()) else { return };

    let corner = vec2(middle - PANEL_WIDTH / 2.0, top + 160.0);
    let rows = lobby.pilots.len().div_ceil(LOBBY_COLUMNS).clamp(2, LOBBY_ROWS);
    let below = corner.y + 96.0 + ROW * rows as f32;
    canvas.rectangle(corner, vec2(PANEL_WIDTH, below + 190.0 - corner.y), PANEL);
    canvas.text(
        &canvas.fitted(&welcome.server, 28.0, 380.0),
        corner + vec2(24.0, 42.0),
        (28.0, TEXT, Left),
    );
    let bots = match lobby.bots {
        0 => String::new(),
        1 => ", with 1 bot".to_owned(),
        bots => format!(", with {bots} bots"),
    };
    let next = canvas.fitted(&format!("Next: {}{bots}", lobby.course), 14.0, 400.0);
    canvas.text(&next, corner + vec2(24.0, 64.0), (14.0, DIM, Left));
    if let Some(address) = share.filter(|address| !address.ip().is_loopback()) {
        canvas.text(
            &address.to_string(),
            corner + vec2(PANEL_WIDTH - 24.0, 42.0),
            (28.0, EARTH, Right),
        );
        canvas.text(
            "Friends join at this address",
            corner + vec2(PANEL_WIDTH - 24.0, 64.0),
            (14.0, DIM, Right),
        );
    }
    members(canvas, &lobby.pilots, own_name(session), corner + vec2(24.0, 104.0));
    canvas.line(
        vec2(corner.x + 24.0, below),
        vec2(corner.x + PANEL_WIDTH - 24.0, below),
        1.0,
        FAINT,
    );
    for (line, (words, colour)) in HOW_TO_FLY.into_iter().enumerate() {
        canvas.text(
            words,
            vec2(corner.x + 24.0, below + 30.0 + 24.0 * line as f32),
            (16.0, colour, Left),
        );
    }
    prompt(canvas, session, lobby, vec2(middle, below + 136.0));
}

fn members(canvas: &Canvas, pilots: &[Member], own: &str, corner: Vec2) {
    let cells = LOBBY_ROWS * LOBBY_COLUMNS;
    let cell = |index: usize| {
        corner + vec2(205.0 * (index % LOBBY_COLUMNS) as f32, ROW * (index / LOBBY_COLUMNS) as f32)
    };
    let shown = if pilots.len() > cells { cells - 1 } else { cells };
    for (index, pilot) in pilots.iter().take(shown).enumerate() {
        let (state, colour) = match (pilot.here, pilot.ready) {
            (false, _) => ("away", DANGER),
            (true, true) => ("ready", GOOD),
            (true, false) => ("", FAINT),
        };
        let name = canvas.fitted(&pilot.name, 16.0, 130.0);
        canvas.dot(cell(index) + vec2(6.0, -5.0), 6.0, colour);
        canvas.text(
            &name,
            cell(index) + vec2(18.0, 0.0),
            (16.0, if pilot.name == own { FUEL } else { TEXT }, Left),
        );
        canvas.text(
            state,
            cell(index) + vec2(24.0 + canvas.width(&name, 16.0), 0.0),
            (14.0, colour, Left),
        );
    }
    if pilots.len() > shown {
        canvas.text(&format!("and {} more", pilots.len() - shown), cell(shown), (16.0, DIM, Left));
    }
}

/// What to press, and what the next race is waiting for.
fn prompt(canvas: &Canvas, session: &Session, lobby: &LobbyView, at: Vec2) {
    if session.ending().is_some() {
        return;
    }
    let (call, colour) = match (session.profile().role, session.is_ready()) {
        (Role::Spectator, _) => ("You are watching", DIM),
        (Role::Pilot, true) => ("You are ready", GOOD),
        (Role::Pilot, false) => ("Press Enter to race", FUEL),
    };
    canvas.text(call, at, (28.0, colour, Centre));
    let here = lobby.pilots.iter().filter(|pilot| pilot.here).count();
    let ready = lobby.pilots.iter().filter(|pilot| pilot.ready).count();
    let mut detail = match lobby.start {
        StartRule::AllReady if here > 0 && ready == here => "Starting in a moment".to_owned(),
        StartRule::AllReady => format!("{ready} of {here} ready"),
        StartRule::Quorum(quorum) => format!("{ready} ready, and the race starts with {quorum}"),
        StartRule::Within(seconds) => {
            format!("{ready} of {here} ready. Starting without the rest in {seconds} s")
        }
    };
    if session.welcome().is_some_and(|welcome| welcome.host) && ready < here && here > 1 {
        detail += "      F: start now";
    }
    canvas.text(&(detail + "      Esc: quit"), at + vec2(0.0, 28.0), (16.0, DIM, Centre));
}

pub(super) fn results(canvas: &Canvas, session: &Session, flight: &Flight, results: &[Standing]) {
    let shown = results.len().min(RESULT_ROWS);
    let size = vec2(PANEL_WIDTH, 210.0 + ROW * shown as f32);
    let corner = (canvas.size - size) / 2.0;
    canvas.rectangle(corner, size, PANEL.with_alpha(0.94));
    let own = results
        .iter()
        .position(|line| line.name == own_name(session) && flight.cockpit().is_some());
    let headline = match own.map(|own| &results[own]) {
        Some(Standing { place: 1, outcome: Outcome::Finished { .. }, .. }) => "You won!".to_owned(),
        Some(line) => format!("You came {}", ordinal(line.place as usize)),
        None => "Results".to_owned(),
    };
    canvas.text(&headline, corner + vec2(24.0, 54.0), (40.0, TEXT, Left));
    let course = canvas.fitted(&flight.course().map().name, 20.0, 400.0);
    canvas.text(&course, corner + vec2(PANEL_WIDTH - 24.0, 54.0), (20.0, DIM, Right));

    let columns = [
        (480.0, "EARTH CLOCK", EARTH),
        (620.0, "SHIP CLOCK", WARP),
        (730.0, "CRASHES", DIM),
        (836.0, "POINTS", FUEL),
    ];
    for (x, title, _) in columns {
        canvas.text(title, corner + vec2(x, 90.0), (14.0, DIM, Right));
    }
    for row in 0..shown {
        let index = if row + 1 == shown { own.unwrap_or(0).max(row) } else { row };
        let (line, at) = (&results[index], corner + vec2(0.0, 118.0 + ROW * row as f32));
        if Some(index) == own {
            canvas.rectangle(at + vec2(12.0, -19.0), vec2(PANEL_WIDTH - 24.0, ROW), FAINT);
        }
        let id =
            ShipId::all().zip(flight.entrants()).find(|(_, entrant)| entrant.name == line.name);
        let colour = id.map_or(TEXT, |(id, _)| palette::ship(id));
        canvas.text(&line.place.to_string(), at + vec2(56.0, 0.0), (20.0, TEXT, Right));
        canvas.text(
            &canvas.fitted(&line.name, 20.0, 260.0),
            at + vec2(72.0, 0.0),
            (20.0, colour, Left),
        );
        for ((x, _, colour), cell) in columns.into_iter().zip(cells(line, session)) {
            canvas.text(&cell, at + vec2(x, 0.0), (20.0, colour, Right));
        }
    }
    if let Some(lobby) = session.lobby() {
        prompt(canvas, session, lobby, corner + vec2(PANEL_WIDTH / 2.0, size.y - 54.0));
    }
}

fn cells(line: &Standing, session: &Session) -> [String; 4] {
    let [earth, ship] = match line.outcome {
        Outcome::Finished { earth, ship } => [format!("{earth} s"), format!("{ship} s")],
        Outcome::Unfinished { distance_left } => {
            [format!("{distance_left} px short"), String::new()]
        }
    };
    let member =
        session.lobby().and_then(|lobby| lobby.pilots.iter().find(|pilot| pilot.name == line.name));
    [
        earth,
        ship,
        line.crashes.to_string(),
        member.map_or(String::new(), |member| member.points.to_string()),
    ]
}

/// One banner, for the most pressing thing that there is to say.
pub(super) fn notices(canvas: &Canvas, session: &Session, now: Instant, about_to_leave: bool) {
    let waiting_out_a_race = session.profile().role == Role::Pilot
        && session
            .flight()
            .is_some_and(|flight| flight.cockpit().is_none() && flight.results().is_none());
    let (words, colour) = match (session.ending(), session.health(now)) {
        (Some(ending), _) => {
            let mut words = format!("{ending}. Press Esc to quit");
            words[..1].make_ascii_uppercase();
            (words, if ending.is_orderly() { TEXT } else { DANGER })
        }
        _ if about_to_leave => ("Press Esc again to quit".to_owned(), TEXT),
        (_, Health::Quiet) => ("The server has gone quiet".to_owned(), DANGER),
        (_, Health::Reconnecting) => {
            ("The server has gone quiet. Reconnecting: your seat is kept".to_owned(), DANGER)
        }
        (_, Health::Late) => ("Your keys are reaching the server late".to_owned(), FUEL),
        _ if waiting_out_a_race && session.is_ready() => {
            ("You are in the next race".to_owned(), GOOD)
        }
        _ if waiting_out_a_race => {
            ("This race began without you. Press Enter to be in the next".to_owned(), FUEL)
        }
        (_, Health::Good | Health::Connecting) => return,
    };
    let lines = canvas.wrapped(&words, 20.0, 700.0);
    let width = lines.iter().map(|line| canvas.width(line, 20.0)).fold(0.0, f32::max) + 40.0;
    let height = 14.0 + ROW * lines.len() as f32;
    let racing = session.flight().is_some_and(|flight| flight.results().is_none());
    let top = vec2(canvas.size.x / 2.0, canvas.size.y - height - if racing { 86.0 } else { 8.0 });
    canvas.rectangle(top - vec2(width / 2.0, 0.0), vec2(width, height), PANEL.with_alpha(0.96));
    for (row, line) in lines.iter().enumerate() {
        canvas.text(line, top + vec2(0.0, ROW * (row + 1) as f32 + 1.0), (20.0, colour, Centre));
    }
}
