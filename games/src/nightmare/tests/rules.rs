//! NIGHTMARE's rules, shown on small boards.

use std::collections::BTreeSet;

use super::*;
use crate::{Direction, Outcome, Winner};

const WON: Option<Outcome> = Some(Outcome::Won(Winner::First));

#[test]
fn reaching_the_goal_alive_wins() {
    assert_eq!(check("@.G", ">", ".@G").outcome, None);
    let game = check("@.G", "> 4 >", "..@");
    assert_eq!((game.outcome, game.qualifies()), (WON, true));
}

#[test]
fn health_at_zero_loses() {
    let mut game = start(maze("@eeG"), Difficulty::Hard);
    play(&mut game, ">");
    assert_eq!((game.player.health, game.outcome, game.qualifies()), (1, None, false));
    play(&mut game, "4 >");
    assert_eq!((game.player.health, game.outcome), (0, Some(Outcome::Lost)));
    assert_eq!((game.tally.damage, game.qualifies()), (5, false));
}

#[test]
fn dying_on_the_goal_loses() {
    let mut game = check("@Gk", "11", "@k.");
    game.player.health = 1;
    play(&mut game, ">");
    assert_eq!(game.outcome, Some(Outcome::Lost));
}

#[test]
fn nothing_moves_after_the_end() {
    let ended = check("@G.c.", ">", ".@.c.");
    let mut game = ended.clone();
    assert_eq!(play(&mut game, "<E 50"), []);
    assert_eq!(game, ended);
}

#[test]
fn the_keys_move_the_player_one_cell_for_a_tap() {
    check("@. ..", "> 30", ".@ ..");
    check("@. ..", "> 5 v 5 <", ".. @.");
    check(".. @.", "^", "@. ..");
    check("@...", "+> 5 -> 30", ".@..");
}

#[test]
fn a_held_key_keeps_walking() {
    check("@.....", "+> 15", "...@..");
    check("@.....", "+> 16 -> 30", "....@.");
}

#[test]
fn the_newest_held_key_wins_and_the_older_resumes() {
    check("@.. ... ... ...", "+> +v 12", "... ... .@. ...");
    let game = check("@.. ... ... ...", "+> +v 12 -v 5", "... ... ..@ ...");
    assert_eq!(game.player.facing, Direction::Right);
}

#[test]
fn taps_during_a_step_wait_their_turn() {
    check("@.. ...", "> v >", ".@. ...");
    check("@.. ...", "> v > 30", "... ..@");
    check("@......", "> > > > > 60", "....@..");
}

#[test]
fn a_blocked_tap_turns_the_player_and_costs_no_time() {
    assert_eq!(check("#. @.", "^", "#. @.").player.facing, Direction::Up);
    check("#. @.", "^ >", "#. .@");
}

#[test]
fn an_open_edge_is_a_wall() {
    check("@", "^ > v <", "@");
    check("@%", ">", "@%");
    check("@#.c", "12", "@#c.");
}

#[test]
fn repeated_presses_and_stray_releases_do_nothing() {
    let game = check("@....", "-^>v<E +>E +>E +>E -^>v<E ->E 30", ".@...");
    assert_eq!(game.player.bullets, 5);
}

#[test]
fn the_second_seat_is_ignored() {
    let mut game = board("@.");
    let keys = [Key::Right, Key::Fire].map(|key| Input::press(SeatId::SECOND, key));
    game.advance(&keys, Luck::default(), &mut |_| {});
    assert_eq!(game, check("@.", "1", "@."));
}

#[test]
fn a_shot_uses_one_bullet_and_an_empty_gun_only_clicks() {
    assert_eq!(check("@..", "+E 60", "@..").player.bullets, 5);
    let mut game = check("@%%%%%%%", &"E 20 ".repeat(6), "@......%");
    assert_eq!(play(&mut game, "E 20"), [Cue::Clicked(Cell::new(0, 0))]);
    assert_eq!((game.player.bullets, game.tally.shots, game.tally.walls_broken), (0, 6, 6));
}

#[test]
fn a_shot_during_the_reload_goes_where_it_was_aimed() {
    check("@%%", "E E ^ 10", "@..");
}

#[test]
fn every_code_puts_its_object_on_the_map() {
    let game = Maze::parse(b"-1 -2 0 1 2 3 4 5 6 90 91 92 93 100 113 -99").unwrap();
    let game = start(game, Difficulty::Easy);
    assert_eq!(picture(&game), "@G.#BH$%Sckrxdz*");
    let items = [Item::Bullet, Item::Health, Item::Score].map(Tile::Item);
    assert_eq!(game.tiles[1..4], [Tile::Goal, Tile::Empty, Tile::FixedWall]);
    assert_eq!(game.tiles[4..7], items);
    assert_eq!(game.tiles[7..9], [Tile::MovableWall, Tile::Item(Item::Shield)]);
    assert_eq!(game.enemies[5].breed, Breed { kind: Kind::Ranged, strength: Strength::Deadly });
    let known: Vec<_> = (i8::MIN..=i8::MAX).filter(|&c| Object::of_code(c).is_some()).collect();
    assert_eq!(known, CODES);
}

#[test]
fn each_item_gives_one() {
    let Player { bullets, health, score, shields, .. } =
        check("@BHH$$$S.", "+> 60", "........@").player;
    assert_eq!((bullets, health, score, shields), (7, 12, 3, 1));
}

#[test]
fn a_fixed_wall_never_moves_or_breaks() {
    check("@#.", ">E 10", "@#.");
}

#[test]
fn one_wall_is_pushed_at_a_time_and_only_onto_an_empty_cell() {
    assert_eq!(check("@%..#", "+> 30", "..@%#").tally.pushes, 2);
    for jammed in ["@%%.", "@%$.", "@%G.", "@%c."] {
        check(jammed, ">", jammed);
    }
}

#[test]
fn a_dead_enemy_lingers_and_then_disappears() {
    check("@x", "E 19", "@*");
    check("@x", "E 20", "@.");
    check("@*", "20", "@.");
}

#[test]
fn a_clockwise_enemy_turns_right_at_an_obstacle() {
    check("@#... ##c.# ##...", "12", "@#... ##.c# ##...");
    check("@#... ##c.# ##...", "24", "@#... ##..# ##.c.");
}

#[test]
fn a_counterclockwise_enemy_turns_left_at_an_obstacle() {
    check("...#@ #.k## ...##", "11", "...#@ #k.## ...##");
    check("...#@ #.k## ...##", "22", "...#@ #..## .k.##");
}

#[test]
fn a_random_enemy_goes_every_way() {
    let mut game = board("@#... ##.r. ##...");
    let visit = |_| {
        play(&mut game, "14");
        game.enemies[0].place.cell
    };
    assert_eq!((0..100).map(visit).collect::<BTreeSet<_>>().len(), 9);
    let first_step = |seed| {
        let (mut game, mut dice) = (board("@#... ##.r. ##..."), Dice::new(seed));
        (0..14).for_each(|_| game.advance(&[], dice.luck(), &mut |_| {}));
        game.enemies[0].place.cell
    };
    assert_eq!((0..30).map(first_step).collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn enemies_are_obstacles_to_each_other() {
    check("@#.cx", "12", "@#c.x");
}

#[test]
fn contact_costs_the_attack_and_removes_the_enemy_whoever_moved() {
    let walked_in = check("@d.", "> 30", ".@.");
    let caught = check("@.m", "60", "@..");
    assert_eq!((walked_in.player.health, caught.player.health), (8, 7));
    assert_eq!((caught.tally.kills, caught.player.score), (0, 0));
}

#[test]
fn swapping_cells_is_contact() {
    assert_eq!(check("@k", "10 >", ".@").player.health, 9);
}

#[test]
fn an_item_is_there_again_when_an_enemy_leaves_it() {
    check("@#c$B.", "12", "@#.cB.");
    check("@#c$B.", "36", "@#.$Bc");
}

#[test]
fn an_enemy_that_dies_on_an_item_leaves_the_item() {
    assert_eq!(check("@.$k", "11 E 30", "@.$.").tally.kills, 1);
}

#[test]
fn a_bullet_flies_over_items_and_destroys_one_enemy_or_wall() {
    assert_eq!(check("@$H%%", "E 10", "@$H.%").player.score, 0);
    assert_eq!(check("@.xx", "E 5", "@.*x").player.score, 0);
}

#[test]
fn a_bullet_takes_one_health_from_an_enemy() {
    assert_eq!(check("@z", "E 5 E", "@z").enemies[0].health, 1);
    check("@z", "E 5 E 5 E", "@*");
}

#[test]
fn a_bullet_never_passes_through_an_oncoming_enemy() {
    for delay in 0..24 {
        let mut game = board("@........k");
        play(&mut game, &format!("{delay} E 30"));
        assert_eq!(game.tally.kills, 1, "after {delay} ticks");
    }
}

#[test]
fn movable_walls_block_enemies() {
    assert_eq!(check("@%k", "100", "@%k").player.health, 10);
}

#[test]
fn everything_keeps_moving_while_a_bullet_flies() {
    let game = check("@......... ..#c......", "E v 10", ".......... @.#.c.....");
    assert_eq!(game.bullets[0].place.cell, Cell::new(6, 0));
}

#[test]
fn a_ranged_enemy_warns_and_then_shoots() {
    let (mut game, enemy) = (board("@...y"), Cell::new(4, 0));
    assert_eq!(play(&mut game, "49"), [Cue::EnemyAimed(enemy)]);
    assert!(game.enemies[0].aiming && game.enemies[0].heading == Direction::Left);
    assert_eq!(play(&mut game, "1"), [Cue::EnemyFired(enemy)]);
    assert_eq!(play(&mut game, "10"), [Cue::Hurt(2, Cell::new(0, 0))]);
    assert_eq!(picture(&game), "@...y");
}

#[test]
fn a_warning_leaves_time_to_dodge_but_running_at_the_shot_does_not() {
    assert_eq!(check("@...x .####", "45 v 60", "....x @####").player.health, 10);
    for delay in 40..50 {
        let mut game = board("@.........x");
        play(&mut game, &format!("{delay} +> 35"));
        assert_eq!(game.player.health, 9, "after {delay} ticks");
    }
}

#[test]
fn a_ranged_enemy_sees_neither_through_walls_nor_far() {
    for hidden in ["@%.x", "@#.x", "@..........x", "@. .x"] {
        assert_eq!(play(&mut board(hidden), "100"), []);
    }
}

#[test]
fn a_movable_wall_stops_an_enemy_shot_and_stands() {
    let mut game = board("...x .%.. @...");
    game.launch(Shooter::Enemy(game.enemies[0].breed), Cell::new(1, 0), Direction::Down, SIGHT);
    assert_eq!(play(&mut game, "10"), [Cue::Spent(Cell::new(1, 1))]);
    assert_eq!(picture(&game), "...x .%.. @...");
}

#[test]
fn a_shield_takes_one_whole_hit() {
    let game = check("@Szy", "+> 30", "...@");
    assert_eq!((game.player.health, game.player.shields, game.tally.absorbed), (8, 0, 1));
}

#[test]
fn hard_has_half_the_health_and_faster_stronger_enemies() {
    let [easy, hard] = Difficulty::ALL.map(|level| start(maze("@"), level).player);
    assert_eq!([easy.health, easy.bullets, hard.health, hard.bullets], [10, 6, 5, 6]);
    for Enemy { breed, .. } in board("@ckrxdluyemvz").enemies {
        assert!(breed.attack(Difficulty::Hard) > breed.attack(Difficulty::Easy));
        assert!(breed.pace(Difficulty::Hard) < breed.pace(Difficulty::Easy));
        assert!(breed.pace(Difficulty::Hard) > STEP_TICKS, "the player can outrun {breed:?}");
    }
}

#[test]
fn cues_name_the_cell_where_things_happen() {
    let at = |x| Cell::new(x, 0);
    let mut game = board("@$%.y");
    let breed = game.enemies[0].breed;
    let expected = [
        Cue::PickedUp(Item::Score, at(1)),
        Cue::Stepped(at(1)),
        Cue::Pushed(at(3)),
        Cue::Stepped(at(2)),
        Cue::Bumped(at(2)),
        Cue::Fired(at(2)),
        Cue::WallBroke(at(3)),
        Cue::Fired(at(2)),
        Cue::Hit(at(4)),
        Cue::Fired(at(2)),
        Cue::Killed(breed, at(4)),
    ];
    assert_eq!(play(&mut game, "> 4 > 4 >E 4 E 4 E 4"), expected);
}

#[test]
fn wins_rank_by_score_and_then_by_time() {
    let record = |script| check("$@G", script, if script == ">" { "$.@" } else { "..@" }).record();
    let [poor, slow, quick] = [">", "< 9000 +> 20", "< +> 20"].map(record);
    assert!(poor.merit < slow.merit && slow.merit < quick.merit);
    assert_eq!((quick.score, quick.time_ms), (1, 366));
}
