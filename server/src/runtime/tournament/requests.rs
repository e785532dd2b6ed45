//! Who answers an order or an applicant: the director, or for a league, its authors, of whom the director
//! knows only how many have signed up.

use latehome_net::Timestamp;

use super::TournamentServer;
use crate::answer::Reply;
use crate::tournament::{Action, Applicant, NoPlace, Place, Terms, TournamentRequest};

impl TournamentServer {
    pub(super) fn answer(&mut self, request: TournamentRequest, terms: &Terms) -> Reply {
        let Some(authors) = self.authors.clone() else { return self.ask_director(request, terms) };
        let site = self.publisher.scoreboard().unwrap_or_default();
        let reply = match request {
            TournamentRequest::Authors(request) => {
                authors.answer(request, self.director.record(), &site)
            }
            TournamentRequest::Rule(Action::Reissue { ref name })
                if authors.has(name) && !terms.dry_run =>
            {
                // Whoever had the old link has seen the address of the bot's logs, so that is replaced too.
                if self.director.record().entrant_named(name).is_some() {
                    self.ask_director(request.clone(), terms)?;
                }
                authors.reissue(name, &site)
            }
            request => self.ask_director(request, terms),
        };
        self.director.handle_signed_up_authors(authors.signed_up());
        reply
    }

    pub(super) fn admit(&mut self, applicant: &Applicant) -> Result<Place, NoPlace> {
        if let Some(authors) = &self.authors {
            let site = self.publisher.scoreboard().unwrap_or_default();
            let place = authors.sign_up(applicant, self.director.record(), &site);
            self.director.handle_signed_up_authors(authors.signed_up());
            return place;
        }
        self.director.handle_applicant(applicant);
        self.carry_out();
        self.place.take().expect("the director answers every applicant")
    }

    fn ask_director(&mut self, request: TournamentRequest, terms: &Terms) -> Reply {
        self.director.handle_request(Timestamp::now(), request, terms);
        self.carry_out();
        self.refresh_slips();
        self.reply.take().expect("the director answers every request")
    }
}
