//! What every act of the show has in common: a heading above it, a footer below, and the QR code in
//! the top right corner.

use macroquad::prelude::{Color, Rect, get_time, vec2};

use crate::app::Context;
use crate::screens::online::invitation::Invitation;
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING, TARGET, Viewport};
use crate::ui::palette::{DIM, EARTH, FUEL, SPACE, TEXT};
use crate::view::sky::{Starfield, Theme};

/// The side of the QR code on a large screen and on a small one, and the width of the words beside it.
const LARGE_CODE: f32 = 132.0;
const SMALL_CODE: f32 = 72.0;
const CODE_WORDS: f32 = 210.0;
/// The height of the Ready button on an upright screen.
pub(super) const TALL_BUTTON: f32 = 56.0;
/// How dark the shade behind the heading and the footer is, and how far past them it fades.
const SHADE: f32 = 0.8;
const SHADE_FADE: f32 = 60.0;
/// How fast the sky drifts, in px a second.
const DRIFT: f32 = 60.0;

/// The sizes of text that suit a screen, from the largest down.
#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub(super) hero: Style,
    pub(super) title: Style,
    pub(super) line: Style,
    pub(super) note: Style,
}

impl Lettering {
    const WALL: Self =
        Self { hero: Style::HUGE, title: Style::BANNER, line: Style::HEADLINE, note: Style::TITLE };
    const HAND: Self =
        Self { hero: Style::BANNER, title: Style::TITLE, line: Style::LABEL, note: Style::BODY };

    pub(super) fn of(viewport: Viewport) -> Self {
        if viewport.is_roomy() { Self::WALL } else { Self::HAND }
    }
}

/// The words that go round an act.
pub(super) struct Heading {
    /// Small, above the title: where the evening has got to.
    pub(super) kicker: String,
    pub(super) title: String,
    pub(super) colour: Color,
    /// In the footer.
    pub(super) note: String,
}

impl Heading {
    pub(super) fn new(kicker: String, title: String) -> Self {
        Self { kicker, title, colour: TEXT, note: String::new() }
    }
}

/// The places of an act's parts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub(super) kicker: Rect,
    pub(super) title: Rect,
    code: Option<Rect>,
    code_words: Option<Rect>,
    pub(super) body: Rect,
    pub(super) footer: Rect,
}

impl Stage {
    pub(super) fn new(viewport: Viewport, has_code: bool) -> Self {
        let (mut body, is_roomy) = (viewport.page(), viewport.is_roomy());
        let is_portrait = viewport.is_portrait();
        body = body.padded(if is_roomy { PADDING } else { GAP });
        let kicker_height = if is_roomy { Style::TITLE } else { Style::SMALL }.line();
        let title_height =
            Lettering::of(viewport).title.line() * if is_portrait { 2.0 } else { 1.0 };
        let side = if is_roomy { LARGE_CODE } else { SMALL_CODE };
        let words_height = kicker_height + title_height;
        let mut top = body.cut_top(if has_code { words_height.max(side) } else { words_height });
        let code = has_code.then(|| top.cut_right(side).cut_top(side));
        let code_words = (has_code && is_roomy).then(|| top.cut_right(CODE_WORDS));
        let kicker = Rect { h: kicker_height, ..top };
        let title = Rect { y: kicker.bottom(), h: title_height, ..top };
        // An upright screen's footer has a row each for the note, the lesser buttons and Ready.
        let rows = 2.0 * TARGET + TALL_BUTTON + 2.0 * GAP;
        let footer = body.cut_bottom(if is_portrait { rows } else { TARGET });
        Self { kicker, title, code, code_words, body, footer }
    }

    /// The body and the title's place together, for an act that has no title.
    pub(super) fn body_and_title(&self) -> Rect {
        match self.code {
            Some(_) => self.body,
            None => self.body.combine_with(self.title),
        }
    }

    /// Darkens a moving picture behind the heading and the footer, so that they can be read.
    pub(super) fn shade(&self, canvas: &Canvas) {
        let (size, dark) = (canvas.viewport.size, SPACE.with_alpha(SHADE));
        for (edge, inner) in [(0.0, self.body.y + SHADE_FADE), (size.y, self.footer.y - SHADE_FADE)]
        {
            let [a, b] = [0.0, size.x].map(|x| (vec2(x, edge), dark));
            let [c, d] = [size.x, 0.0].map(|x| (vec2(x, inner), dark.with_alpha(0.0)));
            canvas.triangles([[a, b, c], [a, c, d]]);
        }
        canvas.end_scenery();
    }

    pub(super) fn draw_heading(&self, canvas: &Canvas, heading: &Heading) {
        let is_roomy = canvas.viewport.is_roomy();
        let kicker = if is_roomy { Style::TITLE } else { Style::SMALL }.tinted(FUEL).for_name();
        canvas.fitted_label(&heading.kicker, self.kicker, kicker);
        let title = Lettering::of(canvas.viewport).title.tinted(heading.colour);
        canvas.fitted_paragraph(&heading.title, self.title, title);
    }

    pub(super) fn draw_code(&self, canvas: &Canvas, invitation: Option<&Invitation>) {
        let (Some(invitation), Some(place)) = (invitation, self.code) else { return };
        canvas.reserve(place);
        invitation.code().draw(canvas, place);
        if let Some(mut words) = self.code_words {
            let call = Style::TITLE.tinted(DIM).right();
            canvas.label("Scan to race", words.cut_top(call.line()), call);
            let address = Style::BODY.tinted(EARTH).right().for_name();
            canvas.fitted_label(invitation.address(), words.cut_top(address.line()), address);
        }
    }
}

/// The sky behind an act that has no picture of its own.
pub(super) fn sky(cx: &Context) {
    let graphics = cx.settings.graphics;
    let travel = if graphics.reduced_motion { 0.0 } else { get_time() as f32 * DRIFT };
    Starfield::still(Theme::MENUS, vec2(travel, 0.0)).draw(&cx.canvas, graphics);
}

/// How far through an eased movement the moment `now` is, from 0 to 1. All three are in seconds.
pub(super) fn eased(now: f32, begins: f32, lasts: f32) -> f32 {
    let share = ((now - begins) / lasts).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
