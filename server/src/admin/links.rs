//! Who has a link to the organiser's page, and what each may do with it.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_shared::names;
use latehome_terminal::Failure;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{AdminCommand, COMMAND_LINE};
use crate::access_key::{AccessKey, KeyHash};
use crate::answer::{Answer, Reply};
use crate::tournament::{Action, AuthorRequest, TournamentRequest, fault_in_name};
use crate::web::SiteUrl;

const FORMAT: u32 = 1;
const MOST_LINKS: usize = 200;

#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
pub(crate) enum LinkRequest {
    /// Print someone's own link to the organiser's page, in place of any that they had
    Link {
        /// Whose it is. Their rulings are published under this name
        name: String,
        /// What they may do
        #[arg(long, value_enum, default_value_t = Role::Marshal)]
        role: Role,
        /// Make it even though anyone who can read the network could copy its key
        #[arg(long)]
        allow_http: bool,
    },
    /// Withdraw someone's link to the organiser's page
    Unlink { name: String },
    /// List those who have a link to the organiser's page
    Links,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// Looks people up, enters them and reissues their codes
    Marshal,
    /// Gives any order
    Organiser,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Marshal => "marshal",
            Self::Organiser => "organiser",
        }
    }

    /// Whether the role may give `command`. A club has no entrants, so its people are looked up by `status`.
    pub(super) fn allows(self, command: &AdminCommand, is_club: bool) -> bool {
        use TournamentRequest::{Authors, Entrants, Rule, Status};
        match (self, command) {
            (Self::Organiser, _) => true,
            (Self::Marshal, AdminCommand::Tournament(Status)) => is_club,
            (Self::Marshal, AdminCommand::Tournament(request)) => {
                matches!(
                    request,
                    Entrants { csv: false }
                        | Authors(AuthorRequest::Authors)
                        | Rule(Action::Enter { .. } | Action::Reissue { .. })
                )
            }
            (Self::Marshal, _) => false,
        }
    }
}

/// Someone who has a link. The fields are stored under these names.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Holder {
    pub(crate) name: String,
    pub(crate) role: Role,
    /// Who gave them the link.
    made_by: String,
    pub(crate) key_hash: KeyHash,
}

impl Holder {
    pub(super) fn is_called(&self, name: &str) -> bool {
        names::folded(&self.name) == names::folded(name)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LinksFile {
    format: u32,
    #[serde(default)]
    link: Vec<Holder>,
}

/// The links of one data folder. Its file is read for every request, so a link that has been withdrawn
/// by any means stops working at once.
#[derive(Debug)]
pub(crate) struct LinkBook {
    path: PathBuf,
}

impl LinkBook {
    pub(crate) fn in_folder(data: &Path) -> Self {
        Self { path: data.join("links.toml") }
    }

    pub(crate) fn holders(&self) -> Result<Vec<Holder>, FileError> {
        if !self.path.exists() {
            return Ok(Vec::new());
        }
        Ok(TomlFile::read(&self.path)?.parse::<LinksFile>(FORMAT)?.link)
    }

    /// Answers the `request` of `made_by`. A new link leads to `site`, so it can't be made without one.
    pub(crate) fn answer(
        &self,
        request: LinkRequest,
        made_by: &str,
        site: Option<&SiteUrl>,
    ) -> Reply {
        match request {
            LinkRequest::Link { name, role, allow_http } => {
                self.link(names::tidy(&name), role, made_by, fit_for_keys(site, allow_http)?)
            }
            LinkRequest::Unlink { name } => self.unlink(&name),
            LinkRequest::Links => Ok(describe(&self.holders()?)),
        }
    }

    fn link(&self, name: String, role: Role, made_by: &str, site: &SiteUrl) -> Reply {
        if let Some(fault) = fault_in_name(&name) {
            return Err(Failure::BadInput(fault));
        }
        if names::looks(&name) == names::looks(COMMAND_LINE) {
            let why = "rulings from the command line go by that name: give the holder's own";
            return Err(Failure::bad_input(why));
        }
        let (key, made_by) = (AccessKey::random(), made_by.to_owned());
        let holder = Holder { name: name.clone(), role, made_by, key_hash: key.hash() };
        let replaced = self.edit(|holders| {
            let replaced = take(holders, &name).is_some();
            if holders.len() >= MOST_LINKS {
                let why = format!("there are {MOST_LINKS} links already: `unlink` one first");
                return Err(Failure::BadInput(why));
            }
            holders.push(holder);
            Ok(replaced)
        })?;
        let url = format!("{site}admin#key={key}");
        let old = if replaced { ". Their old link no longer works" } else { "" };
        let text = format!("{name}'s link, as {}{old}\n{url}", role.name());
        let key = key.to_string();
        Ok(Answer { text, json: json!({ "name": name, "role": role, "url": url, "key": key }) })
    }

    fn unlink(&self, name: &str) -> Reply {
        let nobody = || Failure::BadInput(format!("\"{}\" has no link", names::tidy(name)));
        if !self.path.exists() {
            return Err(nobody());
        }
        let Holder { name, .. } = self.edit(|holders| take(holders, name).ok_or_else(nobody))?;
        let text = format!("{name}'s link no longer works");
        Ok(Answer { text, json: json!({ "unlinked": name }) })
    }

    /// Stores what `change` makes of the holders. A lock keeps two edits from undoing each other.
    fn edit<T>(
        &self,
        change: impl FnOnce(&mut Vec<Holder>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let path = self.path.with_extension("lock");
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|error| {
            Failure::failed(FileError::new(&path, format!("it can't be locked: {error}")))
        })?;
        let mut file = LinksFile { format: FORMAT, link: self.holders()? };
        let outcome = change(&mut file.link)?;
        disk::replace_secret(&self.path, to_toml(&file).as_bytes()).map_err(Failure::failed)?;
        Ok(outcome)
    }
}

/// Takes the holder who is called `name` out of `holders`.
fn take(holders: &mut Vec<Holder>, name: &str) -> Option<Holder> {
    Some(holders.remove(holders.iter().position(|holder| holder.is_called(name))?))
}

/// `site`, if a key may be sent to it.
fn fit_for_keys(site: Option<&SiteUrl>, allow_http: bool) -> Result<&SiteUrl, Failure> {
    match site {
        None => {
            Err(Failure::bad_input("this server serves no pages, so a link would lead nowhere"))
        }
        Some(site) if site.keeps_secrets() || allow_http => Ok(site),
        Some(site) => Err(Failure::BadInput(format!(
            "{site} is plain HTTP, so anyone who can read the network could copy the link's key. Give \
             the server an https --public-url, or on a network that you trust, add --allow-http"
        ))),
    }
}

fn describe(holders: &[Holder]) -> Answer {
    let (mut lines, mut list) = (Vec::new(), Vec::new());
    for Holder { name, role, made_by, .. } in holders {
        lines.push(format!("{:<9}  {name} (from {made_by})", role.name()));
        list.push(json!({ "name": name, "role": role, "made_by": made_by }));
    }
    let text = if lines.is_empty() { "Nobody has a link".to_owned() } else { lines.join("\n") };
    Answer { text, json: json!({ "links": list }) }
}
