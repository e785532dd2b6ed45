//! The server's side of a browser's connection, tried without a browser.

use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};

use latehome::session::{Ending, Profile};
use latehome_net::web::Frame;
use latehome_net::wire::{Farewell, LARGEST_TO_SERVER, ToClient};
use latehome_shared::codec;
use latehome_shared::pilot::PilotKind;
use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use latehome_tests::web_client::{self, WebClient};
use tungstenite::Message;

use crate::scratch::Scratch;

fn serve(scratch: &Scratch, arguments: &str) -> (Process, SocketAddr) {
    let (server, address) = scratch.serve(arguments);
    (server, address.parse().unwrap())
}

#[test]
fn a_browser_proves_the_password_and_races_beside_a_native_client() {
    let scratch = Scratch::with_map(&dash(400.0));
    let (server, address) = serve(&scratch, "--players 2 --races 1 --password orbit");
    let knowing = |password: &str| {
        let profile = Profile::bot("Phone", PilotKind::Forward);
        WebClient::new(profile.knowing(Some(password.to_owned()), None), address)
    };
    let mut wrong = knowing("orbits");
    wrong.until(|session| session.ending().is_some());
    assert_eq!(wrong.session.ending(), Some(&Ending::Farewell(Farewell::WrongPassword)));

    let _native = scratch.bot(&address.to_string(), "--pilot forward --password orbit");
    let mut phone = knowing("orbit");
    phone.until(|session| session.ending().is_some());
    assert_eq!(phone.session.ending(), Some(&Ending::Farewell(Farewell::Closed)));
    assert_eq!(phone.session.flight().unwrap().results().unwrap().len(), 2);
    server.finish().assert(0, &[]);
}

#[test]
fn a_page_from_another_origin_cannot_open_the_socket() {
    let scratch = Scratch::with_map(&dash(400.0));
    let (_server, address) = serve(&scratch, "");
    for origin in ["http://elsewhere.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(web_client::open(address, origin).err(), Some(403), "{origin}");
    }
}

#[test]
fn a_browser_that_sends_nonsense_or_too_much_is_told_so() {
    let scratch = Scratch::with_map(&dash(400.0));
    let (_server, address) = serve(&scratch, "");
    let frame = |frame: Frame<'_>| Message::binary(frame.to_bytes());
    for (messages, farewell) in [
        (vec![Message::text("hello")], Farewell::Nonsense),
        (vec![Message::binary(vec![9])], Farewell::Nonsense),
        (vec![frame(Frame::Message(&vec![0; LARGEST_TO_SERVER + 1]))], Farewell::Nonsense),
        (vec![frame(Frame::Datagram(&[0])); 3000], Farewell::Flooding),
        (vec![Message::Ping(Vec::new().into()); 3000], Farewell::Flooding),
    ] {
        let mut socket = web_client::open(address, &format!("http://{address}")).unwrap();
        messages.into_iter().for_each(|message| socket.write(message).unwrap());
        socket.flush().unwrap();
        let told =
            std::iter::from_fn(|| socket.read().ok()).find_map(|message| match Frame::from_bytes(
                &message.into_data(),
            )? {
                Frame::Message(bytes) => codec::decode(bytes).ok(),
                _ => None,
            });
        assert_eq!(told, Some(ToClient::Farewell(farewell)));
    }
}

#[test]
fn a_stalled_browser_holds_up_nobody_and_gets_its_ship_back() {
    let scratch = Scratch::with_map(&dash(5000.0));
    let (server, address) = serve(&scratch, "--players 2 --races 1");
    let native = scratch.bot(&address.to_string(), "--pilot forward");
    let mut phone = WebClient::new(Profile::bot("Phone", PilotKind::Forward), address);
    phone.until(|session| session.flight().is_some_and(|flight| flight.reading().is_some()));
    assert_eq!(server.event("left")["name"], "Phone");
    phone.until(|session| session.flight().is_some_and(|flight| flight.results().is_some()));
    assert!(phone.session.flight().unwrap().own_ship().is_some());
    assert_eq!(native.finish().json()[0]["results"][0]["status"], "finished");
}

/// Each case has a loopback address to itself, so that no other test can take its TCP port.
#[cfg(target_os = "linux")]
#[test]
fn without_its_tcp_port_a_server_goes_on_and_says_that_there_is_no_page() {
    let scratch = Scratch::with_map(&dash(400.0));
    let start = |bind: SocketAddr, more: &str| {
        let line = format!("serve --bind {bind} --no-discovery --json {more}");
        let server = Process::start(&mut scratch.server(&line));
        assert!(server.event("listening")["web"].is_null());
        server
    };
    let taken = TcpListener::bind("127.0.0.43:0").unwrap();
    start(taken.local_addr().unwrap(), "").log("browsers can't join, as TCP port");

    let free = UdpSocket::bind("127.0.0.44:0").unwrap().local_addr().unwrap();
    let _server = start(free, "--no-web");
    assert!(TcpStream::connect(free).is_err());
}
