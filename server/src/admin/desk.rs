//! Where a running server takes its orders, from whichever way they come.

use std::fmt;
use std::path::Path;

use clap::Args;
use latehome_terminal::{Failure, publish};
use serde_json::json;
use tracing::info;

use super::{AdminCommand, AdminOrder, COMMAND_LINE, Holder, LinkBook, LinkRequest, Role};
use crate::answer::Reply;
use crate::club::admin::ClubRequest;
use crate::tournament::{Terms, TournamentRequest};
use crate::web::{self, SiteUrl};

/// What carries out the orders. A call waits for its answer, and may come from any thread.
pub(crate) enum Recipient {
    Tournament {
        is_league: bool,
        ask: Box<dyn Fn(TournamentRequest, Terms) -> Reply + Send + Sync>,
    },
    Club(Box<dyn Fn(ClubRequest) -> Reply + Send + Sync>),
}

pub(crate) struct Desk {
    /// The name of the tournament or the club.
    pub(crate) title: String,
    /// Where browsers reach the server, if they do.
    pub(crate) site: Option<SiteUrl>,
    pub(crate) links: LinkBook,
    recipient: Recipient,
}

/// The link that a server makes as it starts, so that whoever starts it needs no second command.
#[derive(Debug, Default, Args)]
pub struct FirstLink {
    /// Print NAME's link to the organiser's page, unless they have one already
    #[arg(long, value_name = "NAME", requires = "data")]
    organiser: Option<String>,
    /// Make that link even though anyone who can read the network could copy its key
    #[arg(long, requires = "organiser")]
    allow_http: bool,
}

impl Desk {
    pub(crate) fn new(
        title: String,
        data: &Path,
        site: Option<SiteUrl>,
        recipient: Recipient,
    ) -> Self {
        Self { title, site, links: LinkBook::in_folder(data), recipient }
    }

    pub(crate) fn is_club(&self) -> bool {
        matches!(self.recipient, Recipient::Club(_))
    }

    pub(crate) fn is_league(&self) -> bool {
        matches!(self.recipient, Recipient::Tournament { is_league: true, .. })
    }

    /// Why `holder` may not give `order`, if they may not.
    pub(crate) fn objection(&self, holder: &Holder, order: &AdminOrder) -> Option<&'static str> {
        match &order.command {
            command if !holder.role.allows(command, self.is_club()) => Some(
                "a marshal may look people up, enter them and reissue codes: ask an organiser for this",
            ),
            // The last organiser would need a shell to get back in.
            AdminCommand::Links(LinkRequest::Link { name, .. } | LinkRequest::Unlink { name })
                if holder.is_called(name) =>
            {
                Some("that is your own link, which only another organiser can change")
            }
            _ => None,
        }
    }

    /// Has `order` carried out, in the name of `made_by`, and waits for the answer.
    pub(crate) fn obey(&self, order: AdminOrder, made_by: &str) -> Reply {
        order.check()?;
        let terms = Terms { made_by: Some(made_by.to_owned()), ..order.terms };
        match (order.command, &self.recipient) {
            (AdminCommand::Links(request), _) => {
                let is_change = !matches!(request, LinkRequest::Links);
                let reply = self.links.answer(request, made_by, self.site.as_ref());
                if is_change { logged(reply, made_by) } else { reply }
            }
            (AdminCommand::Tournament(request), Recipient::Tournament { ask, .. }) => {
                ask(request, terms)
            }
            (AdminCommand::Club(_), Recipient::Tournament { .. }) => {
                Err(Failure::bad_input("that order is for a club, and this is a tournament"))
            }
            (_, Recipient::Club(_)) if terms.is_conditional() => {
                Err(Failure::bad_input(Terms::ONLY_FOR_RULINGS))
            }
            (command, Recipient::Club(ask)) => match command.for_club() {
                Some(request) if request.is_question() => ask(request),
                Some(request) => logged(ask(request), made_by),
                None => {
                    Err(Failure::bad_input("that order is for a tournament, and this is a club"))
                }
            },
        }
    }

    /// Makes the link that `--organiser` asks for, and prints it. Only a key's hash is kept, so a link
    /// from an earlier start can't be printed again, and is left to work.
    pub(crate) fn print_first_link(&self, wanted: &FirstLink, json: bool) -> Result<(), Failure> {
        let Some(name) = wanted.organiser.clone() else { return Ok(()) };
        let is_theirs = |it: &Holder| it.is_called(&name) && it.role == Role::Organiser;
        if self.links.holders()?.iter().any(is_theirs) {
            info!("{name}'s link to the organiser's page still works. `admin link` replaces it");
            return Ok(());
        }
        let request =
            LinkRequest::Link { name, role: Role::Organiser, allow_http: wanted.allow_http };
        let mut link = self.links.answer(request, COMMAND_LINE, self.site.as_ref())?.json;
        if json {
            link["event"] = json!("link");
            publish(link);
        } else {
            let url = link["url"].as_str().unwrap_or_default();
            info!("Your own link to the organiser's page: {url}\n{}", web::qr_for_terminal(url));
        }
        Ok(())
    }
}

/// Logs who gave an order that no ruling records. Only an answer's first line is logged, since a link is
/// on its second.
fn logged(reply: Reply, made_by: &str) -> Reply {
    reply
        .inspect(|answer| info!("By {made_by}: {}", answer.text.lines().next().unwrap_or_default()))
}

impl fmt::Debug for Desk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Desk").field("title", &self.title).finish_non_exhaustive()
    }
}
