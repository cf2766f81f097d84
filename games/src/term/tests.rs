use super::*;
use crate::party::Snake;
use crate::{Agent, Cell, Dealer, Dice, Direction, Input, Key, Luck, SeatId, Simulation};

/// A level whose snake heads right from `head`, with no A+ in the way.
fn level(number: u8, head: Cell) -> Game {
    let mut game = Game::start(&Setup::Level(number), Luck([1; 4]));
    game.snake = Snake::new(game.level().plan(), head, Direction::Right);
    (game.grade, game.extra, game.steps) = (Some(Cell::new(0, 0)), None, 1);
    game
}

/// Plays a tick for each letter: `^>v<` steer, `!` boosts, and any other waits.
fn play(game: &mut Game, script: &str) -> Vec<Cue> {
    let mut cues = Vec::new();
    for letter in script.chars() {
        let input = "^>v<!".find(letter).map(|key| Input::press(SeatId::FIRST, Key::ALL[key]));
        game.advance(input.as_slice(), Luck([2; 4]), &mut |cue| cues.push(cue));
    }
    cues
}

fn steal(game: &mut Game) -> u32 {
    let (before, head) = (game.score, game.snake.head());
    game.grade = Some(Cell::new(head.x + 1, head.y));
    play(game, ".");
    game.grade = Some(Cell::new(0, 0));
    game.score - before
}

#[test]
fn nothing_moves_and_no_time_passes_before_the_first_key() {
    let mut game = Game::start(&Setup::Level(6), Luck([1; 4]));
    let before = game.clone();
    play(&mut game, "....!....");
    assert_eq!((game.steps, &game.snake, &game.staff), (0, &before.snake, &before.staff));
    play(&mut game, ">");
    assert_eq!((game.steps, game.snake.head().x), (1, before.snake.head().x + 1));
}

#[test]
fn each_a_plus_raises_the_combo_until_its_fuse_burns_down() {
    let mut game = level(3, Cell::new(4, 1));
    assert_eq!([(); 3].map(|()| steal(&mut game)), [10, 20, 30]);
    let cues = play(&mut game, &".".repeat(FUSE.into()));
    assert_eq!((cues, steal(&mut game)), (vec![Cue::ComboLost], 10));
}

#[test]
fn an_exam_is_worth_five_and_does_not_wait() {
    let mut game = level(3, Cell::new(4, 1));
    steal(&mut game);
    game.extra = Some(Extra { prize: Prize::Exam, cell: Cell::new(7, 1), left: 3 });
    assert_eq!(play(&mut game, ".."), [Cue::Took(Prize::Exam, Cell::new(7, 1), 100)]);
    game.extra = Some(Extra { prize: Prize::Exam, cell: Cell::new(10, 1), left: 3 });
    assert_eq!(play(&mut game, "..."), []);
}

#[test]
fn the_door_opens_at_the_quota_and_the_bell_fails_whoever_is_inside() {
    let end = |grades, steps| {
        let mut game = level(1, Cell::new(21, 6));
        (game.tally.grades, game.steps) = (grades, steps);
        play(&mut game, "...");
        (game.end, game.qualifies())
    };
    assert_eq!(end(5, 1), (Some(End::Passed), true));
    assert_eq!(end(4, 1), (Some(End::Wall), false));
    assert_eq!(end(5, 239), (Some(End::Late), false));
}

#[test]
fn a_torch_catches_a_head_but_not_a_leap_a_ghost_or_in_a_freeze() {
    let end = |prepare: fn(&mut Game), script| {
        let mut game = level(6, Cell::new(8, 4));
        game.snake = Snake::new(game.level().plan(), Cell::new(22, 7), Direction::Down);
        game.snake.body.truncate(1);
        prepare(&mut game);
        play(&mut game, script);
        game.end
    };
    assert_eq!(end(|_| {}, "."), Some(End::Caught));
    assert_eq!(end(|_| {}, "!"), None);
    assert_eq!(end(|game| game.snake.ghost = 9, ".."), None);
    assert_eq!(end(|game| game.freeze = 9, ".."), None);
}

#[test]
fn a_close_shave_raises_the_combo_once_for_each_a_plus() {
    let mut game = level(6, Cell::new(16, 9));
    let dares = play(&mut game, "..........");
    assert!(matches!(dares[..], [Cue::Dared(_)]), "{dares:?}");
    assert_eq!((steal(&mut game), game.has_dared), (20, false));
}

#[test]
fn a_body_turns_a_teacher_round_and_every_round_stays_on_its_track() {
    for setup in Setup::campaign().chain([Setup::Attack]) {
        let Game { mut staff, snake, .. } = Game::start(&setup, Luck::default());
        let level = setup.level().unwrap();
        for teacher in &mut staff {
            for _ in 0..200 {
                teacher.walk(level, &snake);
                assert!(level.is_patrolled(teacher.cell) && teacher.from != teacher.cell);
            }
        }
    }
    let mut game = level(6, Cell::new(4, 2));
    game.snake.body = [Cell::new(21, 8)].into();
    let (mut teacher, before) = (game.staff[0], game.staff[0]);
    teacher.walk(game.level(), &game.snake);
    assert_eq!((teacher.cell, teacher.heading), (before.cell, Direction::Left));
}

#[test]
fn every_level_is_a_rectangle_with_paired_vents_and_can_be_passed_with_gold() {
    for setup in Setup::campaign().chain([Setup::Attack]) {
        let (level, plan) = (setup.level().unwrap(), setup.level().unwrap().plan());
        assert!(plan.cells().all(|cell| plan.letter(cell).is_some()), "{setup:?}");
        assert!(plan.cells().all(|cell| plan.is_vent(cell) == plan.is_vent(plan.opposite(cell))));
        assert_eq!(level.door().is_some(), setup != Setup::Attack);
        let is_gold = |seed| {
            let game = Dealer(seed).play(&crate::Setup::Term(setup), &mut Truant, 2000, |_| {});
            game.qualifies() && game.record().merit >= level.medals[2].into()
        };
        assert!((0..60).any(is_gold), "{setup:?}");
    }
    assert!(Setup::campaign().count() >= 12);
}

#[test]
fn two_players_on_one_course_meet_the_same_a_plus_in_turn() {
    /// It sets off at a right angle, and two seconds late.
    struct Dawdler(u32);
    impl Agent for Dawdler {
        fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
            self.0 += 1;
            match self.0 {
                ..20 => Vec::new(),
                20..24 => vec![Input::press(seat, Key::Down)],
                _ => Truant.inputs(game, seat),
            }
        }
    }
    let met = |agent: &mut dyn Agent| {
        let mut met = std::collections::BTreeMap::new();
        let last = Dealer(4).play(&crate::Setup::Term(Setup::Attack), agent, 600, |game| {
            let crate::Game::Term(game) = game else { return };
            met.extend(game.grade.map(|cell| (game.tally.grades, cell)));
        });
        (met.into_values().take(12).collect::<Vec<_>>(), last)
    };
    let (first, second) = (met(&mut Truant), met(&mut Dawdler(0)));
    assert!(first.0.len() == 12 && first.0 == second.0 && first.1 != second.1);
}

#[test]
fn any_keys_keep_the_state_sound_and_an_unknown_level_is_refused() {
    let mut dice = Dice::new(1);
    for setup in Setup::campaign().flat_map(|setup| [setup; 20]) {
        let mut game = Game::start(&setup, dice.luck());
        for _ in 0..200 {
            let key = Input::press(SeatId::FIRST, dice.pick(Key::ALL));
            game.advance(&[key], dice.luck(), &mut |_| {});
            assert!(game.is_sound());
        }
    }
    for number in [0, 13] {
        let refusal = Game::spec(&Setup::Level(number)).unwrap_err();
        assert_eq!(refusal.to_string(), "TERM's levels run from 1 to 12.");
    }
}
