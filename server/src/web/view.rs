//! From a URL's query to the tables that it asks for.

use arcade_protocol::{Day, Period, Table, TableQuery};

use super::Context;
use super::error::HttpError;
use super::parameters::Parameters;

/// The same rows of one board, or of every board.
#[derive(Default)]
pub(super) struct View {
    pub(super) board: Option<String>,
    /// Its own `board` is left empty.
    pub(super) rows: TableQuery,
    /// A day of the period, if that is not the current one.
    pub(super) date: Option<Day>,
}

impl View {
    pub(super) fn read(
        board: Option<String>,
        parameters: &mut Parameters,
    ) -> Result<Self, HttpError> {
        let (period, (limit, offset)) = (parameters.parsed("period")?, parameters.page(u32::MAX)?);
        let (around, date) = (parameters.take("around")?, parameters.parsed("date")?);
        if around.is_some() && offset.is_some() {
            return Err(HttpError::bad_request("Give around or offset, not both."));
        }
        if around.is_some() && board.is_none() {
            return Err(HttpError::bad_request("around needs one board. Name the board."));
        }
        if date.is_some() && period == Some(Period::All) {
            return Err(HttpError::bad_request("date needs the period day or week."));
        }
        let period = period.or(date.and(Some(Period::Day))).unwrap_or_default();
        let offset = offset.unwrap_or_default();
        let rows = TableQuery { period, offset, limit, around, board: String::new() };
        Ok(Self { board, rows, date })
    }

    pub(super) async fn tables(&self, cx: &Context) -> Result<Vec<Table>, HttpError> {
        let boards = match &self.board {
            Some(board) => vec![board.clone()],
            None => arcade_games::boards().map(|board| board.id.to_owned()).collect(),
        };
        self.tables_of(boards, cx).await
    }

    /// The same. A view of every board also gets those of teams that have rows here.
    pub(super) async fn tables_with_teams(&self, cx: &Context) -> Result<Vec<Table>, HttpError> {
        let mut tables = self.tables(cx).await?;
        if self.board.is_none() {
            let in_use = cx.reader().await.team_boards_in_use().await?;
            let of_teams = self.tables_of(in_use, cx).await?;
            tables.extend(of_teams.into_iter().filter(|table| !table.rows.is_empty()));
        }
        Ok(tables)
    }

    pub(super) async fn tables_of(
        &self,
        boards: Vec<String>,
        cx: &Context,
    ) -> Result<Vec<Table>, HttpError> {
        let mut tables = Vec::new();
        for board in boards {
            let (query, reader) = (TableQuery { board, ..self.rows.clone() }, cx.reader().await);
            tables.push(reader.table(&query, self.date, None, cx.now()).await?);
        }
        Ok(tables)
    }
}
