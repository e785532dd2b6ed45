//! Limits on a drawing's XML and on its outlines, checked before the work is done. They are far
//! above real use.

use std::collections::BTreeSet;

use i_triangle::i_overlay::i_float::int::point::IntPoint;
use latehome_shared::limits::{ADVICE, ReadLimits};
use xmlparser::{ElementEnd, EntityDefinition, Token, Tokenizer};

use super::outlines::Contour;

const MOST_TAGS: usize = 100_000;
pub(super) const DEEPEST: usize = 200;
const MOST_ATTRIBUTES: usize = 500_000;
const MOST_ATTRIBUTES_IN_A_TAG: usize = 500;
const MOST_NAMESPACES: usize = 100;
/// Each use of an entity counts as the longest one, and a byte for each that must be searched.
const MOST_ENTITY_BYTES: usize = 16 << 20;
/// The most points in a drawing's outlines, once their curves are flattened.
const MOST_POINTS: usize = 200_000;
/// The most crossings of lines in any one shape or group.
const MOST_CROSSINGS: usize = 20_000;
/// The most pairs of lines that are tested for a crossing, in all.
const MOST_TESTS: usize = 300_000_000;

pub(super) fn too_deep() -> String {
    format!("its groups, clips or clones are nested over {DEEPEST} deep, or one is inside itself")
}

/// Checks the XML with a tokenizer that neither recurses nor allocates, as the real parser does.
pub(super) fn check_text(text: &str, limits: ReadLimits) -> Result<(), String> {
    if text.trim().is_empty() {
        return Err("it is empty".to_owned());
    }
    if text.matches('<').count() > MOST_TAGS {
        return Err(format!("it has over {MOST_TAGS} tags"));
    }
    let (mut depth, mut attributes, mut in_this_tag) = (0_usize, 0, 0);
    let (mut namespaces, mut entities, mut longest_entity) = (BTreeSet::new(), 0, 0);
    for token in Tokenizer::from(text) {
        match token.map_err(|error| format!("it is not an SVG file: {error}"))? {
            Token::ElementStart { .. } => in_this_tag = 0,
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth = depth.saturating_sub(1),
            Token::Attribute { prefix, local, .. } => {
                (attributes, in_this_tag) = (attributes + 1, in_this_tag + 1);
                namespaces.extend((prefix.as_str() == "xmlns").then_some(local.as_str()));
            }
            Token::EntityDeclaration { definition, .. } => {
                (entities, longest_entity) =
                    (entities + 1, longest_entity.max(plain_length(definition)?));
            }
            _ => {}
        }
        if depth > DEEPEST + 1 {
            return Err(too_deep());
        }
        if attributes > limits.most(MOST_ATTRIBUTES)
            || in_this_tag > limits.most(MOST_ATTRIBUTES_IN_A_TAG)
            || namespaces.len() > limits.most(MOST_NAMESPACES)
        {
            return Err(format!("its tags have too many attributes; {ADVICE}"));
        }
    }
    let uses = text.matches('&').count() - text.matches("&#").count();
    if uses.saturating_mul(longest_entity + entities) > MOST_ENTITY_BYTES {
        let limit = MOST_ENTITY_BYTES >> 20;
        return Err(format!("its XML entities may come to over {limit} MiB; save it as plain SVG"));
    }
    Ok(())
}

/// The length of an entity that stands for plain text, as Illustrator's do. Others are refused.
fn plain_length(definition: EntityDefinition<'_>) -> Result<usize, String> {
    match definition {
        EntityDefinition::EntityValue(value) if !value.contains(['<', '&']) => Ok(value.len()),
        _ => {
            Err("its XML entities name other files, tags or entities; save it as plain SVG"
                .to_owned())
        }
    }
}

/// The work done so far on a drawing's outlines.
#[derive(Default)]
pub(super) struct OutlineBudget {
    points: usize,
    tests: usize,
}

impl OutlineBudget {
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
