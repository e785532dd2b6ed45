//! A page of slips to print and cut up, one for each person in a tournament.

use maud::{Markup, PreEscaped, html};

use super::qr::qr_code;
use super::{alphabet, shell};
use crate::hosting::Ticket;

const STYLE: &str = "
body { margin: 0; font: 10pt/1.35 system-ui, sans-serif }
article { display: inline-block; vertical-align: top; box-sizing: border-box; width: 50%; min-height: 52mm;
  padding: 4mm; border: 1px dashed #888; break-inside: avoid; overflow-wrap: anywhere }
h2, p { margin: 0 0 1.5mm }
.code { font: bold 17pt ui-monospace, monospace }
.qr { float: right; width: 30mm; height: 30mm; margin: -2mm -2mm 0 0; background: white }
small { font: 7.5pt ui-monospace, monospace }
@page { margin: 8mm }
";

/// How to get to a tournament.
pub(crate) struct Directions {
    /// What to type in the game.
    pub(crate) address: String,
    /// The address with the server's fingerprint.
    pub(crate) invitation: String,
    pub(crate) scoreboard: String,
    /// The URL of the game for browsers, if it is served.
    pub(crate) game: Option<String>,
}

pub(crate) fn page(event: &str, tickets: &[Ticket], directions: &Directions) -> String {
    let tickets = alphabet::sorted(tickets, |ticket| &ticket.name);
    let head = html! { style { (PreEscaped(STYLE)) } };
    let body = html! {
        @if directions.game.is_none() {
            svg width="0" height="0" display="block" { symbol #scoreboard { (qr_code(&directions.scoreboard)) } }
        }
        @for ticket in tickets { (slip(event, ticket, directions)) }
    };
    shell::page(format!("{event}: slips"), &head, &body).into_string()
}

fn slip(event: &str, Ticket { name, code }: &Ticket, directions: &Directions) -> Markup {
    let Directions { address, invitation, scoreboard, game } = directions;
    html! {
        article {
            svg.qr {
                @if let Some(game) = game { (qr_code(&code.link(game))) } @else { use href="#scoreboard" {} }
            }
            p { (event) }
            h2 { bdi { (name) } }
            p.code { (code) }
            @if let Some(game) = game {
                p { b { "Scan to check in" } ", or open " b { (game) } " and give this code. Keep the slip to yourself." }
                p { "In the Late Home program, pick " b { "Join" } " and type " b { (address) } "." }
            } @else {
                p { "In Late Home, pick " b { "Join" } ", and choose this event or type " b { (address) } ". Then give this code, and keep it to yourself." }
            }
            p { "Scoreboard: " b { (scoreboard) } }
            small { "latehome join " (invitation) " " nobr { "--code " (code) } }
        }
    }
}
