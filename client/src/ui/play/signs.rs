//! What is written over a running match: the countdown, and who has paused it.

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::Stage;
use arcade_protocol::limits::RESTORED_PARTY_COUNTDOWN_SECONDS;

use super::occasion;
use crate::draw::{Color, Rect, Role, SCREEN, Style, TEXT};
use crate::session::Play;
use crate::ui::Ui;
use crate::ui::widgets::panel;

const SIGN_OPACITY: f32 = 0.72;

pub(super) fn draw(ui: &mut Ui, play: &Play, server: &str) {
    let hues = ui.hues();
    let mut others = SeatId::all()
        .zip(&play.state().players)
        .filter(|(seat, _)| !play.seat_ids().contains(seat));
    let pauser =
        others.clone().find_map(|(seat, player)| Some((player, play.hold_of(seat, ui.now)?)));
    let waits_for_players = play.seat_ids().is_empty() && !play.spec().has_lobby();
    if play.is_reconnecting() {
        let detail = match play.real_time_seat() {
            Some(_) if play.spec().has_lobby() => "Your seat and your points are kept.",
            Some(_) => "Your seat is kept for 30 seconds, and through a restart.",
            None if play.seat_ids().is_empty() => "The match goes on without you.",
            None => "The game waits for you.",
        };
        sign(ui, "RECONNECTING…", None, detail, hues.orange);
    } else if let Some((player, left)) = pauser {
        let seconds = whole_seconds(left);
        let (heading, detail) = match (player.connected, player.wants_restart) {
            (false, _) => ("CONNECTION LOST", format!("has {seconds} s to come back.")),
            (true, true) => (
                "RESTART?",
                format!("asks for a restart: RESTART in the menu agrees. {seconds} s left."),
            ),
            (true, false) => {
                ("PAUSED", format!("has paused. Play goes on in {seconds} s at the latest."))
            }
        };
        sign(ui, heading, Some(&player.label()), &detail, hues.gold);
    } else if let Some(left) = play.countdown(ui.now) {
        countdown(ui, play, left, server);
    } else if waits_for_players && others.any(|(_, player)| !player.connected) {
        sign(ui, "CONNECTION LOST", None, "The game waits for its player.", hues.gold);
    } else if play.seat_ids().is_empty() && play.state().stage == Stage::Paused {
        sign(ui, "PAUSED", None, "The player has paused.", hues.gold);
    }
}

/// The state of a room that has not started, for the window's title.
pub(super) fn waiting_state(play: &Play, needs_attention: bool) -> &'static str {
    match play.is_reconnecting() {
        true => "reconnecting",
        false if needs_attention => "waiting for you",
        false => "waiting",
    }
}

pub(super) fn whole_seconds(left: Duration) -> u64 {
    left.as_millis().div_ceil(1000) as u64
}

fn sign(ui: &mut Ui, heading: &str, name: Option<&str>, detail: &str, accent: Color) {
    let area = SCREEN.centred(400, if name.is_some() { 90 } else { 68 });
    let canvas = &mut ui.canvas;
    panel(canvas, area, accent);
    canvas.block(Role::Status, |canvas| {
        canvas.text(area.middle(), area.y + 14, heading, Style::heading(accent, 3).centred());
        let style = Style::name(TEXT).centred().at_most(380);
        canvas.text(area.middle(), area.y + 46, name.unwrap_or_default(), style);
        canvas.text(area.middle(), area.bottom() - 20, detail, Style::small(TEXT).centred());
    });
}

fn countdown(ui: &mut Ui, play: &Play, left: Duration, server: &str) {
    let (gold, canvas) = (ui.hues().gold, &mut ui.canvas);
    let (text, scale) = match play.spec().countdown_seconds {
        // A party's rules count down by themselves, so the room does only after a restore.
        0 if play.spec().has_lobby() => {
            (whole_seconds(left).min(RESTORED_PARTY_COUNTDOWN_SECONDS).to_string(), 8)
        }
        0 | 1 => ("READY".to_owned(), 4),
        most => (whole_seconds(left).min(most.into()).to_string(), 8),
    };
    // Each number drops in. The player must still see what lies under it.
    let y = 108 - 7 * scale - (left.subsec_millis() as i32 - 850).max(0) / 12;
    canvas.with_opacity(Rect { y, ..SCREEN.centred(160, 8 * scale) }, SIGN_OPACITY, |canvas| {
        canvas.block(Role::Status, |canvas| {
            canvas.text(SCREEN.middle(), y, &text, Style::heading(gold, scale).centred())
        });
    });
    let stakes = occasion::rating_summary(play).or(occasion::tournament_score(play));
    let note = match (play.state().ranked, play.spec().board) {
        _ if play.seat_ids().is_empty() => return,
        _ if let Some(stakes) = stakes => stakes,
        (true, _) => format!("Playing for the ranking on {server}."),
        (false, Some(_)) => "Practice: this run counts for no ranking.".into(),
        (false, None) => return,
    };
    let style = Style::small(TEXT).centred().at_most(600);
    let area = Rect { y: 120, ..SCREEN.centred(canvas.text_width(&note, style) + 16, 19) };
    canvas.with_opacity(area, SIGN_OPACITY, |canvas| panel(canvas, area, gold.darker()));
    canvas.text(area.middle(), area.y + 6, &note, style);
}
