//! Finding a server.

use latehome_net::wire::Role;
use latehome_shared::names;
use tracing::info;

use super::Online;
use super::backdrop::backdrop;
use super::rows::ask_name;
use crate::app::{Context, Next, Screen};
use crate::platform::{Address, Connection, FoundGame, Origin, Search};
use crate::session::Profile;
use crate::ui::palette::{DANGER, DIM};
use crate::ui::{self, Form, FormState, Prompt, PromptStatus, Width};

const MOST_LISTED: usize = 8;
const SEARCHING: &str = "Looking for games on this network… If the host's doesn't appear, check that \
    you are both on the same network, and that the host's firewall allows Late Home. Or type the \
    address that is on the host's screen.";

enum JoinQuestion {
    Name,
    Address,
}

pub(super) struct JoinScreen {
    form: FormState,
    /// The search for games, or why there is none.
    search: Result<Search, String>,
    listed: usize,
    watching: bool,
    typed: String,
    prompt: Option<(JoinQuestion, Prompt)>,
    trouble: Option<String>,
}

impl JoinScreen {
    pub(super) fn new(cx: &Context) -> Self {
        let search = match cx.network.discovery {
            true => Search::new().map_err(|error| {
                format!("This network can't be searched ({error}). Type the host's address.")
            }),
            false => Err("Searching is turned off. Type the host's address.".to_owned()),
        };
        Self {
            form: FormState::default(),
            search,
            listed: 0,
            watching: false,
            typed: String::new(),
            prompt: None,
            trouble: None,
        }
    }

    fn go(&mut self, cx: &mut Context, address: Address, origin: Origin) -> Next {
        let role = if self.watching { Role::Spectator } else { Role::Pilot };
        match Connection::join(
            Profile { role, limits: cx.limits, ..Profile::person(&cx.settings.name) },
            address,
            origin,
        ) {
            Ok(connection) => return Next::Open(Box::new(Online::new(connection, cx))),
            Err(failure) => self.trouble = Some(ui::capitalised(failure)),
        }
        Next::Stay
    }

    fn go_to_typed(&mut self, cx: &mut Context, text: String) -> Next {
        (self.typed, self.trouble) = (text, None);
        // A whole command line may have been pasted.
        match self.typed.split_whitespace().last().unwrap_or("").parse() {
            Ok(address) => return self.go(cx, address, Origin::Player),
            Err(why) => self.trouble = Some(ui::capitalised(why)),
        }
        Next::Stay
    }
}

fn describe(game: &FoundGame) -> String {
    let state = match (game.is_compatible, game.has_password, game.is_racing) {
        (false, ..) => ", another version",
        (_, true, _) => ", password",
        (_, _, true) => ", racing",
        _ => "",
    };
    format!("{} of {}{state}", game.players, game.max_players)
}

impl Screen for JoinScreen {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if let Some((asking, mut prompt)) = self.prompt.take() {
            match (prompt.frame(&cx.canvas, &cx.input), asking) {
                (PromptStatus::Pending, asking) => self.prompt = Some((asking, prompt)),
                (PromptStatus::Given(name), JoinQuestion::Name) => {
                    cx.settings.name = names::clean(&name)
                }
                (PromptStatus::Given(address), JoinQuestion::Address) => {
                    return self.go_to_typed(cx, address);
                }
                (PromptStatus::Cancelled, _) => {}
            }
            return Next::Stay;
        }

        let found = self.search.as_mut().map_or(Vec::new(), |search| search.poll(cx.now));
        // The focus stays on its row as servers come and go above it, unless it has never been moved.
        let before = std::mem::replace(&mut self.listed, found.len().min(MOST_LISTED));
        if self.listed > before {
            info!("Games found on this network: {}", found.len());
        }
        if self.form.focus > 0 && self.form.focus >= before {
            self.form.focus = (self.form.focus - before).saturating_add(self.listed);
        }
        let mut form =
            Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Join a game", Width::Medium);
        if let Some(trouble) = &self.trouble {
            form.note(trouble, DANGER);
        }
        let chosen = found
            .iter()
            .take(MOST_LISTED)
            .filter(|each| form.entry(&each.name, &describe(each)))
            .last();
        match &self.search {
            Err(why) => form.note(why, DIM),
            Ok(_) if found.is_empty() => form.note(SEARCHING, DIM),
            Ok(_) => {}
        }

        if form.button("Type an address") {
            self.prompt = Some((
                JoinQuestion::Address,
                Prompt::new("The host's address, or an invitation", &self.typed, 200)
                    .with_verb("Join"),
            ));
        }
        let again =
            cx.settings.last_server.clone().filter(|last| form.name_entry("Last server", last));
        if form.name_entry("Your name", &cx.settings.name) {
            self.prompt = Some((JoinQuestion::Name, ask_name(&cx.settings.name)));
        }
        form.switch("Only watch", &mut self.watching);
        let back = form.back("Back");

        match (chosen, again) {
            (Some(game), _) => self.go(cx, game.address.clone(), Origin::Search),
            (None, Some(last)) => self.go_to_typed(cx, last),
            (None, None) if back => Next::Back,
            (None, None) => Next::Stay,
        }
    }
}
