//! How authors get their places and their links: from the organiser, or by signing up.

use std::sync::Arc;

use latehome_formats::FileError;
use latehome_shared::names;
use latehome_terminal::Failure;
use serde_json::json;
use tracing::{info, warn};

use super::{AUTHOR_PAGE, Author, Authors, Place};
use crate::access_key::AccessKey;
use crate::answer::{Answer, Reply};
use crate::tournament::{
    self, Applicant, AuthorRequest, Contestant, NoPlace, Record, SignUpState, fault_in_name,
};

impl Authors {
    /// `site` is the scoreboard's URL, with which links begin.
    pub(crate) fn answer(&self, request: AuthorRequest, record: &Record, site: &str) -> Reply {
        match request {
            AuthorRequest::Invite { name } => self.invite(&names::tidy(&name), record, site),
            AuthorRequest::Uninvite { name } => self.uninvite(&name),
            AuthorRequest::Authors => Ok(self.list()),
        }
    }

    /// Gives an applicant a place and its link. The same request, sent again, gets a new link to the same place.
    pub(crate) fn sign_up(
        &self,
        applicant: &Applicant,
        record: &Record,
        site: &str,
    ) -> Result<tournament::Place, NoPlace> {
        let (name, receipt) = (applicant.sound_name()?, Some(applicant.receipt(record)));
        if self.named(&name).is_none_or(|place| place.author().receipt != receipt) {
            SignUpState::check(record, self.signed_up())?;
            self.double_of(&name, record).map(NoPlace::Taken).map_or(Ok(()), Err)?;
        }
        let link = self.place_for(&name).and_then(|place| new_link(&place, receipt, site));
        let url = link.inspect_err(|why| warn!("a sign-up couldn't be stored. {why}"));
        let url = Some(url.map_err(|_| NoPlace::Unstored)?);
        info!("{name} signed up");
        Ok(tournament::Place { name, code: None, url })
    }

    /// How many places are taken by authors who signed up. One whose link is withdrawn gives theirs up.
    pub(crate) fn signed_up(&self) -> usize {
        self.all().iter().filter(|author| author.receipt.is_some()).count()
    }

    /// Fails unless this machine can run what authors hand in.
    pub(crate) fn check_machine(&self) -> Result<(), Failure> {
        self.trial.check_machine().map_err(Failure::Failed)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.named(name).is_some()
    }

    /// Gives the author called `name` a new link in place of their last.
    pub(crate) fn reissue(&self, name: &str, site: &str) -> Reply {
        let place = self.asked_for(name)?;
        // Sending the request with which they signed up again mustn't get the place back.
        let receipt = place.author().receipt.as_ref().map(|_| String::new());
        link_in_words(&place, new_link(&place, receipt, site))
    }

    fn asked_for(&self, name: &str) -> Result<Arc<Place>, Failure> {
        self.named(name).ok_or_else(|| Failure::BadInput(format!("no author is called \"{name}\"")))
    }

    fn invite(&self, name: &str, record: &Record, site: &str) -> Reply {
        fault_in_name(name).map(Failure::BadInput).map_or(Ok(()), Err)?;
        self.check_machine()?;
        let taken = match (self.named(name).map(|it| it.author()), self.double_of(name, record)) {
            (Some(author), _) if author.key.is_none() => None,
            (Some(author), _) => Some(format!(
                "{} has a place already. `reissue` gives them a new link. Another author needs \
                 another name",
                author.name
            )),
            (None, double) => {
                double.map(|it| format!("the name \"{it}\" is taken, so choose another"))
            }
        };
        taken.map(Failure::BadInput).map_or(Ok(()), Err)?;
        let place = self.place_for(name).map_err(Failure::failed)?;
        link_in_words(&place, new_link(&place, None, site))
    }

    fn uninvite(&self, name: &str) -> Reply {
        let place = self.asked_for(name)?;
        let withdraw = |author: &mut Author| (author.key, author.receipt) = (None, None);
        place.change(withdraw).map_err(Failure::failed)?;
        let Author { name, flying, .. } = &*place.author();
        let rest = flying.map_or("", |_| ". Their bot flies on: `withdraw` stops it");
        Ok(Answer {
            text: format!("{name}'s link is withdrawn{rest}"),
            json: json!({ "name": name }),
        })
    }

    fn list(&self) -> Answer {
        let all = self.all();
        let flying = all.iter().filter(|author| author.flying.is_some()).count();
        let mut text = format!("Authors with a bot accepted: {flying} of {}", all.len());
        text += &format!("\n  folder  flying  latest  {:<20}  {:<8}  author", "handed in", "state");
        let mut rows = Vec::new();
        for place in self.places.lock().iter() {
            let (author, folder) = (place.author(), place.number);
            let latest = author.versions.last().map(|it| {
                json!({ "number": it.number, "at": it.at, "state": it.state, "verdict": it.verdict })
            });
            let cell =
                |key| latest.as_ref().map_or("-".into(), |it| it[key].to_string().replace('"', ""));
            let (number, at, state) = (cell("number"), cell("at"), cell("state"));
            let flying = author.flying.map_or("-".to_owned(), |number| number.to_string());
            let (name, has_link) = (&author.name, author.key.is_some());
            let remark = if has_link { "" } else { " (no link)" };
            text += &format!(
                "\n  {folder:>6}  {flying:>6}  {number:>6}  {at:<20}  {state:<8}  {name}{remark}"
            );
            rows.push(json!({
                "name": name, "folder": folder, "has_link": has_link, "flying": author.flying,
                "handed_in": author.versions.last().map_or(0, |it| it.number), "latest": latest,
            }));
        }
        Answer { text, json: json!({ "authors": rows }) }
    }

    /// The name of an author or an entrant that `name` could be mistaken for.
    fn double_of(&self, name: &str, record: &Record) -> Option<String> {
        let (authors, folded, looks) = (self.all(), names::folded(name), names::looks(name));
        let entrants = record.entrants.iter().flat_map(Contestant::names);
        let mut taken = authors.iter().map(|author| &author.name).chain(entrants);
        taken.find(|it| names::folded(it) == folded || names::looks(it) == looks).cloned()
    }
}

/// Gives the author of `place` a new key in place of any other, and gives their link.
fn new_link(place: &Place, receipt: Option<String>, site: &str) -> Result<String, FileError> {
    let key = AccessKey::random();
    place.change(|author| (author.key, author.receipt) = (Some(key.hash()), receipt))?;
    Ok(format!("{site}{AUTHOR_PAGE}#key={key}"))
}

fn link_in_words(place: &Place, link: Result<String, FileError>) -> Reply {
    let (name, url) = (place.author().name.clone(), link.map_err(Failure::failed)?);
    let text = format!("{name}'s link for handing in\n{url}\nIt is shown only now");
    Ok(Answer { text, json: json!({ "name": name, "url": url }) })
}
