//! What a bot says and draws with an answer. A slip here costs it no race: it is only told of it.

use latehome_shared::names;
use latehome_shared::replay::notes::{Geometry, Shape};
use serde::Deserialize;
use serde_json::Value;

/// The most characters that are kept of a `say`, and of a drawn `text`.
const LONGEST_SAY: usize = 200;
const LONGEST_TEXT: usize = 40;
/// The most shapes that are kept of one answer.
const MOST_SHAPES: usize = 100;

const NOT_A_LIST: &str = "`draw` was left out, since it isn't a list of shapes";
const TOO_MANY: &str = "only the first 100 shapes of a `draw` are kept";
const NOT_A_SHAPE: &str = "a shape was left out, since it isn't {\"line\": [x, y, x, y]}, \
                           {\"circle\": [x, y, r]} or {\"text\": [x, y, \"words\"]}";
const NOT_A_COLOUR: &str = "a `colour` was left out, since it isn't written as \"#rrggbb\"";

/// An answer's `say` and `draw`, within their limits.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Remarks {
    pub(crate) say: Option<String>,
    pub(crate) draw: Vec<Shape>,
    /// What had to be left out, for the bot's author.
    pub(crate) complaints: Vec<&'static str>,
}

impl Remarks {
    pub(super) fn of(say: Option<Value>, draw: Option<Value>) -> Self {
        let mut remarks = Self { say: say.map(|say| words(&say, LONGEST_SAY)), ..Self::default() };
        match draw {
            None => {}
            Some(Value::Array(shapes)) => {
                shapes.iter().take(MOST_SHAPES).for_each(|shape| remarks.add(shape));
                remarks.complaints.extend((shapes.len() > MOST_SHAPES).then_some(TOO_MANY));
            }
            Some(_) => remarks.complaints.push(NOT_A_LIST),
        }
        remarks
    }

    fn add(&mut self, shape: &Value) {
        let Some(geometry) = geometry(shape) else { return self.complaints.push(NOT_A_SHAPE) };
        let given = [&shape["colour"], &shape["color"]].into_iter().find(|it| !it.is_null());
        let colour = given.and_then(Value::as_str).and_then(colour);
        if given.is_some() && colour.is_none() {
            self.complaints.push(NOT_A_COLOUR);
        }
        self.draw.push(Shape { geometry, colour });
    }
}

/// The start of a string, or of any other value's JSON, on one line that is safe to print.
fn words(value: &Value, most: usize) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    names::printable(&text.replace(['\n', '\t'], " ")).chars().take(most).collect()
}

fn geometry(shape: &Value) -> Option<Geometry> {
    let point = |x: f64, y: f64| [x.round() as i32, y.round() as i32];
    if let Some(line) = shape.get("line") {
        let [x, y, to_x, to_y] = Deserialize::deserialize(line).ok()?;
        Some(Geometry::Line(point(x, y), point(to_x, to_y)))
    } else if let Some(circle) = shape.get("circle") {
        let [x, y, radius] = Deserialize::deserialize(circle).ok()?;
        Some(Geometry::Circle(point(x, y), radius.abs().round() as u32))
    } else {
        let [x, y, text] = shape.get("text")?.as_array()?.as_slice() else { return None };
        Some(Geometry::Text(point(x.as_f64()?, y.as_f64()?), words(text, LONGEST_TEXT)))
    }
}

fn colour(text: &str) -> Option<[u8; 3]> {
    let is_hex =
        |digits: &&str| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
    let digits = text.strip_prefix('#').filter(is_hex)?;
    let [_, channels @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(channels)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn shapes_are_read_in_whole_px_and_a_wrong_one_spoils_no_other() {
        let draw = json!([
            { "line": [0.4, -1.6, 1e300, 3], "colour": "#Ff8000" },
            { "line": [1, 2, 3] },
            { "circle": [5, 6, 7.5], "color": "red" },
            "square",
            { "text": [1, 2, 3.5] },
        ]);
        let Remarks { draw, complaints, .. } = Remarks::of(None, Some(draw));
        let expected = [
            (Geometry::Line([0, -2], [i32::MAX, 3]), Some([255, 128, 0])),
            (Geometry::Circle([5, 6], 8), None),
            (Geometry::Text([1, 2], "3.5".to_owned()), None),
        ];
        assert_eq!(draw, expected.map(|(geometry, colour)| Shape { geometry, colour }));
        assert_eq!(complaints, [NOT_A_SHAPE, NOT_A_COLOUR, NOT_A_SHAPE]);
        assert_eq!(Remarks::of(None, Some(json!({ "line": [] }))).complaints, [NOT_A_LIST]);
    }

    #[test]
    fn words_and_shapes_are_cut_to_their_limits() {
        let say = json!(format!("a\nb\x1b[2J\u{202e}{}", "星".repeat(500)));
        let draw = json!(vec![json!({ "text": [0, 0, "x".repeat(41)] }); 101]);
        let remarks = Remarks::of(Some(say), Some(draw));
        assert_eq!(remarks.say.unwrap(), format!("a b[2J{}", "星".repeat(194)));
        assert_eq!(remarks.draw[0].geometry, Geometry::Text([0, 0], "x".repeat(40)));
        assert_eq!((remarks.draw.len(), remarks.complaints), (100, vec![TOO_MANY]));
    }
}
