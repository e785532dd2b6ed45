//! A drawing's filled shapes, as triangles. usvg reads it, kurbo flattens its curves, and `i_overlay`
//! and `i_triangle` merge and cut up what is left, all in whole sixteenths of a px.

mod limits;

use std::path::Path;

use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::core::simplify::Simplify;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;
use kurbo::PathEl;
use latehome_shared::terrain::{FURTHEST, MOST_TRIANGLES, Triangle};
use tracing::warn;
use usvg::tiny_skia_path::{PathSegment, Point};
use usvg::{Group, ImageHrefResolver, Node, Paint, Transform, roxmltree};

use crate::{FileError, text};

/// In bytes. It leaves room for a photograph to trace over.
pub(super) const LARGEST: crate::disk::SizeLimit = crate::disk::SizeLimit::fixed(32 << 20);
/// How far a flattened curve may stray, in px.
const TOLERANCE: f64 = 0.25;
/// The parsers go down a level of the stack for each level of the drawing. It is only reserved, not used.
const STACK: usize = 256 << 20;

type Contour = Vec<IntPoint<i32>>;

pub(super) struct Drawing {
    pub(super) triangles: Vec<Triangle>,
    /// That of its first shape whose fill would show against space.
    pub(super) colour: Option<[u8; 3]>,
}

/// Reads the drawing `bytes`, which came from `path`. No other file is ever opened.
pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Drawing, FileError> {
    let outcome = std::thread::scope(|scope| {
        let reader = std::thread::Builder::new()
            .stack_size(STACK)
            .spawn_scoped(scope, || triangulate(path, bytes));
        reader
            .map_err(|error| error.to_string())?
            .join()
            .unwrap_or(Err("its shapes can't be made sense of".to_owned()))
    });
    outcome.map_err(|problem| FileError::new(path, problem))
}

fn triangulate(path: &Path, bytes: &[u8]) -> Result<Drawing, String> {
    let text = text::decode(bytes)
        .ok_or("it is not an SVG file; if it is compressed, save it as Inkscape SVG")?;
    limits::check_text(&text)?;
    let parsing = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, parsing)
        .map_err(|error| format!("it is not an SVG file: {error}"))?;
    limits::check_document(&document)?;
    for (tag, advice) in
        [("text", "use Path > Object to Path"), ("mask", "use a clip, or Path > Difference")]
    {
        if document.descendants().any(|node| node.has_tag_name(tag)) {
            warn!("{}: its {tag} is ignored; {advice}", path.display());
        }
    }
    // A marker belongs to a stroke, and strokes aren't terrain.
    let options = usvg::Options {
        style_sheet: Some("* { marker: none !important }".to_owned()),
        ..Default::default()
    };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = usvg::Tree::from_xmltree(&document, &options, &usvg::Resolvers { image_href })
        .map_err(|error| format!("it can't be read as SVG: {error}"))?;

    let mut reader = Reader::default();
    let shapes = reader
        .group(tree.root(), Transform::identity())?
        .simplify(FillRule::NonZero, IntOverlayOptions::default());
    let mesh = shapes.uncheck_triangulate().into_delaunay().into_triangulation::<u32>();
    let triangles = Vec::from_iter(
        mesh.triangles().map(|corners| Triangle(corners.map(|corner| [corner.x, corner.y]))),
    );
    match triangles.len() {
        0 => Err("it has no filled shape that is visible; for a line, use Path > Stroke to Path"
            .to_owned()),
        1..=MOST_TRIANGLES => Ok(Drawing { triangles, colour: reader.colour }),
        count => Err(format!(
            "it makes {count} triangles, and the limit is {MOST_TRIANGLES}; use Path > Simplify"
        )),
    }
}

#[derive(Default)]
struct Reader {
    budget: limits::Budget,
    colour: Option<[u8; 3]>,
}

impl Reader {
    /// The outlines of what `group` fills. They all wind one way, so what any of them fills is filled.
    fn group(&mut self, group: &Group, outer: Transform) -> Result<Vec<Contour>, String> {
        let (transform, mut contours) = (outer.pre_concat(group.transform()), Vec::new());
        for node in group.children() {
            match node {
                Node::Group(inner) if inner.opacity().get() > 0.0 => {
                    contours.extend(self.group(inner, transform)?)
                }
                Node::Path(path) if path.is_visible() => {
                    contours.extend(self.path(path, transform)?)
                }
                _ => {}
            }
        }
        self.budget.cross(&contours)?;
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            let window = self.group(clip.root(), transform.pre_concat(clip.transform()))?;
            self.budget.cross(&[&contours[..], &window].concat())?;
            contours = Overlay::from_subj_and_clip(&contours, &window)
                .overlay(OverlayRule::Intersect, FillRule::NonZero)
                .concat();
        }
        Ok(contours)
    }

    fn path(&mut self, path: &usvg::Path, transform: Transform) -> Result<Vec<Contour>, String> {
        let Some(fill) = path.fill().filter(|fill| fill.opacity().get() > 0.0) else {
            return Ok(Vec::new());
        };
        if let (None, Paint::Color(colour)) = (self.colour, fill.paint()) {
            self.colour = Some([colour.red, colour.green, colour.blue])
                .filter(|parts| parts.iter().any(|&part| part > 64));
        }
        let place = |mut point: Point| {
            transform.map_point(&mut point);
            let is_near = [point.x, point.y].iter().all(|px| f64::from(px.abs()) <= FURTHEST);
            is_near
                .then(|| kurbo::Point::new(point.x.into(), point.y.into()))
                .ok_or("it has a shape that is over a million px from its corner")
        };
        let (mut contours, mut pen) = (Vec::<Contour>::new(), kurbo::Point::ZERO);
        for segment in path.data().segments() {
            let element = match segment {
                PathSegment::MoveTo(to) => PathEl::MoveTo(place(to)?),
                PathSegment::LineTo(to) => PathEl::LineTo(place(to)?),
                PathSegment::QuadTo(handle, to) => PathEl::QuadTo(place(handle)?, place(to)?),
                PathSegment::CubicTo(first, second, to) => {
                    PathEl::CurveTo(place(first)?, place(second)?, place(to)?)
                }
                PathSegment::Close => continue,
            };
            contours.extend(matches!(element, PathEl::MoveTo(_)).then(Vec::new));
            let mut points = Vec::new();
            kurbo::flatten([PathEl::MoveTo(pen), element], TOLERANCE, |line| {
                points.extend(line.end_point())
            });
            pen = element.end_point().unwrap_or(pen);
            self.budget.spend(points.len() - 1)?;
            let steps = |px: f64| (px * Triangle::STEPS).round() as i32;
            contours.last_mut().into_iter().for_each(|contour| {
                contour.extend(
                    points[1..].iter().map(|point| IntPoint::new(steps(point.x), steps(point.y))),
                )
            });
        }
        self.budget.cross(&contours)?;
        let rule = if fill.rule() == usvg::FillRule::EvenOdd {
            FillRule::EvenOdd
        } else {
            FillRule::NonZero
        };
        Ok(contours.simplify(rule, IntOverlayOptions::default()).concat())
    }
}
