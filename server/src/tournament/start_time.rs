//! The date and time before which a stage doesn't start.

use std::fmt;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use time::{Date, OffsetDateTime, Time, UtcOffset};
use toml::value::{Datetime, Offset};

/// A moment, to the second, in the time zone that the organiser wrote it in. It is stored and
/// published as RFC 3339.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct StartTime(OffsetDateTime);

impl StartTime {
    /// How long there is to go when the system's clock says `date`, unless the time has come.
    pub(crate) fn after(self, date: SystemTime) -> Option<Duration> {
        let since_1970 = Duration::from_secs(self.0.unix_timestamp().try_into().ok()?);
        let so_far = date.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        since_1970.checked_sub(so_far).filter(|left| !left.is_zero())
    }

    /// Whether this is an earlier moment than `other`, whatever their time zones.
    pub(crate) fn is_before(self, other: Self) -> bool {
        self.0 < other.0
    }

    /// Such as `2027-03-06T19:00:00+01:00`.
    pub(crate) fn rfc3339(self) -> String {
        let (hour, minute, second) = self.0.to_hms();
        let zone = Offset::Custom { minutes: self.0.offset().whole_minutes() };
        format!("{}T{hour:02}:{minute:02}:{second:02}{zone}", self.0.date())
    }
}

impl TryFrom<String> for StartTime {
    type Error = String;

    /// Reads a date and time as TOML writes them. One without a time zone would mean different
    /// moments on the organiser's laptop and on a rented server, so it is refused.
    fn try_from(text: String) -> Result<Self, String> {
        let malformed = || "write a date, a time and a time zone, as in 2027-03-06T19:00:00+01:00";
        let Ok(Datetime { date: Some(date), time: Some(time), offset }) = text.trim().parse()
        else {
            return Err(malformed().to_owned());
        };
        let minutes_east = match offset {
            Some(Offset::Z) => 0,
            Some(Offset::Custom { minutes }) => i32::from(minutes),
            None => {
                let written = text.trim();
                return Err(format!(
                    "{written} has no time zone: add its hours from UTC, as in {written}+01:00"
                ));
            }
        };
        let moment = || -> Result<_, time::error::ComponentRange> {
            Ok(OffsetDateTime::new_in_offset(
                Date::from_calendar_date(date.year.into(), date.month.try_into()?, date.day)?,
                Time::from_hms(time.hour, time.minute, time.second.unwrap_or(0))?,
                UtcOffset::from_whole_seconds(minutes_east * 60)?,
            ))
        };
        moment().map(Self).map_err(|_| malformed().to_owned())
    }
}

impl From<StartTime> for String {
    fn from(time: StartTime) -> Self {
        time.rfc3339()
    }
}

/// Such as "19:00 UTC+1 on Saturday 6 March".
impl fmt::Display for StartTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, zone) = (self.0, self.0.offset());
        write!(f, "{:02}:{:02} UTC", at.hour(), at.minute())?;
        let sign = if zone.is_negative() { '-' } else { '+' };
        match (zone.whole_hours().abs(), zone.minutes_past_hour().abs()) {
            (0, 0) => {}
            (hours, 0) => write!(f, "{sign}{hours}")?,
            (hours, minutes) => write!(f, "{sign}{hours}:{minutes:02}")?,
        }
        write!(f, " on {} {} {}", at.weekday(), at.day(), at.month())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<StartTime, String> {
        text.to_owned().try_into()
    }

    #[test]
    fn one_moment_is_the_same_in_every_time_zone_and_is_shown_in_its_own() {
        // `date -ud 2027-03-06T18:00Z +%s`, less a minute.
        let a_minute_before = SystemTime::UNIX_EPOCH + Duration::from_secs(1_804_356_000 - 60);
        for (written, shown) in [
            ("2027-03-06T19:00:00+01:00", "19:00 UTC+1 on Saturday 6 March"),
            ("2027-03-06 18:00Z", "18:00 UTC on Saturday 6 March"),
            ("2027-03-06T14:30:00-03:30", "14:30 UTC-3:30 on Saturday 6 March"),
            ("2027-03-07T07:00:00.000+13:00", "07:00 UTC+13 on Sunday 7 March"),
        ] {
            let time = read(written).unwrap();
            assert_eq!(time.after(a_minute_before), Some(Duration::from_secs(60)));
            assert_eq!(time.after(a_minute_before + Duration::from_secs(60)), None);
            assert_eq!(read(&time.rfc3339()).unwrap().to_string(), shown);
        }
    }

    #[test]
    fn a_time_that_names_no_one_moment_is_refused() {
        assert!(read("2027-03-06T19:00:00").unwrap_err().contains("has no time zone"));
        for text in ["2027-03-06", "19:00:00", "06/03/2027 19:00", "2027-02-30T19:00:00Z"] {
            assert!(read(text).unwrap_err().contains("a date, a time and a time zone"), "{text}");
        }
    }
}
