//! Just enough JSON to read the game's messages, since a league's build can't fetch crates.
//! It trusts the text to be valid, and picks values out of it in place.

/// The text from the start of a value onwards. A value that is missing has no text.
#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a str);

impl<'a> Json<'a> {
    /// The value of an object's `key`.
    pub fn get(self, key: &str) -> Self {
        let mut items = self.items();
        while let (Some(name), Some(value)) = (items.next(), items.next()) {
            if name.is(key) {
                return value;
            }
        }
        Json("")
    }

    /// Item number `index` of a list.
    pub fn at(self, index: usize) -> Self {
        self.items().nth(index).unwrap_or(Json(""))
    }

    /// A list's items, or an object's keys and values in turn.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        let mut rest = self.0.strip_prefix(['[', '{']).unwrap_or("");
        std::iter::from_fn(move || {
            let item = Json(rest.trim_start_matches([',', ':', ' ']));
            rest = &item.0[item.text().len()..];
            Some(item).filter(|_| rest.len() < item.0.len())
        })
    }

    /// Whether the value is the string `word`.
    pub fn is(self, word: &str) -> bool {
        self.text().trim_matches('"') == word
    }

    /// The number, or 0 if the value is missing or anything else.
    pub fn number(self) -> f64 {
        self.text().parse().unwrap_or(0.0)
    }

    /// The text of this value alone.
    fn text(self) -> &'a str {
        let (mut depth, mut in_string, mut escaped) = (0, false, false);
        for (index, byte) in self.0.bytes().enumerate() {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b',' | b':' | b']' | b'}' if depth == 0 => return &self.0[..index],
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                _ => {}
            }
        }
        self.0
    }
}
