//! The result of a co-op run: the team's score and rank, and what each player did.

use std::rc::Rc;

use arcade_games::team::{Deeds, team_board};
use arcade_games::{Column, SeatId};
use arcade_protocol::{MatchResult, RunRank};

use crate::draw::{DIM, EDGE, Rect, Role, Style, TEXT};
use crate::session::Play;
use crate::ui::widgets::{dialog, figure, status};
use crate::ui::{Multiplayer, Query, Server, Tag, Ui, requests, seat_color};

const WIDTH: i32 = 480;
const FIGURES_HEIGHT: i32 = 62;
const NEWS_HEIGHT: i32 = 20;
const COLUMN: i32 = 58;

pub(super) struct TeamResult {
    is_ranked: bool,
    is_out_of_lives: bool,
    rank: Query<RunRank>,
    /// By seat, as the run ended.
    deeds: Vec<Deeds>,
}

impl TeamResult {
    /// `None` unless the game is a team's.
    pub(super) fn of(play: &Play, result: &MatchResult, server: &Rc<Server>) -> Option<Self> {
        let team = play.confirmed().1.team()?;
        let deeds = team.members.iter().map(|member| member.deeds).collect();
        let board = team_board(play.setup().rules().0, result.placings.ranking().len());
        let has_played = play.seat_ids().iter().any(|&seat| result.placings.has(seat));
        let is_ranked = play.state().ranked;
        let asked = board.filter(|_| is_ranked && has_played);
        let rank =
            asked.map(|it| server.ask(requests::team_rank(it.id.into()))).unwrap_or_default();
        Some(Self { is_ranked, is_out_of_lives: team.lives == 0, rank, deeds })
    }

    /// Whether the run is the best that this team has had.
    pub(super) fn is_best(&self) -> bool {
        self.rank.answer().is_some_and(|rank| rank.is_best)
    }

    fn news(&self, size: usize) -> String {
        match self.rank.answer() {
            _ if !self.is_ranked => "Not ranked: a computer was in the team.".into(),
            Some(RunRank { rank, is_best: true, .. }) => {
                format!("Your team's best! Rank {rank} among teams of {size}.")
            }
            Some(_) => "Your team has done better before.".into(),
            None => format!("It counts for the ranking of teams of {size}."),
        }
    }

    /// Draws the dialog, and gives the area for its menu.
    pub(super) fn draw(
        &self,
        ui: &mut Ui,
        (result, tags): (&MatchResult, &[Tag]),
        multiplayer: &Multiplayer,
        menu_height: i32,
    ) -> Rect {
        let (seats, hues) = (result.placings.ranking(), ui.hues());
        let row_height = if seats.len() > 5 { 16 } else { 26 };
        let height = FIGURES_HEIGHT + row_height * seats.len() as i32 + NEWS_HEIGHT;
        let area = dialog(
            ui,
            if self.is_out_of_lives { "OUT OF LIVES" } else { "TEAM RESULT" },
            hues.gold,
            WIDTH,
            height + menu_height,
        );
        let columns = [Column::Score, Column::Extra(multiplayer.stage), Column::Time];
        for (place, column) in (-1..).zip(columns) {
            let at = (area.middle() + 160 * place, area.y + 2);
            figure(&mut ui.canvas, at, column.heading(), &column.cell(&result.record), 3);
        }
        status(
            ui,
            area.below(height - 15),
            &self.news(seats.len()),
            Style::small(hues.gold).centred(),
        );
        let (canvas, list) = (&mut ui.canvas, area.below(FIGURES_HEIGHT));
        let headings = || multiplayer.deeds.iter().copied().chain(["DOWN"]);
        let right = |column: i32| list.right() - 6 - (4 - column) * COLUMN;
        for (column, heading) in (0..).zip(headings()) {
            canvas.text(
                right(column),
                list.y - 12,
                heading,
                Style::small(DIM).right().decoration(),
            );
        }
        let counts = |seat: SeatId| {
            let Deeds { kills, finds, rescues, assists, downs, .. } = self.deeds[seat.index()];
            [kills, finds, rescues, assists, downs]
        };
        for (index, &seat) in (0..).zip(&seats) {
            let Some(tag) = tags.get(seat.index()) else { continue };
            let row = Rect { h: row_height - 1, ..list.below(index * row_height) };
            let y = row.y + (row.h - 14) / 2;
            if tag.keys.is_some() {
                canvas.pill(row, EDGE);
            }
            canvas.within(row, |canvas| {
                canvas.decoration(|canvas| {
                    (multiplayer.portrait)(canvas, (row.x + 15, y + 18), seat, 1)
                })
            });
            canvas.block(Role::Text, |canvas| {
                let style = Style::name(seat_color(seat, &hues)).at_most(right(0) - row.x - 74);
                canvas.text(row.x + 32, y, &tag.full_name(), style);
                let mut words = Vec::new();
                for (column, (heading, count)) in (0..).zip(headings().zip(counts(seat))) {
                    // Gold marks who did the most of each good thing.
                    let is_most = seats.iter().all(|&it| counts(it)[column as usize] <= count);
                    let color = if is_most && count > 0 && column < 4 { hues.gold } else { TEXT };
                    canvas.text(
                        right(column),
                        y,
                        &count.to_string(),
                        Style::medium(color).right().decoration(),
                    );
                    words.push(format!("{} {count}", heading.to_lowercase()));
                }
                canvas.content.describe((0, row.bottom()), &words.join(" · "));
            });
        }
        area.below(height)
    }
}
