//! A party on the screen: up to eight snakes, and their names above the board.

use arcade_games::party::{HEIGHT, WIDTH};
use arcade_games::{Cue, Game, SeatId};

use super::board::Board;
use super::sounds;
use super::view::{STATUS, draw_tag};
use crate::draw::{Canvas, INK, SCREEN, Style};
use crate::sound::{Sound, Tune};
use crate::ui::{Scene, Verdict, View, seat_color};

const NAMES_PER_ROW: i32 = 4;

pub(super) struct PartyView;

impl View for PartyView {
    fn cue(&mut self, _: &Cue, _: &Scene) -> Option<Sound> {
        None
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Party(before), Game::Party(game)) = (scene.previous, scene.game) else { return };
        let board = Board::new(WIDTH, HEIGHT, scene);
        canvas.fill(SCREEN, INK);
        board.draw_floor(canvas, board.area);
        canvas.outline(board.area, scene.hues.green.darker());
        let snakes = SeatId::all().zip(before.snakes.iter().zip(&game.snakes));
        for (seat, (before, snake)) in snakes.clone().filter(|(_, (before, _))| !before.crashed) {
            board.draw_snake(canvas, scene, seat, before, snake);
        }
        for (index, (seat, (_, snake))) in (0..).zip(snakes) {
            let (tag, color) = (scene.tag(seat), seat_color(seat, &scene.hues));
            let name = format!("{}{}", tag.name, if tag.is_you { " (you)" } else { "" });
            let (width, color) =
                (STATUS.w / NAMES_PER_ROW, if snake.crashed { color.darker() } else { color });
            let (x, y) = (index % NAMES_PER_ROW * width + 6, index / NAMES_PER_ROW * 11 + 3);
            canvas.text(x, y, &name, Style::small(color).at_most(width - 12));
            if scene.is_counting_down && tag.is_you {
                draw_tag(canvas, board.centre(snake.head()), seat, tag, false);
            }
        }
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Party(game) = game else { return Vec::new() };
        vec![("alive", game.snakes.iter().filter(|snake| !snake.crashed).count().to_string())]
    }

    fn tune(&self, _: &Game) -> Tune {
        sounds::THEME
    }

    fn verdict(&self, _: &Game, _: bool) -> Verdict {
        Verdict { headline: "GAME OVER".into(), figures: Vec::new(), story: None }
    }
}
