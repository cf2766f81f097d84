//! Classic Snake on the screen: the gym, its snakes and the status above them.

use arcade_games::party::{Arena, Cause};
use arcade_games::snake::{self, Mode, Snake};
use arcade_games::{Column, Cue, Game, SeatId, Simulation};

use super::board::Board;
use super::effects::{Effects, draw_crash, draw_pickup};
use super::impostor::{Impostor, facing, portrait};
use super::school::{STATUS, Scenery, draw_blackboard};
use super::trail::Trail;
use super::words::{crash_words, draw_tag};
use super::{SPRITES, signs, sounds};
use crate::cabinets::common::record_player;
use crate::cabinets::common::{clock_text, draw_reading, record_reading};
use crate::cabinets::legend::{ABOVE_HINTS, BoardKey};
use crate::draw::{Canvas, DIM, Look, Rect, Role, SCREEN, Style, TEXT};
use crate::sound::{Sound, Tune};
use crate::ui::{Crash, Scene, Verdict, View, seat_color};

const GROWTH_NEWS_SECONDS: f32 = 2.5;
/// More wins than this are written as a number.
const MAX_STARS: u32 = 3;

#[derive(Default)]
pub(super) struct SnakeView {
    scenery: Scenery,
    effects: Effects,
    growth_began: Option<f32>,
    has_ended: bool,
}

impl View for SnakeView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (Cue::Snake(cue), Game::Snake(game)) = (cue, scene.game) else { return None };
        Some(match *cue {
            snake::Cue::Stole(seat, cell) => {
                self.effects.pop(scene, board_of(game, scene), cell, "+1", scene.hues.gold);
                self.effects.swallow(scene, seat, cell);
                if scene.is_opponent(seat) { sounds::RIVAL_STEAL } else { sounds::STEAL }
            }
            snake::Cue::GrowthBegan => {
                self.growth_began = Some(scene.clock);
                sounds::ALARM
            }
        })
    }

    fn follow(&mut self, scene: &Scene) -> Option<Sound> {
        let Game::Snake(game) = scene.game else { return None };
        if scene.ended.is_some() && !std::mem::replace(&mut self.has_ended, true) {
            for (seat, snake) in wrecks(game) {
                self.effects.wreck(scene, board_of(game, scene), seat, &snake.body);
                self.effects.shake(scene);
            }
        }
        None
    }

    fn crash(&self, scene: &Scene) -> Option<Crash> {
        let Game::Snake(game) = scene.game else { return None };
        let (seat, snake) = wrecks(game).next()?;
        let mut words: Vec<_> =
            wrecks(game).map(|it| crash_words(scene, it.0, cause(game, it.0), "")).collect();
        words.truncate(if matches!(cause(game, seat), Cause::HeadOn(_)) { 1 } else { 2 });
        let at = board_of(game, scene).impact(snake.head(), snake.heading);
        Some(Crash { at, words: words.join(" ") })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Snake(before), Game::Snake(game)) = (scene.previous, scene.game) else { return };
        let shake = self.effects.offset(scene);
        self.scenery.draw(canvas, board_of(game, scene), Arena::Gym, None, shake);
        let board = board_of(game, scene).moved(shake);
        let seconds = game.steps as f32 / f32::from(game.setup.speed.steps_per_second());
        let key =
            BoardKey::new(canvas, scene, seconds, ABOVE_HINTS, || vec![signs::GRADE, signs::CRASH]);
        key.draw(canvas);
        // A stolen grade stays until the thief is on top of it.
        for &cell in if scene.progress < 0.5 { &before.grades } else { &game.grades } {
            draw_pickup(canvas, scene, board, cell, "grade", scene.hues.gold);
        }
        let snakes = SeatId::all().zip(&before.snakes).zip(&game.snakes);
        let impostor = |((seat, before), snake): ((SeatId, &Snake), &Snake)| Impostor {
            seat,
            board,
            trail: Trail::new(board, None, &before.body, &snake.body, scene.progress),
            color: seat_color(seat, &scene.hues),
            facing: facing(scene, seat, snake.heading, &snake.turns),
            has_crashed: snake.crashed && scene.ended.is_some(),
            bulges: self.effects.bulges(scene, seat, &snake.body),
            lift: 0,
            head_opacity: 1.0,
        };
        let impostors: Vec<_> = snakes.map(impostor).collect();
        impostors.iter().for_each(|impostor| impostor.draw_body(canvas, scene));
        draw_blackboard(canvas);
        match game.setup.mode {
            _ if scene.is_backdrop => {}
            Mode::Dual => draw_duel_status(canvas, scene, game),
            Mode::Single | Mode::Auto => draw_solo_status(canvas, scene, game),
        }
        for (_, snake) in wrecks(game).filter(|_| scene.ended.is_some()) {
            draw_crash(canvas, board, snake.head(), snake.heading);
        }
        impostors.iter().for_each(|impostor| impostor.draw_head(canvas, scene));
        self.effects.draw(canvas, scene, board);
        if self.growth_began.is_some_and(|at| scene.clock - at < GROWTH_NEWS_SECONDS) {
            let style = Style::heading(scene.hues.orange, 2).centred();
            canvas.block(Role::Status, |canvas| {
                canvas.text(SCREEN.middle(), 34, "OVERTIME: SNAKES GROW!", style)
            });
        }
        // A solo game that resumes needs its board in full view more than it needs a label.
        let has_tags = scene.is_counting_down && (game.steps == 0 || game.snakes.len() > 1);
        for it in impostors.iter().filter(|_| has_tags) {
            draw_tag(canvas, it.head(), it.seat, scene.tag(it.seat), game.setup.mode == Mode::Dual);
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Snake(game) = game else { return Vec::new() };
        let names = if game.snakes.len() > 1 { &["score1", "score2"][..] } else { &["score"] };
        let scores = game.snakes.iter().map(|snake| snake.score.to_string());
        names.iter().copied().zip(scores).collect()
    }

    fn tune(&self, _: &Game) -> Tune {
        sounds::THEME
    }

    fn verdict(&self, game: &Game, has_won: bool) -> Verdict {
        let headline = if has_won { "FULL MARKS!" } else { "GAME OVER" };
        Verdict::of(headline, &game.record(), &[Column::Score, Column::Time])
    }
}

fn wrecks(game: &snake::Game) -> impl Iterator<Item = (SeatId, &Snake)> {
    SeatId::all().zip(&game.snakes).filter(|(_, snake)| snake.crashed)
}

/// What a snake hit. The rules do not record that, so it is read from the cell ahead of its head.
fn cause(game: &snake::Game, seat: SeatId) -> Cause {
    let ahead =
        |snake: &Snake| snake.head().step(snake.heading, game.setup.width, game.setup.height);
    let own = &game.snakes[seat.index()];
    let Some(to) = ahead(own) else { return Cause::Wall };
    let meets = |&(other, snake): &(SeatId, &Snake)| {
        other != seat
            && (ahead(snake) == Some(to) || (snake.head(), ahead(snake)) == (to, Some(own.head())))
    };
    let owner = SeatId::all().zip(&game.snakes).find(|(_, snake)| snake.body.contains(&to));
    wrecks(game)
        .find(meets)
        .map_or(Cause::Body(owner.map_or(seat, |it| it.0)), |it| Cause::HeadOn(it.0))
}

fn board_of(game: &snake::Game, scene: &Scene) -> Board {
    Board::new(game.setup.width, game.setup.height, scene)
}

fn draw_solo_status(canvas: &mut Canvas, scene: &Scene, game: &snake::Game) {
    let (gold, record) = (canvas.hues.gold, game.record());
    canvas.sprite(16, 12, SPRITES.get("grade"), Look::tinted(gold));
    draw_reading(canvas, "SCORE", (32, 5), &record.score.to_string(), Style::heading(gold, 2));
    let time = clock_text(record.time_ms / 1000);
    draw_reading(canvas, "TIME", (STATUS.right() - 8, 5), &time, Style::medium(DIM).right());
    let (label, value) = match &scene.to_beat {
        Some(words) => ("TO BEAT", words.clone()),
        None if game.setup.mode == Mode::Auto => {
            let cells = usize::from(game.setup.width) * usize::from(game.setup.height);
            ("AUTO PLAY", format!("{}% full", game.snakes[0].body.len() * 100 / cells))
        }
        None => return,
    };
    let style = Style::small(TEXT).centred().decoration();
    canvas.text(STATUS.middle(), 9, &format!("{label} · {value}"), style);
    record_reading(canvas, label, &value);
}

/// Each player with their wins, on their own side, and between them the time until overtime.
fn draw_duel_status(canvas: &mut Canvas, scene: &Scene, game: &snake::Game) {
    for seat in [SeatId::FIRST, SeatId::SECOND] {
        let (color, tag) = (seat_color(seat, &scene.hues), scene.tag(seat));
        let is_left = (seat == SeatId::FIRST) != scene.is_mirrored;
        let x = |from_edge: i32| if is_left { from_edge } else { STATUS.w - from_edge };
        let inward = |style: Style| if is_left { style } else { style.right() }.decoration();
        portrait(canvas, (x(12), STATUS.bottom()), seat, 1);
        let mut used =
            25 + canvas.text(x(25), 4, &tag.name, inward(Style::name(color).at_most(176)));
        if tag.is_you {
            used += 5 + canvas.text(x(used + 5), 9, "YOU", inward(Style::small(TEXT)));
        }
        let wins = if tag.wins > MAX_STARS {
            format!("★{}", tag.wins)
        } else {
            "★".repeat(tag.wins as usize)
        };
        canvas.text(x(used + 5), 4, &wins, inward(Style::medium(scene.hues.gold)));
        let wins = format!("{} {}", tag.wins, if tag.wins == 1 { "win" } else { "wins" });
        record_player(canvas, tag, Rect::around((x(12), 12), 20, STATUS.h), &wins);
    }
    let left = game.steps_until_growth().unwrap_or(0);
    let (words, color) = match left.div_ceil(game.setup.speed.steps_per_second().into()) {
        0 => ("now".into(), scene.hues.orange),
        seconds => (format!("in {seconds} s"), DIM),
    };
    let style = Style::small(color).centred().decoration();
    canvas.text(STATUS.middle(), 7, &format!("overtime {words}"), style);
    record_reading(canvas, "OVERTIME", &words);
    let width = 96 * i64::from(left) / (i64::from(left) + i64::from(game.steps)).max(1);
    canvas.fill(Rect { y: 18, ..STATUS.centred(width as i32, 2) }, scene.hues.orange);
}
