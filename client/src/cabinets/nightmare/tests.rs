//! Draws NIGHTMARE's states with no window, and looks at the pixels.

use arcade_games::nightmare::{
    Breed, BuiltIn, Bullet, Difficulty, Item, Kind, Maze, Shooter, Sleepwalker, Strength,
};
use arcade_games::{
    Agent, Cell, Cue, Dice, Direction, Game, Placings, SeatId, Setup, descent, nightmare,
};

use super::figures::Spot;
use super::view::NightmareView;
use super::{status, story};
use crate::cabinets::testing::{Match, contrast, pixels};
use crate::draw::{Canvas, Color, Hues, INK, Rect, SCREEN, Style, TEXT};
use crate::ui::{Scene, View};

fn scene(game: &Game, clock: f32) -> Scene<'_> {
    Scene { progress: 0.5, ..Scene::plain(game, game, clock) }
}

/// A maze with the player in its first cell, a goal in its last, and `code` for the others.
fn custom(width: usize, height: usize, code: impl Fn(usize) -> i8) -> Game {
    let mut codes: Vec<_> = (0..width * height).map(|index| code(index).to_string()).collect();
    (codes[0], codes[width * height - 1]) = ("-1".into(), "-2".into());
    let rows: Vec<_> = codes.chunks(width).map(|row| row.join(",")).collect();
    let maze = Maze::parse(rows.join("\n").as_bytes()).unwrap();
    let setup = Setup::Nightmare(nightmare::Setup::custom(maze, Difficulty::Hard));
    setup.start(Dice::new(0).luck())
}

/// Every tile, and 192 enemies of every breed.
fn crowded(index: usize) -> i8 {
    match (index % 120, index / 120) {
        (x @ 1..=12, 1..=16) => [90, 100, 110][x % 3] + (x % 4) as i8,
        (0, _) | (_, 59) => 0,
        _ => (index % 7) as i8,
    }
}

fn drawn(draw: impl FnOnce(&mut Canvas)) -> Vec<u8> {
    let mut canvas = Canvas::new();
    draw(&mut canvas);
    canvas.rgba().to_vec()
}

/// How many pixels between the bars have `color`.
fn count(canvas: &Canvas, Color(color): Color) -> usize {
    let rows = canvas.rgba().chunks(4 * SCREEN.w as usize).take(344).skip(status::BAR.h as usize);
    rows.flat_map(|row| row.chunks(4)).filter(|pixel| pixel[..3] == color).count()
}

#[test]
fn the_player_stays_in_view_through_a_whole_game_in_each_maze() {
    for maze in BuiltIn::ALL {
        let setup = Setup::Nightmare(nightmare::Setup::built_in(maze, Difficulty::Easy));
        let (mut dice, mut pilot) = (Dice::new(1), Sleepwalker::default());
        let (mut view, mut canvas) = (NightmareView::default(), Canvas::new());
        let mut game = setup.start(dice.luck());
        for tick in 0..40_000 {
            let (keys, mut cues) = (pilot.inputs(&game, SeatId::FIRST), Vec::new());
            game.advance(&keys, dice.luck(), &mut |cue| cues.push(cue));
            let scene = Scene { is_calm: true, ..scene(&game, tick as f32 / 30.0) };
            cues.iter().for_each(|cue| _ = view.cue(cue, &scene));
            if game.placings().is_some() {
                break;
            }
            if tick % 97 == 0 {
                view.draw(&mut canvas, &scene);
                assert!(count(&canvas, TEXT) > 120, "{maze:?} at tick {tick}");
            }
        }
        assert_eq!(game.placings(), Some(Placings::solo(true)), "{maze:?}");
    }
}

#[test]
fn any_sound_state_can_be_drawn() {
    let mut canvas = Canvas::new();
    for (width, height) in [(1, 2), (2, 1), (120, 1), (1, 60), (120, 60)] {
        for (byte, word, heading) in [
            (0, 0, Direction::Up),
            (0, 1, Direction::Left),
            (u8::MAX, u16::MAX, Direction::Down),
            (1, u16::MAX, Direction::Right),
        ] {
            let mut game =
                custom(width, height, |i| crowded(i) * i8::from(width > 1 && height > 1));
            let Game::Nightmare(state) = &mut game else { unreachable!() };
            let corner = Cell::new(state.width - 1, state.height - 1);
            let cell = if word == 0 { Cell::new(0, 0) } else { corner };
            let place = nightmare::Place { cell, from: cell, age: byte };
            state.player = nightmare::Player {
                place,
                facing: heading,
                pushing: true,
                health: word,
                bullets: word,
                shields: word,
                score: word,
                reload: byte,
            };
            (state.ticks, state.built_in) = (u32::from(word) * 65_537, Some(BuiltIn::Nursery));
            for enemy in &mut state.enemies {
                (enemy.aiming, enemy.wait, enemy.heading) = (true, byte, heading);
                enemy.place.age = byte;
            }
            let breed = Breed { kind: Kind::Ranged, strength: Strength::Deadly };
            state.bullets = [Shooter::Player, Shooter::Enemy(breed)]
                .map(|shooter| Bullet { id: word, shooter, place, heading, range: byte })
                .into();
            state.remains.push(nightmare::Remains { cell, ticks_left: 1 });
            assert!(game.is_sound());

            let mut view = NightmareView::default();
            for cue in [nightmare::Cue::Hurt(word, cell), nightmare::Cue::Hit(cell)] {
                view.cue(&Cue::Nightmare(cue), &scene(&game, 5.0));
            }
            for (clock, ended) in [(5.1, None), (0.0, None), (1e9, Some(1e9))] {
                let scene = Scene { ended, is_counting_down: true, ..scene(&game, clock) };
                view.draw(&mut canvas, &scene);
                view.draw(&mut canvas, &Scene { is_backdrop: true, ..scene });
            }
        }
    }
}

#[test]
fn a_small_maze_is_enlarged() {
    let [small, large] = [5, 40].map(|width| {
        let (game, mut canvas) = (custom(width, 3, |_| 0), Canvas::new());
        NightmareView::default().draw(&mut canvas, &scene(&game, 0.0));
        count(&canvas, TEXT)
    });
    assert!(small > 8 * large, "{small} against {large}");
}

#[test]
fn a_hit_neither_flashes_nor_shakes_for_a_player_who_wants_calm() {
    let game = custom(40, 20, |index| i8::from(index % 80 > 40));
    let far_rows = |is_hit: bool, is_calm: bool| {
        let (mut view, hurt) = (NightmareView::default(), nightmare::Cue::Hurt(1, Cell::new(0, 0)));
        if is_hit {
            view.cue(&Cue::Nightmare(hurt), &scene(&game, 1.0));
        }
        let pixels = drawn(|canvas| view.draw(canvas, &Scene { is_calm, ..scene(&game, 1.05) }));
        pixels[pixels.len() / 2..].to_vec()
    };
    assert!(far_rows(true, true) == far_rows(false, true));
    assert!(far_rows(true, false) != far_rows(false, false));
}

#[test]
fn breeds_items_and_facings_differ_by_shape_alone() {
    let spot = Spot { centre: (20, 20), scale: 2 };
    let mut shapes = Vec::new();
    for kind in Kind::ALL {
        let breeds = Strength::ALL.map(|strength| Breed { kind, strength });
        shapes.extend(breeds.map(|breed| drawn(|canvas| spot.enemy(canvas, breed, TEXT))));
    }
    shapes.extend(Direction::ALL.map(|way| drawn(|canvas| spot.player(canvas, way, TEXT))));
    let items = [Item::Bullet, Item::Health, Item::Score, Item::Shield];
    shapes.extend(items.map(|item| drawn(|canvas| spot.item(canvas, item, 1.0))));
    assert!((0..shapes.len()).all(|index| !shapes[..index].contains(&shapes[index])));
}

#[test]
fn every_room_of_the_nursery_has_its_own_tip_that_fits() {
    let summary = BuiltIn::Nursery.maze().summary();
    let tips: std::collections::HashSet<_> =
        Cell::all(summary.width, summary.height).map(status::tip).collect();
    assert_eq!(tips.len(), 9);
    let mut canvas = Canvas::new();
    assert!(tips.iter().all(|tip| canvas.text_width(tip, Style::small(TEXT)) < status::TIP.w));
}

#[test]
fn every_page_of_the_story_fits_and_has_a_picture_that_moves() {
    for page in [story::OPENING, story::WINNING, story::LOSING].concat() {
        let lines: Vec<_> = page.words.lines().collect();
        assert!(lines.len() <= 4 && lines.iter().all(|line| line.len() <= 48), "{lines:?}");
        let at = |age| drawn(|canvas| (page.picture)(canvas, Rect { h: 232, ..SCREEN }, age));
        assert!(at(1.0) != at(2.0), "{lines:?}");
    }
}

fn built_in(maze: BuiltIn) -> Match {
    Match::new(&Setup::Nightmare(nightmare::Setup::built_in(maze, Difficulty::Easy)), 1)
}

#[test]
fn a_maze_states_its_figures_and_a_key_of_only_what_it_holds() {
    let mut game = built_in(BuiltIn::Nursery);
    let lines = game.read();
    assert_eq!(
        lines[..6],
        [
            "[HEALTH: 10]",
            "[BULLETS: 6]",
            "[SHIELDS: 0]",
            "[SCORE: 0 of 32]",
            "[TIME: 0:00]",
            "[The Nursery: EASY]"
        ]
    );
    assert!(lines.iter().any(|line| line.starts_with("Steer once")), "{lines:?}");
    assert_eq!(lines.iter().filter(|line| line.starts_with("[@")).count(), 11);

    let mut game = built_in(BuiltIn::Nursery);
    game.game =
        custom(9, 3, |index| [0, 3, 92][usize::from(index == 4) + 2 * usize::from(index == 20)]);
    assert_eq!(game.read()[6..], ["[@ you]", "[@ the goal]", "[@ +1 health]", "[@ enemy wanders]"]);
}

#[test]
fn the_maze_scrolls_clear_of_the_key_and_keeps_its_scale() {
    for (width, height) in [(5, 3), (13, 6), (40, 20), (120, 60)] {
        let player_pixels = |keys: Option<String>| {
            let mut game = built_in(BuiltIn::Cellar);
            game.game = custom(width, height, |_| 0);
            let Game::Nightmare(state) = &mut game.game else { unreachable!() };
            let cell = Cell::new(0, state.height - 1);
            state.player.place = nightmare::Place { cell, from: cell, age: 0 };
            let has_key = keys.is_some();
            game.read_with(|scene| scene.tags[0].keys = keys);
            let above_key =
                Rect::new(0, status::BAR.h, SCREEN.w / 2, if has_key { 298 } else { 320 });
            pixels(&game.canvas, above_key).filter(|&pixel| pixel == TEXT).count()
        };
        assert_eq!(player_pixels(Some("keys".into())), player_pixels(None), "{width}x{height}");
    }
}

#[test]
fn a_descent_states_its_figures_its_advice_and_the_boons() {
    let mut game = Match::new(&Setup::Descent(descent::Setup {}), 1);
    let lines = game.read();
    assert_eq!(
        lines[..6],
        [
            "[HEALTH: 5]",
            "[BULLETS: 4]",
            "[SHIELDS: 0]",
            "[STALKER: 0% awake]",
            "[FLOOR: 1]",
            "[SCORE: 0]"
        ]
    );
    assert_eq!(lines[7..9], ["[@ you]", "[@ the stairs]"]);
    game.play_until(|game| matches!(game, Game::Descent(it) if it.offer.is_some()));
    let lines = game.read();
    assert_eq!(lines[0], "! THE STAIRS");
    // Only the card at the cursor has its words.
    let cards = lines.iter().filter(|it| it.starts_with('@')).map(|it| it.contains(": "));
    assert_eq!(cards.collect::<Vec<_>>(), [true, false, false]);
}

/// The least contrast that any of these walls has with the dark floor.
fn faintest_wall(canvas: &Canvas, cells: impl Iterator<Item = Rect>) -> f32 {
    let strongest = |cell| pixels(canvas, cell).map(|it| contrast(it, INK)).fold(1.0, f32::max);
    cells.map(strongest).reduce(f32::min).unwrap()
}

#[test]
fn far_and_remembered_walls_stand_out_from_the_floor() {
    for hues in [Hues::STANDARD, Hues::COLOUR_BLIND] {
        // Walls with floor on both sides, in every other column.
        let Game::Nightmare(maze) =
            custom(40, 20, |index| (index % 2) as i8 * i8::from(index < 760))
        else {
            unreachable!()
        };
        for built_in in BuiltIn::ALL.map(Some).into_iter().chain([None]) {
            let game = Game::Nightmare(nightmare::Game { built_in, ..maze.clone() });
            let mut canvas = Canvas::new();
            NightmareView::default().draw(&mut canvas, &Scene { hues, ..scene(&game, 0.0) });
            let found =
                faintest_wall(&canvas, (10..19).map(|it| Rect::new(32 * it + 16, 120, 16, 16)));
            assert!(found >= 3.0, "{built_in:?} has {found}");
        }
        for depth in [1, 3, 6, 9] {
            let mut game = Match::new(&Setup::Descent(descent::Setup {}), 1);
            let Game::Descent(state) = &mut game.game else { unreachable!() };
            let floor = &mut state.floor;
            (floor.depth, floor.maze, floor.seen) = (depth, maze.clone(), vec![u64::MAX; 13]);
            (floor.maze.ticks, floor.boards, floor.spikes) = (100, Vec::new(), Vec::new());
            (floor.keys, floor.doors) = Default::default();
            game.read_with(|scene| (scene.hues, scene.tags) = (hues, Vec::new()));
            // The player is in the middle, and sees only as far as the first wall.
            let found =
                faintest_wall(&game.canvas, (2..6).map(|it| Rect::new(332 + 48 * it, 236, 24, 24)));
            assert!(found >= 3.0, "floor {depth} has {found}");
        }
    }
}
