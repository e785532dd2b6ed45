//! A race on the projector: the order in large letters, how far everyone has got, and a call-out for
//! each thing worth a cheer.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::BestTimes;
use latehome_shared::flight::ShipId;
use latehome_shared::livery::Livery;
use latehome_shared::names;
use latehome_shared::outcome::Outcome;
use latehome_shared::time::{Millis, TICKS_PER_SECOND};
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::board::{self, Fate, Grid, PlacedRow, Row};
use super::controls::Attention;
use super::stage::{Heading, Stage, eased};
use super::words;
use crate::app::Context;
use crate::scene::analysis::Feat;
use crate::scene::{Figure, Scene};
use crate::screens::flying;
use crate::screens::online::invitation::Invitation;
use crate::screens::online::overlay::Overlay;
use crate::screens::online::{emotes, tournament};
use crate::session::News;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING, TARGET};
use crate::ui::palette::{self, DANGER, FAINT, FUEL, GOOD, PANEL, TEXT};
use crate::ui::{Banners, Style};
use crate::view::RaceView;

/// The width of the table, and the distance from one of its rows to the next.
const TABLE_WIDTH: f32 = 340.0;
const PITCH: f32 = 41.0;
/// The rows at the top of the table that are always shown.
const LEADERS: usize = 3;
/// The table is put in order this often, so that a close pack doesn't make it flicker.
const SORT_EVERY: Duration = Duration::from_millis(1500);
/// The seconds that a row takes to slide to its new place.
const SLIDE: f32 = 0.25;
/// Where frames take this long a slide would be a jumble, so rows go straight to their places.
const SLOW_FRAME: Duration = Duration::from_millis(80);
/// The least and the most time that a call-out is up.
const CALL_HELD: Duration = Duration::from_millis(2200);
const CALL_LASTS: Duration = Duration::from_millis(3600);
const CALL_HEIGHT: f32 = 76.0;
const SCORES_HEIGHT: f32 = 56.0;
/// A race's clock is shown once this few seconds are left, and any clock is red for the last few.
const CLOCK_WARNING: f64 = 30.0;
const CLOCK_ALARM: f64 = 10.0;
/// For how many ticks the start is announced.
const GO_TICKS: f64 = 35.0;

#[derive(Default)]
pub(in crate::screens::online) struct Broadcast {
    attention: Attention,
    /// The ships as the table lists them, and when they were last put in order.
    order: Vec<(usize, ShipId)>,
    sorted: Option<Timestamp>,
    /// The names in the table from the top down: as it is, as it was, and since when they have differed.
    listed: Vec<String>,
    was_listed: Vec<String>,
    changed: Option<Timestamp>,
    call: Option<CallOut>,
    /// The best time of a time attack that has been called out.
    record: Option<Millis>,
}

struct CallOut {
    words: String,
    livery: Livery,
    colour: Color,
    since: Timestamp,
}

impl Broadcast {
    /// Draws the race. This gives what has been opened over it, and where further banners can go.
    pub(in crate::screens::online) fn frame(
        &mut self,
        cx: &Context,
        view: &mut RaceView,
        news: &News,
        invitation: Option<&Invitation>,
    ) -> (Option<Overlay>, Banners) {
        let (canvas, stage) = (&cx.canvas, Stage::new(cx.canvas.viewport, invitation.is_some()));
        let mut picture = stage.body;
        let mut column = picture.cut_left(TABLE_WIDTH);
        let call = picture.cut_bottom(CALL_HEIGHT);
        view.options.stage = Some(picture);
        flying::draw(cx, view);
        stage.shade(canvas);
        self.listen(cx, view);
        canvas.reserve(column);

        let scores = view.scene.team_scores(&view.commentary.order);
        let totals = scores.map(|scores| (column.cut_top(SCORES_HEIGHT), scores));
        self.table(cx, view, column, news.going_out());
        if let Some((place, scores)) = totals {
            board::team_scores(canvas, place, scores);
        }
        stage.draw_heading(canvas, &heading(view, news));
        stage.draw_code(canvas, invitation);
        let stakes = words::stakes_in(news);
        match (stakes.filter(|_| view.scene.time().0 < words::STAKES_TICKS), &self.call) {
            (Some(words), _) => call_out(canvas, call, &words, None, FUEL),
            (None, Some(it)) => call_out(canvas, call, &it.words, Some(it.livery), it.colour),
            (None, None) => {}
        }
        start(canvas, &view.scene, picture);

        let mut banners = Banners::from_bottom(picture);
        if let Some((words, colour)) = tournament::banner(cx, news, false) {
            banners.add(canvas, words, colour);
        }
        emotes::draw(cx, view, news, &mut banners);
        let mut footer = stage.footer;
        let wants_menu =
            self.attention.is_awake(cx) && controls(cx, view, &mut footer, &mut banners);
        if view.scene.arena.is_none() {
            track(canvas, &view.scene, &view.commentary.order, footer);
        }
        (wants_menu.then(Overlay::menu), banners)
    }

    /// Takes up the next thing that is worth calling out, once the last has had its time.
    fn listen(&mut self, cx: &Context, view: &mut RaceView) {
        self.call.take_if(|call| cx.now > call.since + CALL_LASTS);
        let (scene, commentary) = (&view.scene, &mut view.commentary);
        let highlights = commentary.highlights.get_or_insert_default();
        if self.call.as_ref().is_some_and(|call| cx.now < call.since + CALL_HELD) {
            return;
        }
        let best = commentary.best_times.as_ref().and_then(|table| table.rows.first());
        if let Some((best, time)) = best.and_then(|best| Some((best, best.time?)))
            && self.record.replace(time) != Some(time)
        {
            let words = format!("{} sets the best time: {:.2} s", best.name, time.seconds());
            self.call = Some(CallOut { words, livery: best.livery, colour: FUEL, since: cx.now });
        } else if let Some(highlight) = highlights.take_news(scene.time())
            && (highlight.feat != Feat::Win || best.is_none())
            && let Some(player) = &scene.figure(highlight.ship).player
        {
            let team = scene.figure(highlight.ship).team;
            let (livery, words) = (player.livery, highlight.caption(scene));
            let colour = team.map_or(palette::ship(livery), palette::team);
            self.call = Some(CallOut { words, livery, colour, since: cx.now });
        }
    }

    fn table(&mut self, cx: &Context, view: &RaceView, area: Rect, going_out: usize) {
        let is_stale = self.order.len() != view.commentary.order.len()
            || self.sorted.is_none_or(|then| cx.now > then + SORT_EVERY)
            || view.scene.time().0 <= 0.0;
        if is_stale {
            (self.order, self.sorted) = (view.commentary.order.clone(), Some(cx.now));
        }
        let rows = match &view.commentary.best_times {
            Some(table) => best_times(table),
            None => race_rows(view, &self.order, going_out),
        };
        let grid = Grid::list(area, PITCH);
        let shown = in_view(&rows, grid.capacity());
        if !shown.iter().map(|row| row.name).eq(&self.listed) {
            let names = shown.iter().map(|row| row.name.to_owned()).collect();
            self.was_listed = std::mem::replace(&mut self.listed, names);
            let is_smooth = cx.elapsed < SLOW_FRAME && !cx.settings.graphics.reduced_motion;
            self.changed = Some(cx.now).filter(|_| is_smooth && view.scene.time().0 > 0.0);
        }
        let slid =
            self.changed.map_or(1.0, |then| eased(cx.now.since(then).as_secs_f32(), 0.0, SLIDE));
        let placed = shown.into_iter().enumerate().map(|(slot, row)| {
            let from = self.was_listed.iter().position(|name| name == row.name).unwrap_or(slot);
            let to_go = (from as f32 - slot as f32) * (1.0 - slid);
            let place = grid.slot(slot).offset(vec2(0.0, to_go * PITCH));
            PlacedRow { row: row.clone(), place, is_moving: to_go != 0.0 }
        });
        board::draw(&cx.canvas, &Vec::from_iter(placed));
    }
}

/// Draws `words` in a box in the middle of `strip`, after the ship that they are about.
fn call_out(canvas: &Canvas, strip: Rect, words: &str, livery: Option<Livery>, colour: Color) {
    let (style, badge) = (Style::HEADLINE.centred().for_name(), livery.map_or(0.0, |_| strip.h));
    let place =
        strip.middle(vec2(canvas.width(words, style).ceil() + badge + 3.0 * PADDING, strip.h));
    canvas.reserve(place);
    canvas.panel(place.inset(-2.0), colour);
    canvas.panel(place, PANEL.with_alpha(1.0));
    let mut rest = place.padded(PADDING);
    if let Some(livery) = livery {
        let centre = rest.cut_left(badge - PADDING).center();
        canvas.glow(centre, 0.9 * badge, colour.with_alpha(0.5));
        canvas.ship(livery, centre, 0.36 * badge, Vec2::X, colour);
    }
    canvas.fitted_paragraph(words, rest, style);
}

/// Those of `rows` that a table with this much `room` shows. In a knockout the leaders give way to the
/// pilots who are in danger, and to the two just ahead of them.
fn in_view<'a, 'b>(rows: &'a [Row<'b>], room: usize) -> Vec<&'a Row<'b>> {
    let leaders = LEADERS.min(room).min(rows.len());
    let cut = rows.iter().position(|row| row.fate == Fate::InDanger).unwrap_or(0);
    let from = cut.saturating_sub(2).min(rows.len().saturating_sub(room - leaders)).max(leaders);
    rows[..leaders].iter().chain(&rows[from..]).take(room).collect()
}

fn best_times(table: &BestTimes) -> Vec<Row<'_>> {
    let rows = table.rows.iter().map(|best| Row {
        place: best.time.map(|_| best.place),
        name: &best.name,
        livery: Some(best.livery),
        figure: best.time.map(|time| format!("{:.2}", time.seconds())).unwrap_or_default(),
        ..Row::default()
    });
    rows.collect()
}

fn race_rows<'a>(view: &'a RaceView, order: &[(usize, ShipId)], going_out: usize) -> Vec<Row<'a>> {
    let (scene, in_danger) = (&view.scene, view.scene.in_danger(order, going_out));
    // A team's pilots share a place in a match, and on the start line everyone does.
    let has_places =
        scene.time().0 > 0.0 && !(scene.arena.is_some() && scene.course.mode().has_teams());
    let rows = order.iter().filter_map(|&(place, id)| {
        let ship = scene.figures().get(id.index())?;
        let figure = match (&scene.arena, ship.arrival) {
            (Some(arena), _) => arena.tally.fighter(id).kills.to_string(),
            (None, Some(Outcome::Finished { .. })) => "home".to_owned(),
            (None, _) if ship.ship.is_done(&scene.course) => String::new(),
            (None, _) => match view.commentary.splits.gap(scene, order[0].1, id) {
                gap @ 0.05.. => format!("+{gap:.1}"),
                _ => String::new(),
            },
        };
        Some(Row {
            place: Some(place as u32).filter(|_| has_places),
            name: names::short(ship.name()),
            livery: ship.player.as_ref().map(|player| player.livery),
            team: ship.team,
            figure,
            fate: if in_danger.contains(&id) { Fate::InDanger } else { Fate::Safe },
            is_own: view.commentary.spectator.chosen == Some(id),
            ..Row::default()
        })
    });
    rows.collect()
}

/// The round, over the time that is left if that matters, and otherwise over the course's name.
fn heading(view: &RaceView, news: &News) -> Heading {
    let (scene, per_second) = (&view.scene, f64::from(TICKS_PER_SECOND));
    let map = scene.course.map();
    let round = news.lobby.as_ref().map(words::next_round);
    let round =
        round.or(news.welcome.as_ref().map(|welcome| welcome.server.clone())).unwrap_or_default();
    let until = |end: u32| (f64::from(end) - scene.time().0).max(0.0) / per_second;
    let left = match (&view.commentary.best_times, &scene.arena) {
        (Some(table), _) => Some(f64::from(table.ticks_left) / per_second),
        (None, Some(arena)) => Some(until(arena.tally.deadline().0)),
        (None, None) => Some(until(scene.cutoff.map_or(map.race.time_limit, |tick| tick.0)))
            .filter(|&left| left < CLOCK_WARNING),
    };
    let Some(left) = left else { return Heading::new(round, map.name.clone()) };
    let is_overtime = scene.arena.as_ref().is_some_and(|arena| arena.tally.is_overtime());
    let (whole, what) = (left.ceil() as u32, if is_overtime { "of overtime" } else { "left" });
    let clock = format!("{}:{:02} {what}", whole / 60, whole % 60);
    let colour = if left < CLOCK_ALARM { DANGER } else { TEXT };
    Heading { colour, ..Heading::new(format!("{round}: {}", map.name), clock) }
}

/// The countdown. An attempt in a time attack is over too soon to need one.
fn start(canvas: &Canvas, scene: &Scene, mut picture: Rect) {
    let (words, colour) = match scene.reading {
        _ if scene.course.mode().has_attempts() => return,
        Some(reading @ ..0.0) => {
            ((-reading / f64::from(TICKS_PER_SECOND)).ceil().to_string(), TEXT)
        }
        Some(..GO_TICKS) => ("Go!".to_owned(), GOOD),
        _ => return,
    };
    let place = picture.cut_top(Style::HUGE.line());
    canvas.reserve(place);
    canvas.label(&words, place, Style::HUGE.tinted(colour).centred());
}

/// A line from the start to Earth, with each ship as far along it as it has got.
fn track(canvas: &Canvas, scene: &Scene, order: &[(usize, ShipId)], mut area: Rect) {
    let earth = area.cut_right(TARGET);
    let line = area.padded(PADDING).middle(vec2(area.w, GAP / 2.0));
    canvas.rectangle(line, FAINT);
    canvas.sprite(&canvas.sprites.earth, earth.center(), TARGET / 2.0, TEXT);
    let length = scene.course.distance_left(scene.course.map().start.position).max(1.0);
    for figure in order.iter().rev().map(|&(_, id)| scene.figure(id)) {
        let Figure { player: Some(player), position, arrival, team, .. } = figure else { continue };
        let left = arrival.map_or(scene.course.distance_left(*position) / length, |_| 0.0);
        let centre = vec2(line.right() - line.w * left.min(1.0) as f32, line.center().y);
        let colour = team.map_or(palette::ship(player.livery), palette::team);
        canvas.ship(player.livery, centre, PADDING + 2.0, Vec2::X, colour);
    }
}

/// A watcher's buttons, which take their room from `footer`. It says whether the menu is wanted.
fn controls(cx: &Context, view: &mut RaceView, footer: &mut Rect, banners: &mut Banners) -> bool {
    let mut layout = view.layout(&cx.canvas);
    (layout.menu, layout.view_button) = (footer.cut_right(TARGET), footer.cut_right(TARGET));
    layout.ship_buttons = Some([(); 2].map(|()| footer.cut_right(2.5 * TARGET)));
    flying::choose_viewpoint(cx, view, &layout, banners);
    flying::choose_ship(cx, view, &layout);
    flying::menu_wanted(cx, &layout)
}
