//! One player, who may hold both seats, and a spectator.

use std::time::Duration;

use arcade_client::SessionEvent;
use arcade_games::Setup;
use arcade_games::snake::Mode;
use arcade_protocol::{Command, Entry, Replay, Request, Response, TableQuery, Tick, Token};

use super::{EVENTS, add_anyone, mash, mishap, pick, see_the_end, wait_a_little, watch};
use crate::world::{Who, World, secs, snake, solo_games};

struct Story<'a> {
    world: &'a mut World,
    player: Who,
    spectator: Who,
    setup: Setup,
    match_length: Duration,
    named: Vec<Token>,
    /// Rounds that were left as they ended. Their runs may be stored with nobody to tell.
    unheard: u32,
    /// Of a loaded game: the last tick at which its room may have taken it up.
    loaded_at: Option<Tick>,
    /// Loaded games that may have been restarted before a step, and so have stayed on the shelf.
    put_back: usize,
}

/// How a player comes to be out of their room.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Save,
    CloseWindow,
}

pub(super) fn tell(world: &mut World, match_length: Duration) {
    let [player, spectator] = [(); 2].map(|()| add_anyone(world));
    let games =
        [&solo_games()[..], &solo_games(), &[Mode::Single, Mode::Dual, Mode::Auto].map(snake)];
    let setup = pick(world, &games.concat());
    let mut story = Story {
        world,
        player,
        spectator,
        setup,
        match_length,
        named: Vec::new(),
        unheard: 0,
        loaded_at: None,
        put_back: 0,
    };
    story.enter(Entry::Start(story.setup.clone()));
    for _ in 0..EVENTS {
        wait_a_little(story.world);
        story.act();
    }
    story.finish();
    story.check_stored_runs();
}

impl Story<'_> {
    fn act(&mut self) {
        let (world, player) = (&mut *self.world, self.player);
        let terms = world.play(player).spec();
        match world.dice.roll(40) {
            0..7 => mash(world, player),
            7..10 => world.play(player).set_paused(true),
            10..16 => world.play(player).set_paused(false),
            16..25 => mishap(world, player),
            25..27 => mishap(world, self.spectator),
            27..29 => self.restart(),
            29..34 => {
                self.finish();
                self.restart();
            }
            34..37 if terms.saves => self.go_and_continue(Exit::Save),
            34..37 if terms.demo => {
                let pace = pick(world, &[1, 2, 8]);
                world.play(player).command(Command::Pace(pace));
            }
            39 if !terms.demo => {
                self.loaded_at = self.loaded_at.and(Some(world.play(player).shown().0));
                world.restart_server();
            }
            _ => self.go_and_continue(Exit::CloseWindow),
        }
    }

    fn enter(&mut self, entry: Entry) {
        let code = self.world.enter(self.player, entry);
        self.world.autopilot(self.player);
        watch(self.world, self.spectator, code);
    }

    /// Tells whether the round has ended on the screen, and counts it if no result has come.
    fn count_unheard(&mut self) -> bool {
        let play = self.world.play(self.player);
        let limit = self.match_length.as_secs() as u32 * u32::from(play.spec().ticks_per_second);
        let has_ended = play.shown().1.placings().is_some() || play.shown().0.0 >= limit;
        self.unheard += u32::from(has_ended && play.result().is_none());
        has_ended
    }

    /// Tells whether the game that is about to be left was loaded, and may have taken no step since.
    fn may_be_unmoved(&mut self) -> bool {
        let confirmed = self.world.play(self.player).confirmed().0;
        self.loaded_at.take().is_some_and(|tick| confirmed <= tick)
    }

    /// Restarts. The window may lose the focus, or the line may fail, before the new round comes.
    fn restart(&mut self) {
        self.count_unheard();
        self.put_back += usize::from(self.may_be_unmoved());
        let (world, player) = (&mut *self.world, self.player);
        let round = world.play(player).match_number();
        world.play(player).command(Command::Restart);
        match world.dice.roll(4) {
            0 => world.play(player).set_paused(true),
            1 => mishap(world, player),
            _ => {}
        }
        world.until(player, |play| play.match_number() != round);
        assert_eq!(world.play(player).match_number(), round + 1);
    }

    /// Plays the round out, and names some of the runs.
    fn finish(&mut self) {
        let (world, player) = (&mut *self.world, self.player);
        world.play(player).set_paused(false);
        if world.play(player).spec().demo {
            // A demonstration has no time limit, so it only has to go on.
            let shown = world.play(player).shown().0;
            world.until(player, |play| play.confirmed().0 > shown || play.result().is_some());
            return;
        }
        let ending = world.ending(player);
        let replay = world.replay(player).unwrap();
        see_the_end(world, self.spectator, player);
        let counts = world.play(player).state().ranked && world.play(player).shown().1.qualifies();
        assert_eq!(ending.run.is_some(), counts);
        let Some(run) = ending.run.filter(|_| pick(world, &[true, false])) else { return };
        let nickname = "w".repeat(self.named.len() + 1);
        mishap(world, player);
        world.ask(player, Request::Name { run, nickname: nickname.clone() });
        self.named.push(run);

        let query = TableQuery::top(replay.spec().board.unwrap().id);
        let query = TableQuery { limit: Some(EVENTS + 1), ..query };
        let Response::Table(table) = world.ask(player, Request::Table(query)) else {
            panic!("no table")
        };
        assert_eq!(table.rows.len(), self.named.len());
        let row = table.rows.iter().find(|row| row.nickname == nickname).unwrap();
        assert_eq!(row.record, ending.record);
        let Response::Replay(file) = world.ask(player, Request::Replay(row.run)) else {
            panic!("no replay")
        };
        assert_eq!(Replay::from_bytes(&file), Ok(replay));
    }

    /// Leaves the room, and continues the game from the shelf if it is there.
    fn go_and_continue(&mut self, exit: Exit) {
        let before = self.world.shelf(self.player);
        assert!(before.cut_off.len() <= self.put_back, "a game came back: {before:?}");
        let may_have_ended = self.count_unheard();
        if exit == Exit::Save && may_have_ended {
            return;
        }
        let may_be_unmoved = self.may_be_unmoved();
        let (world, player) = (&mut *self.world, self.player);
        let play = world.play(player);
        let (round, terms, ranked) =
            ((play.code(), play.match_number()), play.spec(), play.state().ranked);
        let (confirmed, shown) = (play.confirmed().0, play.shown().0);
        match exit {
            Exit::Save => {
                play.command(Command::Save);
                if pick(world, &[true, false]) {
                    mishap(world, player);
                }
                world.find(|w| {
                    w.session(player).play().is_none_or(|p| p.closed().is_some()).then_some(())
                });
                let notice = world.notice(player);
                assert!(matches!(notice, None | Some(SessionEvent::Response(Response::Saved))));
            }
            Exit::CloseWindow => world.session(player).leave(true),
        }
        world.run(secs(1));
        world.find(|world| (!world.client(player).link.has_ghost()).then_some(()));

        let shelf = world.shelf(player);
        let saved = shelf.saves.iter().filter(|it| !before.saves.contains(it));
        let cut_off = shelf.cut_off.iter().filter(|it| !before.cut_off.contains(it));
        let kept: Vec<_> = saved.chain(cut_off).collect();
        let is_owed = terms.seats == 1 && !terms.demo && confirmed.0 > 0 && !may_have_ended;
        let game = match kept[..] {
            [game] => game,
            [] if !is_owed && exit != Exit::Save => {
                return self.enter(Entry::Start(self.setup.clone()));
            }
            _ => panic!("the game should be kept once: {shelf:?}"),
        };
        // A save that was loaded and has not moved is a save again, however it is left.
        let is_save = shelf.saves.contains(game);
        assert!(is_save == (exit == Exit::Save) || (is_save && may_be_unmoved), "{shelf:?}");
        assert_eq!(game.ranked, ranked);
        self.enter(Entry::Load(game.id));
        let play = self.world.play(player);
        assert_eq!(play.state().ranked, ranked);
        let (tick, loaded) = (play.confirmed().0, play.confirmed().1.clone());
        assert_eq!(tick, shown);
        self.loaded_at = Some(tick);
        assert!(self.world.audit.game(round, tick).is_none_or(|seen| *seen == loaded));
    }

    /// Empties the list of unnamed runs, which must hold each run that was not named, once.
    fn check_stored_runs(&mut self) {
        let mut owed = self.world.announced_runs().to_vec();
        owed.retain(|(run, _)| !self.named.contains(run));
        while let Some(stored) = self.world.shelf(self.player).unnamed.into_iter().next() {
            if self.world.announced_runs().iter().any(|(run, _)| *run == stored.run) {
                assert_eq!(owed.pop(), Some((stored.run, stored.record)));
            } else {
                self.unheard = self.unheard.checked_sub(1).expect("a run that no round ended in");
            }
            self.world.ask(self.player, Request::SkipName(stored.run));
        }
        assert_eq!(owed, [], "runs were lost");
    }
}
