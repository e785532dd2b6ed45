//! How much work a document's clones, clips, patterns and style sheets come to, found before usvg
//! does it. Each of them lets a few bytes stand for a great deal.
//!
//! usvg limits only depth and the count of elements. A pattern of half a megabyte keeps within both and
//! takes gigabytes, and running out of memory aborts a process, so the work has to be foreseen.

use std::cell::Cell;
use std::collections::HashMap;

use latehome_shared::limits::{ADVICE, ReadLimits};
use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};
use svgtypes::{FuncIRI, Length, Paint, PathParser, PathSegment};
use usvg::roxmltree::{Document, Node};

use super::limits::{DEEPEST, too_deep};

/// The most bytes in a drawing, with every clone spelt out, and each element counted as [`ELEMENT_BYTES`]
/// more than its attributes.
const MOST_BYTES: usize = 16 << 20;
const ELEMENT_BYTES: usize = 100;
/// An arc is cut into curves, and each curve counts as this many bytes.
const CURVE_BYTES: usize = 4;
/// See [`parts_of`].
const MOST_STYLE_PARTS: usize = 1_000_000;
/// In matching style rules: tests of a rule against an element, and steps to another element.
const MOST_RULE_TESTS: usize = 100_000_000;
const MOST_SELECTOR_STEPS: usize = 5_000_000;

/// What weighing a document notices on the way.
pub(super) struct Weighed {
    /// Whether it has a clip such as `circle()`, which usvg ignores.
    pub(super) has_clip_shapes: bool,
}

/// Refuses a document that would be too much work.
pub(super) fn check(document: &Document<'_>, limits: ReadLimits) -> Result<Weighed, String> {
    let styles = document.descendants().filter(|node| node.has_tag_name("style"));
    let css = styles.flat_map(|style| style.children().filter(Node::is_text));
    let css = String::from_iter(css.filter_map(|text| text.text()));
    if parts_of(&css) > limits.most(MOST_STYLE_PARTS) {
        return Err(too_much_style());
    }
    let mut weigher = Weigher {
        first_with_id: HashMap::new(),
        last_with_id: HashMap::new(),
        sheet: &StyleSheet::parse(&css),
        steps_left: Cell::new(limits.most(MOST_SELECTOR_STEPS)),
        limits,
        rule_tests: 0,
        bytes: 0,
        has_clip_shapes: false,
    };
    for (id, node) in document.descendants().filter_map(|node| Some((node.attribute("id")?, node)))
    {
        weigher.first_with_id.entry(id).or_insert(node);
        weigher.last_with_id.insert(id, node);
    }
    weigher.weigh(document.root_element(), 0, &[])?;
    Ok(Weighed { has_clip_shapes: weigher.has_clip_shapes })
}

/// The bytes of the selectors in `css`, and a copy of each declaration for each of its selectors.
/// Its length says little, since embedded fonts are long and cost nothing.
fn parts_of(css: &str) -> usize {
    let parts = |rule: &str| {
        let (selectors, declarations) = rule.split_once('{').unwrap_or((rule, ""));
        let copies = selectors.split(',').count().saturating_mul(declarations.split(':').count());
        copies.saturating_add(selectors.len())
    };
    css.split('}').map(parts).fold(0, usize::saturating_add)
}

fn too_much_style() -> String {
    format!("its style sheets would take too long to apply; save it as plain SVG, or {ADVICE}")
}

struct Weigher<'a, 'input> {
    /// Where ids are repeated, usvg takes the first for a clone and the last for anything else.
    first_with_id: HashMap<&'a str, Node<'a, 'input>>,
    last_with_id: HashMap<&'a str, Node<'a, 'input>>,
    sheet: &'a StyleSheet<'a>,
    steps_left: Cell<usize>,
    limits: ReadLimits,
    rule_tests: usize,
    bytes: usize,
    has_clip_shapes: bool,
}

impl<'a, 'input> Weigher<'a, 'input> {
    /// Adds `node`, with all that it holds or refers to. Its ancestors paint it with `patterns`.
    fn weigh(
        &mut self,
        node: Node<'a, 'input>,
        depth: usize,
        patterns: &[Node<'a, 'input>],
    ) -> Result<(), String> {
        if depth > DEEPEST {
            return Err(too_deep());
        }
        let (mut patterns, mut windows) = (patterns.to_vec(), Vec::new());
        self.add(ELEMENT_BYTES)?;
        for (name, value) in self.properties(node)? {
            if !node.has_tag_name("image") {
                self.add(value.len())?;
            }
            match name {
                // A trusted drawing may have any arcs, clips and patterns.
                _ if self.limits == ReadLimits::Lifted => {}
                "d" => self.add(CURVE_BYTES.saturating_mul(curves_in_arcs(value)))?,
                "r" | "rx" | "ry" => {
                    let radius = value.parse::<Length>().map_or(0.0, |length| length.number);
                    self.add(CURVE_BYTES.saturating_mul(curves_round(radius)))?;
                }
                "fill" | "stroke" => {
                    if let Ok(Paint::FuncIRI(id, _)) = Paint::from_str(value) {
                        patterns.extend(
                            self.last_with_id.get(id).filter(|it| it.has_tag_name("pattern")),
                        );
                    }
                }
                "clip-path" | "mask" => {
                    let id = FuncIRI::from_str(value).ok();
                    windows.extend(id.and_then(|FuncIRI(id)| self.last_with_id.get(id).copied()));
                }
                _ => {}
            }
            self.has_clip_shapes |=
                name == "clip-path" && value.contains('(') && !value.contains("url(");
        }
        let is_shape = node.first_element_child().is_none();
        for &other in windows.iter().chain(patterns.iter().filter(|_| is_shape)) {
            self.weigh(other, depth + 1, &[])?;
        }
        for inner in node.children().filter(Node::is_element).chain(self.originals(node)?) {
            self.weigh(inner, depth + 1, &patterns)?;
        }
        Ok(())
    }

    fn add(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        let most = self.limits.choose(MOST_BYTES, 16 * MOST_BYTES);
        if self.bytes <= most {
            return Ok(());
        }
        let problem =
            format!("its shapes, with their clips and clones, come to over {} MiB", most >> 20);
        Err(self.limits.choose(format!("{problem}; {ADVICE}"), problem))
    }

    /// The names and values that `node` gets from its attributes, its style and the style sheets.
    fn properties(&mut self, node: Node<'a, 'input>) -> Result<Vec<(&'a str, &'a str)>, String> {
        let attributes = node.attributes().filter(|attribute| attribute.name() != "style");
        let mut found = Vec::from_iter(attributes.map(|each| (each.name(), each.value())));
        let element = CountedElement { node, steps_left: &self.steps_left };
        let rules = self.sheet.rules.iter().filter(|rule| rule.selector.matches(&element));
        let declarations = rules.flat_map(|rule| rule.declarations.iter().copied());
        let style = DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());
        found.extend(declarations.chain(style).map(|each| (each.name, each.value)));
        self.rule_tests += self.sheet.rules.len();
        if self.steps_left.get() == 0 || self.rule_tests > self.limits.most(MOST_RULE_TESTS) {
            return Err(too_much_style());
        }
        Ok(found)
    }

    /// What `node` is a copy of, if it is a clone or a pattern that extends another.
    fn originals(&self, node: Node<'a, 'input>) -> Result<Vec<Node<'a, 'input>>, String> {
        let mut originals = Vec::new();
        for link in node.attributes().filter(|attribute| attribute.name() == "href") {
            match (node.tag_name().name(), link.value().trim().strip_prefix('#')) {
                ("use", Some(id)) => originals.extend(self.first_with_id.get(id)),
                ("pattern", Some(id)) => originals.extend(self.last_with_id.get(id)),
                ("use", None) => {
                    let line = node.document().text_pos_at(node.range().start).row;
                    return Err(format!(
                        "line {line} clones a shape from another file; use Edit > Clone > Unlink Clone"
                    ));
                }
                _ => {}
            }
        }
        originals.dedup();
        Ok(originals)
    }
}

/// Into how many curves kurbo cuts a circle, at the tolerance that usvg asks of it.
fn curves_round(radius: f64) -> usize {
    (11.2 * radius.abs()).powf(1.0 / 6.0) as usize
}

/// The most curves into which the arcs of the path `data` can be cut.
fn curves_in_arcs(data: &str) -> usize {
    use PathSegment as S;
    let (mut furthest, mut curves) = (0.0_f64, 0_usize);
    for segment in PathParser::from(data).map_while(Result::ok) {
        let reach = match segment {
            S::MoveTo { x, y, .. }
            | S::LineTo { x, y, .. }
            | S::CurveTo { x, y, .. }
            | S::SmoothCurveTo { x, y, .. }
            | S::Quadratic { x, y, .. }
            | S::SmoothQuadratic { x, y, .. }
            | S::EllipticalArc { x, y, .. } => x.hypot(y),
            S::HorizontalLineTo { x: along, .. } | S::VerticalLineTo { y: along, .. } => {
                along.abs()
            }
            S::ClosePath { .. } => 0.0,
        };
        furthest = if segment.is_abs() { furthest.max(reach) } else { furthest + reach };
        if let S::EllipticalArc { rx, ry, .. } = segment {
            // Radii that are too short to span the arc's ends are scaled up until they do.
            let (short, long) = (rx.abs().min(ry.abs()).max(1e-5), rx.abs().max(ry.abs()));
            curves = curves.saturating_add(curves_round(long.max(furthest * long / short)));
        }
    }
    curves
}

/// An element as selectors see it. It has no relatives once the steps have run out.
struct CountedElement<'a, 'input> {
    node: Node<'a, 'input>,
    steps_left: &'a Cell<usize>,
}

impl<'a, 'input> CountedElement<'a, 'input> {
    fn step_to(&self, node: Option<Node<'a, 'input>>) -> Option<Self> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        Some(Self { node: node?, steps_left: self.steps_left })
    }
}

impl simplecss::Element for CountedElement<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.step_to(self.node.parent_element())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step_to(self.node.prev_sibling_element())
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.node.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.node.prev_sibling_element().is_none()
    }
}
