//! The result of a match of several seats: a podium, and each player's place.

use arcade_games::SeatId;
use arcade_protocol::{Cause, MatchResult};

use super::occasion;
use super::seats::{own_player, player_count};
use crate::draw::{Canvas, Color, DIM, EDGE, Hues, INK, Rect, Role, Style, TEXT};
use crate::session::Play;
use crate::ui::widgets::{dialog, status};
use crate::ui::{Multiplayer, Tag, Ui, seat_color};

const WIDTH: i32 = 420;
const PODIUM_HEIGHT: i32 = 92;
const BLOCK_WIDTH: i32 = 64;
const ROW: i32 = 19;
/// More rows go on in a second column.
const ROWS: i32 = 4;
const NEWS_HEIGHT: i32 = 22;

/// The place of the one player at this keyboard, if they played.
pub(super) fn own_place(result: &MatchResult, tags: &[Tag]) -> Option<u8> {
    let seat = SeatId::new(tags.iter().position(|tag| tag.is_you)?)?;
    result.placings.has(seat).then(|| result.placings.of(seat))
}

/// Whether too few are left for another match.
pub(super) fn is_deserted(play: &Play) -> bool {
    play.closed().is_some() || player_count(play) < 2
}

/// Draws the dialog `age` seconds after it came, and gives the area for its menu.
pub(super) fn draw(
    ui: &mut Ui,
    play: &Play,
    result: &MatchResult,
    tags: &[Tag],
    age: f32,
    menu_height: i32,
) -> Rect {
    let ranking = result.placings.ranking();
    let (count, multiplayer) = (ranking.len() as i32, ui.cabinets.of(play.setup()).multiplayer);
    let columns = if count > ROWS { 2 } else { 1 };
    let rows = (count + columns - 1) / columns;
    let height = PODIUM_HEIGHT + ROW * rows + NEWS_HEIGHT;
    let (heading, accent) = heading(result, tags, &ui.hues());
    let area = dialog(ui, &heading, accent, WIDTH, height + menu_height);
    let (hues, news) = (ui.hues(), news(play, result));
    status(ui, area.below(height - 16), news, Style::small(hues.gold).centred());
    let canvas = &mut ui.canvas;
    if let Some(multiplayer) = multiplayer {
        let podium = Rect { h: PODIUM_HEIGHT - 8, ..area };
        canvas.decoration(|canvas| draw_podium(canvas, podium, result, multiplayer, age));
    }
    let width =
        if columns == 1 && !occasion::is_rated(play) { 340 } else { (WIDTH + 20) / columns };
    let list = area.centred(width * columns - 20, area.h).below(PODIUM_HEIGHT);
    for (index, seat) in (0..).zip(ranking) {
        let Some(tag) = tags.get(seat.index()) else { continue };
        let row =
            Rect::new(list.x + index / rows * width, list.y + index % rows * ROW, width - 20, ROW);
        if tag.is_you {
            canvas.pill(Rect { y: row.y - 2, h: ROW - 1, ..row }, EDGE);
        }
        let figure = match multiplayer.and_then(|it| (it.points)(play.shown().1, seat)) {
            Some(points) => points.to_string(),
            None if tag.wins == 1 => "1 win".into(),
            None => format!("{} wins", tag.wins),
        };
        canvas.block(Role::Text, |canvas| {
            canvas.text(
                row.x + 4,
                row.y,
                &result.placings.of(seat).to_string(),
                Style::medium(DIM),
            );
            let mut taken =
                canvas.text(row.right() - 2, row.y, &figure, Style::medium(TEXT).right());
            let change = occasion::rating_agreement(play)
                .and_then(|it| it.changes?.get(seat.index()).copied());
            if let Some((rating, change)) = occasion::rating(play, seat).zip(change) {
                let color = [hues.red.lighter(), TEXT, hues.green][(change.signum() + 1) as usize];
                let style = Style::medium(color).right();
                taken += 20 + canvas.text(row.right() - taken - 22, row.y, &rating, style);
            }
            let style = Style::name(seat_color(seat, &hues)).at_most(row.w - taken - 30);
            canvas.text(row.x + 22, row.y, &tag.full_name(), style);
            if tag.is_you {
                canvas.content.describe((row.x + 23, row.y), "(you)");
            }
        });
    }
    area.below(height)
}

/// The first three, the winner in the middle. The blocks rise as the dialog comes.
fn draw_podium(
    canvas: &mut Canvas,
    area: Rect,
    result: &MatchResult,
    multiplayer: &Multiplayer,
    age: f32,
) {
    let (hues, ranking) = (canvas.hues, result.placings.ranking());
    let shift = if ranking.len() == 2 { BLOCK_WIDTH / 2 } else { 0 };
    for (seat, column) in ranking.into_iter().zip([0, -1, 1]) {
        let place = result.placings.of(seat);
        let (metal, full) = match place {
            1 => (hues.gold, 32.0),
            2 => (DIM.lighter(), 24.0),
            _ => (hues.orange.darker().lighter(), 18.0),
        };
        let (x, h) =
            (area.middle() + shift + column * BLOCK_WIDTH, (full * (age * 3.0).min(1.0)) as i32);
        let block = Rect::new(x - BLOCK_WIDTH / 2 + 1, area.bottom() - h, BLOCK_WIDTH - 2, h);
        canvas.within(block, |canvas| {
            canvas.gradient(block, metal, metal.darker());
            canvas.text(x, block.y + 3, &place.to_string(), Style::medium(INK).centred());
        });
        let hop = if place == 1 && age < 3.0 { (age * 7.0).sin().abs() * 4.0 } else { 0.0 };
        (multiplayer.portrait)(canvas, (x, block.y - hop as i32), seat, 2);
    }
}

fn heading(result: &MatchResult, tags: &[Tag], hues: &Hues) -> (String, Color) {
    let (count, winner) = (result.placings.ranking().len(), result.placings.winner());
    match (own_place(result, tags), winner.and_then(|seat| Some((seat, tags.get(seat.index())?)))) {
        (Some(1), Some(_)) => ("YOU WIN".into(), hues.gold),
        (Some(2..), _) if count == 2 => ("YOU LOSE".into(), hues.violet),
        (Some(place @ 2..), _) => (format!("PLACE {place} OF {count}"), hues.violet),
        (_, Some((seat, tag))) => {
            (format!("{} WINS", tag.name.to_uppercase()), seat_color(seat, hues))
        }
        (_, None) => ("DRAW".into(), TEXT),
    }
}

/// Why the match ended, or what stands in the way of a rematch.
fn news(play: &Play, result: &MatchResult) -> &'static str {
    let (seat, players) = (play.real_time_seat(), &play.state().players);
    match (own_player(play), result.cause) {
        (Some(_), _) if play.is_reconnecting() => "Reconnecting…",
        _ if let Some(info) = occasion::tournament_match(play) => match info.is_decided {
            true => "That decides the match.",
            false => "The next duel starts in a moment.",
        },
        (Some(_), _) if seat == result.forfeit => "You were away for too long, and forfeited.",
        (Some(_), _) if is_deserted(play) && !play.spec().has_lobby() => "Your opponent has left.",
        (Some(own), _) if own.wants_restart => "Waiting for your opponent to agree…",
        (Some(_), _) if players.iter().any(|it| it.wants_restart) => {
            let is_rated = occasion::rated_votes(play).is_some_and(|[_, other]| other)
                && occasion::rating_agreement(play).is_some_and(|agreement| agreement.is_possible);
            if is_rated {
                "Your opponent wants a rated rematch!"
            } else {
                "Your opponent wants a rematch!"
            }
        }
        _ if let Some(reason) = occasion::why_no_points(play) => reason,
        (_, Cause::Forfeit) => "Won by forfeit.",
        (_, Cause::TimeUp) => "The server's time limit was reached.",
        (_, Cause::Rules) => "",
    }
}
