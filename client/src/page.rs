//! Starts the game in a browser, on whatever the page's address asks for.

use latehome_net::wire::Role;
use latehome_shared::limits::ReadLimits;
use latehome_shared::names;

use crate::app::{Context, Game, Screen, players};
use crate::platform::{Address, Network, ReplayRequest, Servers, web};
use crate::screens::{GuestScreen, Menu, OpeningReplay};
use crate::session::Profile;
use crate::ui;

/// Runs the page.
pub fn main() {
    web::start_logging();
    let request = web::PageRequest::read();
    let servers = request.server().map_or(Servers::None, Servers::Only);
    let game = Game::load(Network::joining(servers), ReadLimits::Usual);
    web::open_window(game.run(|cx| {
        cx.settings.steering_help |= request.assist;
        // The menu lies under whatever is asked for, since a page can't quit.
        let menu: Box<dyn Screen> = Box::new(Menu::default());
        [menu].into_iter().chain(first_screen(request, cx)).collect()
    }));
}

fn first_screen(request: web::PageRequest, cx: &mut Context) -> Option<Box<dyn Screen>> {
    if let Some(path) = &request.replay {
        return Some(Box::new(OpeningReplay::requested(ReplayRequest::download(path))));
    }
    let server = request.server()?;
    Some(Box::new(guest(request, server, cx)))
}

fn guest(request: web::PageRequest, server: Address, cx: &mut Context) -> GuestScreen {
    let code = request
        .code
        .and_then(|code| code.parse().inspect_err(|why| cx.notify(ui::capitalised(why))).ok());
    let known = players::names(&cx.storage);
    let named = || players::number_of(request.name.as_ref()?, &cx.storage);
    let asked_for = request.player.map(|number| u16::from(number.get() - 1)).or_else(named);
    let (player, is_shared) = (asked_for.unwrap_or(0), known.len() > 1);
    let stored_name = known.get(usize::from(player)).cloned();
    let name = request.name.clone().or(stored_name).unwrap_or_default();
    let profile = Profile {
        player,
        role: if request.watch { Role::Spectator } else { Role::Pilot },
        always_ready: request.ready,
        ..Profile::person(&name)
    }
    .knowing(request.password, code);

    // A tournament knows an entrant's name from their code, and a spectator needs none.
    if request.name.is_some() || !profile.has_device_seat() {
        GuestScreen::known(profile, server)
    } else if is_shared && asked_for.is_none() {
        GuestScreen::picking(profile, server, cx)
    } else if profile.name == names::clean("") && !request.has_joined {
        GuestScreen::unnamed(Profile { name: String::new(), ..profile }, server)
    } else {
        GuestScreen::known(profile, server)
    }
}
