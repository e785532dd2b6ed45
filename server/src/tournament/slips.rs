//! A page of slips to print and cut up, one for each person.

use maud::{DOCTYPE, PreEscaped, html};
use qrcode::QrCode;
use qrcode::render::svg;

use crate::hosting::Ticket;

const STYLE: &str = "
body { margin: 0; font: 10pt/1.35 system-ui, sans-serif }
article { display: inline-block; vertical-align: top; box-sizing: border-box; width: 50%; min-height: 52mm;
  padding: 4mm; border: 1px dashed #888; break-inside: avoid; overflow-wrap: anywhere }
h2, p { margin: 0 0 1.5mm }
.code { font: bold 17pt ui-monospace, monospace }
.qr { float: right; width: 25mm; height: 25mm }
small { font: 7.5pt ui-monospace, monospace }
@page { margin: 8mm }
";

/// `address` is what to type in the game, and `invitation` is the same with the server's fingerprint.
pub(crate) fn page(
    event: &str,
    tickets: &[Ticket],
    (address, invitation): (&str, &str),
    scoreboard: &str,
) -> String {
    let drawing = QrCode::new(scoreboard)
        .map(|code| code.render::<svg::Color<'_>>().build())
        .unwrap_or_default();
    let drawing = drawing.find("<svg").map_or("", |start| &drawing[start..]).replacen(
        "<svg",
        r#"<svg id="qr""#,
        1,
    );
    let size =
        drawing.split("viewBox=\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap_or("");
    let mut tickets = Vec::from_iter(tickets);
    tickets.sort_by_key(|ticket| ticket.name.to_lowercase());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; title { (event) ": slips" } style { (PreEscaped(STYLE)) } }
            body {
                div hidden { (PreEscaped(&drawing)) }
                @for ticket in tickets {
                    article {
                        svg.qr viewBox=(size) { use href="#qr" {} }
                        p { (event) }
                        h2 { bdi { (ticket.name) } }
                        p.code { (ticket.code) }
                        p { "In Late Home, pick " b { "Join" } ", and choose this event or type " b { (address) } ". Then give this code, and keep it to yourself." }
                        p { "Scoreboard: " b { (scoreboard) } }
                        small { "latehome join " (invitation) " " nobr { "--code " (ticket.code) } }
                    }
                }
            }
        }
    };
    page.into_string()
}
