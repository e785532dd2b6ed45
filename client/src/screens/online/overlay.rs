//! What can be opened over the lobby, a race or the results. The game goes on underneath.

use super::chat::ChatPage;
use super::game_menu::GameMenu;
use super::host_page::HostPage;
use super::invitation::Invitation;
use super::wifi::WifiQuestions;
use crate::app::{Context, Next, players};
use crate::platform::Connection;
use crate::scene::Scene;
use crate::session::News;
use crate::ui::layout::{Area, TARGET};
use crate::ui::palette::SPACE;
use crate::ui::{Form, FormState, Prompt, PromptStatus};

pub(super) enum Overlay {
    Menu(GameMenu),
    Chat(Box<ChatPage>),
    Name(Box<Prompt>),
    Wifi(Box<WifiQuestions>),
    Host(Box<HostPage>),
    /// The QR code, filling the window.
    Invitation(FormState),
}

/// What an overlay has been opened over.
#[derive(Clone, Copy)]
pub(super) struct Beneath<'a> {
    pub(super) scene: Option<&'a Scene>,
    pub(super) invitation: Option<&'a Invitation>,
}

impl Overlay {
    pub(super) fn menu() -> Self {
        Self::Menu(GameMenu::default())
    }

    pub(super) fn chat() -> Self {
        Self::Chat(Box::new(ChatPage::new()))
    }

    /// Draws the overlay. Once it has closed, this gives where to go.
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        news: &News,
        connection: &Connection,
        Beneath { scene, invitation }: Beneath<'_>,
    ) -> Option<Next> {
        let is_closed = match self {
            Self::Menu(menu) => return menu.frame(cx, news, connection, scene),
            Self::Chat(page) => page.frame(cx, news, connection),
            Self::Wifi(questions) => questions.ask(cx),
            Self::Name(prompt) => is_answered(prompt.frame(&cx.canvas, &cx.input), |name| {
                let player = connection.with(|session| session.profile().player);
                players::set_name(player, &name, &mut cx.settings, &mut cx.storage);
                connection.with(|session| session.rename(&name));
            }),
            Self::Host(page) => {
                let hosted = news.lobby.as_ref().zip(connection.hosted());
                hosted.is_none_or(|(lobby, hosted)| page.frame(cx, news, connection, lobby, hosted))
            }
            Self::Invitation(form) => {
                invitation.is_none_or(|invitation| show_invitation(cx, form, invitation))
            }
        };
        is_closed.then_some(Next::Stay)
    }
}

/// Whether a prompt has closed. What was typed in it goes to `take`.
fn is_answered(answer: PromptStatus, take: impl FnOnce(String)) -> bool {
    match answer {
        PromptStatus::Pending => return false,
        PromptStatus::Given(text) => take(text),
        PromptStatus::Cancelled => {}
    }
    true
}

/// Fills the window with the QR code, and says whether that has been closed.
fn show_invitation(cx: &Context, form: &mut FormState, invitation: &Invitation) -> bool {
    let (canvas, mut page) = (&cx.canvas, cx.canvas.viewport.page());
    canvas.veil(SPACE);
    let corner = match canvas.viewport.is_portrait() {
        true => page.cut_bottom(TARGET),
        false => page.cut_right(2.0 * TARGET).cut_bottom(TARGET),
    };
    invitation.draw(canvas, page);
    Form::bare(canvas, &cx.input, form, corner).back("Back")
}
