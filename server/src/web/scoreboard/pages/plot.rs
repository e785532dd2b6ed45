//! Ratings over the rounds of a ladder, as SVG that takes whatever shape the page gives it.

use std::collections::HashMap;
use std::fmt::Write;

use maud::{Markup, html};

use crate::tournament::{Rating, SeatId, Summary};

/// A longer history is thinned to about this many points.
const MOST_POINTS: usize = 120;
/// Each axis has at most this many steps between its labels.
const MOST_STEPS: f64 = 6.0;
/// The lines are drawn in a square of this side, which is then stretched.
const SIDE: f64 = 1000.0;

/// A bot's rating after a round. Rounds count from 1, so 0 is before the first.
#[derive(Clone, Copy)]
pub(super) struct RatingAfter {
    round: usize,
    rating: Rating,
}

/// One bot's line.
pub(super) struct RatingLine<'a> {
    pub(super) points: &'a [RatingAfter],
    pub(super) colour: &'a str,
    pub(super) style: LineStyle<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum LineStyle<'a> {
    /// A line in the background.
    Faint,
    /// A leader's line.
    Bold,
    /// The only line, with a band for its uncertainty and a mark at each round in which it was updated.
    Alone { updates: &'a [usize] },
}

/// A range of values, with round numbers to label it by.
struct Axis {
    from: f64,
    to: f64,
    step: f64,
}

/// The history of each of `seats`, from before its first race.
pub(super) fn histories(
    summary: &Summary,
    seats: impl IntoIterator<Item = SeatId>,
) -> HashMap<SeatId, Vec<RatingAfter>> {
    let mut histories = HashMap::from_iter(seats.into_iter().map(|seat| (seat, Vec::new())));
    for race in &summary.races {
        for result in &race.results {
            let history = result.seat.and_then(|seat| histories.get_mut(&seat));
            if let Some((history, step)) = history.zip(result.rated) {
                history.push(RatingAfter { round: race.round, rating: step.after });
            }
        }
    }
    for history in histories.values_mut().filter(|history| !history.is_empty()) {
        history.sort_by_key(|point| point.round);
        history.insert(0, RatingAfter { round: history[0].round - 1, rating: Rating::default() });
        let (last, stride) = (history.len() - 1, history.len().div_ceil(MOST_POINTS));
        let kept = (0..last).step_by(stride).chain([last]).map(|index| history[index]);
        *history = kept.collect();
    }
    histories
}

/// Later `traces` lie on top. `label` says what it shows, to someone who can't see it.
pub(super) fn plot(traces: &[RatingLine<'_>], rounds: usize, label: &str) -> Markup {
    let heights = traces.iter().flat_map(|trace| {
        let is_banded = matches!(trace.style, LineStyle::Alone { .. });
        let edges = move |it: &RatingAfter| {
            [-1.0, 1.0].map(|side| it.edge(if is_banded { side } else { 0.0 }))
        };
        trace.points.iter().flat_map(edges)
    });
    let start = Rating::default().rating;
    let (low, high) =
        heights.fold((start - 5.0, start + 5.0), |(low, high), y| (y.min(low), y.max(high)));
    let (across, up) = (Axis::new(0.0, rounds.max(1) as f64), Axis::new(low - 1.0, high + 1.0));
    let outline = |points: &mut dyn Iterator<Item = (&RatingAfter, f64)>| {
        points.fold(String::new(), |mut text, (point, side)| {
            let (x, y) = (across.share(point.round as f64), 1.0 - up.share(point.edge(side)));
            write!(text, "{:.0},{:.0} ", SIDE * x, SIDE * y).ok();
            text
        })
    };
    html! {
        div.axes {
            svg role="img" aria-label=(label) {
                @for value in up.labels() {
                    @let y = percent(1.0 - up.share(value));
                    line.grid x1="0" x2="100%" y1=(y) y2=(y) {}
                    text.up x="-6" y=(y) { (value) }
                }
                @for value in across.labels() { text.across x=(percent(across.share(value))) y="100%" dy="1.2em" { (value) } }
                svg viewBox={ "0 0 " (SIDE) " " (SIDE) } preserveAspectRatio="none" {
                    @for RatingLine { points, colour, style } in traces {
                        @if let LineStyle::Alone { updates } = style {
                            @let top = points.iter().map(|point| (point, 1.0));
                            @let bottom = points.iter().rev().map(|point| (point, -1.0));
                            polygon.band fill=(colour) points=(outline(&mut top.chain(bottom))) {}
                            @for round in updates.iter().rev().filter(|&&it| it <= rounds).take(MOST_POINTS) {
                                @let x = (SIDE * across.share(*round as f64 - 1.0)).round();
                                line.update x1=(x) x2=(x) y1="0" y2=(SIDE) {}
                            }
                        }
                        polyline.faint[matches!(style, LineStyle::Faint)] stroke=(colour)
                            points=(outline(&mut points.iter().map(|point| (point, 0.0)))) {}
                    }
                }
            }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

impl RatingAfter {
    /// The rating, and this many of its uncertainties.
    fn edge(&self, side: f64) -> f64 {
        self.rating.rating + side * self.rating.uncertainty
    }
}

impl Axis {
    fn new(from: f64, to: f64) -> Self {
        let mut steps = (0..9).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)));
        let step = steps.find(|step| (to - from) / step <= MOST_STEPS).unwrap_or(to - from);
        Self { from, to, step }
    }

    /// How far along it `value` is, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        (value - self.from) / (self.to - self.from)
    }

    fn labels(&self) -> impl Iterator<Item = f64> {
        let (first, last) = ((self.from / self.step).ceil(), (self.to / self.step).floor());
        (first as i64..=last as i64).map(|count| count as f64 * self.step)
    }
}
