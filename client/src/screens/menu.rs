//! The first screen.

use macroquad::prelude::{Rect, vec2};

use super::backdrop::backdrop;
use super::guest::GuestScreen;
use super::host::HostSetup;
use super::join::JoinScreen;
use super::practice::PracticeMenu;
use super::replays::Replays;
use super::settings::SettingsScreen;
use super::welcome::FirstVisit;
use crate::app::settings::Settings;
use crate::app::{Context, Next, Screen};
use crate::platform::{CAN_HOST, CAN_QUIT, Servers};
use crate::session::Profile;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING, TARGET};
use crate::ui::palette::DIM;
use crate::ui::{Form, FormState, Style};

const BUTTONS_WIDTH: f32 = 280.0;
const TITLE_HEIGHT: f32 = 160.0;

#[derive(Clone, Copy)]
enum MenuItem {
    Host,
    Join,
    Practice,
    Replays,
    Settings,
    Quit,
}

#[derive(Debug, Default)]
pub(crate) struct Menu {
    form: FormState,
    has_been_shown: bool,
}

/// Draws the game's name, above the buttons or else beside them, and gives the buttons' place.
fn title(canvas: &Canvas, buttons: usize) -> Rect {
    let mut page = canvas.viewport.page();
    let version = { page }.cut_bottom(Style::CAPTION.line()).padded(GAP);
    canvas.label(concat!("Version ", env!("CARGO_PKG_VERSION")), version, Style::CAPTION);

    let buttons = vec2(BUTTONS_WIDTH, (TARGET + GAP) * buttons as f32 - GAP);
    let stacked = vec2(page.w, TITLE_HEIGHT + GAP + buttons.y);
    let mut title = if stacked.y < page.h {
        page = page.middle(stacked);
        page.cut_top(TITLE_HEIGHT)
    } else {
        page.cut_left(page.w / 2.0).middle(vec2(page.w, TITLE_HEIGHT))
    };
    title = title.inset(PADDING);
    canvas.fitted_label("LATE HOME", title.cut_top(96.0), Style::HUGE.centred());
    let motto = Style::LABEL.tinted(DIM).centred();
    canvas.fitted_label("First to Earth, by Earth's clock", title.cut_top(motto.line()), motto);
    page.middle(buttons)
}

impl Screen for Menu {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let is_first_frame = !std::mem::replace(&mut self.has_been_shown, true);
        if is_first_frame && !Settings::are_stored(&cx.storage) {
            return Next::Open(Box::new(FirstVisit::new(cx)));
        }
        let mut offered = vec![
            ("Host", MenuItem::Host, CAN_HOST),
            ("Join", MenuItem::Join, cx.network.servers != Servers::None),
            ("Practice", MenuItem::Practice, true),
            ("Replays", MenuItem::Replays, true),
            ("Settings", MenuItem::Settings, true),
            ("Quit", MenuItem::Quit, CAN_QUIT),
        ];
        offered.retain(|&(.., is_offered)| is_offered);
        let place = title(&cx.canvas, offered.len());
        let mut form = Form::bare(&cx.canvas, &cx.input, &mut self.form, place);
        let Some(&(_, choice, _)) = offered.iter().filter(|(label, ..)| form.button(label)).last()
        else {
            return Next::Stay;
        };
        Next::Open(match (choice, &cx.network.servers) {
            (MenuItem::Host, _) => Box::new(HostSetup::new(cx)),
            (MenuItem::Join, Servers::Only(address)) => {
                Box::new(GuestScreen::unnamed(Profile::person(&cx.settings.name), address.clone()))
            }
            (MenuItem::Join, _) => Box::new(JoinScreen::new(cx)),
            (MenuItem::Practice, _) => Box::new(PracticeMenu::default()),
            (MenuItem::Replays, _) => Box::new(Replays::new(cx)),
            (MenuItem::Settings, _) => Box::new(SettingsScreen::default()),
            (MenuItem::Quit, _) => return Next::Back,
        })
    }
}
