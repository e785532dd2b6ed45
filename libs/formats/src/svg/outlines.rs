//! The outlines of what a parsed drawing fills.

use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::core::simplify::Simplify;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use kurbo::PathEl;
use latehome_shared::terrain::{FURTHEST, Triangle};
use usvg::tiny_skia_path::{self, PathBuilder, PathSegment, Point};
use usvg::{Group, Mask, MaskType, Node, Paint, Path, Size, Stop, Transform};

use super::limits::OutlineBudget;

/// How far a flattened curve may stray, in px.
const TOLERANCE: f64 = 0.25;
/// Leaving out a border that is up to this many px wide makes no difference to a ship.
const THIN_BORDER: f32 = 4.0;

pub(super) type Contour = Vec<IntPoint<i32>>;

/// What has been noticed about the shapes so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    /// The first fill that would show against space.
    pub(super) colour: Option<[u8; 3]>,
    /// Whether a rectangle covers the page.
    pub(super) has_backdrop: bool,
    /// How many shapes are filled.
    pub(super) shapes: usize,
    /// Whether a stroke that matters has been left out.
    pub(super) has_lines: bool,
}

/// Walks a drawing. The contours that it gives all wind one way, so what any of them fills is filled.
pub(super) struct Outliner {
    page: Size,
    budget: OutlineBudget,
    pub(super) findings: Findings,
}

impl Outliner {
    pub(super) fn on_page(page: Size) -> Self {
        Self { page, budget: OutlineBudget::default(), findings: Findings::default() }
    }

    /// What `group` fills, as far as its clips and masks let it show.
    pub(super) fn group(
        &mut self,
        group: &Group,
        outer: Transform,
    ) -> Result<Vec<Contour>, String> {
        let (transform, mut contours) = (outer.pre_concat(group.transform()), Vec::new());
        for node in group.children() {
            contours.extend(self.node(node, transform)?);
        }
        self.budget.cross(&contours)?;
        // The shapes of clips and masks are never seen themselves.
        let findings = self.findings;
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            let window = self.group(clip.root(), transform.pre_concat(clip.transform()))?;
            contours = self.combine(&contours, OverlayRule::Intersect, &window)?;
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            let window = self.mask(mask, transform)?;
            contours = self.combine(&contours, OverlayRule::Intersect, &window)?;
        }
        self.findings = findings;
        Ok(contours)
    }

    fn node(&mut self, node: &Node, transform: Transform) -> Result<Vec<Contour>, String> {
        match node {
            Node::Group(group) if group.opacity().get() > 0.0 => self.group(group, transform),
            Node::Path(path) if path.is_visible() => self.path(path, transform),
            _ => Ok(Vec::new()),
        }
    }

    /// Where `mask` lets things show.
    fn mask(&mut self, mask: &Mask, transform: Transform) -> Result<Vec<Contour>, String> {
        let shown = match mask.kind() {
            MaskType::Alpha => self.group(mask.root(), transform)?,
            MaskType::Luminance => self.paint_mask(Vec::new(), mask.root(), transform)?,
        };
        let frame = self.flatten(&PathBuilder::from_rect(mask.rect().to_rect()), transform)?;
        self.combine(&shown, OverlayRule::Intersect, &frame)
    }

    /// Paints `group` over `shown`, in order: light shapes add to it, and dark ones take from it.
    fn paint_mask(
        &mut self,
        mut shown: Vec<Contour>,
        group: &Group,
        outer: Transform,
    ) -> Result<Vec<Contour>, String> {
        let transform = outer.pre_concat(group.transform());
        for node in group.children() {
            shown = match node {
                Node::Group(inner)
                    if inner.opacity().get() > 0.0 && inner.clip_path().is_none() =>
                {
                    self.paint_mask(shown, inner, transform)?
                }
                _ => {
                    let rule =
                        if is_dark(node) { OverlayRule::Difference } else { OverlayRule::Union };
                    let shape = self.node(node, transform)?;
                    self.combine(&shown, rule, &shape)?
                }
            };
        }
        Ok(shown)
    }

    fn combine(
        &mut self,
        a: &[Contour],
        rule: OverlayRule,
        b: &[Contour],
    ) -> Result<Vec<Contour>, String> {
        self.budget.cross(&[a, b].concat())?;
        Ok(Overlay::from_subj_and_clip(a, b).overlay(rule, FillRule::NonZero).concat())
    }

    fn path(&mut self, path: &Path, transform: Transform) -> Result<Vec<Contour>, String> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0 && shows(fill.paint()));
        if let Some(stroke) = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0) {
            let (scale, _) = transform.get_scale();
            let is_flat = path.bounding_box().is_none_or(|all| all.width() * all.height() == 0.0);
            self.findings.has_lines |=
                fill.is_none() || is_flat || stroke.width().get() * scale > THIN_BORDER;
        }
        let Some(fill) = fill else { return Ok(Vec::new()) };
        if let (None, Paint::Color(colour)) = (self.findings.colour, fill.paint()) {
            self.findings.colour = Some([colour.red, colour.green, colour.blue])
                .filter(|parts| parts.iter().any(|&part| part > 64));
        }
        let contours = self.flatten(path.data(), transform)?;
        self.budget.cross(&contours)?;
        let rule = match fill.rule() {
            usvg::FillRule::EvenOdd => FillRule::EvenOdd,
            usvg::FillRule::NonZero => FillRule::NonZero,
        };
        let contours = contours.simplify(rule, IntOverlayOptions::default()).concat();
        self.findings.shapes += 1;
        self.findings.has_backdrop |= matches!(&contours[..], [only] if self.covers_page(only));
        Ok(contours)
    }

    /// Whether `contour` has four corners, each at or beyond a corner of the page.
    fn covers_page(&self, contour: &Contour) -> bool {
        let is_at_an_end = |steps: i32, side: f32| {
            !(1.0..f64::from(side) - 1.0).contains(&(f64::from(steps) / Triangle::STEPS))
        };
        let (width, height) = (self.page.width(), self.page.height());
        let quadrants = contour
            .iter()
            .filter(|at| is_at_an_end(at.x, width) && is_at_an_end(at.y, height))
            .map(|at| [at.x, at.y].map(|steps| f64::from(steps) > Triangle::STEPS));
        contour.len() == 4 && std::collections::BTreeSet::from_iter(quadrants).len() == 4
    }

    /// `path` as straight lines, in the game's coordinates.
    fn flatten(
        &mut self,
        path: &tiny_skia_path::Path,
        transform: Transform,
    ) -> Result<Vec<Contour>, String> {
        let place = |mut point: Point| {
            transform.map_point(&mut point);
            let is_near = [point.x, point.y].iter().all(|px| f64::from(px.abs()) <= FURTHEST);
            is_near
                .then(|| kurbo::Point::new(point.x.into(), point.y.into()))
                .ok_or("it has a shape that is over a million px from its corner")
        };
        let (mut contours, mut pen) = (Vec::<Contour>::new(), kurbo::Point::ZERO);
        for segment in path.segments() {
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
            if let Some(contour) = contours.last_mut() {
                contour
                    .extend(points[1..].iter().map(|at| IntPoint::new(steps(at.x), steps(at.y))));
            }
        }
        Ok(contours)
    }
}

/// Whether `paint` leaves a mark. Pictures are never loaded, so a pattern of nothing else is empty.
fn shows(paint: &Paint) -> bool {
    let any_shows = |stops: &[Stop]| stops.iter().any(|stop| stop.opacity().get() > 0.0);
    match paint {
        Paint::Color(_) => true,
        Paint::LinearGradient(gradient) => any_shows(gradient.stops()),
        Paint::RadialGradient(gradient) => any_shows(gradient.stops()),
        Paint::Pattern(pattern) => has_paths(pattern.root()),
    }
}

fn has_paths(group: &Group) -> bool {
    group.children().iter().any(|node| match node {
        Node::Group(inner) => has_paths(inner),
        Node::Path(path) => path.is_visible(),
        _ => false,
    })
}

/// Whether `node` is a shape whose colour is nearer black than white.
fn is_dark(node: &Node) -> bool {
    let Node::Path(path) = node else { return false };
    let Some(Paint::Color(colour)) = path.fill().map(usvg::Fill::paint) else { return false };
    [colour.red, colour.green, colour.blue].map(u16::from).iter().sum::<u16>() < 3 * 128
}
