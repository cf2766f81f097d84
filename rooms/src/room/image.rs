//! A room as a checkpoint holds it, and bringing it back from one.
//!
//! An image is stored as JSON, and a later release must read it, so its names never change. It holds
//! no time and no connection: every player comes back as one whose line has dropped.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{PlayerKey, Recording, Replay, RoomCode, Timestamp, Token, codec};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::duel::{Duel, DuelImage};
use super::member::{Member, Presence};
use super::party::{Party, PartyImage};
use super::series::{Series, match_token};
use super::solo::{Solo, SoloImage};
use super::{DueFixture, FixtureId, Mode, Room};
use crate::context::{Context, Life};
use crate::write::{Head, Piece};
use crate::{Account, Checkpoint, Keeping, Peer};

/// How soon a checkpoint follows a new player, any other news, and a step. Each is the period of a
/// grid, so that many rooms share a commit.
pub(super) const AFTER_ARRIVAL: Duration = Duration::from_nanos(1);
pub(super) const AFTER_NEWS: Duration = Duration::from_secs(1);
pub(super) const AFTER_STEP: Duration = Duration::from_secs(4);
/// A room's grid is shifted by so many parts for the first letter of its code. That spreads the work,
/// and keeps together the rooms that share the store's pages.
const SHIFTS: u32 = 16;
/// A head that has not changed is still written this often, for its date.
const HEAD_SECONDS: u64 = 120;
/// More rounds than can have begun since a checkpoint.
const LOST_ROUNDS: u32 = 1000;

/// All of a room but its replay.
#[derive(Debug, Serialize, Deserialize)]
pub struct RoomImage {
    pub(crate) opener: Peer,
    /// Whether no client can have been told of anything later.
    is_exact: bool,
    round: u32,
    next_round: u32,
    wins: Vec<u32>,
    members: Vec<MemberImage>,
    mode: ModeImage,
}

#[derive(Debug, Serialize, Deserialize)]
struct MemberImage {
    account: Arc<Account>,
    peer: Peer,
    seats: Vec<SeatId>,
    token: Token,
    part: Part,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    Plays,
    TimedOut,
    Left,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ModeImage {
    Solo(SoloImage),
    Duel(DuelImage),
    Party(PartyImage),
}

impl RoomImage {
    /// Reads the image of a [`Checkpoint`].
    pub fn parse(json: &str) -> Result<Self, codec::DecodeError> {
        codec::decode_json(json)
    }

    /// The keys of its players.
    pub fn players(&self) -> Vec<PlayerKey> {
        self.members.iter().filter_map(|member| member.account.key()).collect()
    }

    /// The token under which the result of its `replay` is stored.
    pub fn token(&self, replay: &Replay) -> Token {
        if let ModeImage::Solo(solo) = &self.mode { solo.token } else { match_token(replay) }
    }

    /// The match of a tournament that it is for.
    pub fn fixture(&self) -> Option<FixtureId> {
        let ModeImage::Duel(duel) = &self.mode else { return None };
        duel.fixture.as_ref().map(|due| due.id)
    }

    /// Whether a room can be made of it and `recording`.
    fn fits(&self, recording: &Recording) -> bool {
        let (spec, members) = (recording.replay().spec(), self.members.len());
        let has_seats = |member: &MemberImage| {
            !member.seats.is_empty() && member.seats.iter().all(|seat| seat.index() < spec.seats)
        };
        let fits_mode = match self.mode {
            ModeImage::Solo(_) => members == 1,
            ModeImage::Duel(_) => members <= 2 && spec.seats == 2,
            ModeImage::Party(_) => spec.has_lobby,
        };
        fits_mode && self.wins.len() == spec.seats && self.members.iter().all(has_seats)
    }
}

impl MemberImage {
    fn of(member: &Member) -> Self {
        let part = match member.presence {
            Presence::Connected { .. } | Presence::Away { .. } => Part::Plays,
            Presence::TimedOut { .. } => Part::TimedOut,
            Presence::Left => Part::Left,
        };
        let (account, seats) = (member.account.clone(), member.seats.to_vec());
        Self { account, peer: member.peer, seats, token: member.token, part }
    }

    /// The room's mode says until when they are expected.
    fn restore(self) -> Member {
        let presence = match self.part {
            Part::Plays => Presence::Away { until: Duration::ZERO },
            Part::TimedOut => Presence::TimedOut { until: Duration::ZERO },
            Part::Left => Presence::Left,
        };
        Member {
            peer: self.peer,
            presence,
            ..Member::expected(self.account, self.seats, self.token)
        }
    }
}

impl Series {
    /// Asks for a checkpoint `within` one of the periods above.
    pub(super) fn keep(&mut self, within: Duration) {
        self.keep_within = Some(self.keep_within.map_or(within, |asked| asked.min(within)));
    }
}

impl Room {
    /// Whether it is brought back. A save closes its room, and an experiment leaves nothing.
    pub(crate) fn is_kept(&self) -> bool {
        let is_saved = matches!(&self.mode, Mode::Solo(solo) if solo.is_saving());
        !self.series.spec().demo && !self.is_lockstep() && !is_saved
    }

    /// When what has changed since the last call must be in a checkpoint.
    pub(crate) fn take_checkpoint_time(&mut self, now: Duration) -> Option<Duration> {
        let grid = self.series.keep_within.take()?;
        let shift = grid / SHIFTS * u32::from(self.series.initial);
        Some(
            Duration::from_nanos_u128((now + shift).as_nanos().next_multiple_of(grid.as_nanos()))
                - shift,
        )
    }

    /// The last checkpoint was not committed, so the next must hold everything.
    pub(crate) fn forget_checkpoint(&mut self) {
        (self.series.kept_head, self.series.kept_pieces) = (None, 0);
    }

    pub(crate) fn checkpoint_committed(&mut self) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.checkpoint_committed();
        }
    }

    /// Stores a copy of a solo game that is in no checkpoint, as this process is about to lose the room.
    pub(crate) fn copy_if_unknown(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.copy_if_unknown(&self.series, cx);
        }
    }

    /// Plays what a solo player has reported, and tells the players of every step.
    pub(crate) fn come_to_rest(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.catch_up(&mut self.series, cx);
        }
        self.series.flush(cx);
        if let Some(id) = self.series.members.iter().find_map(Member::connection) {
            self.confirm_result(id, cx);
        }
    }

    pub(crate) fn checkpoint(&mut self, opener: Peer, cx: &Context) -> Checkpoint {
        let is_exact = cx.life == Life::Stopped;
        let is_suspect = !is_exact && !self.is_waiting() && !self.has_ended();
        let restored = self.restored_token();
        let (is_solo, is_fixture, series) = (self.is_solo(), self.is_fixture(), &mut self.series);
        let image = RoomImage {
            opener,
            is_exact,
            round: series.number,
            next_round: series.next_number,
            wins: series.wins.clone(),
            members: series.members.iter().map(MemberImage::of).collect(),
            mode: match &mut self.mode {
                Mode::Solo(solo) => ModeImage::Solo(solo.image()),
                Mode::Duel(duel) => ModeImage::Duel(duel.image()),
                Mode::Party(party) => ModeImage::Party(party.image(series)),
            },
        };
        let replay = series.recording.replay();
        let first_piece = std::mem::replace(&mut series.kept_pieces, replay.full_pieces());
        let head = Head {
            image: codec::encode_json(&image),
            is_awaited: cx.config.keeping == Keeping::Always,
            is_last: cx.life != Life::Running,
            strikes: if is_suspect { series.strikes } else { 0 },
            soloist: image.players().pop().filter(|_| is_solo),
            is_fixture,
        };
        let hash = FxBuildHasher.hash_one((&head, cx.now.as_secs() / HEAD_SECONDS));
        Checkpoint {
            code: series.code,
            head: (series.kept_head.replace(hash) != Some(hash)).then_some(head),
            first_piece,
            pieces: (first_piece..=series.kept_pieces).map(|it| Piece(replay.piece(it))).collect(),
            restored,
        }
    }

    /// `None` if the image is not that of such a match. `strikes` counts this time too.
    pub(crate) fn restore(
        code: RoomCode,
        image: RoomImage,
        recording: Recording,
        strikes: u32,
        wall: Timestamp,
        cx: &mut Context,
    ) -> Option<Self> {
        image.fits(&recording).then_some(())?;
        let mut series = Series::new(code, recording);
        (series.strikes, series.kept_pieces) = (strikes, series.recording.replay().full_pieces());
        (series.number, series.next_number, series.wins) =
            (image.round, image.next_round, image.wins);
        series.members = image.members.into_iter().map(MemberImage::restore).collect();
        series.is_restored = true;
        // A client takes a round that it knows to go on from where it was, so one that has been set
        // back needs a number that no client has seen.
        let setbacks = strikes.saturating_sub(image.is_exact.into());
        series.next_number = series.next_number.wrapping_add(LOST_ROUNDS.wrapping_mul(setbacks));
        if setbacks > 0 && !series.has_ended() {
            series.take_next_number();
        }
        let mode = match image.mode {
            ModeImage::Solo(solo) => Mode::Solo(Solo::restore(solo, &mut series, wall, cx.now)),
            ModeImage::Duel(duel) => Mode::Duel(Duel::restore(duel, &mut series, cx)),
            ModeImage::Party(party) => Mode::Party(Party::restore(party, &mut series, cx)?.into()),
        };
        let mut room = Self { series, mode };
        room.name_replay();
        Some(room)
    }

    /// The match of a tournament that it is for.
    pub(crate) fn due_fixture(&self) -> Option<&DueFixture> {
        let Mode::Duel(duel) = &self.mode else { return None };
        duel.fixture.as_ref().map(|fixture| &fixture.due)
    }
}
