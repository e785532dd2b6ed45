//! The client's side of the way in.

use latehome_net::join_code::JoinCode;
use latehome_net::password::{self, Agreed, Binding};
use latehome_net::wire::{Farewell, Greeting, PakeMessage, ToClient, ToServer, Welcome};
use latehome_shared::codec;

use super::Ending;

pub(super) struct Handshake {
    password: Option<String>,
    code: Option<JoinCode>,
    binding: Binding,
    stage: HandshakeStep,
}

enum HandshakeStep {
    Connected,
    Greeted,
    Answered(Box<Agreed>),
}

pub(super) enum Progress {
    Waiting,
    Say(ToServer),
    In(Welcome),
    /// A refusal follows, and a join code can be had at this URL.
    SignUpAt(String),
    Refused(Farewell),
}

impl Handshake {
    pub(super) fn new(password: Option<String>, code: Option<JoinCode>, binding: Binding) -> Self {
        Self { password, code, binding, stage: HandshakeStep::Connected }
    }

    fn prove(&mut self, secret: &str, challenge: &PakeMessage) -> Result<Progress, Ending> {
        let (message, proof, agreed) =
            password::answer(secret, self.binding, challenge).ok_or(Ending::Nonsense)?;
        self.stage = HandshakeStep::Answered(Box::new(agreed));
        Ok(Progress::Say(ToServer::Answer(message, proof)))
    }

    pub(super) fn hear(&mut self, bytes: &[u8]) -> Result<Progress, Ending> {
        match (&self.stage, codec::decode(bytes)) {
            (HandshakeStep::Connected, _) => {
                let greeting = Greeting::from_bytes(bytes).ok_or(Ending::Nonsense)?;
                if !greeting.is_compatible() {
                    return Err(Ending::Version(greeting));
                }
                self.stage = HandshakeStep::Greeted;
                Ok(Progress::Waiting)
            }
            (_, Ok(ToClient::Farewell(farewell))) => Ok(Progress::Refused(farewell)),
            (HandshakeStep::Greeted, Ok(ToClient::SignUpAt(url))) => Ok(Progress::SignUpAt(url)),
            (HandshakeStep::Greeted, Ok(ToClient::Welcome(welcome))) => Ok(Progress::In(welcome)),
            (HandshakeStep::Greeted, Ok(ToClient::Challenge(challenge))) => {
                self.prove(&self.password.clone().ok_or(Ending::PasswordNeeded)?, &challenge)
            }
            (HandshakeStep::Greeted, Ok(ToClient::CodeChallenge(challenge))) => {
                self.prove(&self.code.ok_or(Ending::Nonsense)?.to_string(), &challenge)
            }
            (HandshakeStep::Answered(agreed), Ok(ToClient::Welcome(welcome))) => {
                let proven = welcome.proof.is_some_and(|proof| agreed.is_server(&proof));
                if proven { Ok(Progress::In(welcome)) } else { Err(Ending::Unproven) }
            }
            _ => Err(Ending::Nonsense),
        }
    }
}
