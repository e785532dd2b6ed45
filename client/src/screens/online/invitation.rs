//! How others get in: the web address and its QR code, and for a host, the address to join by.

use latehome_net::wire::DEFAULT_PORT;
use macroquad::prelude::{Rect, vec2};

use crate::platform::Hosted;
use crate::session::News;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{DIM, EARTH, FUEL};
use crate::ui::{Form, QrPicture, Style};

/// The address of the server's page.
pub(super) struct Invitation {
    url: String,
    code: QrPicture,
}

impl Invitation {
    /// The server's present invitation, which is `last` unless the host has picked another address.
    pub(super) fn current(last: Option<Self>, news: &News) -> Option<Self> {
        let url = news.welcome.as_ref()?.web.as_ref()?;
        let fresh = || Some(Self { code: QrPicture::of(url)?, url: url.clone() });
        last.filter(|last| last.url == *url).or_else(fresh)
    }

    /// Whether this screen is one that a room looks at, and so shows the invitation without being asked.
    pub(super) fn is_on_show(news: &News) -> bool {
        news.is_spectator || news.is_host()
    }

    /// The code, as large as fits in `area`, with its address under it.
    pub(super) fn draw(&self, canvas: &Canvas, area: Rect) {
        let is_large = area.size().min_element() > 360.0;
        let address = if is_large { Style::TITLE } else { Style::BODY }.tinted(EARTH).centred();
        let caption = if is_large { Style::LABEL } else { Style::SMALL }.centred();
        let words = caption.line() + address.line() + 2.0 * GAP;
        let mut card = area.middle(vec2(area.w, area.w + words));
        canvas.fitted_label("Scan to race, on this Wi-Fi", card.cut_top(caption.line()), caption);
        let typed = self.url.trim_start_matches("http://");
        canvas.fitted_label(typed, card.cut_bottom(address.line()), address);
        self.code.draw(canvas, card);
    }
}

fn joining_address(hosted: &Hosted) -> String {
    let address = hosted.address().to_string();
    address.strip_suffix(&format!(":{DEFAULT_PORT}")).unwrap_or(&address).to_owned()
}

/// What to type into another copy of the game, and what keeps browsers out, if anything does.
pub(super) fn describe(form: &mut Form<'_>, hosted: &Hosted) {
    let size = if form.canvas.viewport.is_roomy() { Style::HEADLINE } else { Style::TITLE };
    form.block(size.line() - 2.0 * GAP, |canvas, place| {
        canvas.fitted_label(&joining_address(hosted), place, size.tinted(EARTH));
    });
    form.paragraph(&format!("Key {}", hosted.fingerprint()), Style::SMALL.tinted(DIM));
    if let Some(advice) = hosted.missing_page() {
        form.paragraph(advice, Style::SMALL.tinted(FUEL));
    }
}

/// A row that picks which of the machine's addresses is given out, if it has several.
pub(super) fn pick_address(form: &mut Form<'_>, hosted: &Hosted) {
    let (present, mut chosen) = (hosted.address().ip(), hosted.address().ip());
    if hosted.addresses().len() > 1 {
        form.choice("Address", &mut chosen, hosted.addresses(), |ip| ip.to_string());
    }
    if chosen != present {
        hosted.share(chosen);
    }
}
