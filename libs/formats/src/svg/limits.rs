//! What makes a drawing too much work, found before the work is done. The limits are far above real use.

use std::collections::HashMap;

use i_triangle::i_overlay::i_float::int::point::IntPoint;
use usvg::roxmltree::{Document, Node};

use super::Contour;

const MOST_TAGS: usize = 100_000;
const DEEPEST: usize = 200;
/// With every clone spelt out, and each element counted as [`ELEMENT_BYTES`] more than its attributes.
const MOST_BYTES: usize = 16 << 20;
const ELEMENT_BYTES: usize = 100;
/// After flattening.
const MOST_POINTS: usize = 200_000;
/// In any one shape or group.
const MOST_CROSSINGS: usize = 20_000;
/// Pairs of lines that are tested for that, in all.
const MOST_TESTS: usize = 300_000_000;

pub(super) fn check_text(text: &str) -> Result<(), String> {
    match text.matches('<').count() {
        _ if text.trim().is_empty() => Err("it is empty".to_owned()),
        _ if text.contains("<!ENTITY") => {
            Err("it declares XML entities, which can name other files; save it again from Inkscape"
                .to_owned())
        }
        ..=MOST_TAGS => Ok(()),
        _ => Err(format!("it has over {MOST_TAGS} tags")),
    }
}

pub(super) fn check_document(document: &Document<'_>) -> Result<(), String> {
    if !document.root_element().has_tag_name("svg") {
        return Err("it is XML, but not an SVG drawing".to_owned());
    }
    let ids =
        document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    weigh(document.root_element(), 0, &ids, &mut 0)
}

/// Adds what `node` comes to, with everything that it clones, to `total`.
fn weigh<'a>(
    node: Node<'a, '_>,
    depth: usize,
    ids: &HashMap<&str, Node<'a, '_>>,
    total: &mut usize,
) -> Result<(), String> {
    if depth > DEEPEST {
        return Err(format!(
            "its groups or clones are nested over {DEEPEST} deep, or a clone is inside itself"
        ));
    }
    let attributes = node.attributes().filter(|_| !node.has_tag_name("image"));
    *total += ELEMENT_BYTES + attributes.map(|attribute| attribute.value().len()).sum::<usize>();
    if *total > MOST_BYTES {
        return Err(format!("its shapes and their clones come to over {} MiB", MOST_BYTES >> 20));
    }
    let link = node
        .attributes()
        .find(|attribute| attribute.name() == "href")
        .filter(|_| node.has_tag_name("use"));
    let original = link.map(|link| {
        let line = || node.document().text_pos_at(node.range().start).row;
        let problem = || {
            format!(
                "line {} clones a shape from another file; use Edit > Clone > Unlink Clone",
                line()
            )
        };
        link.value().trim().strip_prefix('#').ok_or_else(problem)
    });
    let original = original.transpose()?.and_then(|id| ids.get(id).copied());
    node.children()
        .filter(Node::is_element)
        .chain(original)
        .try_for_each(|inner| weigh(inner, depth + 1, ids, total))
}

/// The work done so far on a drawing's outlines.
#[derive(Default)]
pub(super) struct Budget {
    points: usize,
    tests: usize,
}

impl Budget {
    pub(super) fn spend(&mut self, points: usize) -> Result<(), String> {
        self.points += points;
        match self.points {
            ..=MOST_POINTS => Ok(()),
            _ => {
                Err(format!("its outlines come to over {MOST_POINTS} points; use Path > Simplify"))
            }
        }
    }

    /// Checks that `contours` don't cross too often. N lines can cross N² times, and each takes memory.
    pub(super) fn cross(&mut self, contours: &[Contour]) -> Result<(), String> {
        let lines =
            contours.iter().flat_map(|contour| contour.iter().zip(contour.iter().cycle().skip(1)));
        let mut lines =
            Vec::from_iter(lines.map(|(&a, &b)| if a.x <= b.x { (a, b) } else { (b, a) }));
        lines.sort_unstable_by_key(|line| line.0.x);
        let side = |(from, to): (IntPoint<i32>, IntPoint<i32>), point: IntPoint<i32>| {
            (i64::from(to.x - from.x) * i64::from(point.y - from.y)
                - i64::from(to.y - from.y) * i64::from(point.x - from.x))
            .signum()
        };
        let straddles = |line, (a, b)| side(line, a) * side(line, b) < 0;
        let mut crossings = 0;
        for (index, &line) in lines.iter().enumerate() {
            let later = &lines[index + 1..];
            let level = &later[..later.partition_point(|other| other.0.x <= line.1.x)];
            crossings += level
                .iter()
                .filter(|&&other| straddles(line, other) && straddles(other, line))
                .count();
            // Sorting is work too.
            self.tests += level.len() + 32;
            if crossings > MOST_CROSSINGS || self.tests > MOST_TESTS {
                return Err(format!(
                    "its outlines are too tangled: they may cross {MOST_CROSSINGS} times; use Path > Union and Path > Simplify"
                ));
            }
        }
        Ok(())
    }
}
