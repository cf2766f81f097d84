//! What a client says. No message carries a score, a position or an outcome.

use arcade_games::Setup;
use serde::{Deserialize, Serialize};

use crate::codec::Message;
use crate::{
    Call, CallId, Day, HistoryQuery, Inputs, Ladder, MatchId, PairingCode, RoomCode, RunId, SaveId,
    Shown, TableQuery, Token, TournamentAction, TournamentId, TournamentPlan,
};

/// A message from a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    /// Asks for an [`Echo`](crate::Echo) with this number. It is also the heartbeat.
    Probe(u8),
    /// Inputs for the current match.
    Inputs(Inputs),
    /// A sign-in, an entry, a command or a request. It gets one reply.
    Call {
        /// What the reply repeats.
        id: CallId,
        /// What is asked.
        #[serde(rename = "body")]
        call: Call,
    },
    /// Another message, encrypted.
    Sealed(Vec<u8>),
    /// How far a co-op game has been shown.
    Shown(Shown),
}

impl Message for ClientMessage {
    const NUMBERS: &[u8] = &[1, 6, 7, 8, 9];
}

/// A way into a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// A new match with every seat on this client.
    Start(Setup),
    /// A new, unlisted duel that waits for a friend.
    Host(Setup),
    /// A public duel with whoever waits for the same set-up.
    Quick(Setup),
    /// The player's own seat in a duel or a party, or else a free one.
    Join(RoomCode),
    /// A place as a spectator.
    Watch(RoomCode),
    /// The seat that this client had before its connection dropped.
    Rejoin {
        /// The room.
        code: RoomCode,
        /// The seat's token.
        token: Token,
    },
    /// A saved or cut-off game.
    Load(SaveId),
    /// [`Self::Quick`], where the opponent may be a bot.
    QuickOrBot(Setup),
    /// Today's course of a set-up. A player's first attempt counts.
    Daily(Setup),
    /// Practice on the course of a replay.
    Race {
        /// The replay's set-up.
        setup: Setup,
        /// Its first secret.
        course: [u8; 32],
    },
    /// [`Self::Host`] for bots alone, where each step waits for all of them.
    Lockstep {
        /// What is played.
        setup: Setup,
        /// What the luck of every match comes from.
        seed: u64,
    },
    /// [`Self::Daily`] for one day. Once that has passed, it spends no attempt.
    DailyOf {
        /// What is played.
        setup: Setup,
        /// Whose course it is.
        day: Day,
    },
}

impl Entry {
    /// What it would play, where it says so.
    pub fn setup(&self) -> Option<&Setup> {
        match self {
            Self::Start(setup)
            | Self::Host(setup)
            | Self::Quick(setup)
            | Self::QuickOrBot(setup)
            | Self::Daily(setup)
            | Self::DailyOf { setup, .. }
            | Self::Race { setup, .. }
            | Self::Lockstep { setup, .. } => Some(setup),
            Self::Join(_) | Self::Watch(_) | Self::Rejoin { .. } | Self::Load(_) => None,
        }
    }
}

/// Something that a player does to their room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Stops the tick. In a duel it spends one of the player's pauses.
    Pause,
    /// Ends the player's own pause.
    Resume,
    /// Starts a new match once every player has asked: a restart, or a rematch.
    Restart,
    /// Runs a demonstration at this multiple of real time.
    Pace(u8),
    /// Stores a solo game and leaves.
    Save,
    /// Leaves for good. A duel is forfeited, and a solo game is thrown away.
    Leave,
    /// Leaves because the window closes. A duel is forfeited, and a solo game is kept to continue.
    Suspend,
    /// Asks for the replay of the match that has just ended.
    Replay,
    /// Says whether the player wants the next match of a hosted duel rated.
    Rate(bool),
    /// Asks for a snapshot, since a checksum has differed.
    Snapshot,
}

/// A question or an order that needs no room. Each gets one answer or one refusal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// A page of a leaderboard.
    Table(TableQuery),
    /// What the server keeps for this player.
    Shelf,
    /// The public matches that are being played.
    Matches,
    /// The replay of a run.
    Replay(RunId),
    /// Enters a finished run in its table. Repeating it changes nothing.
    Name {
        /// The run.
        run: Token,
        /// The nickname, as typed.
        nickname: String,
    },
    /// Stops offering a finished run for a nickname. The answer is the shelf.
    SkipName(Token),
    /// Throws a saved or cut-off game away. The answer is the shelf.
    Discard(SaveId),
    /// A code for [`Self::Pair`], in place of the player's last one.
    PairingCode,
    /// Joins this player, with all that they have, to the one who asked for the code.
    Pair(PairingCode),
    /// [`Self::Table`] for the day or the week that holds this day.
    PastTable(TableQuery, Day),
    /// The challenge of this day, or of today.
    Daily(Option<Day>),
    /// A page of a ladder.
    Ladder {
        /// Which one.
        ladder: Ladder,
        /// Rows to skip.
        offset: u32,
        /// The most rows to give.
        limit: u32,
    },
    /// The page of this nickname.
    Career(String),
    /// A page of stored matches.
    History(HistoryQuery),
    /// The replay of a stored match.
    MatchReplay(MatchId),
    /// Whose run this is, and what it achieved.
    Run(RunId),
    /// The server's name and messages.
    About,
    /// The newest tournaments.
    Tournaments,
    /// Opens a tournament. Repeating it during the check-in changes nothing.
    OpenTournament(TournamentPlan),
    /// A tournament's bracket.
    Bracket(TournamentId),
    /// Acts on a tournament. The answer is its bracket.
    Tournament(TournamentId, TournamentAction),
    /// Refused unless the player could use this nickname. It claims nothing.
    /// See [`Welcome::knows`](crate::Welcome::knows).
    CheckNickname(String),
    /// Refused unless this is the player's own code, and still works.
    /// See [`Welcome::knows`](crate::Welcome::knows).
    CheckPairing(PairingCode),
    /// Where the player's latest run on this board of teams stands, once it is stored.
    /// See [`Welcome::knows`](crate::Welcome::knows).
    TeamRank(String),
}
