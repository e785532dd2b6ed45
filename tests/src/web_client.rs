//! A client that speaks to a server as the game's page does, over a WebSocket, without a browser.

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use latehome::session::{Output, Profile, Session};
use latehome_net::web::{self, Frame, SOCKET_PATH};
use latehome_net::{Timestamp, secret};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

/// Opens the socket of `server`, as a page from `origin` would. A refusal gives its HTTP status.
pub fn open(server: SocketAddr, origin: &str) -> Result<WebSocket<TcpStream>, u16> {
    open_with(server, &[("origin", origin)])
}

fn open_with(
    server: SocketAddr,
    headers: &[(&'static str, &str)],
) -> Result<WebSocket<TcpStream>, u16> {
    let stream = TcpStream::connect(server).unwrap();
    stream.set_nodelay(true).unwrap();
    let mut request = format!("ws://{server}{SOCKET_PATH}").into_client_request().unwrap();
    for &(name, value) in headers {
        request.headers_mut().insert(name, value.parse().unwrap());
    }
    match tungstenite::client(request, stream) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
        Err(error) => panic!("no WebSocket: {error}"),
    }
}

/// A session, and the socket that carries it.
pub struct WebClient {
    /// The session.
    pub session: Session,
    server: SocketAddr,
    socket: Option<WebSocket<TcpStream>>,
    /// The secret of the device that the client stands in for.
    secret: String,
    forwarded_for: Option<String>,
}

impl WebClient {
    /// A client that does nothing until it is [polled](WebClient::poll).
    pub fn new(profile: Profile, server: SocketAddr) -> Self {
        let session = Session::new(profile.over_tcp(), Timestamp::now());
        let secret = format!("{:?}", secret::random::<16>());
        Self { session, server, socket: None, secret, forwarded_for: None }
    }

    /// The same client, calling as a proxy would that sends `addresses` in `X-Forwarded-For`.
    #[must_use]
    pub fn forwarded_for(self, addresses: &str) -> Self {
        Self { forwarded_for: Some(addresses.to_owned()), ..self }
    }

    /// Takes in what has come, and sends what is due. It never waits.
    pub fn poll(&mut self) {
        while let Some(read) = self.socket.as_mut().map(WebSocket::read) {
            match read {
                Ok(Message::Binary(bytes)) => self.receive(&bytes),
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => {
                    self.socket = None;
                    self.session.handle_disconnected(Timestamp::now(), None);
                }
            }
        }
        self.session.handle_timeout(Timestamp::now());
        while let Some(output) = self.session.poll_output() {
            match output {
                Output::Dial => {
                    let origin = format!("http://{}", self.server);
                    let mut headers = vec![("origin", origin.as_str())];
                    headers.extend(self.forwarded_for.as_deref().map(|it| ("x-forwarded-for", it)));
                    self.socket = open_with(self.server, &headers).ok();
                    if let Some(socket) = &self.socket {
                        socket.get_ref().set_nonblocking(true).unwrap();
                    }
                }
                Output::Message(bytes) => self.send(Frame::Message(&bytes)),
                Output::Datagram(bytes) => self.send(Frame::Datagram(&bytes)),
                _ => {}
            }
        }
    }

    /// Polls until `done`.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Session) -> bool) {
        let deadline = Timestamp::now() + crate::process::PATIENCE;
        while !done(&self.session) {
            assert!(Timestamp::now() < deadline, "it never happened: {:?}", self.session.ending());
            std::thread::sleep(Duration::from_millis(2));
            self.poll();
        }
    }

    fn receive(&mut self, bytes: &[u8]) {
        let now = Timestamp::now();
        match Frame::from_bytes(bytes).expect("a server sends only frames") {
            Frame::Hello { nonce, fingerprint } => {
                let seat = self.session.profile().seat_key(fingerprint, &self.secret, &[]);
                self.session.handle_connected(now, web::binding(nonce), &seat);
            }
            Frame::Message(bytes) => self.session.handle_message(now, bytes),
            Frame::Datagram(bytes) => self.session.handle_datagram(now, bytes),
        }
    }

    fn send(&mut self, frame: Frame<'_>) {
        if let Some(socket) = &mut self.socket {
            // What can't be written yet stays queued, and a failure is met by the next read.
            socket.send(Message::binary(frame.to_bytes())).ok();
        }
    }
}
