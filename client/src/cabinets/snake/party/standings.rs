//! The points so far, best first: between rounds, and beside the board for a player who is out.

use std::cmp::Reverse;

use arcade_games::SeatId;
use arcade_games::party::Game;

use super::board_of;
use crate::cabinets::common::record_player;
use crate::cabinets::snake::impostor::portrait;
use crate::cabinets::snake::words::name_color;
use crate::draw::{Canvas, DIM, EDGE, INK, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::widgets::panel;
use crate::ui::{Scene, seat_color};

const ROW: i32 = 26;
const SMALL_ROW: i32 = 15;

fn ranking(game: &Game) -> Vec<SeatId> {
    let mut seats: Vec<SeatId> = game.playing().collect();
    seats.sort_by_key(|seat| Reverse(game.players[seat.index()].points));
    seats
}

/// The part of `row` that so many `points` fill, on the way to the target.
fn bar(row: Rect, game: &Game, points: u16) -> Rect {
    row.filled(points.min(game.target), game.target.max(1))
}

pub(super) fn draw_full(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let (seats, gold) = (ranking(game), scene.hues.gold);
    let area = SCREEN.centred(400, ROW * seats.len() as i32 + 60).moved(0, 4);
    panel(canvas, area, EDGE);
    let (heading, color) = match game.living().next().map(|(seat, _)| (seat, scene.tag(seat))) {
        Some((_, tag)) if tag.is_you => ("You take the round!".into(), gold),
        Some((seat, tag)) => {
            (format!("{} takes the round", tag.name), seat_color(seat, &scene.hues))
        }
        None => ("Nobody is left standing".into(), TEXT),
    };
    let style = Style::name(color).centred().at_most(area.w - 16);
    canvas.block(Role::Status, |canvas| canvas.text(area.middle(), area.y + 10, &heading, style));
    for (index, seat) in (0..).zip(seats) {
        let (player, color) = (&game.players[seat.index()], seat_color(seat, &scene.hues));
        let row = Rect::new(area.x + 36, area.y + 38 + ROW * index, area.w - 84, ROW - 6);
        canvas.fill(row, INK);
        canvas.fill(bar(row, game, player.points), color.mix(INK, 0.66));
        let points_before = player.points.saturating_sub(player.gained);
        canvas.fill(bar(row, game, points_before), color.mix(INK, 0.76));
        // The bar is dark, so that the name reads on it. Its edge has the full colour.
        canvas.fill(bar(row, game, player.points).below(row.h - 2), color);
        if scene.is_own(seat) {
            canvas.outline(row.inset(-1), TEXT);
        }
        portrait(canvas, (area.x + 20, row.bottom() + 2), seat, 1);
        let style = Style::name(TEXT).shadowed().at_most(row.w - 40).decoration();
        canvas.text(row.x + 5, row.y + 3, &scene.tag(seat).full_name(), style);
        if player.gained > 0 {
            let style = Style::small(gold).shadowed().right().decoration();
            canvas.text(row.right() - 4, row.y + 7, &format!("+{}", player.gained), style);
        }
        let style = Style::heading(TEXT, 2).right().decoration();
        canvas.text(area.right() - 10, row.y + 3, &player.points.to_string(), style);
        let standing = match player.gained {
            0 => player.points.to_string(),
            gained => format!("{} (+{gained})", player.points),
        };
        let figure = Rect::new(area.x + 10, row.bottom() + 2 - ROW, 20, ROW);
        record_player(canvas, scene.tag(seat), figure, &standing);
    }
    let goal = format!("First to {} points. Each player that you outlive is one.", game.target);
    canvas.text(area.middle(), area.bottom() - 16, &goal, Style::small(DIM).centred());
}

pub(super) fn draw_aside(canvas: &mut Canvas, scene: &Scene, game: &Game, heading: &str) {
    let area = Rect::new(4, 30, 130, SMALL_ROW * game.playing().count() as i32 + 22);
    // It fades while somebody plays under it.
    let board = board_of(game, scene);
    let hides = |(x, y): (i32, i32)| area.inset(-12).contains(x, y);
    let opacity = if game.living().any(|it| hides(board.centre(it.1.head()))) { 0.35 } else { 1.0 };
    canvas.with_opacity(area, opacity, |canvas| draw_rows(canvas, area, scene, game, heading));
}

fn draw_rows(canvas: &mut Canvas, area: Rect, scene: &Scene, game: &Game, heading: &str) {
    canvas.wash(area, INK, 0.7);
    canvas.block(Role::Status, |canvas| {
        canvas.text(area.middle(), area.y + 5, heading, Style::small(scene.hues.gold).centred())
    });
    for (index, seat) in (0..).zip(ranking(game)) {
        let (points, color) = (game.players[seat.index()].points, seat_color(seat, &scene.hues));
        let row = Rect::new(area.x + 4, area.y + 18 + SMALL_ROW * index, area.w - 8, SMALL_ROW - 2);
        canvas.wash(bar(row, game, points), color, 0.25);
        let style = Style::small(name_color(seat, &scene.hues)).at_most(row.w - 24).decoration();
        canvas.text(row.x + 2, row.y + 3, &scene.tag(seat).full_name(), style);
        canvas.text(
            row.right(),
            row.y + 3,
            &points.to_string(),
            Style::small(TEXT).right().decoration(),
        );
    }
}
