//! Tables, ladders and matches as CSV for a spreadsheet.

use std::collections::BTreeSet;

use arcade_protocol::{PastMatch, Standing, Table};

/// Without it Excel reads the file in the system's old encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A player's text. An apostrophe goes before what a spreadsheet would take for a formula, or would
/// turn into a number, a date or a truth value. In many countries it starts a cell at a semicolon.
fn text(typed: &str) -> String {
    typed.split(';').map(cell).collect::<Vec<_>>().join(";")
}

fn cell(typed: &str) -> String {
    let is_formula =
        typed.trim_start_matches([' ', '"']).starts_with(|c| "=+-@＝＋－＠\t\r".contains(c));
    let is_in_number = |c: char| c.is_numeric() || " .,:/-+%$€£()eE".contains(c);
    let is_number = typed.contains(char::is_numeric) && typed.chars().all(is_in_number);
    let is_truth = ["true", "false"].iter().any(|word| typed.eq_ignore_ascii_case(word));
    format!("{}{typed}", if is_formula || is_number || is_truth { "'" } else { "" })
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn write<'a>(
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item = Vec<String>>,
) -> Vec<u8> {
    let mut builder = csv::WriterBuilder::new();
    let mut sheet =
        builder.terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    for row in std::iter::once(headings.into_iter().map(Into::into).collect()).chain(rows) {
        sheet.write_record(row).expect("the rows are equally long, and memory takes them");
    }
    sheet.into_inner().expect("memory takes the rest")
}

/// The rows of `tables` as one sheet, with a column for each of their games' own figures.
pub fn tables_as_csv(tables: &[Table]) -> Vec<u8> {
    let rows = tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row)));
    let extras: BTreeSet<&str> =
        rows.clone().flat_map(|(_, row)| row.record.extras.keys()).map(String::as_str).collect();
    let titles: Vec<String> = extras.iter().map(|name| text(name)).collect();
    let headings = ["board", "period", "rank", "nickname", "score", "time_ms", "date", "id"];
    let cells = rows.map(|(table, row)| {
        let mut cells = vec![
            text(&table.board),
            table.period.name().into(),
            row.rank.to_string(),
            text(&row.nickname),
            row.record.score.to_string(),
            row.record.time_ms.to_string(),
            row.finished.to_string(),
            row.score_id().to_string(),
        ];
        cells.extend(extras.iter().map(|&name| optional(row.record.extras.get(name))));
        cells
    });
    write(headings.into_iter().chain(titles.iter().map(String::as_str)), cells)
}

pub(super) fn ladder_as_csv(standings: &[Standing]) -> Vec<u8> {
    let cells = |it: &Standing| {
        let (points, deviation) = (it.rating.points.to_string(), it.rating.deviation.to_string());
        vec![optional(it.rank), text(&it.nickname), points, deviation, it.games.to_string()]
    };
    write(["rank", "nickname", "rating", "deviation", "games"], standings.iter().map(cells))
}

/// A row for each player of each match. If a team's run is among them, its result has two more columns.
pub(super) fn matches_as_csv(matches: &[PastMatch]) -> Vec<u8> {
    let has_team = matches.iter().any(|played| played.team.is_some());
    let rows = matches.iter().flat_map(|played| {
        played.players.iter().map(move |player| {
            let mut cells = vec![
                played.id.0.to_string(),
                text(&played.game),
                played.finished.to_string(),
                played.time_ms.to_string(),
                optional(serde_json::json!(played.cause).as_str()),
                player.place.to_string(),
                optional(player.name.as_deref().map(text)),
                player.bot.to_string(),
                optional(player.rating.map(|(points, _)| points)),
                optional(player.rating.map(|(_, change)| change)),
            ];
            if has_team {
                let team = played.team.as_ref();
                cells.push(optional(team.and_then(|team| team.board.as_deref()).map(text)));
                cells.push(optional(team.map(|team| team.record.score)));
            }
            cells
        })
    });
    let headings = "id game date time_ms cause place nickname bot rating change".split(' ');
    write(headings.chain(["board", "score"].into_iter().filter(|_| has_team)), rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_is_marked_as_text() {
        for typed in ["=1+1", "+x", "-x", "@x", "＝1", "007", "1e5", "1/2", "(5)", "True"] {
            assert_eq!(text(typed), format!("'{typed}"));
        }
        for typed in ["Ada", "a=1", "R2D2", "2fast", "e", "가 나", "<b>", "\"q\""] {
            assert_eq!(text(typed), typed);
        }
        assert_eq!(text("a;=1+1; \"@x;b"), "a;'=1+1;' \"@x;b");
    }
}
