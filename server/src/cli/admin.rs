//! `admin`: questions and orders, for a tournament or a club.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use latehome_terminal::{Failure, print};

use crate::admin::{AdminCommand, AdminOrder, COMMAND_LINE, LinkBook, LinkRequest};
use crate::answer::Reply;
use crate::club::admin::ClubRequest;
use crate::runtime::club::orders;
use crate::runtime::data_folder::{CLUB, CLUB_ADMIN, CLUB_LOCK};
use crate::runtime::tournament::stopped;
use crate::runtime::{admin_socket, folder_lock};
use crate::tournament::{Folder, Terms};
use crate::web;

#[derive(Debug, Args)]
pub(super) struct Admin {
    /// The folder of a tournament, or of a club: a server that was started by `serve --data`
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    #[command(flatten)]
    order: AdminOrder,
}

impl Admin {
    pub(super) fn run(self) -> Result<(), Failure> {
        let Self { data, order } = self;
        order.check()?;
        let (folder, json) = (Folder::new(&data), order.json);
        let is_for_club = matches!(order.command, AdminCommand::Club(_));
        let answer = if !is_for_club && folder_lock::is_held(&folder.lock_file()) {
            admin_socket::ask(&folder.admin_file(), &order)
        } else if folder_lock::is_held(&data.join(CLUB_LOCK)) {
            admin_socket::ask(&data.join(CLUB_ADMIN), &order)
        } else {
            ask_while_stopped(&data, order)
        }?;
        if json {
            return print(answer.json);
        }
        if let Some(url) = answer.json["url"].as_str().filter(|_| io::stdout().is_terminal()) {
            print(web::qr_for_terminal(url))?;
        }
        print(answer.text)
    }
}

/// Answers those orders that need no running server.
fn ask_while_stopped(data: &Path, AdminOrder { terms, command, .. }: AdminOrder) -> Reply {
    let (folder, shown) = (Folder::new(data), data.display());
    let (has_tournament, has_club) = (folder.database().exists(), data.join(CLUB).exists());
    match command {
        AdminCommand::Tournament(request) if has_tournament && !request.needs_a_server() => {
            stopped::ask(&folder, request, &Terms { made_by: Some(COMMAND_LINE.into()), ..terms })
        }
        AdminCommand::Club(ClubRequest::Forget { name }) if has_club => {
            orders::forget_while_stopped(data, &name)
        }
        AdminCommand::Links(request @ (LinkRequest::Unlink { .. } | LinkRequest::Links))
            if has_tournament || has_club =>
        {
            LinkBook::in_folder(data).answer(request, COMMAND_LINE, None)
        }
        AdminCommand::Club(_) => Err(Failure::Failed(format!(
            "no club is running in {shown}: start one with `serve --data`"
        ))),
        AdminCommand::Tournament(_) | AdminCommand::Links(_) => Err(Failure::Failed(format!(
            "no tournament is running in {shown}, and no club: start one with `tournament run` or `serve --data`"
        ))),
    }
}
