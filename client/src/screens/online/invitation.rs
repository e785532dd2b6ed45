//! How others get in: the web address and its QR code, the Wi-Fi's code, and what to check when
//! nobody comes.

use std::rc::Rc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::DEFAULT_PORT;
use macroquad::prelude::{Rect, Vec2, vec2};

use crate::app::Context;
use crate::app::wifi::Wifi;
use crate::platform::Hosted;
use crate::session::News;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{DIM, EARTH, FUEL, PANEL};
use crate::ui::{Form, QrPicture, Style};

/// After this long with no guest, the usual causes are listed.
const PATIENCE: Duration = Duration::from_secs(60);
const HEADING: &str = "Nobody here yet? The usual causes:";
/// The likeliest comes first.
const CAUSES: [&str; 4] = [
    "1. Another network. Phones must be on the same Wi-Fi as the host.",
    "2. Mobile data. Turn it off, and any VPN.",
    "3. The host's firewall. Allow Late Home on this network.",
    "4. Guest Wi-Fi keeps devices apart. Use the main network, or a phone's hotspot.",
];
/// The causes are left out of a picture where they would make a code's card smaller than this.
const SMALLEST_CARD: f32 = 190.0;
/// A card that is larger than this has larger words.
const LARGE_CARD: f32 = 360.0;
/// The share of a wide picture's width that the causes take.
const CAUSES_SHARE: f32 = 0.4;

/// Whether guests have been getting in.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Arrivals {
    AwaitedSince(Timestamp),
    Overdue,
    Begun,
}

impl Arrivals {
    fn after(self, has_guest: bool, now: Timestamp) -> Self {
        match self {
            _ if has_guest => Self::Begun,
            Self::AwaitedSince(then) if now >= then + PATIENCE => Self::Overdue,
            _ => self,
        }
    }
}

/// The way in to the server's page.
pub(in crate::screens) struct Invitation {
    url: String,
    code: QrPicture,
    wifi: Option<Rc<Wifi>>,
    arrivals: Arrivals,
}

/// The causes, laid out.
struct Causes {
    place: Rect,
    lines: Vec<String>,
    style: Style,
}

impl Invitation {
    /// The server's present invitation, which is `last` unless the host has picked another address.
    pub(super) fn current(last: Option<Self>, news: &News, cx: &Context) -> Option<Self> {
        let welcome = news.welcome.as_ref()?;
        let url = welcome.web.as_ref()?;
        let arrivals = last.as_ref().map_or(Arrivals::AwaitedSince(cx.now), |last| last.arrivals);
        let mut pilots = news.lobby.iter().flat_map(|lobby| &lobby.pilots);
        // A tournament has no lobby to tell by, and a guest is proof that guests get in.
        let has_guest = pilots.any(|pilot| pilot.here && pilot.name != welcome.name)
            || news.bulletin.is_some()
            || !Self::is_on_show(news)
            || is_on_internet(url);
        let (url, code) = match last.filter(|last| last.url == *url) {
            Some(last) => (last.url, last.code),
            None => (url.clone(), QrPicture::of(url)?),
        };
        Some(Self { url, code, wifi: cx.wifi.clone(), arrivals: arrivals.after(has_guest, cx.now) })
    }

    /// Whether this screen is one that a room looks at, and so shows the invitation without being asked.
    pub(in crate::screens) fn is_on_show(news: &News) -> bool {
        news.is_spectator || news.is_host()
    }

    /// The page's address, as a QR code.
    pub(in crate::screens) fn code(&self) -> &QrPicture {
        &self.code
    }

    /// The page's address, as it would be typed.
    pub(in crate::screens) fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }

    /// Draws the codes as large as fit in `area`, and the usual causes once they are due.
    pub(in crate::screens) fn draw(&self, canvas: &Canvas, mut area: Rect) {
        if let Some(Causes { place, lines, style }) = self.cut_causes(canvas, &mut area) {
            canvas.panel(place, PANEL);
            let mut inside = place.inset(PADDING);
            canvas.fitted_label(HEADING, inside.cut_top(style.line()), style.tinted(FUEL));
            canvas.lines(&lines, inside, style);
        }
        let Some(wifi) = &self.wifi else {
            let caption = match is_on_internet(&self.url) {
                true => "Scan to race",
                false => "Scan to race, on this Wi-Fi",
            };
            return card(canvas, area, caption, self.code(), self.address());
        };
        let [first, second] = halves(area);
        card(canvas, first, "1. Join the Wi-Fi", &wifi.code, &wifi.name);
        card(canvas, second, "2. Scan to race", self.code(), self.address());
    }

    /// Adds the usual causes to `form`, if they are due and [`Invitation::draw`] has no room for them
    /// in `area`.
    pub(super) fn add_causes(&self, form: &mut Form<'_>, mut area: Rect) {
        if self.arrivals == Arrivals::Overdue && self.cut_causes(form.canvas, &mut area).is_none() {
            form.note(HEADING, FUEL);
            CAUSES.iter().for_each(|cause| form.paragraph(cause, Style::SMALL));
        }
    }

    /// Takes room for the causes from `area`, if they are due and the codes can spare it.
    fn cut_causes(&self, canvas: &Canvas, area: &mut Rect) -> Option<Causes> {
        if self.arrivals != Arrivals::Overdue {
            return None;
        }
        let is_wide = area.w > 1.5 * area.h;
        let width = if is_wide { area.w * CAUSES_SHARE } else { area.w };
        let style = if width > 1.2 * LARGE_CARD { Style::LABEL } else { Style::BODY };
        let wrap = |cause: &&str| canvas.wrapped(cause, style, width - 2.0 * PADDING);
        let lines = Vec::from_iter(CAUSES.iter().flat_map(wrap));
        let size = vec2(width, style.line() * (lines.len() + 1) as f32 + GAP + 2.0 * PADDING);
        let mut rest = *area;
        let side = if is_wide { rest.cut_right(size.x) } else { rest.cut_bottom(size.y) };
        let card = if self.wifi.is_some() { halves(rest)[0] } else { rest };
        if size.y > area.h || card.size().min_element() < SMALLEST_CARD {
            return None;
        }
        *area = rest;
        Some(Causes { place: side.middle(size), lines, style })
    }
}

/// Only a server on the internet has a certificate. Its guests may be on any network, so the usual causes
/// don't apply.
fn is_on_internet(url: &str) -> bool {
    url.starts_with("https:")
}

/// Two parts of `area`, side by side or one above the other, whichever holds the larger codes.
fn halves(area: Rect) -> [Rect; 2] {
    let words = 2.0 * Style::BODY.line();
    let side = |size: Vec2| size.x.min(size.y - words);
    let (beside, above) = (area.size() * vec2(0.5, 1.0), area.size() * vec2(1.0, 0.5));
    if side(beside) >= side(above) {
        return [0, 1].map(|index| area.column(index, 2));
    }
    let mut lower = area;
    [lower.cut_top((area.h - GAP) / 2.0), lower]
}

/// A code, as large as fits in `area`, with a `caption` over it and what it `leads_to` under it.
fn card(canvas: &Canvas, area: Rect, caption: &str, code: &QrPicture, leads_to: &str) {
    let is_large = area.size().min_element() > LARGE_CARD;
    let under = if is_large { Style::TITLE } else { Style::BODY }.tinted(EARTH).centred();
    let over = if is_large { Style::LABEL } else { Style::SMALL }.centred();
    // An address is of use only if it is whole.
    let (lines, under) = canvas.fitted_lines(leads_to, under, area.w);
    let height = under.line() * lines.len() as f32;
    let mut card = area.middle(vec2(area.w, area.w + over.line() + height + 2.0 * GAP));
    canvas.fitted_label(caption, card.cut_top(over.line()), over);
    canvas.lines(&lines, card.cut_bottom(height), under);
    code.draw(canvas, card);
}

fn joining_address(hosted: &Hosted) -> String {
    let address = hosted.address().to_string();
    address.strip_suffix(&format!(":{DEFAULT_PORT}")).unwrap_or(&address).to_owned()
}

/// For a game that has no page: what to type into another copy of the game, and what keeps browsers
/// out, if anything does.
pub(super) fn describe(form: &mut Form<'_>, hosted: &Hosted) {
    let size = if form.canvas.viewport.is_roomy() { Style::HEADLINE } else { Style::TITLE };
    form.block(size.line() - 2.0 * GAP, |canvas, place| {
        canvas.fitted_label(&joining_address(hosted), place, size.tinted(EARTH));
    });
    if let Some(advice) = hosted.missing_page() {
        form.paragraph(advice, Style::SMALL.tinted(FUEL));
    }
}

/// What only some hosts need: a choice of the machine's addresses, and the key that a desktop game
/// may ask about.
pub(super) fn details(form: &mut Form<'_>, hosted: &Hosted) {
    // A host who gave a name to share has no use for the machine's own addresses.
    if let (Ok(present), [_, _, ..]) = (hosted.address().host.parse(), hosted.addresses()) {
        let mut chosen = present;
        form.choice("Address", &mut chosen, hosted.addresses(), |ip| ip.to_string());
        if chosen != present {
            hosted.share(chosen);
        }
    }
    let (address, key) = (joining_address(hosted), hosted.fingerprint());
    let words = format!("The desktop game finds yours under Join, or at {address}. Key {key}");
    form.paragraph(&words, Style::SMALL.tinted(DIM));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_causes_are_due_after_a_minute_alone_and_never_once_a_guest_has_come() {
        let at = |seconds| Timestamp::START + Duration::from_secs(seconds);
        let waiting = Arrivals::AwaitedSince(at(5));
        assert_eq!(waiting.after(false, at(64)), waiting);
        assert_eq!(waiting.after(false, at(65)), Arrivals::Overdue);
        assert_eq!(Arrivals::Overdue.after(true, at(70)).after(false, at(200)), Arrivals::Begun);
    }
}
