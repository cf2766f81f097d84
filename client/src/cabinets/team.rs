//! What the co-op games show alike: the team's lives, who is who, and three sets of keys.

use arcade_games::SeatId;
use arcade_games::team::{Presence, Team};

use super::common::record_reading;
use crate::draw::{Canvas, EDGE, INK, Rect, Style, TEXT};
use crate::ui::{Scene, seat_color};

/// The cabinet's `CONTROLS`: its own, and then for each of three players at one keyboard the keys
/// that steer and each `button`. They are the party's keys.
macro_rules! controls_with_team {
    ([$($own:expr),* $(,)?], $rules:literal, $steer:literal, $($button:literal $group:literal $key:expr => [$a:ident $b:ident $c:ident]),+) => {
        &[
            $($own,)*
            controls_with_team!($rules 1 $steer "up" Key::Up, ArrowUp).in_group("Player 1"),
            controls_with_team!($rules 1 $steer "left" Key::Left, ArrowLeft).in_group("Player 1"),
            controls_with_team!($rules 1 $steer "down" Key::Down, ArrowDown).in_group("Player 1"),
            controls_with_team!($rules 1 $steer "right" Key::Right, ArrowRight).in_group("Player 1"),
            controls_with_team!($rules 2 $steer "up" Key::Up, KeyW).in_group("Player 2"),
            controls_with_team!($rules 2 $steer "left" Key::Left, KeyA).in_group("Player 2"),
            controls_with_team!($rules 2 $steer "down" Key::Down, KeyS).in_group("Player 2"),
            controls_with_team!($rules 2 $steer "right" Key::Right, KeyD).in_group("Player 2"),
            controls_with_team!($rules 3 $steer "up" Key::Up, KeyI).in_group("Player 3"),
            controls_with_team!($rules 3 $steer "left" Key::Left, KeyJ).in_group("Player 3"),
            controls_with_team!($rules 3 $steer "down" Key::Down, KeyK).in_group("Player 3"),
            controls_with_team!($rules 3 $steer "right" Key::Right, KeyL).in_group("Player 3"),
            $(
                controls_with_team!($rules 1 $button $button $key, $a).in_group($group),
                controls_with_team!($rules 2 $button $button $key, $b).in_group($group),
                controls_with_team!($rules 3 $button $button $key, $c).in_group($group),
            )+
        ]
    };
    ($rules:literal $player:literal $hint:literal $name:literal $key:expr, $at:ident) => {
        Control::at(
            concat!($rules, "_", $player, "_", $name),
            concat!("Co-op: player ", $player, " ", $name),
            Position::$at,
            Action::Key(SeatId::new($player - 1).unwrap(), $key),
        )
        .hinted($hint)
        .only_in(&[$rules])
    };
}
pub(super) use controls_with_team;

/// Draws a heart for each life, from `x` on.
pub(super) fn draw_lives(canvas: &mut Canvas, (x, y): (i32, i32), team: &Team) {
    for life in 0..Team::LIVES {
        let color = if life < team.lives { canvas.hues.pink } else { EDGE };
        let heart = Rect::new(x + 11 * i32::from(life), y, 9, 8);
        for (left, top, w, h) in [
            (1, 0, 3, 1),
            (5, 0, 3, 1),
            (0, 1, 9, 3),
            (1, 4, 7, 1),
            (2, 5, 5, 1),
            (3, 6, 3, 1),
            (4, 7, 1, 1),
        ] {
            canvas.fill(Rect { w, h, ..heart.moved(left, top) }, color);
        }
    }
    record_reading(canvas, "TEAM LIVES", &format!("{} of {}", team.lives, Team::LIVES));
}

/// Writes who has `seat`, above a point.
pub(super) fn draw_name(canvas: &mut Canvas, scene: &Scene, seat: SeatId, (x, y): (i32, i32)) {
    let tag = scene.tag(seat);
    let (name, color) =
        if tag.is_you { ("YOU", TEXT) } else { (&*tag.name, seat_color(seat, &scene.hues)) };
    let style = Style::small(if scene.is_own(seat) { INK } else { color })
        .centred()
        .at_most(56)
        .decoration();
    let area = Rect::around((x, y - 6), canvas.text_width(name, style) + 5, 11);
    canvas.pill(area, if scene.is_own(seat) { color } else { INK });
    canvas.text(x, area.y + 2, name, style);
}

/// Whether the page lists `seat`. On a phone a long list would push the news under the pad.
pub(super) fn is_listed(scene: &Scene, team: &Team, seat: SeatId) -> bool {
    team.playing().count() <= 3 || scene.is_own(seat) || scene.own_seat().is_none()
}

/// What a player must be told of their own place in the team, if anything.
pub(super) fn own_news(scene: &Scene, team: &Team, stage: &str) -> Option<String> {
    let seat = scene.own_seat()?;
    match team.member(seat).presence {
        Presence::Waiting => Some(format!("You join at the next {stage}.")),
        Presence::Playing if team.is_away(seat) => {
            Some("The team plays on. Steer, and you are back.".into())
        }
        _ => None,
    }
}
