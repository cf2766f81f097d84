//! What a client says. No message carries a score, a position or an outcome.

use arcade_games::Setup;
use serde::{Deserialize, Serialize};

use crate::{
    Call, CallId, Day, HistoryQuery, Inputs, Keys, Ladder, MatchId, PairingCode, Proof, RoomCode,
    RunId, SaveId, TableQuery, Token, TournamentAction, TournamentId, TournamentPlan,
};

/// A message from a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Key events for the current match.
    Keys(Keys),
    /// Asks for an [`Echo`](crate::Echo) with this number. It is also the heartbeat.
    Probe(u8),
    /// Says who the player is. A client that never does is a nameless guest.
    SignIn {
        /// The proof of a key. Without one the player can neither save nor be ranked.
        #[serde(default)]
        proof: Option<Proof>,
        /// The name to duel under, used unless another key owns it.
        #[serde(default)]
        nickname: Option<String>,
        /// Whether a program presses the keys.
        #[serde(default)]
        bot: bool,
    },
    /// Enters a room, leaving the current one.
    Enter(Entry),
    /// Acts on the current room.
    Command(Command),
    /// Asks for something that is no part of a match.
    Request(Request),
    /// Protocol 2's form of [`Self::Keys`].
    #[doc(hidden)]
    Inputs(Inputs),
    /// Protocol 2's form of a sign-in, an entry, a command or a request. It gets one reply.
    #[doc(hidden)]
    Call {
        /// What the reply repeats.
        id: CallId,
        /// What is asked.
        #[serde(rename = "body")]
        call: Call,
    },
    /// Protocol 2: another message, encrypted.
    #[doc(hidden)]
    Sealed(Vec<u8>),
}

/// A way into a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// A new match with every seat on this client.
    Start(Setup),
    /// A new, unlisted duel that waits for a friend.
    Host(Setup),
    /// A public duel with whoever waits for the same set-up.
    Quick(Setup),
    /// The free seat of a duel.
    Join(RoomCode),
    /// A place as a spectator.
    Watch(RoomCode),
    /// The seat that this client had before its line dropped.
    Rejoin {
        /// The room.
        code: RoomCode,
        /// The seat's token.
        token: Token,
    },
    /// A saved or cut-off game.
    Load(SaveId),
    /// Protocol 2: [`Self::Quick`], where the opponent may be a bot.
    #[doc(hidden)]
    QuickOrBot(Setup),
    /// Protocol 2: today's course of a set-up. A player's first try counts.
    #[doc(hidden)]
    Daily(Setup),
    /// Protocol 2: practice on the course of a replay.
    #[doc(hidden)]
    Race {
        /// The replay's set-up.
        setup: Setup,
        /// Its first secret.
        course: [u8; 32],
    },
    /// Protocol 2: [`Self::Host`] for bots alone, where each step waits for all of them.
    #[doc(hidden)]
    Lockstep {
        /// What is played.
        setup: Setup,
        /// What the luck of every round comes from.
        seed: u64,
    },
    /// Protocol 2: [`Self::Daily`] for one day. Once that has passed, it spends no try.
    #[doc(hidden)]
    DailyOf {
        /// What is played.
        setup: Setup,
        /// Whose course it is.
        day: Day,
    },
}

impl Entry {
    /// What it would play, where it says so.
    #[doc(hidden)]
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
#[non_exhaustive]
pub enum Command {
    /// Stops the tick. In a duel it spends one of the player's pauses.
    Pause,
    /// Ends the player's own pause.
    Resume,
    /// Starts a new round once every player has asked: a restart, or a rematch.
    Restart,
    /// Runs a demonstration at this multiple of real time.
    Pace(u8),
    /// Stores a solo game and leaves.
    Save,
    /// Leaves for good. A duel is forfeited, and a solo game is thrown away.
    Leave,
    /// Leaves because the window closes. A duel is forfeited, and a solo game is kept to continue.
    Suspend,
    /// Asks for the replay of the round that has just ended.
    Replay,
    /// Protocol 2: says whether the player wants the next round of a hosted duel rated.
    #[doc(hidden)]
    Rate(bool),
    /// Protocol 2: asks for a snapshot, since a checksum has differed.
    #[doc(hidden)]
    Snapshot,
}

/// A question or an order that needs no room. Each gets one answer or one refusal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
    /// Protocol 2: a code for [`Self::Pair`], in place of the player's last one.
    #[doc(hidden)]
    PairingCode,
    /// Protocol 2: joins this player, with all that they have, to the one who asked for the code.
    #[doc(hidden)]
    Pair(PairingCode),
    /// Protocol 2: [`Self::Table`] for the day or the week that holds this day.
    #[doc(hidden)]
    PastTable(TableQuery, Day),
    /// Protocol 2: the challenge of this day, or of today.
    #[doc(hidden)]
    Daily(Option<Day>),
    /// Protocol 2: a page of a ladder.
    #[doc(hidden)]
    Ladder {
        /// Which one.
        ladder: Ladder,
        /// Rows to skip.
        offset: u32,
        /// The most rows to give.
        limit: u32,
    },
    /// Protocol 2: the page of this nickname.
    #[doc(hidden)]
    Career(String),
    /// Protocol 2: a page of stored matches.
    #[doc(hidden)]
    History(HistoryQuery),
    /// Protocol 2: the replay of a stored match.
    #[doc(hidden)]
    MatchReplay(MatchId),
    /// Protocol 2: whose run this is, and what it achieved.
    #[doc(hidden)]
    Run(RunId),
    /// Protocol 2: the server's name and messages.
    #[doc(hidden)]
    About,
    /// Protocol 2: the newest tournaments.
    #[doc(hidden)]
    Tournaments,
    /// Protocol 2: opens a tournament. Repeating it during the check-in changes nothing.
    #[doc(hidden)]
    OpenTournament(TournamentPlan),
    /// Protocol 2: a tournament's bracket.
    #[doc(hidden)]
    Bracket(TournamentId),
    /// Protocol 2: acts on a tournament. The answer is its bracket.
    #[doc(hidden)]
    Tournament(TournamentId, TournamentAction),
}
