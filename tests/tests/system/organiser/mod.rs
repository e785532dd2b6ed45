//! The organiser's page and `POST /api/admin`.

mod keys;
#[cfg(target_os = "linux")]
mod phone;
mod rulings;

use latehome_tests::http::{self, Response};
use serde_json::{Value, json};

use crate::event::{Event, bots, planned};
use crate::scratch::Scratch;

/// Someone with a link, who sends what a script or the page would.
#[derive(Clone)]
struct Volunteer {
    site: String,
    key: String,
}

impl Volunteer {
    /// The holder of the link that `admin link --json` has answered with.
    fn holding(link: &Value) -> Self {
        let (site, key) = link["url"].as_str().unwrap().split_once("admin#key=").unwrap();
        assert_eq!(link["key"], key);
        Self { site: site.to_owned(), key: key.to_owned() }
    }

    fn at(event: &Event<'_>, name: &str, role: &str) -> Self {
        Self::holding(&event.admin(&format!("link {name} --role {role}")))
    }

    fn send(&self, method: &str, path: &str, headers: &[&str], order: &[&str]) -> Response {
        let key = (!self.key.is_empty()).then(|| format!("Authorization: Bearer {}", self.key));
        let headers = Vec::from_iter(headers.iter().map(|&line| line.to_owned()).chain(key));
        let body =
            if method == "POST" { json!({ "order": order }).to_string() } else { String::new() };
        http::send(method, &self.site, path, &headers, body.as_bytes())
    }

    /// The status and the JSON that answer `order`.
    fn try_with(&self, headers: &[&str], order: &[&str]) -> (u16, Value) {
        let Response { status, body, .. } = self.send("POST", "/api/admin", headers, order);
        (status, serde_json::from_slice(&body).unwrap())
    }

    /// Gives an order whose words have no spaces, which must be carried out.
    #[track_caller]
    fn give(&self, order: &str) -> Value {
        let (status, json) = self.try_with(&[], &Vec::from_iter(order.split(' ')));
        assert_eq!(status, 200, "{order}: {json}");
        json
    }

    /// Checks that `order` gets `status`, and an error that has `words`.
    #[track_caller]
    fn is_refused(&self, order: &str, status: u16, words: &str) {
        let (got, json) = self.try_with(&[], &Vec::from_iter(order.split(' ')));
        assert!(
            got == status && json["error"].as_str().unwrap().contains(words),
            "{order}: {got} {json}"
        );
    }
}

/// A tournament of people that has yet to begin.
fn at_check_in() -> Scratch {
    planned(&["Ann Lee", "Émile", "Cy"], "[[stage]]\nkind = 'final'\nmap = 'map.toml'")
}

/// A tournament whose qualifying is flown at once, and whose final isn't.
fn before_the_final(scratch: &Scratch) -> Event<'_> {
    let event = Event::open(scratch);
    event.server.event("finished");
    event.admin("hold");
    event.admin("void 2 --reason again");
    event
}

/// Qualifying and a final for two. Fast beats Slow, and Last is behind both.
fn three_bots() -> Scratch {
    let entrants = [("careful", "Fast"), ("forward", "Slow"), ("rookie", "Last")];
    let entrants = String::from_iter(entrants.map(|(pilot, name)| bots(pilot, &[name])));
    let stage = |kind| format!("[[stage]]\nmap = 'map.toml'\nkind = {kind}\n");
    planned(&[], &(entrants + &stage("'qualifying'\nadvance = 2") + &stage("'final'")))
}
