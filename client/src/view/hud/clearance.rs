//! What the instruments keep clear of: the viewer's ship, and their thumbs.

use latehome_shared::flight::Status;
use macroquad::prelude::{Rect, Vec2};

use super::OnScreenControls;
use crate::ui::canvas::Canvas;
use crate::ui::input::ThumbPad;
use crate::ui::layout::{Area, GAP};
use crate::view::RaceView;

/// The room that the viewer's ship takes, and what floats keeps this much further from it.
pub(super) const SHIP_ROOM: f32 = 28.0;
const BERTH: f32 = 14.0;
/// From the cockpit, this much of the middle of the view is kept clear instead.
const WAY_AHEAD: Vec2 = Vec2::splat(70.0);

impl RaceView {
    /// Where the thumbs' controls are.
    pub(crate) fn thumb_pad(&self, canvas: &Canvas) -> ThumbPad {
        let is_armed = self.scene.course.map().weapons.enabled;
        match self.options.playground {
            Some(playground) => ThumbPad::new(playground, playground.inset(GAP), is_armed),
            None => self.layout(canvas).thumb_pad(canvas.viewport, is_armed),
        }
    }

    /// Where the viewer's ship can be with no instrument or control over it.
    pub(in crate::view) fn ship_zone(&self, canvas: &Canvas) -> Rect {
        let has_thumbs = self.options.controls == OnScreenControls::Thumbs;
        let pad = has_thumbs.then(|| self.thumb_pad(canvas));
        self.layout(canvas).ship_zone(canvas.viewport, pad)
    }

    /// Ends the scenery, and keeps whatever follows away from the viewer's ship and their thumbs.
    pub(crate) fn begin_instruments(&self, canvas: &Canvas) {
        canvas.end_scenery();
        let is_seen = self.is_piloting() && self.cockpit_heading().is_none();
        let own = self.scene.own_figure().filter(|own| own.ship.status == Status::Flying);
        if let Some(own) = own.filter(|_| is_seen) {
            let at = self.projection(canvas).place(own.position);
            let ship = Rect::around(at, Vec2::splat(SHIP_ROOM));
            canvas.keep_clear("your ship", ship);
            canvas.reserve(ship.inset(-BERTH));
        }
        if self.cockpit_heading().is_some() {
            canvas.reserve(Rect::around(canvas.viewport.whole().center(), WAY_AHEAD));
        }
        if self.options.controls == OnScreenControls::Thumbs {
            self.thumb_pad(canvas).places().for_each(|place| canvas.reserve(place));
        }
    }
}
