//! A server's pages, which a desktop opens in the player's own browser.

/// Shows the scoreboard at `url`, or says why it can't. A browser's begins with the card of `own_name`.
pub(crate) fn show_scoreboard(url: &str, _own_name: &str) -> Result<(), String> {
    browse(url)
}

/// Takes the scoreboard out of the game's way, where it is shown over the game.
pub(crate) fn hide_scoreboard() {}

/// Opens the sign-up page at `url`, or says why it can't. A browser's begins with `name` filled in.
pub(crate) fn open_sign_up(url: &str, _name: &str) -> Result<(), String> {
    browse(url)
}

fn browse(url: &str) -> Result<(), String> {
    if !is_web_page(url) {
        return Err("The server gave no address of a web page".to_owned());
    }
    open::that_detached(url).map_err(|_| format!("No browser could be started. Open {url}"))
}

/// The address comes from a server, which mustn't be able to have a file or a program opened.
fn is_web_page(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    rest.is_some_and(|rest| {
        rest.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/[]%".contains(c))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_web_address_is_handed_to_the_system() {
        assert!(
            ["https://race.example.org/cup/", "http://[::1]:27412/sign-up"]
                .into_iter()
                .all(is_web_page)
        );
        for url in ["", "file:///bin/sh", "calc.exe", "--help", "http://a/\" & calc", "smb://a/b"] {
            assert!(!is_web_page(url), "{url}");
        }
    }
}
