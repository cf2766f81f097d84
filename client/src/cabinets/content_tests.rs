//! What holds for the content of every mode.

use std::collections::HashSet;

use arcade_games::{Setup, company, descent, fleet, nightmare, party, rescue, snake, term, trek};

use super::CABINETS;
use super::testing::{Match, has_picture, read};
use crate::draw::{Canvas, Rect, Role};

fn modes() -> impl Iterator<Item = (Setup, usize)> {
    let snake = |mode| Setup::Snake(snake::Setup::standard(mode));
    let maze = |maze| nightmare::Setup::built_in(maze, nightmare::Difficulty::Easy);
    let solo = [
        snake(snake::Mode::Single),
        Setup::Term(term::Setup::Level(6)),
        Setup::Trek(trek::Setup {}),
        Setup::Rescue(rescue::Setup {}),
        Setup::Nightmare(maze(nightmare::BuiltIn::Nursery)),
        Setup::Nightmare(maze(nightmare::BuiltIn::Manor)),
        Setup::Descent(descent::Setup {}),
    ];
    let together = [(snake(snake::Mode::Dual), 2), (Setup::Party(party::Setup::default()), 8)];
    let teams = [(Setup::Fleet(fleet::Setup {}), 3), (Setup::Company(company::Setup {}), 3)];
    solo.into_iter().map(|setup| (setup, 1)).chain(together).chain(teams)
}

#[test]
fn no_frame_says_a_thing_twice_or_has_a_stray_fragment() {
    for (setup, players) in modes() {
        let mut game = Match::new(&setup, players);
        for _ in 0..50 {
            let lines = game.read();
            assert_eq!(lines.iter().collect::<HashSet<_>>().len(), lines.len(), "{lines:?}");
            for (block, line) in game.canvas.content.blocks.iter().zip(&lines) {
                let is_whole = match block.role {
                    Role::Button { .. } => has_picture(block),
                    Role::Figure if has_picture(block) => block.lines.len() == 1,
                    Role::Figure => matches!(&block.lines[..], [line] if line.len() == 2),
                    _ => line.split(' ').filter(|it| it.contains(char::is_alphabetic)).count() > 1,
                };
                assert!(is_whole, "{line} in {lines:?}");
            }
            game.play(1.3);
        }
    }
}

#[test]
fn the_key_shows_to_a_player_for_the_first_ten_seconds() {
    for (setup, players) in modes() {
        let (mut game, rules) = (Match::new(&setup, players), setup.rules().0);
        // Players are the only other figures with a picture.
        let named = if players > 1 { players } else { 0 };
        let pictures = |lines: Vec<String>| lines.iter().filter(|it| it.starts_with("[@")).count();
        assert!(pictures(game.read()) >= named + 2, "{rules}");
        assert_eq!(pictures(game.read_with(|it| it.tags[0].keys = None)), named, "{rules}");
        assert!(pictures(game.read_with(|it| it.is_backdrop = true)) <= named, "{rules}");
        game.play(8.0);
        assert!(pictures(game.read()) >= named + 2, "{rules}");
        game.play(6.5);
        assert_eq!(pictures(game.read()), named, "{rules}");
    }
}

#[test]
fn help_fits_and_each_entry_of_its_legend_is_a_block_with_a_picture() {
    for (setup, _) in modes() {
        let (mut canvas, area) = (Canvas::new(), Rect::new(240, 56, 376, 262));
        (CABINETS.of(&setup).help)(&mut canvas, area, &setup);
        let mut uncut = Canvas::new();
        (CABINETS.of(&setup).help)(&mut uncut, Rect { h: 999, ..area }, &setup);
        let lines = read(&canvas);
        assert!(canvas.rgba() == uncut.rgba(), "this does not fit: {lines:?}");
        let (entries, notes): (Vec<_>, Vec<_>) = lines.iter().partition(|it| it.starts_with('@'));
        assert!(entries.len() >= 3 && notes.iter().all(|it| it.ends_with('.')), "{lines:?}");
        for word in ["table", "ladder", "dropped line", "slow line", "your line"] {
            assert!(!lines.concat().contains(word), "{word} in {lines:?}");
        }
    }
}
