//! What is printed on the keys, as far as the browser has let on.

use super::js;

#[derive(Debug, Default)]
pub(crate) struct Keyboard;

impl Keyboard {
    pub(crate) const REPORTS_LEGENDS: bool = false;

    pub(crate) fn current() -> Self {
        Self
    }

    pub(crate) fn legend(&self, scan_code: u8) -> Option<char> {
        char::from_u32(js::key_legend(scan_code)).filter(|&legend| legend != '\0')
    }
}
