//! COMPANY on the screen: the whole floor, so that one screen shows the whole team.

mod figures;
mod hud;
mod signs;

use arcade_games::company;
use arcade_games::team::Phase;
use arcade_games::{Cell, Cue, Game, SeatId, Setup, descent, nightmare};

pub(super) use self::signs::draw_help;
use super::board::{Board, Fog};
use super::camera::{Grid, point};
use super::descent::{hazards, start_effect, stone};
use super::effects::Effects;
use super::sounds;
use super::view::FIELD_ABOVE_TIP;
use crate::cabinets::legend::BoardKey;
use crate::cabinets::team::draw_name;
use crate::draw::{Canvas, INK, Point, Rect, SCREEN, Style};
use crate::sound::{Sound, Tune};
use crate::ui::widgets::Cursor;
use crate::ui::{Multiplayer, Scene, Verdict, View, seat_color};

pub(super) const SETUP: Setup = Setup::Company(company::Setup {});
/// A stalker's steps are heard within so many cells.
const EARSHOT: u16 = 14;
const LOSS_SECONDS: f32 = 1.5;

pub(super) const MULTIPLAYER: Multiplayer = Multiplayer {
    party: || SETUP,
    stage: "floor",
    deeds: &["KILLS", "GOLD", "WOKE", "ASSISTS"],
    looks: ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT"],
    portrait: figures::portrait,
    points: |_, _| None,
    options: |_| Vec::new(),
    summary: |_, players| format!("A company of {players}"),
    brief_rules: signs::draw_brief_rules,
};

#[derive(Default)]
pub(super) struct CompanyView {
    effects: Effects,
    /// When the team last lost a life.
    lost_at: Option<f32>,
}

impl View for CompanyView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        use nightmare::Cue::{Bumped, Clicked, Fired, Hurt, Stepped};
        let (&Cue::Company(cue), Game::Company(game)) = (cue, scene.game) else { return None };
        let hues = scene.hues;
        let hears = |cell: Cell| {
            game.dreamers
                .iter()
                .any(|it| !scene.is_opponent(it.seat) && it.place.cell.distance(cell) < EARSHOT)
        };
        let (cell, words, color, sound) = match cue {
            company::Cue::Fell(seat, cell) => {
                (cell, String::new(), seat_color(seat, &hues), sounds::SHRIEK)
            }
            company::Cue::Woken(_, cell) => (cell, "awake".into(), hues.green, sounds::SHIELD),
            company::Cue::Knocked(cell) => {
                (cell, "knock".into(), hues.violet.lighter(), sounds::PUSH)
            }
            company::Cue::LifeLost => {
                self.lost_at = Some(scene.clock);
                return Some(sounds::WAKING);
            }
            company::Cue::Floor(_, descent::Cue::StalkerStepped(cell)) if !hears(cell) => {
                return None;
            }
            company::Cue::Floor(seat, descent::Cue::Maze(cue)) => {
                match (seat.is_some_and(|it| scene.is_own(it)), cue) {
                    (_, Fired(cell)) => (cell, String::new(), hues.cyan, sounds::SHOT),
                    // Only one's own steps are heard, and only one's own wounds jolt the picture.
                    (false, Stepped(_) | Bumped(_) | Clicked(_)) => return None,
                    (false, Hurt(damage, cell)) => {
                        (cell, format!("-{damage}"), hues.red.lighter(), sounds::HIT)
                    }
                    _ => return self.effects.start(cue, &game.floor.maze, scene),
                }
            }
            company::Cue::Floor(_, cue) => {
                return start_effect(&mut self.effects, cue, &game.floor, scene);
            }
        };
        self.effects.burst(cell, color, 18.0, scene);
        if !words.is_empty() {
            self.effects.say(words, color, cell, scene.clock);
        }
        Some(sound)
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let Game::Company(game) = scene.game else { return };
        let (floor, maze, hues, field) =
            (&*game.floor, &game.floor.maze, scene.hues, FIELD_ABOVE_TIP);
        canvas.fill(SCREEN, INK);
        // The first floor is small, and leaves room for the key.
        let seconds = game.ticks as f32 / f32::from(nightmare::TICKS_PER_SECOND);
        let key = BoardKey::new(canvas, scene, seconds, field, || signs::KEY_AT_THE_START.into());
        key.draw(canvas);
        let room = Rect { h: field.h - if floor.depth == 1 { 44 } else { 0 }, ..field };
        let grid = Grid::around((maze.width, maze.height), Point::default(), room, false)
            .shifted(self.effects.shake(scene));
        let is_seen = |cell| {
            game.dreamers.iter().any(|it| floor.is_seen_from(it.place.cell, cell, it.sight()))
        };
        let in_view = Cell::all(maze.width, maze.height).map(is_seen).collect();
        let since_tick = if matches!(game.phase, Phase::Action | Phase::Cleared(_)) {
            scene.progress
        } else {
            1.0
        };
        let (effects, stone) = (&self.effects, stone(floor.depth, &hues));
        let mut board = Board {
            scene,
            game: maze,
            effects,
            grid,
            player: Point::default(),
            since_tick,
            stone,
            fog: None,
        };
        let lights = game
            .dreamers
            .iter()
            .map(|it| (figures::shown_at(&board, it), f32::from(it.sight()) + 2.0));
        board.fog = Some(Fog { floor, in_view, lights: lights.collect() });
        canvas.within(field, |canvas| {
            board.draw_ground(canvas);
            hazards::draw_fixtures(canvas, &board, floor);
            figures::draw_gates(canvas, &board, game);
            board.draw_all_but_the_player(canvas);
            if let Some(cell) = floor.stairs().filter(|&it| floor.has_seen(it)) {
                figures::draw_beacon(canvas, &board, grid.spot(point(cell)), hues.violet.lighter());
            }
            for (seat, fall) in game.dreamers.iter().filter_map(|it| Some((it.seat, it.fall?))) {
                figures::draw_sleeper(canvas, &board, seat, fall);
            }
            // One's own dreamer lies on top.
            for is_own in [false, true] {
                let dreamers = game.dreamers.iter().filter(|it| scene.is_own(it.seat) == is_own);
                dreamers.for_each(|it| figures::draw_dreamer(canvas, &board, game, it));
            }
            for (index, stalker) in game.stalkers.iter().enumerate() {
                hazards::draw_stalker(canvas, &board, index, stalker);
            }
            let is_named = |it: &&company::Dreamer| {
                scene.is_own(it.seat) && matches!(game.phase, Phase::Ready(_))
            };
            for it in game.dreamers.iter().filter(is_named) {
                draw_name(
                    canvas,
                    scene,
                    it.seat,
                    grid.spot(figures::shown_at(&board, it)).shifted(0, -14).centre,
                );
            }
            canvas.wash(
                field,
                hues.red,
                if scene.is_backdrop { 0.0 } else { 0.22 * effects.pain(scene) },
            );
            effects.draw_sparks_and_words(canvas, scene, grid);
            if scene.fading(self.lost_at, LOSS_SECONDS) > 0.0 && !scene.is_backdrop {
                canvas.text(
                    field.middle(),
                    60,
                    "LIFE LOST",
                    Style::heading(hues.pink, 3).centred().decoration(),
                );
            }
        });
        if !scene.is_backdrop {
            hud::draw(canvas, scene, game);
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Company(game) = game else { return Vec::new() };
        vec![
            ("floor", game.floor.depth.to_string()),
            ("standing", game.dreamers.iter().filter(|it| it.fall.is_none()).count().to_string()),
            ("lives", game.team.lives.to_string()),
            ("score", game.score.to_string()),
        ]
    }

    fn cursor(&self, game: &Game, seat: SeatId) -> Option<Cursor> {
        let Game::Company(company::Game { phase: Phase::Picking(picks), .. }) = game else {
            return None;
        };
        Cursor::of_picks(picks, seat)
    }

    fn tune(&self, game: &Game) -> Tune {
        let is_hunted = matches!(game, Game::Company(game) if !game.stalkers.is_empty());
        if is_hunted { sounds::HUNTED } else { sounds::DEPTHS }
    }

    fn verdict(&self, game: &Game, _: bool) -> Verdict {
        Verdict::of("YOU ALL SLEEP ON", &game.record(), &[])
    }
}
