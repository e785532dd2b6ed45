//! A snapshot's sightings, in as few bits as keep all of each.
//!
//! Every row has five numbers: how far its id is past the last row's, its position and its velocity. Each column
//! is as wide as its largest number needs. Then come the fuel and what the ship is doing, in codes that are
//! shortest for what is commonest. A wreck, a ship that is home and one with a slug are rare, and what those are
//! doing follows the rows, in bincode.

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};

use super::bits::{BitCount, BitReader, BitSink, BitWriter};
use super::{Doing, PackedBody, PackedMotion, Sighting};
use crate::codec;
use crate::flight::{Input, ShipId, Weapon};

/// The thrust of each of the eight ways that keys can ask for.
const KEYS: [[i8; 2]; 8] =
    [[100, 0], [71, 71], [0, 100], [-71, 71], [-100, 0], [-71, -71], [0, -100], [71, -71]];
/// The bits in which a column's width is written.
const WIDTH_BITS: u32 = 5;
/// The bits that usually hold a ship's fuel, which is mostly spent as it comes, and its wait to reload.
const FUEL_BITS: u32 = 3;
const RELOAD_BITS: u32 = 2;

/// Sightings, which pack best in the order of their ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sightings(pub Vec<Sighting>);

/// The widths of the columns, in bits.
#[derive(Clone, Copy, Debug)]
struct Widths([u32; 5]);

impl Widths {
    fn of(rows: impl Iterator<Item = [u32; 5]>) -> Self {
        let all = rows.fold([0; 5], |all, row| std::array::from_fn(|it| all[it] | row[it]));
        Self(all.map(|bits| u32::BITS - bits.leading_zeros()))
    }
}

impl Sightings {
    /// The bytes that a set takes besides its rows, at most.
    pub const OVERHEAD: usize = 11;

    /// For each of a race's ships, the most bits that its sighting takes among any of the others, in order.
    pub fn sizes(all: &[Sighting]) -> impl Iterator<Item = u32> {
        let Widths(widths) = Widths::of(all.iter().map(|it| it.columns(ShipId(0))));
        let columns = widths.iter().sum();
        all.iter().map(move |sighting| {
            let mut count = BitCount(columns);
            let rare = sighting.put_rest(&mut count);
            count.0 + rare.map_or(0, |doing| 8 * codec::encoded_len(&doing) as u32)
        })
    }

    /// The number of rows, their bits, and whatever rare things are being done.
    fn pack(&self) -> (u16, Vec<u8>, Vec<Doing>) {
        let mut last = ShipId(0);
        let rows = self.0.iter().map(|it| it.columns(std::mem::replace(&mut last, it.id)));
        let rows = Vec::from_iter(rows);
        let (Widths(widths), mut rare) = (Widths::of(rows.iter().copied()), Vec::new());
        let mut bits = BitWriter::with_capacity(16 * rows.len() + 4);
        widths.iter().for_each(|&width| bits.put(width, WIDTH_BITS));
        for (sighting, row) in self.0.iter().zip(&rows) {
            row.iter().zip(&widths).for_each(|(&number, &width)| bits.put(number, width));
            if let Some(doing) = sighting.put_rest(&mut bits) {
                rare.push(doing);
            }
        }
        (rows.len() as u16, bits.finish(), rare)
    }

    fn unpack(count: u16, bytes: &[u8], rare: Vec<Doing>) -> Option<Self> {
        let (mut bits, mut rare) = (BitReader::new(bytes), rare.into_iter());
        let widths = take_each(&mut bits, [WIDTH_BITS; 5])?;
        let (mut sightings, mut id) =
            (Vec::with_capacity(bytes.len().min(count.into())), ShipId(0));
        for _ in 0..count {
            let [gap, x, y, vx, vy] = take_each(&mut bits, widths)?;
            id = ShipId(id.0.wrapping_add(gap as u16));
            let (position, velocity) = ([x, y].map(signed), [vx, vy].map(|it| signed(it) as i16));
            let (fuel, doing) = (bits.take_small(FUEL_BITS)?, take_doing(&mut bits, &mut rare)?);
            sightings.push(Sighting {
                id,
                motion: PackedMotion { position, velocity },
                fuel,
                doing,
            });
        }
        (bits.is_spent() && rare.len() == 0).then_some(Self(sightings))
    }
}

impl Encode for Sightings {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        self.pack().encode(encoder)
    }
}

impl<C> Decode<C> for Sightings {
    fn decode<D: Decoder<Context = C>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let (count, bytes, rare): (_, Vec<u8>, _) = Decode::decode(decoder)?;
        Self::unpack(count, &bytes, rare).ok_or(DecodeError::Other("sightings"))
    }
}

bincode::impl_borrow_decode!(Sightings);

impl Sighting {
    /// Its five numbers, in the row after that of the ship `last`.
    fn columns(&self, last: ShipId) -> [u32; 5] {
        let PackedMotion { position: [x, y], velocity: [vx, vy] } = self.motion;
        let [x, y, vx, vy] = [x, y, vx.into(), vy.into()].map(unsigned);
        [self.id.0.wrapping_sub(last.0).into(), x, y, vx, vy]
    }

    /// Writes the rest of its row. If what it is doing is rare, that is left out, and given back.
    fn put_rest(&self, bits: &mut impl BitSink) -> Option<Doing> {
        bits.put_small(self.fuel, FUEL_BITS);
        let (input, body) = match self.doing {
            Doing::Gliding(thrust) => {
                bits.put_flag(false);
                put_thrust(bits, thrust);
                return None;
            }
            Doing::Turning(input, body @ PackedBody { slug: None, .. }) => (input, body),
            rare => {
                bits.put(0b11, 2);
                return Some(rare);
            }
        };
        bits.put(0b01, 2);
        put_thrust(bits, input.thrust);
        bits.put_flag(input.trigger.is_some());
        bits.put_flag(input.aim.is_some());
        if let Some(aim) = input.aim {
            bits.put(aim.into(), 8);
        }
        bits.put(body.bearing.into(), 8);
        bits.put_small(body.spin as u8, 0);
        bits.put_flag(body.damage.is_some());
        if let Some(damage) = body.damage {
            bits.put_small(damage, 0);
        }
        bits.put_small(body.reload, RELOAD_BITS);
        None
    }
}

fn take_doing(bits: &mut BitReader<'_>, rare: &mut impl Iterator<Item = Doing>) -> Option<Doing> {
    if !bits.take_flag()? {
        return Some(Doing::Gliding(take_thrust(bits)?));
    }
    if bits.take_flag()? {
        return rare.next();
    }
    let (thrust, trigger) = (take_thrust(bits)?, bits.take_flag()?.then_some(Weapon::Beam));
    let aim = if bits.take_flag()? { Some(bits.take_byte()?) } else { None };
    let (bearing, spin) = (bits.take_byte()?, bits.take_small(0)? as i8);
    let damage = if bits.take_flag()? { Some(bits.take_small(0)?) } else { None };
    let body =
        PackedBody { bearing, spin, damage, reload: bits.take_small(RELOAD_BITS)?, slug: None };
    Some(Doing::Turning(Input { thrust, aim, trigger, ..Input::COAST }, body))
}

/// Two bits for no thrust, four for a key's, and eighteen for any other.
fn put_thrust(bits: &mut impl BitSink, thrust: [i8; 2]) {
    match KEYS.iter().position(|&key| key == thrust) {
        Some(key) => bits.put((key as u32) << 1, 4),
        None if thrust == [0, 0] => bits.put(0b01, 2),
        None => bits.put(u32::from(u16::from_le_bytes(thrust.map(|it| it as u8))) << 2 | 0b11, 18),
    }
}

fn take_thrust(bits: &mut BitReader<'_>) -> Option<[i8; 2]> {
    Some(match bits.take_flag()? {
        false => KEYS[bits.take(3)? as usize],
        true if bits.take_flag()? => [bits.take_byte()? as i8, bits.take_byte()? as i8],
        true => [0, 0],
    })
}

fn take_each(bits: &mut BitReader<'_>, mut widths: [u32; 5]) -> Option<[u32; 5]> {
    for each in &mut widths {
        *each = bits.take(*each)?;
    }
    Some(widths)
}

/// 0, −1, 1, −2 and so on become 0, 1, 2, 3, so that a small number of either sign is narrow.
fn unsigned(number: i32) -> u32 {
    (number << 1 ^ number >> 31) as u32
}

fn signed(number: u32) -> i32 {
    (number >> 1) as i32 ^ -((number & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::{Direction, Hazard};
    use crate::random::Random;
    use crate::time::Tick;

    /// A number of up to `bits` bits, of either sign, whose size is as likely to be small as large.
    fn any(random: &mut Random, bits: u32) -> i32 {
        (random.between(-1.0, 1.0) * libm::exp2(random.between(0.0, f64::from(bits - 1)))) as i32
    }

    fn wild(id: u16, random: &mut Random) -> Sighting {
        let mut motion = || PackedMotion {
            position: [any(random, 24), any(random, 24)],
            velocity: [any(random, 16) as i16, any(random, 16) as i16],
        };
        let (motion, slug) = (motion(), motion());
        let [a, b, c, d, e, f, fuel] = [(); 7].map(|()| any(random, 8) as u8);
        let thrust = if random.chance(0.5) { KEYS[usize::from(a % 8)] } else { [a as i8, b as i8] };
        let (aim, trigger) =
            (random.chance(0.5).then_some(c), random.chance(0.5).then_some(Weapon::Beam));
        let (damage, slug) =
            (random.chance(0.8).then_some(d), random.chance(0.2).then_some((slug, c)));
        let body = PackedBody { bearing: e, spin: f as i8, damage, reload: b, slug };
        let doing = match random.between(0.0, 10.0) as u8 {
            0 => Doing::Home,
            1 => Doing::Wrecked(Tick(any(random, 20).unsigned_abs()), Hazard::Space),
            2..6 => Doing::Gliding(thrust),
            _ => Doing::Turning(Input { thrust, aim, trigger, ..Input::COAST }, body),
        };
        Sighting { id: ShipId(id), motion, fuel, doing }
    }

    #[test]
    fn any_of_a_race_come_back_whole_in_no_more_than_their_sizes() {
        let mut random = Random::new(1);
        for ships in 0..200 {
            let all = Vec::from_iter((0..ships).map(|id| wild(id, &mut random)));
            let sized = all.iter().copied().zip(Sightings::sizes(&all));
            let (some, sizes): (Vec<_>, Vec<_>) = sized.filter(|_| random.chance(0.3)).unzip();
            let (some, most) = (Sightings(some), sizes.iter().sum::<u32>() as usize / 8);
            let bytes = codec::encode(&some);
            assert!(bytes.len() <= most + Sightings::OVERHEAD, "{} for {most}", bytes.len());
            assert_eq!(codec::decode(&bytes), Ok(some));
        }
    }

    #[test]
    fn sightings_come_back_in_any_order() {
        let mixed = Sightings([9, 3, u16::MAX, 3].map(|id| wild(id, &mut Random::new(2))).into());
        assert_eq!(codec::decode(&codec::encode(&mixed)), Ok(mixed));
    }

    #[test]
    fn a_count_that_the_rows_do_not_bear_out_is_refused() {
        let mut bytes =
            codec::encode(&Sightings([1, 2].map(|id| wild(id, &mut Random::new(3))).into()));
        for count in [1, 3] {
            bytes[0] = count;
            assert_eq!(codec::decode::<Sightings>(&bytes), Err(codec::Malformed::Invalid));
        }
    }

    #[test]
    fn every_thrust_that_keys_give_has_a_short_code() {
        for first in Direction::ALL {
            for way in Direction::ALL.map(|second| first.vector() + second.vector()) {
                let mut count = BitCount(0);
                put_thrust(&mut count, Input::thrusting(way).thrust);
                assert!(count.0 <= 4, "{way:?}");
            }
        }
    }
}
