//! What holds for any maze, any keys and any bytes.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

/// Small open mazes, about half floor, with the player in a corner and no goal to end play early.
fn games() -> impl Strategy<Value = Game> {
    let code = prop_oneof![3 => Just(0), 2 => 1..=6i8, 1 => select(&CODES[10..])];
    let rows = (1..9usize).prop_flat_map(move |width| vec(vec(code.clone(), width), 1..9));
    (rows, select(&Difficulty::ALL[..])).prop_map(|(mut rows, difficulty)| {
        rows[0][0] = -1;
        start(Maze { rows }, difficulty)
    })
}

fn ticks() -> impl Strategy<Value = Vec<(Vec<Input>, Luck)>> {
    let key = prop_oneof![4 => select(&Key::ALL[..5]), 1 => select(Key::ALL)];
    let seat = prop_oneof![4 => Just(SeatId::FIRST), 1 => Just(SeatId::SECOND)];
    let event = (seat, key, any::<bool>()).prop_map(|(seat, key, down)| Input { seat, key, down });
    vec((vec(event, 0..3), any::<[u8; 4]>().prop_map(Luck)), 0..300)
}

fn items(game: &Game) -> Vec<(Cell, Item)> {
    let item =
        |cell| if let Tile::Item(item) = game.tile(cell) { Some((cell, item)) } else { None };
    Cell::all(game.width, game.height).filter_map(item).collect()
}

fn count(game: &Game, tile: Tile) -> u16 {
    game.tiles.iter().filter(|&&other| other == tile).count() as u16
}

/// Sets one number of the state, as a hostile server could.
fn tamper(game: &mut Game, field: u8, value: u8) {
    let wide = u16::from_le_bytes([value; 2]);
    let Game { player, tally, controls, .. } = game;
    let mut bytes = vec![&mut game.width, &mut game.height, &mut player.reload];
    bytes.extend([&mut controls.since_press, &mut player.place.age]);
    bytes.extend([&mut player.place.cell.x, &mut player.place.from.y]);
    if let Some(Enemy { health, wait, place, .. }) = game.enemies.first_mut() {
        bytes.extend([health, wait, &mut place.age, &mut place.cell.y]);
    }
    if let Some(Bullet { range, place, .. }) = game.bullets.first_mut() {
        bytes.extend([range, &mut place.age, &mut place.cell.x]);
    }
    if let Some(Remains { cell, ticks_left }) = game.remains.first_mut() {
        bytes.extend([&mut cell.x, ticks_left]);
    }
    let mut words = vec![&mut player.health, &mut player.bullets, &mut player.shields];
    words.extend([
        &mut player.score,
        &mut game.next_bullet,
        &mut tally.damage,
        &mut tally.absorbed,
    ]);
    words.extend([&mut tally.shots, &mut tally.kills, &mut tally.pushes, &mut tally.walls_broken]);
    let index = usize::from(field) % (bytes.len() + words.len() + 1);
    if let Some(byte) = bytes.get_mut(index) {
        **byte = value;
    } else if let Some(word) = words.get_mut(index - bytes.len()) {
        **word = wide;
    } else {
        game.ticks = u32::from_le_bytes([value; 4]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn items_are_never_created_or_lost_except_by_pickup(mut game in games(), ticks in ticks()) {
        let totals = |game: &Game| {
            let (player, tally) = (game.player, game.tally);
            [
                count(game, Tile::Item(Item::Score)) + player.score,
                count(game, Tile::Item(Item::Bullet)) + player.bullets + tally.shots,
                count(game, Tile::Item(Item::Health)) + player.health + tally.damage,
                count(game, Tile::Item(Item::Shield)) + player.shields + tally.absorbed,
                count(game, Tile::MovableWall) + tally.walls_broken,
            ]
        };
        let (mut expected, at_start) = (items(&game), totals(&game));
        for (keys, luck) in ticks {
            game.advance(&keys, luck, &mut |_| {});
            expected.retain(|&(cell, _)| cell != game.player.place.cell);
            prop_assert_eq!(&items(&game), &expected);
            prop_assert_eq!(totals(&game), at_start);
        }
    }

    #[test]
    fn any_keys_leave_the_game_sound_and_nobody_overlapping(mut game in games(), ticks in ticks()) {
        for (keys, luck) in ticks {
            game.advance(&keys, luck, &mut |_| {});
            prop_assert!(game.is_sound());
            let mut cells: Vec<_> = game.enemies.iter().map(|enemy| enemy.place.cell).collect();
            cells.push(game.player.place.cell);
            cells.sort();
            prop_assert!(cells.iter().all(|&cell| !game.tile(cell).is_wall()));
            prop_assert!(cells.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }

    #[test]
    fn a_tampered_state_is_refused_or_safe_to_step(
        game in games(),
        ticks in ticks(),
        edits in vec((any::<u8>(), prop_oneof![Just(0), Just(u8::MAX), 0..9u8]), 20),
    ) {
        let mut game = game;
        for (ticks, (field, value)) in ticks.chunks(15).zip(edits) {
            let mut tampered = game.clone();
            tamper(&mut tampered, field, value);
            if tampered.is_sound() {
                game = tampered;
            }
            for (keys, luck) in ticks {
                game.advance(keys, *luck, &mut |_| {});
                prop_assert!(game.is_sound() && game.record().merit >= 0);
            }
        }
    }

    #[test]
    fn any_file_gives_a_playable_maze_or_a_printable_message(
        pieces in vec(select(&[
            "-1", "-2", "0", "1", "5", "93", ",", ",", ",", ";", "\t", " ", "\n", "\r", "\"", ".", "x",
            "\x1B", "\u{85}", "\u{2212}",
        ][..]), 0..30),
        bytes in vec(any::<u8>(), 0..30),
    ) {
        let text = pieces.concat();
        for file in [format!("-1,-2,0\n{text}").as_bytes(), text.as_bytes(), &bytes] {
            match Maze::parse(file) {
                Ok(maze) => prop_assert!(maze.check().is_ok() && start(maze, Difficulty::Hard).is_sound()),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }
}

#[test]
fn a_state_that_cannot_be_drawn_is_unsound() {
    let faults: [fn(&mut Game); 9] = [
        |game| game.width = 0,
        |game| game.tiles.push(Tile::Empty),
        |game| game.player.place = Place::at(Cell::new(0, 1)),
        |game| game.player.place.from.x = 2,
        |game| game.enemies[0].health = 2,
        |game| game.enemies = vec![game.enemies[0]; Maze::MAX_ENEMIES],
        |game| game.bullets[0].place = Place::at(Cell::new(9, 0)),
        |game| game.remains[0].ticks_left = REMAINS_TICKS + 1,
        |game| game.controls.held = vec![game.player.facing; 2],
    ];
    let sound = check("@..c*", "E", "@..c*");
    assert!(sound.is_sound());
    for (index, fault) in faults.into_iter().enumerate() {
        let mut game = sound.clone();
        fault(&mut game);
        assert!(!game.is_sound(), "fault {index}");
    }
}
