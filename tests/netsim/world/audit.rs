//! The checks that run on every frame of every client: all must tell one story of each round.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use arcade_client::Play;
use arcade_games::{Cue, Game, SeatId};
use arcade_protocol::{Cause, MatchResult, PastMatch, Replay, RoomCode, Tick};

/// A room, and the number of one of its rounds.
pub(crate) type RoundId = (RoomCode, u32);

/// What the clients have seen of one round.
#[derive(Default)]
struct Account {
    games: HashMap<u32, Game>,
    /// The last of those ticks that the server has confirmed.
    confirmed: Tick,
    /// Whether a restart has given new luck to ticks that a solo player may have been shown.
    is_redealt: bool,
    ending: Option<(Tick, MatchResult)>,
    /// Of an online round: its ticks in a second.
    rate: Option<u32>,
    /// Of a solo player: the first and the last tick that were shown, and the cues between them.
    solo: Option<(Tick, Tick, Vec<Cue>)>,
}

/// How far one client has come in a round.
#[derive(Clone, Copy)]
pub(super) struct Bookmark {
    round: RoundId,
    confirmed: Tick,
    furthest: Tick,
}

#[derive(Default)]
pub(crate) struct Audit {
    accounts: HashMap<RoundId, Account>,
    /// A round that a kill has set back goes on under a new number.
    has_restarted: bool,
    /// How many rounds were checked against their replays.
    pub(crate) replays: u32,
}

impl Account {
    fn witness(&mut self, (tick, game): (Tick, &Game)) {
        match self.games.entry(tick.0) {
            Entry::Occupied(known) => assert_eq!(known.get(), game, "two states at {tick:?}"),
            Entry::Vacant(place) => drop(place.insert(game.clone())),
        }
    }
}

impl Audit {
    pub(super) fn observe(&mut self, play: &mut Play, before: Option<Bookmark>) -> Bookmark {
        let round = (play.code(), play.match_number());
        let before = before.filter(|mark| mark.round == round);
        let account = self.accounts.entry(round).or_default();
        account.rate =
            account.rate.or(play.real_time_seat().map(|_| play.spec().ticks_per_second.into()));
        let (confirmed, shown, cues) = (play.confirmed().0, play.shown().0, play.take_cues());
        let is_further = before.is_none_or(|mark| shown > mark.furthest);
        assert_eq!(play.desyncs(), 0, "a snapshot differed from the confirmed game");
        assert!(is_further || cues.is_empty(), "{cues:?} sounded again at {shown:?}");
        assert!(before.is_none_or(|mark| confirmed >= mark.confirmed), "the server rewound");
        if before.is_none_or(|mark| mark.confirmed != confirmed) {
            account.witness(play.confirmed());
            account.confirmed = account.confirmed.max(confirmed);
        }
        if play.seat_ids().len() == play.spec().seats && !account.is_redealt {
            // All that a solo player is shown is final.
            assert_eq!(play.corrections(), 0, "a solo game was corrected");
            let (_, last, heard) = account.solo.get_or_insert((shown, shown, Vec::new()));
            let is_cut_short = play.result().is_some_and(|result| result.cause == Cause::TimeUp);
            assert!(shown >= *last || is_cut_short, "a solo game went back to {shown:?}");
            *last = shown.max(*last);
            heard.extend(cues);
            if is_further {
                account.witness(play.shown());
            }
        }
        if let Some(ending) = play.result() {
            let seen = (confirmed, MatchResult { run: None, ..ending.clone() });
            assert_eq!(account.ending.get_or_insert_with(|| seen.clone()), &seen);
            assert_eq!(play.shown(), play.confirmed(), "a guess shows behind the result");
        }
        let furthest = before.map_or(shown, |mark| mark.furthest.max(shown));
        Bookmark { round, confirmed, furthest }
    }

    pub(super) fn note_restart(&mut self) {
        self.has_restarted = true;
        for account in self.accounts.values_mut() {
            account.games.retain(|&tick, _| tick <= account.confirmed.0);
            (account.is_redealt, account.solo) = (true, None);
        }
    }

    pub(super) fn check_stored(&self, mut stored: Vec<PastMatch>) {
        let mut unseen = 0;
        for account in self.accounts.values() {
            let Some(rate) = account.rate else { continue };
            let Some((tick, result)) = &account.ending else {
                unseen += 1;
                continue;
            };
            let is_it = |played: &PastMatch| {
                // A party leaves out those who did not return after a restart, but for its winner.
                let is_kept = |seat: &SeatId| {
                    let is_stored = played.players.iter().any(|it| it.seat == *seat);
                    let may_go = self.has_restarted && played.game == "party";
                    is_stored || !may_go || result.placings.of(*seat) == 1
                };
                let shown = result.placings.ranking().into_iter().filter(is_kept);
                (played.time_ms, played.cause) == (tick.0 * 1000 / rate, result.cause)
                    && (played.players.iter().map(|it| (it.seat, it.place)))
                        .eq(shown.map(|seat| (seat, result.placings.of(seat))))
            };
            let Some(index) = stored.iter().position(is_it) else {
                panic!("{result:?} at {tick:?} is not among {stored:?}")
            };
            stored.remove(index);
        }
        assert!(stored.len() <= unseen, "nobody played {stored:?}");
    }

    /// The game at `tick`, if a client has seen it.
    pub(crate) fn game(&self, round: RoundId, tick: Tick) -> Option<&Game> {
        self.accounts.get(&round)?.games.get(&tick.0)
    }

    /// Checks all that was seen of a finished round against its replay.
    pub(crate) fn check_replay(&mut self, round: RoundId, replay: &Replay) {
        let account = self.accounts.get_mut(&round).unwrap();
        let (mut game, mut cues) = (replay.start(), Vec::new());
        let first = account.solo.as_ref().map_or(Tick(0), |(first, ..)| *first);
        for tick in (1..=replay.ticks().0).map(Tick) {
            let keep = &mut |cue| cues.extend((tick > first).then_some(cue));
            let luck = replay.luck_ahead(Tick(tick.0 - 1), &game, 1);
            game.advance(&replay.inputs(tick), luck, keep);
            if let Some(seen) = account.games.get(&tick.0) {
                assert_eq!(seen, &game, "the replay differs at {tick:?}");
            }
        }
        let (tick, ending) = account.ending.as_ref().unwrap();
        assert_eq!(
            (replay.ticks(), replay.cause(), replay.placings(&game), game.record()),
            (*tick, Some(ending.cause), Some(ending.placings.clone()), ending.record.clone())
        );
        assert_eq!(replay.simulate(), Ok(game));
        match &account.solo {
            // The player was shown a little more before the news of the time limit came.
            Some((_, last, heard)) if last > tick => assert!(heard.starts_with(&cues)),
            Some((.., heard)) => assert_eq!(heard, &cues, "each cue sounds once"),
            None => {}
        }
        self.replays += 1;
    }
}
