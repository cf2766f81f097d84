//! The result of a match of several seats: each player's place, and their wins so far.

use arcade_games::SeatId;
use arcade_protocol::v2::{Cause, MatchResult};

use crate::draw::{Color, DIM, Hues, Rect, Style, TEXT};
use crate::session::Play;
use crate::ui::widgets::dialog;
use crate::ui::{Tag, Ui, seat_color};

const WIDTH: i32 = 430;
const NEWS_HEIGHT: i32 = 34;

fn own_seat(tags: &[Tag]) -> Option<SeatId> {
    SeatId::new(tags.iter().position(|tag| tag.is_you)?)
}

/// The place of the one player at this keyboard.
pub(super) fn own_place(result: &MatchResult, tags: &[Tag]) -> Option<u8> {
    own_seat(tags).map(|seat| result.placings.of(seat))
}

/// Whether too few are left for another round.
pub(super) fn is_deserted(play: &Play) -> bool {
    play.closed().is_some() || play.state().players.iter().filter(|p| !p.left).count() < 2
}

/// Draws the dialog, and gives the area for its menu.
pub(super) fn draw(
    ui: &mut Ui,
    play: &Play,
    result: &MatchResult,
    tags: &[Tag],
    menu_height: i32,
) -> Rect {
    let (hues, is_duel) = (ui.hues(), tags.len() <= 2);
    let row_height = if is_duel { 26 } else { 20 };
    let height = row_height * tags.len() as i32 + NEWS_HEIGHT;
    let (heading, accent) = heading(result, tags, &hues);
    let area = dialog(ui, &heading, accent, WIDTH, height + menu_height);
    let mut rows: Vec<_> = SeatId::all().zip(tags).collect();
    // A duel's two rows stay in place from one round to the next.
    rows.sort_by_key(|(seat, _)| if is_duel { 0 } else { result.placings.of(*seat) });
    let canvas = &mut ui.canvas;
    for (index, (seat, tag)) in (0..).zip(rows) {
        let (y, color) = (area.y + 4 + row_height * index, seat_color(seat, &hues));
        if result.placings.winner() == Some(seat) {
            canvas.text(area.x + 8, y, "★", Style::medium(hues.gold));
        } else if !is_duel {
            canvas.text(area.x + 10, y, &result.placings.of(seat).to_string(), Style::medium(DIM));
        }
        let width = canvas.text(area.x + 28, y, &tag.name, Style::name(color).at_most(290));
        let you = if tag.is_you { "(you)" } else { "" };
        canvas.text(area.x + 34 + width, y + 5, you, Style::small(DIM));
        let wins = result.wins.get(seat.index()).copied().unwrap_or(0);
        canvas.text(area.right() - 30, y, &wins.to_string(), Style::heading(TEXT, 2).right());
        let unit = if wins == 1 { "win" } else { "wins" };
        canvas.text(area.right() - 26, y + 7, unit, Style::small(DIM));
    }
    let (y, news) = (area.y + height - 24, news(play, result));
    canvas.text(area.middle(), y, news, Style::small(hues.gold).centred());
    area.below(height)
}

fn heading(result: &MatchResult, tags: &[Tag], hues: &Hues) -> (String, Color) {
    match (own_place(result, tags), result.placings.winner()) {
        (Some(1), Some(_)) => ("YOU WIN".into(), hues.gold),
        (Some(2..), _) if tags.len() == 2 => ("YOU LOSE".into(), hues.violet),
        (Some(place @ 2..), _) => (format!("PLACE {place} OF {}", tags.len()), hues.violet),
        (_, Some(seat)) => (format!("PLAYER {} WINS", seat.index() + 1), seat_color(seat, hues)),
        (_, None) => ("DRAW".into(), TEXT),
    }
}

/// Why the match ended, or what stands in the way of a rematch.
fn news(play: &Play, result: &MatchResult) -> &'static str {
    let (seat, players) = (play.real_time_seat(), &play.state().players);
    let by_count = |one, many| if play.spec().seats == 2 { one } else { many };
    match (seat.and_then(|seat| players.get(seat.index())), result.cause) {
        (Some(_), _) if play.is_reconnecting() => "Reconnecting…",
        _ if seat.is_some_and(|seat| result.forfeits.contains(&seat)) => {
            "You were away for too long, and forfeited."
        }
        (Some(_), _) if is_deserted(play) => {
            by_count("Your opponent has left.", "The others have left.")
        }
        (Some(own), _) if own.wants_restart => {
            by_count("Waiting for your opponent to agree…", "Waiting for the others to agree…")
        }
        (Some(_), _) if players.iter().any(|player| player.wants_restart) => {
            by_count("Your opponent wants a rematch!", "Somebody wants a rematch!")
        }
        (_, Cause::Forfeit) => "Won by forfeit.",
        (_, Cause::TimeUp) => "The server's time limit was reached.",
        (_, Cause::Rules) => "",
    }
}
