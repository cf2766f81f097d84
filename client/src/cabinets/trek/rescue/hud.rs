//! RESCUE's instruments: the status, the power, the signs to the pods, and the upgrades on offer.

use arcade_games::rescue::{Enemy, Game, Pod, Power, Ship, Upgrade};
use arcade_games::trek::{TICKS_PER_SECOND, Vector};

use super::invaders;
use crate::cabinets::common::{draw_reading, record_reading};
use crate::cabinets::trek::camera::pixels;
use crate::cabinets::trek::hud::{BAR, LABEL, announce};
use crate::cabinets::trek::ship::CENTRE;
use crate::cabinets::trek::{SPRITES, radar};
use crate::draw::{Canvas, Color, DIM, EDGE, Hues, INK, Look, Point, Rect, SCREEN, Style, TEXT};
use crate::ui::Scene;
use crate::ui::widgets::{Card, draw_cards};

const BANNER_SECONDS: f32 = 4.5;
/// How far from the ship a sign to something out of view stands, across and down.
const SIGN_REACH: Point = Point::new(296.0, 134.0);
/// A pod's sign shows its seconds from here down.
const URGENT_SECONDS: u16 = 12;

pub(super) fn system(power: Power) -> &'static str {
    match power {
        Power::Shield => "SHIELD",
        Power::Guns => "GUNS",
        Power::Engines => "ENGINES",
    }
}

pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let seen = || game.foes().filter(|enemy| !enemy.is_cloaked());
    let pods = game.pods.iter().map(|pod| pod.position);
    radar::draw(canvas, game.ship.position, game.ship.heading, seen().map(|it| it.position), pods);
    seen()
        .for_each(|enemy| _ = draw_sign(canvas, game.offset(enemy.position), 4.0, scene.hues.red));
    game.pods.iter().for_each(|pod| draw_pod_sign(canvas, game, pod));
    draw_status(canvas, scene, game);
    draw_power(canvas, scene, &game.ship);
    let soonest = game.pods.iter().map(|pod| seconds_left(game, pod).0).min();
    if let Some(seconds) = soonest.filter(|&seconds| seconds <= URGENT_SECONDS) {
        record_reading(canvas, "POD LOST IN", &format!("{seconds} s"));
    }
    if let Some(offer) = &game.offer {
        let heading = format!("WAVE {} CLEARED", game.wave.number);
        let note =
            format!("Two of your {} cadets can leave the bridge to crew a post.", game.cadets);
        draw_cards(canvas, scene, (&heading, &note), offer, |choice| {
            priced_card(game, choice, &scene.hues)
        });
    } else if scene.ended.is_none() && !scene.is_counting_down {
        draw_orders(canvas, game);
    }
}

fn draw_status(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let (hues, ship) = (canvas.hues, &game.ship);
    canvas.wash(BAR, INK, 0.6);
    let pip = |x: i32, index: u8| Rect::new(x + 11 * i32::from(index), 15, 9, 7);
    canvas.text(8, 4, "HULL", LABEL);
    record_reading(canvas, "HULL", &format!("{} of {}", ship.hull, Ship::MAX_HULL));
    for index in 0..Ship::MAX_HULL {
        let full = if ship.hull <= 2 { hues.red } else { hues.green };
        canvas.fill(pip(8, index), if index < ship.hull { full } else { EDGE.darker() });
    }
    canvas.text(108, 4, "SHIELD", LABEL);
    record_reading(canvas, "SHIELD", &format!("{} of {}", ship.shield, ship.max_shield()));
    for index in 0..ship.max_shield() {
        canvas.fill(pip(108, index), if index < ship.shield { hues.cyan } else { EDGE });
    }
    canvas.fill(pip(108, ship.shield).filled(ship.charge_percent(), 100), hues.cyan.darker());

    let style = Style::heading(hues.gold, 2).right();
    draw_reading(canvas, "SCORE", (BAR.middle() + 4, 6), &game.score.to_string(), style);
    let look = Look { scale: 2, ..Look::tinted(TEXT) };
    canvas.sprite(BAR.middle() + 22, 13, SPRITES.get("cadet"), look);
    let multiplier = format!("x{}", game.multiplier());
    let style = Style::heading(hues.green, 2);
    draw_reading(canvas, "MULTIPLIER", (BAR.middle() + 34, 6), &multiplier, style);
    let (right, wave) = (BAR.right() - 6, game.wave.number.to_string());
    let width = draw_reading(canvas, "WAVE", (right, 4), &wave, Style::small(TEXT).right());
    canvas.text(right - width - 6, 4, "WAVE", LABEL.right());
    if let Some(to_beat) = &scene.to_beat {
        draw_reading(canvas, "TO BEAT", (right, 15), to_beat, Style::small(DIM).right());
    }
}

fn draw_power(canvas: &mut Canvas, scene: &Scene, ship: &Ship) {
    let (hues, mut x) = (canvas.hues, 6);
    for (power, color) in Power::ALL.into_iter().zip([hues.cyan, hues.gold, hues.orange]) {
        let key =
            Some(scene.label(power.key())).filter(|&key| key != system(power) && !key.is_empty());
        let words = key.map_or(system(power).into(), |key| format!("{key} {}", system(power)));
        let area = Rect::new(x, 322, canvas.text_width(&words, Style::small(TEXT)) + 11, 16);
        let is_on = ship.power == power;
        canvas.pill(area, if is_on { color } else { EDGE });
        canvas.fill(area.inset(1), if is_on { color } else { INK });
        let style = Style::small(if is_on { INK } else { color }).decoration();
        canvas.text(x + 6, area.y + 5, &words, style);
        x = area.right() + 3;
    }
    canvas.text(7, 311, "POWER TO", LABEL.shadowed());
    record_reading(canvas, "POWER TO", system(ship.power));
}

/// Points from the screen's edge to what is out of view, and gives where.
fn draw_sign(canvas: &mut Canvas, offset: Vector, size: f32, color: Color) -> Option<Point> {
    let way = Some(pixels(offset)).filter(|_| !offset.is_on_screen())?;
    let at = CENTRE + way * (SIGN_REACH.x / way.x.abs()).min(SIGN_REACH.y / way.y.abs());
    let ahead = Point::towards(way.angle()) * size;
    for side in [ahead.turned_right(), ahead.turned_right() * -1.0] {
        canvas.line(at + ahead, at + side, size / 3.0, color, 0.9);
    }
    Some(at - ahead)
}

/// The seconds until a pod is lost, and whether it is being towed away.
fn seconds_left(game: &Game, pod: &Pod) -> (u16, bool) {
    let captor = game.enemies.iter().find(|enemy| Some(enemy.id) == pod.captor);
    let towed =
        captor.and_then(|enemy| enemy.towing).map(|ticks| Enemy::GETAWAY.saturating_sub(ticks));
    (towed.unwrap_or(u16::MAX).min(pod.beacon).div_ceil(TICKS_PER_SECOND), towed.is_some())
}

fn draw_pod_sign(canvas: &mut Canvas, game: &Game, pod: &Pod) {
    let (offset, hues) = (game.offset(pod.position), canvas.hues);
    let (seconds, is_towed) = seconds_left(game, pod);
    let color = if seconds <= URGENT_SECONDS { hues.gold } else { hues.green };
    let sign = draw_sign(canvas, offset, 8.0, color);
    let (x, y) = sign.unwrap_or(CENTRE + pixels(offset)).pixel();
    if sign.is_some() {
        canvas.sprite(x, y, SPRITES.get("cadet"), Look::tinted(TEXT));
    }
    if seconds <= URGENT_SECONDS {
        let words = if is_towed { format!("HELP! {seconds}") } else { seconds.to_string() };
        let y = if y > SCREEN.h / 2 { y - 20 } else { y + 12 };
        let style = Style::small(color).centred().shadowed().decoration();
        canvas.text(x.clamp(30, SCREEN.w - 30), y, &words, style);
    }
}

fn draw_orders(canvas: &mut Canvas, game: &Game) {
    let (wave, hues) = (game.wave, canvas.hues);
    let orders = match wave.debut() {
        _ if wave.number == 1 => {
            "Fly over the ringed pods: each cadet multiplies your score.".into()
        }
        Some(kind) => format!("{}: {}", invaders::name(kind), invaders::advice(kind)),
        None => "Bring them home.".into(),
    };
    let age = wave.ticks as f32 / f32::from(TICKS_PER_SECOND) / BANNER_SECONDS;
    match (wave.is_cleared, wave.boss()) {
        (true, _) => {
            announce(canvas, "WAVE CLEARED", "The next one is on its way.", hues.gold, 0.5)
        }
        (_, Some(boss)) => {
            announce(canvas, invaders::name(boss), invaders::advice(boss), hues.red, age)
        }
        (_, None) => announce(canvas, &format!("WAVE {}", wave.number), &orders, hues.cyan, age),
    }
}

pub(in crate::cabinets::trek) fn card(choice: Option<Upgrade>, hues: &Hues) -> Card {
    let (sign, title, does, color) = match choice {
        Some(Upgrade::Gunners) => ('!', "GUNNERS", "The guns reload faster.", hues.gold),
        Some(Upgrade::Optics) => ('@', "OPTICS", "The guns reach further.", hues.gold),
        Some(Upgrade::Engineers) => ('▶', "ENGINEERS", "The ship flies faster.", hues.orange),
        Some(Upgrade::Deflectors) => {
            (')', "DEFLECTORS", "One more layer, and a full shield.", hues.cyan)
        }
        Some(Upgrade::Tractor) => {
            ('U', "TRACTOR", "Pods come aboard from further off.", hues.violet)
        }
        Some(Upgrade::Repairs) => ('+', "REPAIRS", "Three more hull.", hues.green),
        None => ('★', "BRIDGE", "They all stay.", TEXT),
    };
    Card { sign, title, words: does.into(), color }
}

/// With what it does to the multiplier.
fn priced_card(game: &Game, choice: Option<Upgrade>, hues: &Hues) -> Card {
    let (card, now) = (card(choice, hues), game.multiplier());
    let score = match choice {
        Some(_) => format!("drops to x{}", now.saturating_sub(Upgrade::CREW.into())),
        None => format!("stays x{now}"),
    };
    Card { words: format!("{}\nScore {score}.", card.words), ..card }
}
