//! How races are stored, kept apart from the live types so that those are free to change.
//!
//! [`layout`] has a frozen twin of every type that a replay holds, with exactly the fields that it
//! had in format 1. A field added since then is stored beside those, as a tagged section that is
//! left out while the field has its default. Old files therefore read as they always did, and
//! anything that format 1 could express keeps its bytes, and so its hashes.
//!
//! # Adding to a stored type
//!
//! The compiler stops in [`layout`], at the twin of the type that you changed.
//!
//! - **A field** gets a line under `added`, with a new tag and the value that older files mean by
//!   not having it: `added { "body.spin" => spin: f64 = 0.0 }`. If its type is new too, give that
//!   a twin. Reading and writing follow from that line.
//! - **A variant** goes at the end of its enum's twin.
//!
//! An older version that meets either one says that the file was made by a newer version.

pub(crate) mod layout;
mod sections;

use std::sync::Arc;

use bincode::{Decode, Encode};
pub(crate) use sections::{Section, SectionReader, SectionWriter};

use crate::codec::{self, Malformed};

/// The stored twin of a live type.
pub(crate) trait Frozen: Encode + Decode<()> {
    type Live;

    /// The fields that format 1 had. Later ones go to `sections`.
    fn freeze(live: &Self::Live, sections: &mut SectionWriter) -> Self;

    /// The live value, with its later fields taken from `sections`.
    fn thaw(self, sections: &mut SectionReader) -> Result<Self::Live, Malformed>;
}

/// The bytes that `live` had in format 1. They never change, whatever is added to its type.
pub(crate) fn format_1_bytes<F: Frozen>(live: &F::Live) -> Vec<u8> {
    codec::encode(&F::freeze(live, &mut SectionWriter::default()))
}

/// The same bytes, followed by any later fields that aren't at their defaults.
pub(crate) fn all_bytes<F: Frozen>(live: &F::Live) -> Vec<u8> {
    let mut sections = SectionWriter::default();
    let mut bytes = codec::encode(&F::freeze(live, &mut sections));
    bytes.extend(sections.finish().iter().flat_map(codec::encode));
    bytes
}

/// Declares the twin of a struct. It names every live field, so that none can be forgotten.
macro_rules! frozen_struct {
    (
        $name:ident = $live:path { $($field:ident: $type:ty),* $(,)? }
        $(added { $($tag:literal => $later:ident: $later_type:ty = $default:expr),* $(,)? })?
    ) => {
        #[derive(bincode::Encode, bincode::Decode)]
        pub(crate) struct $name { $($field: $type),* }

        impl Frozen for $name {
            type Live = $live;

            fn freeze(live: &Self::Live, sections: &mut SectionWriter) -> Self {
                let Self::Live { $($field,)* $($($later,)*)? } = live;
                let frozen = Self { $($field: Frozen::freeze($field, sections)),* };
                $($(sections.put::<$later_type>($tag, $later, &$default);)*)?
                frozen
            }

            fn thaw(self, sections: &mut SectionReader) -> Result<Self::Live, Malformed> {
                $(let $field = self.$field.thaw(sections)?;)*
                $($(let $later = sections.take::<$later_type>($tag)?.unwrap_or($default);)*)?
                Ok(Self::Live { $($field,)* $($($later,)*)? })
            }
        }
    };
}

/// Declares the twin of an enum. A variant is stored as its position in this list.
macro_rules! frozen_enum {
    ($name:ident = $live:path { $(
        $variant:ident $(
            { $($field:ident: $type:ty),* }
            $(added { $tag:literal => $later:ident: $later_type:ty = $default:expr })?
        )?
    ),* $(,)? }) => {
        #[derive(bincode::Encode, bincode::Decode)]
        pub(crate) enum $name { $($variant $(($($type),*))?),* }

        impl Frozen for $name {
            type Live = $live;

            fn freeze(live: &Self::Live, _sections: &mut SectionWriter) -> Self {
                match live {
                    $(Self::Live::$variant $({ $($field,)* $($later)? })? => {
                        $($(_sections.put::<$later_type>($tag, $later, &$default);)?)?
                        Self::$variant $(($(Frozen::freeze($field, _sections)),*))?
                    })*
                }
            }

            fn thaw(self, _sections: &mut SectionReader) -> Result<Self::Live, Malformed> {
                Ok(match self {
                    $(Self::$variant $(($($field),*))? => {
                        Self::Live::$variant $({
                            $($field: $field.thaw(_sections)?,)*
                            $($later: _sections.take::<$later_type>($tag)?.unwrap_or($default))?
                        })?
                    })*
                })
            }
        }
    };
}

use {frozen_enum, frozen_struct};

/// Plain values are their own twins.
macro_rules! frozen_as_they_are {
    ($($type:ty),*) => {$(
        impl Frozen for $type {
            type Live = Self;

            fn freeze(live: &Self, _: &mut SectionWriter) -> Self {
                live.to_owned()
            }

            fn thaw(self, _: &mut SectionReader) -> Result<Self, Malformed> {
                Ok(self)
            }
        }
    )*};
}

frozen_as_they_are!(bool, u8, u16, u32, u64, f64, String, [u8; 3], [u8; 4], [u32; 3]);

impl<F: Frozen> Frozen for Option<F> {
    type Live = Option<F::Live>;

    fn freeze(live: &Self::Live, sections: &mut SectionWriter) -> Self {
        live.as_ref().map(|live| F::freeze(live, sections))
    }

    fn thaw(self, sections: &mut SectionReader) -> Result<Self::Live, Malformed> {
        self.map(|frozen| frozen.thaw(sections)).transpose()
    }
}

impl<F: Frozen> Frozen for Vec<F> {
    type Live = Vec<F::Live>;

    fn freeze(live: &Self::Live, sections: &mut SectionWriter) -> Self {
        live.iter().map(|live| F::freeze(live, sections)).collect()
    }

    fn thaw(self, sections: &mut SectionReader) -> Result<Self::Live, Malformed> {
        self.into_iter().map(|frozen| frozen.thaw(sections)).collect()
    }
}

impl<F: Frozen + 'static> Frozen for Box<[F]> {
    type Live = Arc<[F::Live]>;

    fn freeze(live: &Self::Live, sections: &mut SectionWriter) -> Self {
        live.iter().map(|live| F::freeze(live, sections)).collect()
    }

    fn thaw(self, sections: &mut SectionReader) -> Result<Self::Live, Malformed> {
        self.into_vec().thaw(sections).map(Arc::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One type, as two versions of the game have it.
    #[derive(Debug, PartialEq)]
    pub(crate) struct Before {
        mass: f64,
    }

    #[derive(Debug, PartialEq)]
    pub(crate) struct After {
        mass: f64,
        spin: f64,
    }

    frozen_struct! { OldTwin = Before { mass: f64 } }
    frozen_struct! { NewTwin = After { mass: f64 } added { "body.spin" => spin: f64 = 0.0 } }

    /// What a version with twin `R` reads from one with twin `W`, and the sections that it leaves.
    fn pass<W: Frozen, R: Frozen>(live: &W::Live) -> (R::Live, Result<(), Malformed>) {
        let mut writer = SectionWriter::default();
        let bytes = codec::encode(&W::freeze(live, &mut writer));
        let mut reader = SectionReader::new(writer.finish(), Default::default()).unwrap();
        (codec::decode::<R>(&bytes).unwrap().thaw(&mut reader).unwrap(), reader.finish())
    }

    fn bodies(spins: &[f64]) -> Vec<After> {
        spins.iter().map(|&spin| After { mass: 5.0, spin }).collect()
    }

    #[test]
    fn an_added_field_comes_back_on_the_items_that_had_it() {
        let spinning = bodies(&[0.0, 0.9, 0.0, -0.5]);
        assert_eq!(pass::<Vec<NewTwin>, Vec<NewTwin>>(&spinning), (spinning, Ok(())));
    }

    #[test]
    fn old_and_new_versions_agree_until_the_added_field_is_used() {
        let old = vec![Before { mass: 5.0 }];
        assert_eq!(pass::<Vec<OldTwin>, Vec<NewTwin>>(&old), (bodies(&[0.0]), Ok(())));
        assert_eq!(pass::<Vec<NewTwin>, Vec<OldTwin>>(&bodies(&[0.0])).1, Ok(()));
        assert_eq!(pass::<Vec<NewTwin>, Vec<OldTwin>>(&bodies(&[0.9])).1, Err(Malformed::Unknown));
    }

    #[test]
    fn an_added_field_changes_a_hash_only_where_it_is_used_and_wanted() {
        let released = [&[1][..], &5f64.to_le_bytes()].concat();
        assert_eq!(all_bytes::<Vec<NewTwin>>(&bodies(&[0.0])), released);
        assert_ne!(all_bytes::<Vec<NewTwin>>(&bodies(&[0.9])), released);
        assert_eq!(format_1_bytes::<Vec<NewTwin>>(&bodies(&[0.9])), released);
    }
}
