//! When a room is checkpointed, and making and restoring its checkpoint.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use arcade_games::RoomKind;
use arcade_protocol::{Recording, RoomCode, Timestamp, codec};
use rustc_hash::FxBuildHasher;

use super::core::RoomCore;
use super::duel::Duel;
use super::member::{Member, Presence};
use super::party::Party;
use super::solo::Solo;
use super::{Mode, Room};
use crate::checkpoint::v1;
use crate::context::{Context, Status};
use crate::writes::{Head, Piece};
use crate::{Checkpoint, DueMatch, Peer, Persistence, StoredRoom};

/// How soon a checkpoint follows a new player, any other news, and a step. Checkpoints fall on
/// multiples of these periods, so that many rooms share a commit.
pub(super) const AFTER_ARRIVAL: Duration = Duration::from_nanos(1);
pub(super) const AFTER_NEWS: Duration = Duration::from_secs(1);
pub(super) const AFTER_STEP: Duration = Duration::from_secs(4);
/// Rooms are staggered within a period by the first letter of their code. That spreads the work, and
/// keeps together the rooms whose rows share the database's pages.
const STAGGER_STEPS: u32 = 16;
/// A head that has not changed is still written this often, for its date.
const HEAD_SECONDS: u64 = 120;
/// More matches than can have begun since a checkpoint.
const LOST_MATCHES: u32 = 1000;

/// Whether a room can be made of `image` and `recording`.
fn fits(image: &v1::Room, recording: &Recording) -> bool {
    let (spec, members) = (recording.replay().spec(), image.members.len());
    let has_seats = |member: &v1::Member| {
        !member.seats.is_empty() && member.seats.iter().all(|seat| seat.index() < spec.seats)
    };
    let fits_mode = match image.mode {
        v1::Mode::Solo(_) => members == 1,
        v1::Mode::Duel(_) => members <= 2 && spec.room == RoomKind::Duel,
        v1::Mode::Party(_) => spec.room == RoomKind::Party,
    };
    fits_mode && image.wins.len() == spec.seats && image.members.iter().all(has_seats)
}

impl Member {
    fn image(&self) -> v1::Member {
        let part = match self.presence {
            Presence::Connected { .. } | Presence::Away { .. } => v1::Presence::Plays,
            Presence::TimedOut { .. } => v1::Presence::TimedOut,
            Presence::Left => v1::Presence::Left,
        };
        let (account, seats) = (self.account.as_ref().into(), self.seats.to_vec());
        v1::Member { account, peer: self.peer, seats, token: self.token, part }
    }

    /// The room's mode says until when they are expected.
    fn restore(image: v1::Member) -> Self {
        let presence = match image.part {
            v1::Presence::Plays => Presence::Away { until: Duration::ZERO },
            v1::Presence::TimedOut => Presence::TimedOut { until: Duration::ZERO },
            v1::Presence::Left => Presence::Left,
        };
        let account = Arc::new(image.account.into());
        Self { peer: image.peer, presence, ..Self::expected(account, image.seats, image.token) }
    }
}

impl RoomCore {
    /// Asks for a checkpoint `within` one of the periods above.
    pub(super) fn request_checkpoint(&mut self, within: Duration) {
        self.checkpoint_within =
            Some(self.checkpoint_within.map_or(within, |asked| asked.min(within)));
    }
}

impl Room {
    /// Whether it is restored after a restart. A demonstration, lockstep and a saved game are not.
    pub(crate) fn is_restorable(&self) -> bool {
        let is_saved = matches!(&self.mode, Mode::Solo(solo) if solo.is_saving());
        !self.core.spec().demo && !self.is_lockstep() && !is_saved
    }

    /// When what has changed since the last call must be in a checkpoint.
    pub(crate) fn take_checkpoint_time(&mut self, now: Duration) -> Option<Duration> {
        let grid = self.core.checkpoint_within.take()?;
        let shift = grid / STAGGER_STEPS * u32::from(self.core.initial);
        Some(
            Duration::from_nanos_u128((now + shift).as_nanos().next_multiple_of(grid.as_nanos()))
                - shift,
        )
    }

    /// The last checkpoint was not committed, so the next must hold everything.
    pub(crate) fn forget_checkpoint(&mut self) {
        (self.core.stored_head_hash, self.core.stored_pieces) = (None, 0);
    }

    pub(crate) fn checkpoint_committed(&mut self) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.checkpoint_committed();
        }
    }

    /// Stores a copy of a solo game that is in no checkpoint, as this process is about to lose the room.
    pub(crate) fn copy_if_not_checkpointed(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.copy_if_not_checkpointed(&self.core, cx);
        }
    }

    /// Plays what a solo player has reported, and tells the players of every step.
    pub(crate) fn prepare_for_shutdown(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.catch_up(&mut self.core, cx);
        }
        self.core.flush(cx);
        if let Some(id) = self.core.members.iter().find_map(Member::connection) {
            self.confirm_result(id, cx);
        }
    }

    pub(crate) fn checkpoint(&mut self, opener: Peer, cx: &Context) -> Checkpoint {
        let is_exact = cx.status == Status::Stopped;
        let may_have_crashed = !is_exact && !self.is_waiting() && !self.has_ended();
        let restored = self.restored_token();
        let (is_solo, is_tournament, core) = (self.is_solo(), self.is_tournament(), &mut self.core);
        let image = v1::Room {
            opener,
            is_exact,
            round: core.number,
            next_round: core.next_number,
            wins: core.wins.clone(),
            members: core.members.iter().map(Member::image).collect(),
            retired: core.retired.0.clone(),
            mode: match &mut self.mode {
                Mode::Solo(solo) => v1::Mode::Solo(solo.image()),
                Mode::Duel(duel) => v1::Mode::Duel(duel.image().into()),
                Mode::Party(party) => v1::Mode::Party(party.image(core)),
            },
        };
        let replay = core.recording.replay();
        let first_piece = std::mem::replace(&mut core.stored_pieces, replay.full_pieces());
        let head = Head {
            image: codec::encode_json(&image),
            is_awaited: cx.config.persistence == Persistence::Full,
            is_last: cx.status != Status::Running,
            restore_attempts: if may_have_crashed { core.restore_attempts } else { 0 },
            solo_player: core.members.first().filter(|_| is_solo).and_then(|it| it.account.key()),
            is_tournament,
        };
        let hash = FxBuildHasher.hash_one((&head, cx.now.as_secs() / HEAD_SECONDS));
        Checkpoint {
            code: core.code,
            head: (core.stored_head_hash.replace(hash) != Some(hash)).then_some(head),
            first_piece,
            pieces: (first_piece..=core.stored_pieces).map(|it| Piece(replay.piece(it))).collect(),
            restored,
        }
    }

    /// `None` if the image is not that of such a match. `restore_attempts` counts this time too.
    pub(crate) fn restore(
        code: RoomCode,
        StoredRoom(image): StoredRoom,
        recording: Recording,
        restore_attempts: u32,
        wall: Timestamp,
        cx: &mut Context,
    ) -> Option<Self> {
        fits(&image, &recording).then_some(())?;
        let mut core = RoomCore::new(code, recording);
        (core.restore_attempts, core.stored_pieces) =
            (restore_attempts, core.recording.replay().full_pieces());
        (core.number, core.next_number, core.wins) = (image.round, image.next_round, image.wins);
        core.members = image.members.into_iter().map(Member::restore).collect();
        (core.retired.0, core.is_restored) = (image.retired, true);
        // A client assumes that a match whose number it knows goes on from where it was. So a match
        // that has been set back needs a number that no client has seen.
        let setbacks = restore_attempts.saturating_sub(image.is_exact.into());
        core.next_number = core.next_number.wrapping_add(LOST_MATCHES.wrapping_mul(setbacks));
        if setbacks > 0 && !core.has_ended() {
            core.take_next_number();
        }
        let mode = match image.mode {
            v1::Mode::Solo(solo) => Mode::Solo(Solo::restore(solo, &mut core, wall, cx.now)),
            v1::Mode::Duel(duel) => Mode::Duel(Duel::restore(*duel, &mut core, cx)),
            v1::Mode::Party(party) => Mode::Party(Party::restore(party, &mut core, cx)?.into()),
        };
        let mut room = Self { core, mode };
        room.name_replay();
        Some(room)
    }

    /// The match of a tournament that it is for.
    pub(crate) fn due_match(&self) -> Option<&DueMatch> {
        let Mode::Duel(duel) = &self.mode else { return None };
        duel.tournament.as_ref().map(|tournament| &tournament.due)
    }
}
