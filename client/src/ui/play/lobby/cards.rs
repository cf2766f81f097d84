//! The lobby's cards, one for each seat.

use arcade_games::SeatId;
use arcade_protocol::Lobby;

use crate::draw::{Color, DIM, EDGE, Hues, NIGHT, Rect, Role, Style, TEXT};
use crate::session::Play;
use crate::ui::widgets::panel;
use crate::ui::{Multiplayer, Ui, seat_color};

const COLUMNS: i32 = 4;
const GAP: i32 = 4;

/// Draws the cards, and gives the one that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    area: Rect,
    play: &Play,
    lobby: &Lobby,
    multiplayer: &Multiplayer,
) -> Option<SeatId> {
    let (w, h) = ((area.w + GAP) / COLUMNS, (area.h + GAP) / 2);
    let (hues, clock, state, mut clicked) = (ui.hues(), ui.clock(), play.state(), None);
    for ((index, seat), player) in (0..).zip(SeatId::all()).zip(&state.players) {
        let card =
            Rect::new(area.x + index % COLUMNS * w, area.y + index / COLUMNS * h, w - GAP, h - GAP);
        clicked = clicked.or(ui.click_in(card).map(|_| seat));
        let (canvas, color) = (&mut ui.canvas, seat_color(seat, &hues));
        let (is_own, feet) = (play.seat_ids().contains(&seat), (card.middle(), card.y + 54));
        if player.left {
            canvas.outline(card, EDGE.darker());
            canvas.with_opacity(card, 0.2, |canvas| (multiplayer.portrait)(canvas, feet, seat, 2));
            canvas.text(
                card.middle(),
                card.y + 65,
                "free",
                Style::small(EDGE.lighter()).centred().decoration(),
            );
            continue;
        }
        panel(canvas, card, if is_own { TEXT } else { color.darker() });
        canvas.gradient(Rect { h: 54, ..card.inset(1) }, NIGHT, color.mix(NIGHT, 0.65));
        let is_hopping =
            lobby.ready.contains(&seat) && (clock * 3.0 + index as f32 * 0.4).fract() < 0.3;
        (multiplayer.portrait)(canvas, (feet.0, feet.1 - 2 * i32::from(is_hopping)), seat, 2);
        canvas.block(Role::Figure, |canvas| {
            canvas.content.illustrate(Rect::new(card.middle() - 20, card.y + 1, 40, 54));
            let name = player.name.as_deref().map(arcade_protocol::printable).unwrap_or_default();
            let style = Style::small(color).centred().at_most(card.w - 4);
            canvas.text(card.middle(), card.y + 59, &name, style);
            let (readiness, tone) = readiness(play, lobby, seat, &hues);
            canvas.text(card.middle(), card.y + 71, readiness, Style::small(tone).centred());
            let is_bot = player.bot && !lobby.computers.contains(&seat);
            if is_own || is_bot {
                let corner = if is_own { "YOU" } else { "BOT" };
                canvas.text(card.x + 4, card.y + 4, corner, Style::small(TEXT).decoration());
                canvas
                    .content
                    .describe((card.right(), card.y + 71), &format!("({})", corner.to_lowercase()));
            }
            if let Some(wins @ 1..) = state.wins.get(seat.index()) {
                let style = Style::small(hues.gold).right();
                canvas.text(card.right() - 3, card.y + 4, &format!("★{wins}"), style);
            }
        });
    }
    clicked
}

fn readiness(play: &Play, lobby: &Lobby, seat: SeatId, hues: &Hues) -> (&'static str, Color) {
    match play.state().players.get(seat.index()) {
        _ if lobby.computers.contains(&seat) => ("computer", DIM),
        Some(player) if !player.connected => ("away", hues.orange),
        _ if lobby.host == Some(seat) => ("host", hues.gold),
        _ if lobby.ready.contains(&seat) => ("✓ ready", hues.green),
        _ => ("not ready", DIM),
    }
}
