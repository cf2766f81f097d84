//! FLEET's status, its orders and calls for help, and the upgrades on offer.

use arcade_games::Key;
use arcade_games::fleet::{Game, Pilot};
use arcade_games::rescue::Kind;
use arcade_games::team::Phase;
use arcade_games::trek::TICKS_PER_SECOND;

use super::MULTIPLAYER;
use crate::cabinets::common::{draw_reading, record_player};
use crate::cabinets::team::{draw_lives, is_listed, own_news};
use crate::cabinets::trek::SPRITES;
use crate::cabinets::trek::hud::{BAR, LABEL, announce};
use crate::cabinets::trek::rescue::{hud, invaders};
use crate::draw::{Canvas, EDGE, INK, Look, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::widgets::draw_picks;
use crate::ui::{Scene, seat_color};

/// How long a wave's orders stay once it has begun.
const ORDERS_SECONDS: f32 = 2.5;
const NEWS_Y: i32 = 32;

pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let (wave, hues) = (game.wave, scene.hues);
    draw_status(canvas, scene, game);
    match &game.phase {
        Phase::Picking(picks) => {
            let heading = (&*format!("WAVE {} CLEARED", wave.number), TICKS_PER_SECOND);
            draw_picks(canvas, scene, heading, (picks, &MULTIPLAYER), |upgrade| {
                hud::card(Some(upgrade), &hues)
            });
        }
        Phase::Cleared(_) => {
            announce(canvas, "WAVE CLEARED", "Well flown, all of you.", hues.gold, 0.5)
        }
        Phase::Ready(_) | Phase::Action if wave.number > 0 => {
            let age = 0.5 + wave.ticks as f32 / f32::from(TICKS_PER_SECOND) / ORDERS_SECONDS / 2.0;
            let (heading, color) = match wave.boss() {
                Some(boss) => (invaders::name(boss).into(), hues.red),
                None => (format!("WAVE {}", wave.number), hues.cyan),
            };
            announce(canvas, &heading, &orders(scene, game), color, age);
        }
        _ => {}
    }
    if let Some(news) = news(scene, game).filter(|_| scene.ended.is_none()) {
        let style = Style::small(hues.gold).centred().shadowed();
        canvas.block(Role::Status, |canvas| canvas.text(SCREEN.middle(), NEWS_Y, &news, style));
    }
}

fn orders(scene: &Scene, game: &Game) -> String {
    match game.wave.debut() {
        _ if game.wave.number == 1 && scene.own_seat().is_some() => format!(
            "Hold {} to shoot, and {} to raise your shield.",
            scene.label(Key::Fire),
            scene.label(Pilot::SHIELD_KEY)
        ),
        Some(kind) if kind.is_armoured() => {
            format!("{}: if it hunts you, run. A friend must hit its back.", invaders::name(kind))
        }
        Some(Kind::Gunship) => "GUNSHIP: it keeps away, and fires torpedoes.".into(),
        Some(kind) => format!("{}: {}", invaders::name(kind), invaders::advice(kind)),
        None => "Stay together.".into(),
    }
}

/// What matters most to the player at this keyboard, or to a spectator.
fn news(scene: &Scene, game: &Game) -> Option<String> {
    let is_own = |pilot: &&Pilot| scene.tag(pilot.seat).is_you;
    let mut pods = game.pilots.iter().filter(|pilot| pilot.is_pod() && !pilot.is_fetched());
    own_news(scene, &game.team, MULTIPLAYER.stage).or_else(|| {
        let pod = pods.clone().find(is_own).or(pods.next())?;
        Some(match (is_own(&pod), scene.label(Pilot::SHIELD_KEY)) {
            (true, _) => "Your ship is lost. Steer your pod to a friend!".into(),
            (_, "") => format!("{} needs a friend's shield!", scene.tag(pod.seat).name),
            (_, key) => format!("Fetch {}: fly close, and hold {key}!", scene.tag(pod.seat).name),
        })
    })
}

fn draw_status(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let hues = scene.hues;
    canvas.wash(BAR, INK, 0.75);
    canvas.fill(BAR.below(BAR.h - 1), EDGE);
    let (x, style) = (BAR.right() - 170, Style::heading(hues.gold, 2).right());
    draw_reading(canvas, "SCORE", (x, 6), &game.score.to_string(), style);
    canvas.sprite(x + 14, 13, SPRITES.get("cadet"), Look { scale: 2, ..Look::tinted(TEXT) });
    let multiplier = format!("x{}", game.multiplier());
    draw_reading(canvas, "MULTIPLIER", (x + 26, 6), &multiplier, Style::heading(hues.green, 2));
    let (right, wave) = (BAR.right() - 6, game.wave.number.to_string());
    let width = draw_reading(canvas, "WAVE", (right, 4), &wave, Style::small(TEXT).right());
    canvas.text(right - width - 6, 4, "WAVE", LABEL.right());
    canvas.text(right - 37, 15, "LIVES", LABEL.right());
    draw_lives(canvas, (right - 31, 15), &game.team);

    let width = 110.min(352 / game.pilots.len().max(1) as i32);
    for (index, Pilot { seat, ship, .. }) in (0..).zip(&game.pilots) {
        let (chip, tag) = (Rect::new(3 + index * width, 1, width - 2, BAR.h - 3), scene.tag(*seat));
        if scene.is_own(*seat) {
            canvas.pill(chip, EDGE);
        }
        let figure = Rect { w: 21, ..chip };
        (MULTIPLAYER.portrait)(canvas, (figure.middle(), chip.bottom()), *seat, 1);
        let (x, room) = (figure.right() + 1, chip.w - figure.w - 2);
        // With no room for a name, the hull takes its line.
        let has_name = room >= 40;
        if has_name {
            let style = Style::small(seat_color(*seat, &hues)).at_most(room).decoration();
            canvas.text(x, 4, &tag.name, style);
        }
        let shield = if has_name { (x + 4 * i32::from(ship.hull) + 3, 16) } else { (x, 15) };
        let hull = (x, if has_name { 16 } else { 5 });
        for ((x, y), count, color) in
            [(hull, ship.hull, hues.green), (shield, ship.shield, hues.cyan)]
        {
            (0..i32::from(count).min(room / 4))
                .for_each(|pip| canvas.fill(Rect::new(x + 4 * pip, y, 3, 6), color));
        }
        let state = match ship.hull {
            0 => "a pod".into(),
            hull => format!("hull {hull}, shield {}", ship.shield),
        };
        if is_listed(scene, &game.team, *seat) {
            record_player(canvas, tag, figure, &state);
        }
    }
}
