//! Where the parts of the lobby go.

use macroquad::prelude::Rect;

use super::roster::PilotCards;
use crate::screens::online::chat;
use crate::ui::layout::{Area, GAP, Viewport};

/// The panel's width on a large screen, and its least on a phone that lies flat.
const PANEL_WIDTH: f32 = 390.0;
const NARROW_PANEL: f32 = 320.0;
/// The most of a large screen's height that the roster takes.
const ROSTER_SHARE: f32 = 0.32;
/// The share of an upright screen's height that lies above the panel, with a playground or a QR code.
const PLAYGROUND_SHARE: f32 = 0.38;
const INVITATION_SHARE: f32 = 0.48;

pub(super) struct LobbyLayout {
    /// The buttons, and what is raced next.
    pub(super) panel: Rect,
    /// On a small screen the roster is in the panel instead.
    pub(super) roster: Option<Rect>,
    pub(super) chat: Rect,
    /// A small screen has room for only one of these two.
    pub(super) playground: Option<Rect>,
    pub(super) invitation: Option<Rect>,
}

impl LobbyLayout {
    /// `invitation` is the share of a large screen's free width to give the QR code, if it is shown.
    pub(super) fn new(
        viewport: Viewport,
        roster: &PilotCards<'_>,
        invitation: Option<f32>,
    ) -> Self {
        let mut rest = viewport.page();
        if viewport.is_roomy() {
            let panel = rest.cut_right(PANEL_WIDTH);
            rest.cut_right(0.0);
            let roster = rest.cut_top(roster.height(rest).min(rest.h * ROSTER_SHARE));
            let invitation = invitation.map(|share| rest.cut_left((rest.w * share).min(rest.h)));
            let chat = rest.cut_bottom(chat::height(5)).padded(GAP);
            return Self { panel, roster: Some(roster), chat, playground: Some(rest), invitation };
        }
        let panel = if viewport.is_portrait() {
            let above = if invitation.is_some() { INVITATION_SHARE } else { PLAYGROUND_SHARE };
            rest.cut_bottom((rest.h * (1.0 - above)).round())
        } else {
            rest.cut_right((rest.w * 0.45).max(NARROW_PANEL).round())
        };
        let chat = rest.cut_bottom(chat::height(2)).padded(GAP);
        let (playground, invitation) =
            (invitation.is_none().then_some(rest), invitation.map(|_| rest));
        Self { panel, roster: None, chat, playground, invitation }
    }
}
