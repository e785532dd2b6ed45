//! A snapshot's sightings, in as few bits as keep all of each.
//!
//! Every row has five numbers: how far its id is past the last row's, its position and its velocity. Each column
//! is as wide as its largest number needs. Then come the fuel and what the ship is doing, in codes that are
//! shortest for what is commonest. A wreck, a ship that is home and one with a slug are rare, and what those are
//! doing follows the rows, in bincode.

use bincode::{Decode, Encode};

use super::bits::{BitReader, BitWriter};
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

/// Some of a race's sightings, packed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Sightings {
    count: u16,
    /// The columns' widths, and then the rows.
    bits: Vec<u8>,
    rare: Vec<Doing>,
}

/// A row for each of a race's ships, without its id. Each is packed once, however many snapshots have it.
pub(super) struct Rows {
    /// The widths of the position's two columns and the velocity's.
    widths: [u32; 4],
    /// Each row begins a word of four of these bytes.
    bytes: Vec<u8>,
    rows: Vec<Row>,
    rare: Vec<Doing>,
}

struct Row {
    first_word: u32,
    width: u16,
    /// Where what the ship is doing is among the rare things, if it is one.
    rare: Option<u16>,
}

impl Rows {
    /// The most bytes that [`Sightings`] take besides their rows.
    pub(super) const OVERHEAD: usize = 11;

    /// `all` are in the order of their ids, from the first.
    pub(super) fn of(all: &[Sighting]) -> Self {
        let columns = all.iter().map(|sighting| sighting.motion.columns());
        let widths = columns
            .fold([0; 4], |bits, row| std::array::from_fn(|it| bits[it] | row[it]))
            .map(width_of);
        let (mut bits, mut rare) = (BitWriter::with_capacity(16 * all.len()), Vec::new());
        let rows = Vec::from_iter(all.iter().map(|sighting| {
            let start = bits.len();
            for (number, width) in sighting.motion.columns().into_iter().zip(widths) {
                bits.put(number, width);
            }
            let doing = sighting.put_rest(&mut bits);
            let row = Row {
                first_word: start / 32,
                width: (bits.len() - start) as u16,
                rare: doing.map(|_| rare.len() as u16),
            };
            rare.extend(doing);
            bits.end_word();
            row
        }));
        Self { widths, bytes: bits.finish(), rows, rare }
    }

    /// The most bits that each ship's sighting takes, whichever others are with it.
    pub(super) fn sizes(&self) -> impl Iterator<Item = u32> {
        let id = width_of(self.rows.len().saturating_sub(1) as u32);
        self.rows.iter().map(move |row| {
            let rare =
                row.rare.map_or(0, |index| codec::encoded_len(&self.rare[usize::from(index)]));
            id + u32::from(row.width) + 8 * rare as u32
        })
    }

    /// The sightings of the ships with these `ids`, which are in order.
    pub(super) fn pack(&self, ids: &[u16]) -> Sightings {
        let gaps =
            ids.iter().scan(0, |last, &id| Some(u32::from(id - std::mem::replace(last, id))));
        let gap_width = width_of(gaps.clone().fold(0, |bits, gap| bits | gap));
        let (mut bits, mut rare) = (BitWriter::with_capacity(16 * ids.len() + 4), Vec::new());
        [gap_width].into_iter().chain(self.widths).for_each(|width| bits.put(width, WIDTH_BITS));
        for (&id, gap) in ids.iter().zip(gaps) {
            let row = &self.rows[usize::from(id)];
            bits.put(gap, gap_width);
            bits.put_words(&self.bytes.as_chunks().0[row.first_word as usize..], row.width.into());
            if let Some(index) = row.rare {
                rare.push(self.rare[usize::from(index)]);
            }
        }
        Sightings { count: ids.len() as u16, bits: bits.finish(), rare }
    }
}

impl Sightings {
    /// The sightings, or `None` if no real server would have packed these bits.
    pub fn unpack(&self) -> Option<Vec<Sighting>> {
        let (mut bits, mut rare) = (BitReader::new(&self.bits), self.rare.iter().copied());
        let widths = take_each(&mut bits, [WIDTH_BITS; 5])?;
        let (mut sightings, mut id) =
            (Vec::with_capacity(self.bits.len().min(self.count.into())), ShipId(0));
        for _ in 0..self.count {
            let [gap, x, y, vx, vy] = take_each(&mut bits, widths)?;
            id = ShipId(id.0.wrapping_add(gap as u16));
            let motion = PackedMotion {
                position: [x, y].map(signed),
                velocity: [vx, vy].map(|it| signed(it) as i16),
            };
            let (fuel, doing) = (bits.take_small(FUEL_BITS)?, take_doing(&mut bits, &mut rare)?);
            sightings.push(Sighting { id, motion, fuel, doing });
        }
        (bits.is_spent() && rare.len() == 0).then_some(sightings)
    }
}

impl PackedMotion {
    fn columns(self) -> [u32; 4] {
        let Self { position: [x, y], velocity: [vx, vy] } = self;
        [x, y, vx.into(), vy.into()].map(unsigned)
    }
}

impl Sighting {
    /// Writes the rest of its row. If what it is doing is rare, that is left out, and given back.
    fn put_rest(&self, bits: &mut BitWriter) -> Option<Doing> {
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
fn put_thrust(bits: &mut BitWriter, thrust: [i8; 2]) {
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

#[inline]
fn take_each(bits: &mut BitReader<'_>, mut widths: [u32; 5]) -> Option<[u32; 5]> {
    for each in &mut widths {
        *each = bits.take(*each)?;
    }
    Some(widths)
}

fn width_of(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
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
            let rows = Rows::of(&all);
            let some = (0..ships).zip(rows.sizes()).filter(|_| random.chance(0.3));
            let (ids, sizes): (Vec<_>, Vec<_>) = some.unzip();
            let (bytes, most) =
                (codec::encode(&rows.pack(&ids)), sizes.iter().sum::<u32>() as usize / 8);
            assert!(bytes.len() <= most + Rows::OVERHEAD, "{} for {most}", bytes.len());
            let expected = Vec::from_iter(ids.iter().map(|&id| all[usize::from(id)]));
            assert_eq!(codec::decode::<Sightings>(&bytes).unwrap().unpack(), Some(expected));
        }
    }

    #[test]
    fn a_count_that_the_rows_do_not_bear_out_is_refused() {
        let two = Rows::of(&[0, 1].map(|id| wild(id, &mut Random::new(3)))).pack(&[0, 1]);
        for count in [1, 3] {
            assert_eq!(Sightings { count, ..two.clone() }.unpack(), None);
        }
    }

    #[test]
    fn every_thrust_that_keys_give_has_a_short_code() {
        for first in Direction::ALL {
            for way in Direction::ALL.map(|second| first.vector() + second.vector()) {
                let mut bits = BitWriter::default();
                put_thrust(&mut bits, Input::thrusting(way).thrust);
                assert!(bits.len() <= 4, "{way:?}");
            }
        }
    }
}
