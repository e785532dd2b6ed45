//! The ways in which a session ends, in words for the player.

use latehome_net::Fingerprint;
use latehome_net::wire::{Farewell, Greeting};
use latehome_shared::limits;

/// A browser has just had the page from the same address, so other things are in its way than a desktop's.
const NO_ANSWER: &str = if cfg!(target_family = "wasm") {
    "the page loaded, but its connection to the game didn't open. Check that you are still on the \
     host's Wi-Fi, and that their game is running. Turn off any VPN, proxy or iCloud Private Relay. \
     If this page is inside another app, open it in your browser"
} else {
    "no server answered. Check the address, that the server is running, and that the host's \
     firewall lets UDP in"
};

/// Why a session is over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    /// The player chose to leave.
    #[error("you left")]
    Left,
    /// The server said why.
    #[error(transparent)]
    Farewell(Farewell),
    /// Nothing ever answered.
    #[error("{NO_ANSWER}")]
    Unreachable,
    /// The server's name doesn't resolve.
    #[error("no machine of that name was found. Check its spelling, or use its IP address")]
    UnknownHost,
    /// The server answered once, and hasn't for a long time.
    #[error("the server stopped answering, and didn't come back")]
    Lost,
    /// The greetings differ.
    #[error(
        "the server runs version {0}, and this game is version {ours}. Both need the same one",
        ours = Greeting::ours()
    )]
    Version(Greeting),
    /// The server wants a password, and none was given.
    #[error("the server needs a password")]
    PasswordNeeded,
    /// The server asked for the password, and then couldn't prove it.
    #[error("the server doesn't know the password that it asked for, so it may be an impostor")]
    Unproven,
    /// The key isn't the one in the invitation.
    #[error(
        "the server's fingerprint is {0}, which is not the one in the invitation. Ask the host for \
         a new invitation"
    )]
    NotInvited(Fingerprint),
    /// The key isn't the one that this address had before.
    #[error(
        "this is not the server that was at this address last time: its fingerprint was {old}, and \
         is now {new}. That is normal if someone else is hosting, but it could be an impostor. Go \
         on only if the host sees the new fingerprint too"
    )]
    KeyChanged {
        /// What was remembered.
        old: Fingerprint,
        /// What is there now.
        new: Fingerprint,
    },
    /// The server's course is over the limit on memory.
    #[error("the server's course would take too much memory; {}", limits::ADVICE)]
    CourseTooLarge,
    /// The server sent something that no real one would.
    #[error("the server sent something that this game can't understand")]
    Nonsense,
}

impl Ending {
    /// Whether nothing went wrong.
    pub fn is_orderly(&self) -> bool {
        matches!(self, Self::Left | Self::Farewell(Farewell::Closed))
    }
}
