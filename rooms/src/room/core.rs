//! What every kind of room has: the match in play, its players and its spectators.
//! When a step is played is for the room's mode to say.

use std::time::Duration;

use arcade_games::{Input, SeatId, Setup, Spec};
use arcade_protocol::limits::HORIZON_SECONDS;
use arcade_protocol::{
    Cause, Ladder, MatchResult, MatchSnapshot, Recording, Refusal, Replay, RoomCode, Secret, Tick,
    Token,
};

use super::checkpoint::{AFTER_NEWS, AFTER_STEP};
use super::lag_compensation::Baseline;
use super::member::{Member, Presence, Recipient, SILENCE_TIMEOUT};
use super::retired::RetiredTokens;
use super::team_grace::History;
use crate::context::Context;
use crate::writes::Waiter;
use crate::{Account, Change, ConnectionId, Entrant, Match, Peer, TeamRun, Write};

/// What has changed since the clients were last told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Changed {
    #[default]
    Nothing,
    State,
    /// A new match has begun.
    Match,
}

pub(super) struct RoomCore {
    pub(super) code: RoomCode,
    /// The first letter of the code.
    pub(super) initial: u8,
    pub(super) recording: Recording,
    /// See [`RoomState::epoch`](arcade_protocol::RoomState::epoch).
    pub(super) epoch: u8,
    pub(super) members: Vec<Member>,
    pub(super) retired: RetiredTokens,
    pub(super) spectators: Vec<Recipient>,
    pub(super) changed: Changed,
    /// When it last stepped, or told of a change.
    pub(super) last_activity: Duration,
    pub(super) baseline: Option<Box<Baseline>>,
    pub(super) history: History,
    /// Matches won in this room, by seat.
    pub(super) wins: Vec<u32>,
    /// In lockstep: where its luck comes from.
    pub(super) seeds: Option<Box<Secret>>,
    /// See [`MatchSnapshot::number`].
    pub(super) number: u32,
    pub(super) next_number: u32,
    /// How soon what has changed must be in a checkpoint.
    pub(super) checkpoint_within: Option<Duration>,
    /// The hash of the last head that a checkpoint had.
    pub(super) stored_head_hash: Option<u64>,
    /// The pieces of the replay that checkpoints have stored in full.
    pub(super) stored_pieces: u32,
    /// See [`Head::restore_attempts`](crate::Head::restore_attempts).
    pub(super) restore_attempts: u32,
    /// Whether this match was restored from a checkpoint.
    pub(super) is_restored: bool,
    /// Until then, any message from a player shows that the last result has reached them.
    pub(super) confirm_by: Option<Duration>,
}

/// The token of a duel's or a party's result. It follows from the match's first secret, so the match
/// has the same one wherever it is restored.
pub(crate) fn match_token(replay: &Replay) -> Token {
    replay.course().token()
}

impl RoomCore {
    pub(super) fn new(code: RoomCode, recording: Recording) -> Self {
        Self {
            code,
            initial: code.to_string().as_bytes()[0],
            wins: vec![0; recording.replay().spec().seats],
            recording,
            epoch: 0,
            members: Vec::new(),
            retired: RetiredTokens::default(),
            spectators: Vec::new(),
            changed: Changed::Nothing,
            last_activity: Duration::ZERO,
            baseline: None,
            history: History::new(),
            seeds: None,
            number: 1,
            next_number: 2,
            checkpoint_within: None,
            stored_head_hash: None,
            stored_pieces: 0,
            restore_attempts: 0,
            is_restored: false,
            confirm_by: None,
        }
    }

    pub(super) fn setup(&self) -> &Setup {
        self.recording.replay().setup()
    }

    pub(super) fn spec(&self) -> Spec {
        self.recording.replay().spec()
    }

    pub(super) fn tick(&self) -> Tick {
        self.recording.replay().ticks()
    }

    pub(super) fn rate(&self) -> u32 {
        self.spec().ticks_per_second.into()
    }

    /// The ticks for which luck is revealed ahead.
    pub(super) fn horizon(&self) -> u32 {
        HORIZON_SECONDS * self.rate()
    }

    pub(super) fn is_lockstep(&self) -> bool {
        self.seeds.is_some()
    }

    /// A secret for anything that decides how a match goes.
    pub(super) fn draw_secret(&mut self, cx: &mut Context) -> Secret {
        self.seeds.as_deref_mut().unwrap_or(&mut cx.entropy).draw()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.recording.replay().cause().is_some()
    }

    pub(super) fn member_on(&self, id: ConnectionId) -> Option<usize> {
        self.members.iter().position(|member| member.connection() == Some(id))
    }

    pub(super) fn member_at(&self, seat: SeatId) -> Option<usize> {
        self.members.iter().position(|member| member.seats.contains(&seat))
    }

    pub(super) fn recipients(&self) -> impl Iterator<Item = Recipient> {
        self.members.iter().filter_map(Member::recipient).chain(self.spectators.iter().copied())
    }

    /// Puts everybody out, and tells whoever is still here why.
    pub(super) fn dismiss(&mut self, why: &str, cx: &mut Context) {
        cx.refuse(self.recipients().map(|to| to.id), Refusal::RoomClosed(why.into()));
        self.members.iter_mut().for_each(|member| member.presence = Presence::Left);
        self.spectators.clear();
    }

    pub(super) fn mark_changed(&mut self) {
        self.changed = self.changed.max(Changed::State);
    }

    pub(super) fn next_epoch(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
        self.members.iter_mut().for_each(|member| _ = member.take_probe());
        self.mark_changed();
    }

    /// Begins a new match of a `setup` that has been checked.
    pub(super) fn next_match(&mut self, setup: Setup, secret: Secret) {
        self.members.iter_mut().for_each(Member::forget_unsent);
        self.recording = Recording::start(setup, secret).expect("it has been checked");
        (self.stored_pieces, self.changed, self.is_restored) = (0, Changed::Match, false);
        self.take_next_number();
    }

    /// The same with a new secret.
    pub(super) fn next_random_match(&mut self, setup: Setup, cx: &mut Context) {
        let secret = self.draw_secret(cx);
        self.next_match(setup, secret);
    }

    pub(super) fn take_next_number(&mut self) {
        (self.number, self.next_number) = (self.next_number, self.next_number.wrapping_add(1));
    }

    pub(super) fn snapshot(&self) -> MatchSnapshot {
        let (replay, tick) = (self.recording.replay(), self.tick());
        MatchSnapshot {
            number: self.number,
            setup: replay.setup().clone(),
            tick,
            game: self.recording.game().clone(),
            luck: (1..=self.horizon()).map(|ahead| self.recording.luck(ahead)).collect(),
        }
    }

    /// Plays the next tick, and tells everyone. `rate` is the ticks in a second of real time.
    pub(super) fn step(&mut self, inputs: &[Input], rate: u32, cx: &mut Context) {
        let alive = self.alive();
        self.recording.advance(inputs);
        self.last_activity = cx.now;
        let seconds = u64::from(self.tick().0 / self.rate());
        if !self.spec().demo && seconds >= cx.config.match_length.as_secs() {
            self.recording.finish(Cause::TimeUp);
        }
        let is_news = alive != self.alive() || self.has_ended() || self.is_lockstep();
        self.broadcast_step(inputs, is_news, rate, cx);
        // The store must soon learn that a restored match does get further.
        let was_restored = std::mem::take(&mut self.restore_attempts) > 0;
        self.request_checkpoint(if was_restored { AFTER_NEWS } else { AFTER_STEP });
    }

    /// A bit for each seat that is alive.
    fn alive(&self) -> u8 {
        let seats = self.spec().seat_ids().filter(|&seat| self.recording.game().is_alive(seat));
        seats.map(|seat| 1 << seat.index()).sum()
    }

    /// Stores the achievements that the current state earns.
    pub(super) fn award_achievements(&mut self, cx: &mut Context) {
        for member in &mut self.members {
            let Some(id) = member.connection() else { continue };
            self.recording.game().earned_by(member.seats[0], &mut |achievement| {
                if !member.earned.contains(&achievement.id)
                    && let Some(owner) = member.account.person()
                    && !cx.writes.is_full_for(member.peer)
                {
                    member.earned.push(achievement.id);
                    let change = Change::Achievement { id: achievement.id.to_owned() };
                    cx.store(member.peer, owner.clone(), change, Waiter::Achievement(id));
                }
            });
        }
    }

    /// Counts the win of a match that has just ended, and gives its result.
    pub(super) fn conclude(&mut self) -> Option<MatchResult> {
        let (replay, game) = (self.recording.replay(), self.recording.game());
        let (cause, placings) = replay.cause().zip(replay.placings(game))?;
        if let Some(winner) = placings.winner() {
            self.wins[winner.index()] += 1;
        }
        let (forfeit, record) = (replay.forfeit(), game.record());
        self.mark_changed();
        Some(MatchResult { placings, cause, forfeit, record, run: None })
    }

    /// Stores a duel or a party that has just ended, and gives its token. One in lockstep is an
    /// experiment, and is not kept.
    pub(super) fn store_match(
        &mut self,
        result: &MatchResult,
        mut players: Vec<(SeatId, Account)>,
        is_public: bool,
        ladder: Option<Ladder>,
        team: Option<TeamRun>,
        cx: &mut Context,
    ) -> Option<Token> {
        if self.is_lockstep() {
            return None;
        }
        players.retain(|&(seat, _)| result.placings.has(seat));
        let has_erased = players.iter().any(|(_, account)| account.is_erased);
        let entrant = |(seat, Account { owner, name, nickname_id, rating, bot, .. })| Entrant {
            seat,
            place: result.placings.of(seat),
            owner,
            name,
            nickname_id,
            rating,
            bot,
        };
        let (replay, token) = (self.recording.replay(), match_token(self.recording.replay()));
        let change = Change::Match(Match {
            token,
            game: self.setup().rules().0.to_owned(),
            is_public,
            is_duel: self.spec().is_head_to_head,
            ladder,
            cause: result.cause,
            time_ms: (u64::from(self.tick().0) * 1000 / u64::from(self.rate())) as u32,
            entrants: players.into_iter().map(entrant).collect(),
            file: if has_erased { Vec::new() } else { replay.to_bytes() },
            team,
        });
        let peer = self.members.first().map_or(Peer::SERVER, |member| member.peer);
        self.store_result(peer, change, cx);
        Some(token)
    }

    /// Stores a result that the players are about to be sent. It counts as unseen until one of them is
    /// heard from, since their connections may have died. A JSON client need not speak, so it is trusted.
    pub(super) fn store_result(&mut self, peer: Peer, change: Change, cx: &mut Context) {
        let is_unseen = self.members.iter().filter_map(Member::recipient).all(|to| to.has_rules);
        self.confirm_by = is_unseen.then_some(cx.now + SILENCE_TIMEOUT);
        cx.write(peer, Write { is_unseen, ..Write::new(None, change) }, Waiter::Nobody);
    }
}
