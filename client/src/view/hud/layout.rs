//! Where the instruments and the controls go, round the part of the window that shows the race.

use macroquad::prelude::{Rect, Vec2, vec2};

use super::clearance::SHIP_ROOM;
use crate::ui::Banners;
use crate::ui::input::ThumbPad;
use crate::ui::layout::{Area, GAP, PADDING, TARGET, Viewport};

/// The sizes that differ between a phone and a larger screen.
struct Sizes {
    top_row: f32,
    place: f32,
    standings: f32,
    dashboard: Vec2,
    radar: f32,
    /// The height of a bot's notes on an upright screen.
    notes: f32,
}

const ROOMY: Sizes = Sizes {
    top_row: 54.0,
    place: 220.0,
    standings: 300.0,
    dashboard: vec2(820.0, 68.0),
    radar: 190.0,
    notes: 200.0,
};
const COMPACT: Sizes = Sizes {
    top_row: TARGET,
    place: 110.0,
    standings: 184.0,
    dashboard: vec2(420.0, 48.0),
    radar: 120.0,
    notes: 90.0,
};
const STATUS_WIDTH: f32 = 140.0;
const SCORE_WIDTH: f32 = 240.0;
const FEED_WIDTH: f32 = 340.0;
/// The feed's height on a small screen.
const SHORT_FEED: f32 = 76.0;
/// The minimap's width where it stands upright, and the most of the height that it takes.
const UPRIGHT_MINIMAP: f32 = 28.0;
const UPRIGHT_MINIMAP_SHARE: f32 = 0.6;
/// What a thumb's controls take of each side of a screen that lies flat.
const THUMB_WIDTH: f32 = 154.0;
/// The share of the standings' column that a bot's notes take, on a screen that lies flat.
const NOTES_SHARE: f32 = 0.65;
const SHIP_BUTTON_WIDTH: f32 = 96.0;

/// What a screen puts over a race, and so needs room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OnScreenControls {
    #[default]
    None,
    /// The stick and the buttons for flying by touch.
    Thumbs,
    /// A row of buttons, such as a replay's.
    Bar,
    /// A replay's row of buttons, and a panel for a bot's notes.
    BarAndNotes,
}

/// The places of everything over a race.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HudLayout {
    /// The part that the instruments leave clear. The camera is centred on it.
    pub(crate) stage: Rect,
    pub(crate) menu: Rect,
    pub(crate) view_button: Rect,
    /// The cockpit's round map.
    pub(in crate::view) radar: Rect,
    pub(crate) banners: Banners,
    /// Where the thumbs' controls go, in its bottom corners.
    pub(crate) thumbs: Rect,
    pub(crate) bar: Option<Rect>,
    pub(crate) notes: Option<Rect>,
    /// A watcher's two buttons for choosing a ship.
    pub(crate) ship_buttons: Option<[Rect; 2]>,
    /// A pilot's button for an emote, or for another attempt.
    pub(crate) quick_button: Option<Rect>,
    /// A pilot's place in the race.
    pub(super) place: Option<Rect>,
    /// A pilot on a small screen has no standings.
    pub(super) standings: Option<Rect>,
    pub(super) status: Rect,
    pub(super) minimap: Rect,
    /// In a match the score and the feed replace the pilot's place and the status.
    pub(super) score: Rect,
    pub(super) feed: Rect,
    pub(super) dashboard: Rect,
}

impl HudLayout {
    pub(crate) fn new(viewport: Viewport, is_piloting: bool, controls: OnScreenControls) -> Self {
        let sizes = if viewport.is_roomy() { ROOMY } else { COMPACT };
        let (mut rest, is_portrait) = (viewport.page(), viewport.is_portrait());
        let (mut standings, mut ship_buttons, mut notes) = (None, None, None);
        let has_notes = controls == OnScreenControls::BarAndNotes;
        if !is_piloting && !is_portrait {
            let mut side = rest.cut_left(sizes.standings);
            let row = side.cut_bottom(TARGET);
            notes = has_notes.then(|| side.cut_bottom(side.h * NOTES_SHARE));
            (standings, ship_buttons) = (Some(side), Some([0, 1].map(|each| row.column(each, 2))));
        }

        let mut top = rest.cut_top(sizes.top_row);
        let menu = top.cut_right(TARGET).cut_top(TARGET);
        let view_button = top.cut_right(TARGET).cut_top(TARGET);
        let quick_button = is_piloting.then(|| top.cut_right(TARGET).cut_top(TARGET));
        let score = Rect::around(
            vec2(rest.center().x, top.center().y),
            vec2(SCORE_WIDTH.min(top.w), top.h),
        );
        let score = Rect { x: score.x.min(top.right() - score.w), ..score };
        let place = is_piloting.then(|| top.cut_left(sizes.place));
        let status = top.cut_right(STATUS_WIDTH.min(top.w));
        if is_piloting && viewport.is_roomy() {
            standings = Some({ rest }.cut_left(sizes.place));
        }

        // Thumbs go above the dashboard on an upright screen, and beside it otherwise.
        let beside_dashboard = rest;
        let margin =
            if controls == OnScreenControls::Thumbs && !is_portrait { THUMB_WIDTH } else { 0.0 };
        let dashboard = rest.cut_bottom(sizes.dashboard.y).padded(margin).middle(sizes.dashboard);
        let bar = matches!(controls, OnScreenControls::Bar | OnScreenControls::BarAndNotes)
            .then(|| rest.cut_bottom(TARGET).middle(vec2(sizes.dashboard.x, TARGET)));
        if !is_piloting && is_portrait {
            let mut foot = rest.cut_bottom(2.0 * TARGET + GAP);
            notes = has_notes.then(|| rest.cut_bottom(sizes.notes));
            let mut column = foot.cut_right(SHIP_BUTTON_WIDTH);
            (standings, ship_buttons) =
                (Some(foot), Some([(); 2].map(|()| column.cut_top(TARGET))));
        }

        let (minimap, banners, thumbs) = if is_portrait {
            let mut clear = rest;
            let minimap = clear.cut_right(UPRIGHT_MINIMAP).cut_top(rest.h * UPRIGHT_MINIMAP_SHARE);
            // At the bottom the banners would be under the thumbs, and over the ship.
            (minimap, Banners::from_top(clear), rest.inset(PADDING))
        } else {
            (top, Banners::from_bottom(rest), beside_dashboard.inset(GAP))
        };
        // On a low screen the map shrinks, to stay above the thumb's buttons.
        let buttons = ThumbPad::new(thumbs, thumbs, true).top();
        let room =
            if controls == OnScreenControls::Thumbs { buttons - GAP - rest.y } else { rest.h };
        let side = sizes.radar.min(room);
        let mut under_top = { rest }.cut_top(side);
        let radar = if is_portrait { under_top.cut_left(side) } else { under_top.cut_right(side) };
        let feed = if viewport.is_roomy() {
            let mut column = { rest }.cut_right(FEED_WIDTH);
            column.cut_top(sizes.radar);
            column.cut_top(sizes.radar)
        } else {
            under_top.cut_left(FEED_WIDTH.min(under_top.w)).cut_top(SHORT_FEED)
        };
        Self {
            stage: rest,
            score,
            feed,
            menu,
            view_button,
            radar,
            banners,
            thumbs,
            bar,
            notes,
            ship_buttons,
            quick_button,
            place,
            standings,
            status,
            minimap,
            dashboard,
        }
    }

    /// Where a pilot's ship is clear of the maps, the standings and the thumbs' `pad`.
    pub(super) fn ship_zone(&self, viewport: Viewport, pad: Option<ThumbPad>) -> Rect {
        let mut zone = self.stage;
        if viewport.is_portrait() {
            zone.cut_top(self.radar.h);
            zone = zone.padded(UPRIGHT_MINIMAP);
            zone.cut_bottom(pad.map_or(0.0, |pad| zone.bottom() - pad.top()));
        } else {
            let standings = self.standings.map_or(0.0, |standings| standings.w);
            zone = zone.padded(THUMB_WIDTH.max(self.radar.w).max(standings));
        }
        zone.inset(SHIP_ROOM / 2.0)
    }

    /// A thumb may come down anywhere below the top row.
    pub(crate) fn thumb_pad(&self, viewport: Viewport, is_armed: bool) -> ThumbPad {
        let mut zone = viewport.whole();
        zone.cut_top(self.menu.bottom());
        ThumbPad::new(zone, self.thumbs, is_armed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_any_window_targets_fit_a_finger_and_nothing_overlaps_or_lies_under_a_notch() {
        let uses = [
            (true, OnScreenControls::None),
            (true, OnScreenControls::Thumbs),
            (false, OnScreenControls::None),
            (false, OnScreenControls::Bar),
            (false, OnScreenControls::BarAndNotes),
        ];
        for (viewport, (is_piloting, controls)) in
            Viewport::samples().flat_map(|viewport| uses.map(|each| (viewport, each)))
        {
            let hud = HudLayout::new(viewport, is_piloting, controls);
            let pad = (controls == OnScreenControls::Thumbs).then(|| hud.thumb_pad(viewport, true));
            let ship = hud.ship_zone(viewport, pad).inset(0.1 - SHIP_ROOM / 2.0);
            let mut targets = vec![hud.menu, hud.view_button];
            targets.extend(hud.bar.into_iter().chain(hud.ship_buttons.into_iter().flatten()));
            targets.extend(hud.quick_button.into_iter().chain(hud.notes));
            if controls == OnScreenControls::Thumbs {
                let ThumbPad { boost, guns, .. } = hud.thumb_pad(viewport, true);
                targets.extend(guns.into_iter().flatten().map(|(_, gun)| gun).chain([boost]));
            }
            for target in &targets {
                assert!(target.size().min_element() * viewport.zoom >= 44.0, "{hud:?}");
            }
            let mut all = targets;
            all.extend(
                [hud.status, hud.minimap, hud.dashboard, hud.radar].into_iter().chain(hud.place),
            );
            all.extend(hud.standings.filter(|_| !is_piloting));
            for (index, place) in all.iter().enumerate() {
                assert!(!is_piloting || !ship.overlaps(place), "{place:?} in {hud:?}");
                assert_eq!(viewport.safe.combine_with(*place), viewport.safe, "{place:?}");
                assert!(
                    !all[..index].iter().any(|other| other.overlaps(place)),
                    "{place:?} in {hud:?}"
                );
            }
        }
    }
}
