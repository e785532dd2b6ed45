//! QR codes, as SVG to put in a page.

use std::fmt::Write;

use maud::{Markup, html};
use qrcode::canvas::{Canvas, MaskPattern};
use qrcode::{Color, EcLevel, bits, ec};

/// A QR code that fills whatever holds it. It is drawn as strokes along each row, which is far
/// smaller than the library's square for each module.
pub(super) fn qr_code(url: &str) -> Markup {
    /// The blank border that scanners need, in modules.
    const MARGIN: usize = 4;
    let Some(modules) = qr_modules(url) else { return html! {} };
    let width = modules.len().isqrt();
    let mut path = String::new();
    for (y, row) in modules.chunks(width).enumerate() {
        write!(path, "M{MARGIN} {}.5", y + MARGIN).ok();
        for run in row.chunk_by(|a, b| a == b) {
            match run[0] {
                Color::Dark => write!(path, "h{}", run.len()).ok(),
                Color::Light => write!(path, "m{} 0", run.len()).ok(),
            };
        }
    }
    let side = width + 2 * MARGIN;
    html! {
        svg viewBox={ "0 0 " (side) " " (side) } shape-rendering="crispEdges" { path d=(path) stroke="black" {} }
    }
}

/// The modules of a QR code, row by row. Any mask makes a valid code. `QrCode::new` tries all eight
/// for the most even one, which would hold the director up for seconds with thousands of slips.
fn qr_modules(url: &str) -> Option<Vec<Color>> {
    let bits = bits::encode_auto(url.as_bytes(), EcLevel::M).ok()?;
    let version = bits.version();
    let (data, checks) = ec::construct_codewords(&bits.into_bytes(), version, EcLevel::M).ok()?;
    let mut canvas = Canvas::new(version, EcLevel::M);
    canvas.draw_all_functional_patterns();
    canvas.draw_data(&data, &checks);
    canvas.apply_mask(MaskPattern::Checkerboard);
    Some(canvas.into_colors())
}
