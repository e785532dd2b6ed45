//! A drawing's filled shapes, as triangles. usvg reads it, kurbo flattens its curves, and `i_overlay`
//! and `i_triangle` merge and cut up what is left, all in whole sixteenths of a px.
//!
//! Nothing that can't be seen becomes rock, and whatever can be seen but is left out gets a warning.

mod css;
mod limits;
mod mesh;
mod outlines;
mod weight;

use std::path::Path;

use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::IntOverlayOptions;
use i_triangle::i_overlay::core::simplify::Simplify;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::Structure;
use latehome_shared::terrain::{MOST_TRIANGLES, Triangle};
use outlines::{Contour, Findings, Outliner};
use usvg::roxmltree::{Document, ParsingOptions};
use usvg::{ImageHrefResolver, Size, Transform, Tree};

use crate::{FileError, text};

/// The most bytes in a drawing's file. That leaves room for a photograph to trace over.
pub(super) const LARGEST: u64 = 32 << 20;

/// What is said of a drawing on which a library panicked. No drawing should ever get this.
pub const READER_CRASHED: &str = "the SVG reader crashed on it; save it again as plain SVG";

/// Turns off what is never rock: the page's colour, the markers on strokes, and effects.
const OVERRIDES: &str =
    "* { marker: none !important; filter: none !important; background-color: none !important }";

const NOTHING_FILLED: &str =
    "it has no filled shape that is visible; for a line, use Path > Stroke to Path";

pub(super) struct Drawing {
    pub(super) triangles: Vec<Triangle>,
    /// The colour of its first shape whose fill would show against space.
    pub(super) colour: Option<[u8; 3]>,
    /// Whether a rectangle covers its whole page, as a backdrop does.
    pub(super) has_backdrop: bool,
    /// Where the terrain differs from the drawing as it looks.
    pub(super) warnings: Vec<&'static str>,
}

/// Reads the drawing `bytes`, which came from `path`. No other file is ever opened.
pub(super) fn read(path: &Path, bytes: &[u8], limits: ReadLimits) -> Result<Drawing, FileError> {
    guarded(|| triangulate(bytes, limits)).map_err(|problem| FileError::new(path, problem))
}

/// The same as a structure whose particles are about `spacing` px apart, with any warnings.
pub(super) fn read_structure(
    path: &Path,
    bytes: &[u8],
    spacing: f64,
    limits: ReadLimits,
) -> Result<(Structure, Vec<&'static str>), FileError> {
    let work = || {
        let Filled { shapes, findings, warnings, .. } = fill(bytes, limits)?;
        if findings.has_backdrop && findings.shapes > 1 {
            return Err(
                "a backdrop covers its whole page; delete or hide that rectangle".to_owned()
            );
        }
        Ok((Structure { colour: findings.colour, ..mesh::of(shapes, spacing)? }, warnings))
    };
    guarded(work).map_err(|problem| FileError::new(path, problem))
}

/// Does `work` with room on the stack for the deepest drawing allowed, and survives its panic.
fn guarded<T: Send>(work: impl FnOnce() -> Result<T, String> + Send) -> Result<T, String> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, work);
        let thread =
            thread.map_err(|error| format!("no thread could be started to read it: {error}"))?;
        thread.join().unwrap_or_else(|_| Err(READER_CRASHED.to_owned()))
    })
}

/// All that a drawing fills.
struct Filled {
    /// Each is an outline, and then its holes.
    shapes: Vec<Vec<Contour>>,
    page: Size,
    findings: Findings,
    warnings: Vec<&'static str>,
}

fn fill(bytes: &[u8], limits: ReadLimits) -> Result<Filled, String> {
    let (tree, mut warnings) = parse(bytes, limits)?;
    let mut outliner = Outliner::on_page(tree.size());
    let shapes = outliner
        .group(tree.root(), Transform::identity())?
        .simplify(FillRule::NonZero, IntOverlayOptions::default());
    if outliner.findings.has_lines {
        warnings.push("its lines and thick borders are left out; use Path > Stroke to Path");
    }
    Ok(Filled { shapes, page: tree.size(), findings: outliner.findings, warnings })
}

fn triangulate(bytes: &[u8], limits: ReadLimits) -> Result<Drawing, String> {
    let Filled { shapes, page, findings, mut warnings } = fill(bytes, limits)?;
    let mesh = shapes.uncheck_triangulate().into_delaunay().into_triangulation::<u32>();
    let triangles = Vec::from_iter(
        mesh.triangles().map(|corners| Triangle(corners.map(|corner| [corner.x, corner.y]))),
    );
    let Findings { colour, has_backdrop, .. } = findings;
    if triangles.iter().any(|&triangle| leaves_page(triangle, page)) {
        warnings.push("it has shapes beyond the edge of its page, and they are rock too");
    }
    match triangles.len() {
        0 => Err(NOTHING_FILLED.to_owned()),
        1..=MOST_TRIANGLES => Ok(Drawing { triangles, colour, has_backdrop, warnings }),
        count => Err(format!(
            "it makes {count} triangles, and the limit is {MOST_TRIANGLES}; use Path > Simplify"
        )),
    }
}

/// The drawing with its styles and clones resolved, and warnings of what that leaves out.
fn parse(bytes: &[u8], limits: ReadLimits) -> Result<(Tree, Vec<&'static str>), String> {
    let text = text::decode(bytes)
        .map(css::with_plain_colours)
        .ok_or("it is not an SVG file; if it is compressed, save it as Inkscape SVG")?;
    limits::check_text(&text, limits)?;
    let document = Document::parse_with_options(
        &text,
        ParsingOptions { allow_dtd: true, ..Default::default() },
    )
    .map_err(|error| format!("it is not an SVG file: {error}"))?;
    if !document.root_element().has_tag_name("svg") {
        return Err("it is XML, but not an SVG drawing".to_owned());
    }
    let has_clip_shapes = weight::check(&document, limits)?.has_clip_shapes;
    let has = |tag: &str| document.descendants().any(|node| node.tag_name().name() == tag);
    let warnings = [
        (has("text") || has("foreignObject"), "its text is left out; use Path > Object to Path"),
        (has("image"), "its pictures are left out; to make rock of one, use Path > Trace Bitmap"),
        (has("mask"), "its masks either hide or show: what one only fades is solid or is gone"),
        (has_clip_shapes, "a clip given as a CSS shape is ignored; use Object > Clip > Set Clip"),
    ];
    let warnings = warnings.into_iter().filter_map(|(found, warning)| found.then_some(warning));

    let options = usvg::Options { style_sheet: Some(OVERRIDES.to_owned()), ..Default::default() };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = Tree::from_xmltree(&document, &options, &usvg::Resolvers { image_href })
        .map_err(|error| format!("it can't be read as SVG: {error}"))?;
    Ok((tree, warnings.collect()))
}

/// Whether a corner of `triangle` is over a px beyond the page.
fn leaves_page(triangle: Triangle, page: Size) -> bool {
    let is_beyond = |px: f64, side: f32| !(-1.0..=f64::from(side) + 1.0).contains(&px);
    triangle
        .corners()
        .iter()
        .any(|at| is_beyond(at.x, page.width()) || is_beyond(at.y, page.height()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_told_apart_from_a_refusal() {
        assert_eq!(guarded::<()>(|| panic!("a library's bug")), Err(READER_CRASHED.to_owned()));
    }
}
