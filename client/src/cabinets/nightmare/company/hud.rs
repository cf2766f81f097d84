//! COMPANY's status, the line that says what to do, and the boons.

use arcade_games::Key;
use arcade_games::company::{Dreamer, Game};
use arcade_games::nightmare::{Item, TICKS_PER_SECOND};
use arcade_games::team::Phase;

use super::MULTIPLAYER;
use crate::cabinets::common::{record_player, record_reading};
use crate::cabinets::nightmare::descent::hud::card;
use crate::cabinets::nightmare::effects::LOW_HEALTH;
use crate::cabinets::nightmare::figures::{Spot, item_look};
use crate::cabinets::nightmare::status::{BAR, TIP};
use crate::cabinets::team::{draw_lives, is_listed, own_news};
use crate::draw::{Canvas, DIM, EDGE, NIGHT, Rect, Role, Style, TEXT};
use crate::ui::widgets::draw_picks;
use crate::ui::{Scene, seat_color};

/// The bar that fills until a stalker wakes.
const DREAD: Rect = Rect::new(440, 14, 66, 6);
/// The advice is about things within this many cells of the player.
const NEAR: u16 = 4;

pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    draw_status(canvas, scene, game);
    canvas.fill(TIP, NIGHT);
    if let Phase::Picking(picks) = &game.phase {
        let heading = (&*format!("FLOOR {} IS BEHIND YOU", game.floor.depth), TICKS_PER_SECOND);
        draw_picks(canvas, scene, heading, (picks, &MULTIPLAYER), |boon| card(boon, &scene.hues));
    }
    // Advice can change with each step, which is too often to be spoken.
    let (role, words, color) = match news(scene, game) {
        _ if scene.ended.is_some() => return,
        Some(news) => (Role::Status, news, scene.hues.gold),
        None if matches!(game.phase, Phase::Picking(_)) => return,
        None => (Role::Text, advice(scene, game), DIM.lighter()),
    };
    canvas.block(role, |canvas| {
        canvas.paragraph(TIP.below(4), &words, Style::small(color).centred())
    });
}

fn is_somebody_waiting(game: &Game) -> bool {
    game.dreamers.iter().any(|it| game.is_on_the_stairs(it))
}

/// What is urgent.
fn news(scene: &Scene, game: &Game) -> Option<String> {
    let is_you = |it: &&Dreamer| scene.tag(it.seat).is_you;
    let mut fallen = game.dreamers.iter().filter(|it| it.fall.is_some_and(|fall| !fall.is_woken()));
    let name = |it: &Dreamer| &scene.tag(it.seat).name;
    own_news(scene, &game.team, MULTIPLAYER.stage).or_else(|| {
        Some(match fallen.clone().find(is_you).or(fallen.next()) {
            _ if game.phase != Phase::Action => return None,
            Some(it) if is_you(&it) && game.stalkers.is_empty() => {
                "You have fallen. Scout as a ghost, until a friend wakes you.".into()
            }
            Some(it) if is_you(&it) => format!(
                "You have fallen. Scout as a ghost, or knock ({}) to draw a stalker off.",
                scene.label(Key::Fire)
            ),
            Some(it) => format!(
                "{} has fallen. Stand beside the Z in time, or the team loses a life!",
                name(it)
            ),
            None if is_somebody_waiting(game) => return None,
            None => match game.quarry(game.stalkers.first()?.place.cell)? {
                it if is_you(&it) => "A stalker follows you! A shot only stuns it.".into(),
                it => format!("A stalker follows {}. Keep quiet.", name(it)),
            },
        })
    })
}

fn advice(scene: &Scene, game: &Game) -> String {
    let (floor, own) = (&game.floor, scene.own_seat().and_then(|seat| game.dreamer(seat)));
    let is_near =
        |cell| floor.has_seen(cell) && own.is_some_and(|it| it.place.cell.distance(cell) <= NEAR);
    let gate =
        game.gates.iter().find(|it| it.opening.is_none() && it.plates.into_iter().any(is_near));
    match gate {
        _ if matches!(game.phase, Phase::Cleared(_)) => "Further down…",
        _ if is_somebody_waiting(game) => {
            let seconds = Game::STAIRS_WAIT.saturating_sub(game.waited).div_ceil(TICKS_PER_SECOND);
            return format!(
                "To the stairs, the pulsing *! In {seconds} s, those left behind lose health."
            );
        }
        Some(gate) if gate.is_vault => "A vault! It opens when two stand on its plates, the rings.",
        Some(_) => "The gate opens when two stand on its plates. One alone can force it, slowly.",
        None if floor.stairs().is_some_and(|it| floor.has_seen(it)) => {
            "Gather at the stairs, the pulsing *."
        }
        None if game.keys > 0 => "The team has a key. Find its door, the D.",
        None if floor.doors.is_empty() => "Find the stairs, the *.",
        None => "Spread out and find the key, the k. What one sees, all see.",
    }
    .into()
}

fn draw_status(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let (hues, right) = (scene.hues, BAR.right() - 6);
    canvas.fill(BAR, NIGHT);
    canvas.fill(BAR.below(BAR.h - 1), EDGE);
    let status = format!("FLOOR {} · {}", game.floor.depth, game.score);
    canvas.text(right, 3, &status, Style::small(hues.gold).right().decoration());
    record_reading(canvas, "FLOOR", &game.floor.depth.to_string());
    record_reading(canvas, "SCORE", &game.score.to_string());
    canvas.text(right - 37, 13, "LIVES", Style::small(DIM).right().decoration());
    draw_lives(canvas, (right - 31, 13), &game.team);
    let dread = DREAD.filled(game.dread.min(game.patience()), game.patience());
    let heat = hues.violet.mix(hues.red, dread.w as f32 / DREAD.w as f32);
    let (label, state) = match game.stalkers.len() {
        0 => ("STALKER".into(), format!("{}% awake", 100 * dread.w / DREAD.w)),
        count => (format!("{count} AWAKE"), format!("{count} awake")),
    };
    canvas.text(DREAD.x, 3, &label, Style::small(heat).decoration());
    canvas.fill(DREAD, EDGE.darker());
    canvas.fill(dread, heat);
    record_reading(canvas, "STALKER", &state);
    if game.keys > 0 {
        Spot { centre: (DREAD.right() + 12, 11), scale: 2 }.key(canvas);
        record_reading(canvas, "KEYS", &game.keys.to_string());
    }

    let width = 130.min((DREAD.x - 6) / game.dreamers.len().max(1) as i32);
    for (index, it) in (0..).zip(&game.dreamers) {
        let (chip, tag) =
            (Rect::new(2 + index * width, 1, width - 2, BAR.h - 3), scene.tag(it.seat));
        if scene.is_own(it.seat) {
            canvas.pill(chip, EDGE);
        }
        let (spot, x) = (Spot { centre: (chip.x + 10, 11), scale: 2 }, chip.x + 20);
        if it.fall.is_some() {
            spot.sleeper(canvas, it.seat)
        } else {
            spot.dreamer(canvas, it.seat, None)
        }
        canvas.within(chip, |canvas| {
            canvas.text(
                x,
                3,
                &tag.name,
                Style::small(seat_color(it.seat, &hues)).at_most(chip.right() - x).decoration(),
            );
            let mut x = x;
            for (item, count) in
                [(Item::Health, it.health), (Item::Bullet, it.bullets), (Item::Shield, it.shields)]
            {
                let (letter, color) = item_look(item, &hues);
                let is_low = item == Item::Health && count <= LOW_HEALTH;
                if count > 0 || (item != Item::Shield) {
                    x += canvas.text(x, 13, &letter.to_string(), Style::small(color).decoration())
                        + 1;
                    let style =
                        Style::small(if is_low { hues.red.lighter() } else { TEXT }).decoration();
                    x += canvas.text(x, 13, &count.to_string(), style) + 4;
                }
            }
        });
        let state = match it.fall {
            Some(_) => "fallen".into(),
            None => format!("health {}, bullets {}", it.health, it.bullets),
        };
        if is_listed(scene, &game.team, it.seat) {
            record_player(canvas, tag, spot.rect(), &state);
        }
    }
}
