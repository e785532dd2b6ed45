//! What can be opened over the lobby, a race or the results. The game goes on underneath.

use latehome_net::names;

use super::host_page::HostPage;
use super::invitation::Invitation;
use crate::app::{Context, Next};
use crate::screens::flying;
use crate::screens::options::Options;
use crate::session::SessionView;
use crate::ui::layout::{Area, TARGET};
use crate::ui::palette::SPACE;
use crate::ui::{Answer, Form, FormState, Prompt};

pub(super) enum Overlay {
    Menu(FormState),
    Chat(Prompt),
    Host(HostPage),
    /// The QR code, filling the window.
    Invitation(FormState),
}

#[derive(Clone, Copy)]
enum MenuChoice {
    Resume,
    Settings,
    Leave,
}

impl Overlay {
    pub(super) fn menu() -> Self {
        Self::Menu(FormState::default())
    }

    pub(super) fn chat() -> Self {
        Self::Chat(Prompt::new("Say to everyone", "", names::LONGEST_REMARK).with_verb("Send"))
    }

    /// Once it has closed, it gives where to go.
    pub(super) fn frame(
        &mut self,
        cx: &Context,
        session: &mut SessionView,
        invitation: Option<&Invitation>,
        is_hosting: bool,
    ) -> Option<Next> {
        let is_closed = match self {
            Self::Menu(form) => return menu(cx, form, is_hosting),
            Self::Chat(prompt) => match prompt.frame(&cx.canvas, &cx.input) {
                Answer::Pending => false,
                Answer::Given(words) => {
                    session.remark(&words);
                    true
                }
                Answer::Cancelled => true,
            },
            Self::Host(page) => {
                session.lobby().cloned().is_none_or(|lobby| page.frame(cx, session, &lobby))
            }
            Self::Invitation(form) => {
                invitation.is_none_or(|invitation| show_invitation(cx, form, invitation))
            }
        };
        is_closed.then_some(Next::Stay)
    }
}

fn menu(cx: &Context, form: &mut FormState, is_hosting: bool) -> Option<Next> {
    let choices = [
        ("Back to it", MenuChoice::Resume),
        ("Settings", MenuChoice::Settings),
        (if is_hosting { "Leave, and close the game for all" } else { "Leave" }, MenuChoice::Leave),
    ];
    Some(match flying::short_menu(cx, form, "The game goes on", &choices)? {
        MenuChoice::Resume => Next::Stay,
        MenuChoice::Settings => Next::Open(Box::new(Options::default())),
        MenuChoice::Leave => Next::Back,
    })
}

/// Says whether it has been closed.
fn show_invitation(cx: &Context, form: &mut FormState, invitation: &Invitation) -> bool {
    let (canvas, mut page) = (&cx.canvas, cx.canvas.viewport.page());
    canvas.rectangle(canvas.viewport.whole(), SPACE);
    let corner = match canvas.viewport.is_portrait() {
        true => page.cut_bottom(TARGET),
        false => { page }.cut_right(2.0 * TARGET).cut_bottom(TARGET),
    };
    invitation.draw(canvas, page);
    Form::bare(canvas, &cx.input, form, corner).back("Back")
}
