//! The battle around the ships, in RESCUE and in FLEET: invaders, pods, and what each cue sets off.

use arcade_games::rescue::{self, Enemy, Kind, Pod, Torpedo};
use arcade_games::team::Body;
use arcade_games::trek::{PIXEL, Vector};

use super::invaders;
use crate::cabinets::trek::camera::{Camera, between, pixels};
use crate::cabinets::trek::effects::{self, Effects};
use crate::cabinets::trek::{craft, sounds};
use crate::draw::{Canvas, TEXT};
use crate::sound::Sound;
use crate::ui::Scene;

const WOUND_SECONDS: f32 = 0.15;
const LANCE_SECONDS: f32 = 0.3;

pub(in crate::cabinets::trek) struct Battle {
    /// The screen's pixels in one of the rules'.
    zoom: f32,
    pub(in crate::cabinets::trek) effects: Effects,
    /// The enemies that were lately hit, and when.
    wounds: Vec<(u16, f32)>,
    /// The lances that have lately struck: from where, which way and when.
    lances: Vec<(Vector, Vector, f32)>,
}

/// All in the sky but the ships.
pub(in crate::cabinets::trek) struct Others<'a> {
    pub(in crate::cabinets::trek) enemies_before: &'a [Enemy],
    pub(in crate::cabinets::trek) enemies: &'a [Enemy],
    pub(in crate::cabinets::trek) torpedoes: &'a [Torpedo],
    pub(in crate::cabinets::trek) pods: &'a [Pod],
    pub(in crate::cabinets::trek) full_hull: &'a dyn Fn(Kind) -> u16,
}

impl Battle {
    pub(in crate::cabinets::trek) fn new(zoom: f32) -> Self {
        Self { zoom, effects: Effects::default(), wounds: Vec::new(), lances: Vec::new() }
    }

    /// Starts the effect of a cue about the ship at `ship`, and names its sound.
    pub(in crate::cabinets::trek) fn cue(
        &mut self,
        cue: rescue::Cue,
        (ship, multiplier, has_boss): (Vector, u32, bool),
        scene: &Scene,
    ) -> Option<Sound> {
        let zoom = self.zoom;
        let mut show = |kind, place, words: &str, sound| {
            self.effects.add(kind, pixels(place) * zoom, words, scene);
            sound
        };
        Some(match cue {
            rescue::Cue::WaveBegan if has_boss => sounds::BOSS,
            rescue::Cue::WaveBegan => sounds::UNCLOAK,
            rescue::Cue::WaveCleared => sounds::LEVEL_UP,
            rescue::Cue::Crewed | rescue::Cue::Recharged => sounds::RECHARGE,
            rescue::Cue::Rerouted(_) => sounds::REROUTE,
            rescue::Cue::Fired => sounds::LASER,
            rescue::Cue::Snatched => sounds::MAYDAY,
            rescue::Cue::Launched => sounds::TORPEDO,
            rescue::Cue::Charging => sounds::CHARGE,
            rescue::Cue::Deflected(place) => show(effects::Kind::Glance, place, "", sounds::GLANCE),
            rescue::Cue::PodLost(place) => {
                show(effects::Kind::Uncloak, place, "CADET LOST", sounds::POD_LOST)
            }
            rescue::Cue::Absorbed => show(effects::Kind::Glance, ship, "SHIELD HIT", sounds::BLAST),
            rescue::Cue::Rescued(place, points) => {
                let words = format!("CADET ABOARD +{points} · x{}", multiplier);
                show(effects::Kind::Rescue, place, &words, sounds::RESCUE)
            }
            rescue::Cue::Killed(kind, place, points) => {
                let radius = if kind == Kind::Mine {
                    rescue::Game::MINE_BLAST / 2
                } else {
                    kind.radius() + 4 * PIXEL
                };
                let words = if points > 0 { format!("+{points}") } else { String::new() };
                let blast = effects::Kind::Blast((radius / PIXEL) as f32 * zoom);
                show(blast, place, &words, sounds::EXPLOSION)
            }
            rescue::Cue::Hurt => show(effects::Kind::Ram, ship, "HULL HIT", sounds::RAM),
            rescue::Cue::Hit(id) => {
                self.wounds.retain(|it| scene.fading(Some(it.1), WOUND_SECONDS) > 0.0);
                self.wounds.push((id, scene.clock));
                return None;
            }
            rescue::Cue::Lanced(from, way) => {
                self.lances.retain(|it| scene.fading(Some(it.2), LANCE_SECONDS) > 0.0);
                self.lances.push((from, way, scene.clock));
                sounds::LANCE
            }
        })
    }

    pub(in crate::cabinets::trek) fn draw(
        &self,
        canvas: &mut Canvas,
        scene: &Scene,
        camera: Camera,
        sky: &Others,
    ) {
        let zoom = self.zoom;
        let project =
            |was: Vector, now: Vector| camera.project(between(was, now, scene.progress) * zoom);
        for pod in sky.pods {
            craft::draw_pod(canvas, project(pod.position, pod.position), 1, scene.clock);
        }
        for enemy in sky.enemies {
            let was = sky.enemies_before.iter().find(|was| was.id == enemy.id).unwrap_or(enemy);
            let wounded = self.wounds.iter().rfind(|it| it.0 == enemy.id && !scene.is_calm);
            let glow = scene.fading(wounded.map(|it| it.1), WOUND_SECONDS);
            let at = project(was.position, enemy.position) + scene.offset(Body::Enemy(enemy.id));
            invaders::draw_enemy(
                canvas,
                enemy,
                (at, zoom),
                (sky.full_hull)(enemy.kind),
                glow,
                scene.clock,
            );
        }
        for torpedo in sky.torpedoes {
            let at = project(torpedo.position - torpedo.velocity, torpedo.position);
            canvas.line(at, at - pixels(torpedo.velocity) * 6.0, 2.0, scene.hues.orange, 0.5);
            canvas.disc(at, 4.0 * zoom, scene.hues.orange, 1.0);
            canvas.disc(at, 2.0 * zoom, TEXT, 1.0);
        }
        for &(from, way, struck) in &self.lances {
            let (from, left) = (project(from, from), scene.fading(Some(struck), LANCE_SECONDS));
            let to = from + pixels(way) * ((Enemy::LANCE_REACH / PIXEL) as f32 * zoom);
            for (width, color) in
                [(10.0, scene.hues.pink), (3.0, TEXT)].into_iter().filter(|_| left > 0.0)
            {
                canvas.line(from, to, width * left, color, left);
            }
        }
    }
}
