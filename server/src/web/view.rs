//! From a URL's query to the tables that it asks for.

use std::ops::RangeInclusive;

use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{Table, TableQuery, Timestamp};
use arcade_rooms::Peer;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;

use super::error::HttpError;
use crate::Server;

/// The parameters of a query that have not been read yet.
pub(super) struct Parameters(Vec<(String, String)>);

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, HttpError> {
        Ok(Self(Query::try_from_uri(&parts.uri)?.0))
    }
}

impl Parameters {
    pub(super) fn take(&mut self, name: &str) -> Result<Option<String>, HttpError> {
        let mut found = self.0.extract_if(.., |(key, _)| key == name).map(|(_, value)| value);
        match (found.next(), found.next()) {
            (value, None) => Ok(value),
            _ => Err(HttpError::bad_request(format!("{name} is given more than once."))),
        }
    }

    /// Refuses what is left, since a misspelt name would otherwise give the wrong rows in silence.
    pub(super) fn finish(self) -> Result<(), HttpError> {
        self.0.first().map_or(Ok(()), |(name, _)| {
            Err(HttpError::bad_request(format!(
                "There is no parameter \"{name}\". Use period, limit, offset or around."
            )))
        })
    }

    fn number(&mut self, name: &str, range: RangeInclusive<u32>) -> Result<Option<u32>, HttpError> {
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
}

/// The same rows of one board, or of every board.
#[derive(Default)]
pub(super) struct View {
    pub(super) board: Option<String>,
    /// Its own `board` is left empty.
    pub(super) rows: TableQuery,
}

impl View {
    pub(super) fn read(
        board: Option<String>,
        parameters: &mut Parameters,
    ) -> Result<Self, HttpError> {
        let period = parameters.take("period")?.map(|text| text.parse()).transpose();
        let period = period.map_err(|why| HttpError::bad_request(format!("{why}.")))?;
        let limit = parameters.number("limit", 1..=TABLE_ROWS)?;
        let offset = parameters.number("offset", 0..=u32::MAX)?;
        let around = parameters.take("around")?;
        if around.is_some() && offset.is_some() {
            return Err(HttpError::bad_request("Give around or offset, not both."));
        }
        if around.is_some() && board.is_none() {
            return Err(HttpError::bad_request("around needs one board. Name the board."));
        }
        let (period, offset) = (period.unwrap_or_default(), offset.unwrap_or_default());
        Ok(Self { board, rows: TableQuery { period, offset, limit, around, board: String::new() } })
    }

    pub(super) async fn tables(
        &self,
        server: &Server,
        peer: Peer,
    ) -> Result<Vec<Table>, HttpError> {
        let boards = match &self.board {
            Some(board) => vec![board.clone()],
            None => arcade_games::boards().map(|board| board.id.to_owned()).collect(),
        };
        let (now, mut tables) = (Timestamp::now(), Vec::new());
        for board in boards {
            let query = TableQuery { board, ..self.rows.clone() };
            tables.push(server.engine.store.reader(peer).await.table(&query, None, now).await?);
        }
        Ok(tables)
    }
}
