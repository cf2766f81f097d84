//! FLEET on the screen: the whole arena, so that one screen shows the whole team.

mod hud;
mod ships;
mod signs;

use arcade_games::fleet::{self, Pilot};
use arcade_games::rescue::{self, Power};
use arcade_games::team::{Body, Phase};
use arcade_games::trek::{PIXEL, TICKS_PER_SECOND, Vector};
use arcade_games::{Cue, Game, SeatId, Setup};

pub(super) use self::signs::draw_help;
use super::camera::{Camera, between, pixels};
use super::craft::{FAR, Pose};
use super::effects::Kind;
use super::hud::BAR;
use super::rescue::battle::{Battle, Others};
use super::ship::SmoothedShip;
use super::sky::Sky;
use super::sounds;
use crate::cabinets::legend::{ABOVE_HINTS, BoardKey};
use crate::cabinets::team::draw_name;
use crate::draw::{Canvas, Point};
use crate::sound::{Sound, Tune};
use crate::ui::widgets::Cursor;
use crate::ui::{Multiplayer, Scene, Verdict, View, seat_color};

pub(super) const SETUP: Setup = Setup::Fleet(fleet::Setup {});
/// How fast the stars drift by, in pixels a second.
const DRIFT: f32 = 6.0;
const SHOCK_SECONDS: f32 = 0.5;
/// How long the names stay over the ships once a wave has begun.
const NAMED_TICKS: u32 = 60;

pub(super) const MULTIPLAYER: Multiplayer = Multiplayer {
    party: || SETUP,
    stage: "wave",
    deeds: &["KILLS", "CADETS", "FETCHED", "ASSISTS"],
    looks: ships::NAMES,
    portrait: ships::portrait,
    points: |_, _| None,
    options: |_| Vec::new(),
    summary: |_, players| format!("A fleet of {players}"),
    brief_rules: signs::draw_brief_rules,
};

pub(super) struct FleetView {
    battle: Battle,
    /// By seat.
    ships: [Option<SmoothedShip>; SeatId::MAX],
    /// Where the last pod was fetched, and when.
    shock_wave: Option<(Point, f32)>,
}

impl Default for FleetView {
    fn default() -> Self {
        Self { battle: Battle::new(FAR), ships: Default::default(), shock_wave: None }
    }
}

impl View for FleetView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (&Cue::Fleet(cue), Game::Fleet(game)) = (cue, scene.game) else { return None };
        let place = |seat| game.pilot(seat).map_or(Vector::default(), |pilot| pilot.ship.position);
        let mut show = |kind, at: Vector, words: &str, sound| {
            self.battle.effects.add(kind, pixels(at) * FAR, words, scene);
            Some(sound)
        };
        match cue {
            fleet::Cue::Covered(_, seat) => {
                show(Kind::Glance, place(seat), "COVERED", sounds::GLANCE)
            }
            fleet::Cue::Lost(seat) => show(Kind::Blast(22.0), place(seat), "", sounds::MAYDAY),
            fleet::Cue::LifeLost => show(
                Kind::Ram,
                Vector::new(fleet::ARENA.x / 2, fleet::ARENA.y / 2),
                "LIFE LOST",
                sounds::POWER_OUT,
            ),
            fleet::Cue::Fetched(seat) => {
                self.shock_wave = Some((pixels(place(seat)) * FAR, scene.clock));
                show(Kind::Rescue, place(seat), "FETCHED", sounds::LEVEL_UP)
            }
            // Only one's own ship jolts the picture, and eight guns would be a din.
            fleet::Cue::Battle(Some(seat), rescue::Cue::Hurt | rescue::Cue::Absorbed)
                if !scene.is_own(seat) =>
            {
                show(Kind::Blast(8.0), place(seat), "", sounds::GLANCE)
            }
            fleet::Cue::Battle(Some(seat), rescue::Cue::Fired | rescue::Cue::Recharged)
                if scene.is_opponent(seat) =>
            {
                None
            }
            fleet::Cue::Battle(seat, cue) => {
                let about = (
                    seat.map(place).unwrap_or_default(),
                    game.multiplier(),
                    game.wave.boss().is_some(),
                );
                self.battle.cue(cue, about, scene)
            }
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Fleet(before), Game::Fleet(game)) = (scene.previous, scene.game) else { return };
        let (hues, (_, shake)) = (scene.hues, self.battle.effects.jolt(scene));
        let camera = Camera { eye: Point::default(), centre: Point::from((0, BAR.h)) + shake };
        let hue = [hues.red, hues.blue, hues.green, hues.violet][usize::from(game.wave.number % 4)];
        let drifting = Camera { eye: Point::new(DRIFT * scene.clock, 300.0), ..camera };
        Sky { camera: drifting, motion: Point::default(), hue, clock: scene.clock }
            .draw_around(canvas, |_| {});
        let seconds = game.ticks as f32 / f32::from(TICKS_PER_SECOND);
        let key = BoardKey::new(canvas, scene, seconds, ABOVE_HINTS.inset(2), || signs::KEY.into());
        key.draw(canvas);

        // Ships are put at their starts between two waves.
        let before = if before.wave.number == game.wave.number { before } else { game };
        let place = |pilot: &Pilot| {
            let was = before.pilot(pilot.seat).unwrap_or(pilot).ship.position;
            camera.project(between(was, pilot.ship.position, scene.progress) * FAR)
                + scene.offset(Body::Player(pilot.seat))
        };
        for pilot in game.pilots.iter().filter(|pilot| pilot.ship.power == Power::Shield) {
            ships::draw_cover(canvas, place(pilot), (Pilot::COVER / PIXEL) as f32 * FAR);
        }
        for enemy in game.enemies.iter().filter(|enemy| enemy.kind.is_armoured()) {
            let Some(quarry) = game.quarry(enemy) else { continue };
            let from =
                camera.project(pixels(enemy.position) * FAR) + scene.offset(Body::Enemy(enemy.id));
            let opacity = if scene.is_own(quarry.seat) { 0.5 } else { 0.25 };
            canvas.line(from, place(quarry), 1.0, seat_color(quarry.seat, &hues), opacity);
        }
        for enemy in &game.arrivals {
            let (at, age) = (
                camera.project(pixels(enemy.position) * FAR),
                enemy.age as f32 / fleet::Game::ARRIVAL as f32,
            );
            canvas.ring(at, 4.0 + 16.0 * (1.0 - age.min(1.0)), 2.0, hues.red, 0.3 + 0.6 * age);
        }
        let others = Others {
            enemies_before: &before.enemies,
            enemies: &game.enemies,
            torpedoes: &game.torpedoes,
            pods: &game.pods,
            full_hull: &|kind| game.wave.hull(kind),
        };
        self.battle.draw(canvas, scene, camera, &others);
        let is_flying = matches!(game.phase, Phase::Action | Phase::Cleared(_));
        // One's own ship lies on top.
        for is_own in [false, true] {
            for pilot in game.pilots.iter().filter(|pilot| scene.is_own(pilot.seat) == is_own) {
                let (ship, at) = (&pilot.ship, place(pilot));
                let thrust =
                    f32::from(is_flying) * if ship.power == Power::Engines { 1.0 } else { 0.3 };
                let shown = &mut self.ships[pilot.seat.index()];
                let shown =
                    SmoothedShip::follow(shown, scene, ship.heading, Vector::default(), thrust);
                ships::draw(canvas, scene, game, pilot, (Pose::new(at, shown.angle), shown.thrust));
                if game.wave.ticks < NAMED_TICKS && !scene.is_backdrop {
                    draw_name(canvas, scene, pilot.seat, (at - Point::new(0.0, 16.0)).pixel());
                }
            }
        }
        if let Some((at, began)) = self.shock_wave {
            let (left, reach) = (
                scene.fading(Some(began), SHOCK_SECONDS),
                (fleet::Game::SHOCK_WAVE / PIXEL) as f32 * FAR,
            );
            canvas.ring(
                camera.project(at),
                reach * (1.0 - left * left),
                4.0,
                hues.cyan.lighter(),
                left,
            );
        }
        self.battle.effects.draw(canvas, scene, camera);
        if !scene.is_backdrop {
            hud::draw(canvas, scene, game);
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Fleet(game) = game else { return Vec::new() };
        vec![
            ("wave", game.wave.number.to_string()),
            ("ships", game.pilots.iter().filter(|pilot| !pilot.is_pod()).count().to_string()),
            ("lives", game.team.lives.to_string()),
            ("score", game.score.to_string()),
        ]
    }

    fn cursor(&self, game: &Game, seat: SeatId) -> Option<Cursor> {
        let Game::Fleet(fleet::Game { phase: Phase::Picking(picks), .. }) = game else {
            return None;
        };
        Cursor::of_picks(picks, seat)
    }

    fn tune(&self, game: &Game) -> Tune {
        let has_boss =
            matches!(game, Game::Fleet(game) if game.wave.number > 0 && game.wave.boss().is_some());
        if has_boss { sounds::BATTLE } else { sounds::SORTIE }
    }

    fn verdict(&self, game: &Game, _: bool) -> Verdict {
        Verdict::of("FLEET LOST", &game.record(), &[])
    }
}
