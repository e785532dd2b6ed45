//! What a network does to a packet.

use std::time::Duration;

use latehome_shared::random::Random;

/// One direction of a link.
#[derive(Clone, Copy, Debug)]
pub struct Weather {
    /// The usual time one way.
    pub delay: Duration,
    /// Each packet takes up to this much more or less, so packets overtake each other.
    pub jitter: Duration,
    /// The share of packets lost.
    pub loss: f64,
    /// The share that arrive twice.
    pub repeats: f64,
}

impl Weather {
    /// A wired LAN.
    pub const CLEAN: Self =
        Self { delay: Duration::from_micros(500), jitter: Duration::ZERO, loss: 0.0, repeats: 0.0 };

    /// Bad Wi-Fi: 150 ms there and back, with 20 ms of jitter and 10% loss each way.
    pub const BAD: Self = Self {
        delay: Duration::from_millis(75),
        jitter: Duration::from_millis(20),
        loss: 0.1,
        repeats: 0.02,
    };

    /// A poor link from far away: 100 ms there and back, with 20 ms of jitter and 3% loss each way.
    pub const REMOTE: Self = Self {
        delay: Duration::from_millis(50),
        jitter: Duration::from_millis(20),
        loss: 0.03,
        repeats: 0.0,
    };

    /// A pulled cable.
    pub const DOWN: Self = Self { loss: 1.0, ..Self::CLEAN };

    /// How long each copy of one packet takes. There may be none, or two.
    pub fn delays(&self, random: &mut Random) -> Vec<Duration> {
        let copies =
            if random.chance(self.loss) { 0 } else { 1 + usize::from(random.chance(self.repeats)) };
        (0..copies)
            .map(|_| self.delay - self.jitter + self.jitter.mul_f64(random.between(0.0, 2.0)))
            .collect()
    }
}
