//! `arcade scores`: rankings in the terminal.

use std::io::{self, Write};

use anyhow::{Result, bail};
use arcade_client::{Credentials, Failure, Headless, Keyring};
use arcade_games::team::team_boards;
use arcade_games::{Column, Contest, Target};
use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{
    BoardId, Day, Period, Refusal, Request, Response, ServerAddress, Table, TableQuery, printable,
};
use arcade_server::{Config, Store};
use unicode_width::UnicodeWidthStr;

use crate::args::Options;
use crate::embedded::{Embedded, LOOPBACK};

const NICKNAME_COLUMN: usize = 1;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// snake, trek, nightmare-MAZE-easy, nightmare-MAZE-hard, snake-term, trek-rescue or
    /// nightmare-descent. A daily's has its date, as in snake-term-2026-12-25. A team's has its
    /// size: trek-fleet-3, nightmare-company-2 [default: all of them]
    board: Option<String>,
    /// Print JSON, as the HTTP API gives it
    #[arg(long)]
    json: bool,
    /// Print CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// all, week or day, in UTC [default: all, or day with --date]
    #[arg(long)]
    period: Option<Period>,
    /// A past day, or a day of a past week, such as 2026-12-25
    #[arg(long)]
    date: Option<Day>,
    /// Rows to print [default: the ranking's top five or ten]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(TABLE_ROWS)))]
    limit: Option<u32>,
    /// Rows to skip
    #[arg(long, default_value_t = 0)]
    offset: u32,
    /// Print the rows around this nickname
    #[arg(long, value_name = "NICKNAME", requires = "board", conflicts_with = "offset")]
    around: Option<String>,
}

pub(crate) async fn run(options: &Options, args: Args) -> Result<()> {
    if args.date.is_some() && args.period == Some(Period::All) {
        bail!("--date needs the period day or week.");
    }
    let tables = match options.home_server()? {
        Some(server) => fetch(server.clone(), options.keyring(&server)?, &args).await?,
        None => {
            let store = Store::open(&options.data_dir()?).await?;
            let embedded = Embedded::start(options, store, LOOPBACK, Config::default()).await?;
            let tables = fetch(embedded.address(), Keyring::default(), &args).await;
            embedded.server.shut_down().await;
            tables?
        }
    };
    if args.csv {
        return Ok(io::stdout().write_all(&arcade_server::tables_as_csv(&tables))?);
    }
    let text = match (args.json, &args.board, &tables[..]) {
        (true, Some(_), [table]) => format!("{:#}\n", table.to_json()),
        (true, ..) => format!("{:#}\n", Table::list_to_json(&tables, Table::to_json)),
        (false, ..) => tables.iter().map(|it| render(it, args.date)).collect::<Vec<_>>().join("\n"),
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

async fn fetch(server: ServerAddress, keyring: Keyring, args: &Args) -> Result<Vec<Table>> {
    let boards: Vec<String> = match &args.board {
        Some(board) => vec![board.trim().to_lowercase()],
        None => arcade_games::boards().map(|board| board.id.to_owned()).collect(),
    };
    // As in the API, the list of all has the teams' tables that have rows, and its CSV has none.
    let optional = team_boards().filter(|_| args.board.is_none() && !args.csv);
    let optional = optional.map(|board| (board.id.to_owned(), true));
    let mut client = Headless::with_keyring(server, Credentials::default(), keyring);
    let mut tables = Vec::new();
    for (board, is_optional) in boards.into_iter().map(|board| (board, false)).chain(optional) {
        let Args { period, date, offset, limit, .. } = *args;
        let period = period.or(date.and(Some(Period::Day))).unwrap_or_default();
        let query = TableQuery { board, period, offset, limit, around: args.around.clone() };
        let request = match date {
            Some(day) => Request::PastTable(query, day),
            None => Request::Table(query),
        };
        match client.ask(request).await {
            // The server is from before there were teams.
            Err(Failure::Refused(Refusal::NotFound(_))) if is_optional => break,
            Ok(Response::Table(table)) if is_optional && table.rows.is_empty() => {}
            Ok(Response::Table(table)) => tables.push(table),
            Ok(_) => bail!("The server answered with something other than a ranking."),
            Err(failure) => return Err(failure.into()),
        }
    }
    client.close().await;
    Ok(tables)
}

fn render(table: &Table, date: Option<Day>) -> String {
    let id = printable(&table.board);
    let title = table.layout().map_or(id.as_str(), |board| board.title);
    let span = match (BoardId::find(&table.board).and_then(|id| id.daily), date) {
        (Some(day), _) => format!("daily of {day}"),
        (None, Some(day)) if table.period == Period::Week => format!("week of {}", day.monday()),
        (None, Some(day)) => day.to_string(),
        (None, None) => table.period.title().to_lowercase(),
    };
    let heading = format!("{title} ({id}), {span}\n");
    if table.rows.is_empty() {
        let targets = table.layout().map(|board| Contest(board.id).targets()).unwrap_or_default();
        let target =
            |it: &Target| format!("  The game's {} medal: {}\n", it.medal.name(), it.words);
        return heading + "  No runs yet.\n" + &targets.iter().map(target).collect::<String>();
    }
    let columns = table.layout().map_or(&[Column::Score, Column::Time][..], |board| board.columns);
    let who = if table.is_for_teams() { "team" } else { "nickname" };
    let names = ["#", who].into_iter().chain(columns.iter().map(|column| column.heading()));
    let mut lines: Vec<Vec<String>> =
        vec![names.chain(["date", "id"]).map(str::to_uppercase).collect()];
    lines.extend(table.rows.iter().map(|row| {
        let figures = columns.iter().map(|column| column.cell(&row.record));
        let cells = [row.rank.to_string(), printable(&row.nickname)].into_iter().chain(figures);
        cells.chain([row.finished.date(), row.score_id().to_string()]).collect()
    }));
    let pad = |(index, cell): (usize, &String)| {
        let widest = lines.iter().map(|line| line[index].width()).max().unwrap_or_default();
        let gap = " ".repeat(widest - cell.width());
        if index == NICKNAME_COLUMN { format!("  {cell}{gap}") } else { format!("  {gap}{cell}") }
    };
    let body = lines.iter().map(|line| line.iter().enumerate().map(pad).collect::<String>() + "\n");
    heading + &body.collect::<String>()
}
