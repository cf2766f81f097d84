//! A URL's query.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use arcade_protocol::limits::TABLE_ROWS;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;

use super::error::HttpError;

pub(super) struct Parameters {
    unread: Vec<(String, String)>,
    /// The names that have been asked for.
    known: Vec<&'static str>,
}

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, HttpError> {
        let query = Query::try_from_uri(&parts.uri).map_err(HttpError::bad_request)?;
        Ok(Self { unread: query.0, known: Vec::new() })
    }
}

impl Parameters {
    pub(super) fn take(&mut self, name: &'static str) -> Result<Option<String>, HttpError> {
        self.known.push(name);
        let mut found = self.unread.extract_if(.., |(key, _)| key == name).map(|(_, value)| value);
        match (found.next(), found.next()) {
            (value, None) => Ok(value),
            _ => Err(HttpError::bad_request(format!("{name} is given more than once."))),
        }
    }

    /// Refuses what is left, since a misspelt name would otherwise give the wrong rows in silence.
    pub(super) fn finish(self) -> Result<(), HttpError> {
        let Some((name, _)) = self.unread.first() else { return Ok(()) };
        let advice = match self.known.split_last() {
            None => "This route takes none".into(),
            Some((only, [])) => format!("Use {only}"),
            Some((last, others)) => format!("Use {} or {last}", others.join(", ")),
        };
        Err(HttpError::bad_request(format!("There is no parameter \"{name}\". {advice}.")))
    }

    /// A value whose type says in words what is wrong with it.
    pub(super) fn parsed<T>(&mut self, name: &'static str) -> Result<Option<T>, HttpError>
    where
        T: FromStr<Err: Display>,
    {
        let value = self.take(name)?.map(|text| text.parse()).transpose();
        value.map_err(|why| HttpError::bad_request(format!("{why}.")))
    }

    pub(super) fn number<T>(
        &mut self,
        name: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, HttpError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let read = |text: String| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let (least, most) = (range.start(), range.end());
                HttpError::bad_request(format!(
                    "{name} is a whole number from {least} to {most}, and \"{text}\" is not."
                ))
            })
        };
        self.take(name)?.map(read).transpose()
    }

    /// `limit`, and `offset` up to `deepest`.
    pub(super) fn page(&mut self, deepest: u32) -> Result<(Option<u32>, Option<u32>), HttpError> {
        Ok((self.number("limit", 1..=TABLE_ROWS)?, self.number("offset", 0..=deepest)?))
    }

    /// Whether `name` has the second of its two values, where the first is the default.
    pub(super) fn is_second(
        &mut self,
        name: &'static str,
        values: [&str; 2],
    ) -> Result<bool, HttpError> {
        let ([first, second], Some(text)) = (values, self.take(name)?) else { return Ok(false) };
        let found = values.iter().position(|value| value.eq_ignore_ascii_case(&text));
        let why = format!("{name} is {first} or {second}, and \"{text}\" is neither.");
        found.map(|index| index == 1).ok_or_else(|| HttpError::bad_request(why))
    }

    pub(super) fn wants_csv(&mut self) -> Result<bool, HttpError> {
        self.is_second("format", ["json", "csv"])
    }
}
