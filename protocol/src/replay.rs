//! The replay file: all that is needed to play a match again. `docs/replays.md` has the layout.
//!
//! It is read and written field by field, so that it depends on no struct's layout.

use arcade_games::{Game, KeyEvent, Luck, Outcome, RULES, Seat, Setup, Terms};
use serde::{Deserialize, Serialize};

use crate::limits::{KEYS_PER_TICK, REPLAY_BYTES, REPLAY_EVENTS, REPLAY_TICKS};
use crate::{Secret, Stamped, Tick, codec, printable};

const MAGIC: &[u8; 8] = b"ARCADE\x1aR";
const FORMAT_VERSION: u16 = 1;
const CHECKSUM_BYTES: usize = 32;
/// A file stores an end as its position here, so a new one goes last.
const ENDS: [Option<End>; 5] = [
    None,
    Some(End::Rules),
    Some(End::TimeUp),
    Some(End::Forfeit(Seat::First)),
    Some(End::Forfeit(Seat::Second)),
];

/// What ended a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// The game's own rules.
    Rules,
    /// The server's limit on a match's length.
    TimeUp,
    /// This seat's player left, or did not come back.
    Forfeit(Seat),
}

/// A match's set-up, secrets and key events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub(crate) setup: Setup,
    pub(crate) terms: Terms,
    pub(crate) names: Vec<String>,
    pub(crate) ticks: Tick,
    pub(crate) end: Option<End>,
    /// Each secret and the first tick that it decides. The first starts at tick 0.
    pub(crate) secrets: Vec<(Tick, Secret)>,
    /// In order of their ticks.
    pub(crate) events: Vec<Stamped>,
}

/// Why bytes are not a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// It does not start as one.
    #[error("it is not an Arcade replay")]
    NotAReplay,
    /// It is larger than any replay.
    #[error("it is larger than a replay can be ({} MiB)", REPLAY_BYTES >> 20)]
    TooLarge,
    /// It ends early.
    #[error("it is cut short: copy or download it again")]
    Cut,
    /// Its bytes have changed.
    #[error("its checksum does not match: it was altered or damaged")]
    Altered,
    /// Its format is newer.
    #[error("it is in format {0}, from a newer Arcade; this one reads up to {FORMAT_VERSION}")]
    NewerFormat(u16),
    /// Its game or rules are newer.
    #[error("it needs version {1} of the {0} rules, from a newer Arcade")]
    NewerRules(String, u16),
    /// It is intact, but no server would have written it.
    #[error("it contradicts itself: {0}")]
    Inconsistent(&'static str),
}

impl Replay {
    /// What was played.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How the set-up is run.
    pub fn terms(&self) -> Terms {
        self.terms
    }

    /// The players of a duel, by seat. A solo replay names nobody.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The last tick.
    pub fn ticks(&self) -> Tick {
        self.ticks
    }

    /// What ended the match, or `None` in a save.
    pub fn end(&self) -> Option<End> {
        self.end
    }

    /// The luck of `tick`.
    pub fn luck(&self, tick: Tick) -> Luck {
        let later = self.secrets.partition_point(|(from, _)| *from <= tick);
        self.secrets[later - 1].1.luck(tick)
    }

    /// The key events that the step to `tick` applied.
    pub fn keys(&self, tick: Tick) -> Vec<KeyEvent> {
        let first = self.events.partition_point(|stamped| stamped.tick < tick);
        self.events[first..].iter().take_while(|s| s.tick == tick).map(|s| s.event).collect()
    }

    /// The state at tick 0.
    pub fn start(&self) -> Game {
        self.setup.start(self.luck(Tick(0)))
    }

    /// Simulates the whole match again, and gives its last state.
    pub fn simulate(&self) -> Result<Game, ReplayError> {
        let mut game = self.start();
        for tick in (1..=self.ticks.0).map(Tick) {
            if game.outcome().is_some() {
                return Err(ReplayError::Inconsistent("it goes on after the game has ended"));
            }
            game.step(&self.keys(tick), self.luck(tick), &mut |_| {});
        }
        if game.outcome().is_some() != (self.end == Some(End::Rules)) {
            return Err(ReplayError::Inconsistent("its keys do not lead to its stated end"));
        }
        Ok(game)
    }

    /// The result, given the last state; `None` in a save.
    pub fn outcome(&self, last: &Game) -> Option<Outcome> {
        match self.end? {
            End::Rules => last.outcome(),
            End::TimeUp if self.terms.seats.len() > 1 => Some(Outcome::Draw),
            End::TimeUp => Some(Outcome::Lost),
            End::Forfeit(seat) => Some(Outcome::Won(seat.other())),
        }
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (game, version) = self.setup.rules();
        let mut body = Writer(Vec::new());
        body.text(game);
        body.number(version.into());
        body.text(&codec::encode_json(&self.setup));
        body.number(self.names.len() as u32);
        self.names.iter().for_each(|name| body.text(name));
        body.number(self.ticks.0);
        body.number(ENDS.iter().position(|&end| end == self.end).unwrap_or_default() as u32);
        body.number(self.secrets.len() as u32);
        for (from, secret) in &self.secrets {
            body.number(from.0);
            body.0.extend(secret.0);
        }
        body.number(self.events.len() as u32);
        let mut previous = Tick(0);
        for stamped in &self.events {
            body.number(stamped.tick.since(previous));
            body.0.push(stamped.event.to_byte());
            previous = stamped.tick;
        }
        let length = (body.0.len() as u32).to_le_bytes();
        let mut file = [MAGIC, &FORMAT_VERSION.to_le_bytes()[..], &length, &body.0].concat();
        file.extend(blake3::hash(&file).as_bytes());
        file
    }

    /// Reads a file. [`Self::simulate`] then tells whether its keys lead to its end.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReplayError> {
        let mut body = checked_body(file)?;
        let (game, version) = (body.text()?, body.number()?);
        let version = u16::try_from(version).unwrap_or(u16::MAX);
        if !RULES.contains(&(game, version)) {
            return Err(ReplayError::NewerRules(printable(game), version));
        }
        let setup = codec::decode_json::<Setup>(body.text()?).ok();
        let (terms, setup) = (setup.filter(|setup| setup.rules() == (game, version)))
            .and_then(|setup| Some((setup.terms().ok()?, setup)))
            .ok_or(ReplayError::Inconsistent("its set-up cannot be played"))?;
        let names = body.list(Seat::ALL.len(), |body| body.text().map(printable))?;
        let ticks = Tick(body.number()?);
        let end = *ENDS.get(body.number()? as usize).ok_or(MALFORMED)?;
        let secrets =
            body.list(usize::MAX, |body| Ok((Tick(body.number()?), Secret(body.array()?))))?;
        let mut tick = Tick(0);
        let events = body.list(REPLAY_EVENTS, |body| {
            tick = tick + body.number()?;
            let [byte] = body.array()?;
            Ok(Stamped { tick, event: KeyEvent::from_byte(byte).ok_or(MALFORMED)? })
        })?;
        let replay = Self { setup, terms, names, ticks, end, secrets, events };
        if body.0.is_empty() && replay.is_in_order() { Ok(replay) } else { Err(MALFORMED) }
    }

    fn is_in_order(&self) -> bool {
        let is_playable = |stamped: &Stamped| {
            (Tick(1)..=self.ticks).contains(&stamped.tick)
                && self.terms.seats.contains(&stamped.event.seat)
        };
        let mut by_tick = self.events.chunk_by(|a, b| a.tick == b.tick);
        self.ticks.0 <= REPLAY_TICKS
            && self.secrets.first().is_some_and(|(from, _)| *from == Tick(0))
            && self.secrets.is_sorted_by(|a, b| a.0 < b.0)
            && self.events.iter().all(is_playable)
            && by_tick.all(|keys| keys.len() <= KEYS_PER_TICK * Seat::ALL.len())
            && (self.terms.seats.len() > 1 || !matches!(self.end, Some(End::Forfeit(_))))
    }
}

const MALFORMED: ReplayError = ReplayError::Inconsistent("a field holds an impossible value");

/// The part of `file` between its header and its checksum, once both are found right.
fn checked_body(file: &[u8]) -> Result<Reader<'_>, ReplayError> {
    let Some(rest) = file.strip_prefix(MAGIC) else {
        let begins_well = !file.is_empty() && MAGIC.starts_with(file);
        return Err(if begins_well { ReplayError::Cut } else { ReplayError::NotAReplay });
    };
    let (version, rest) = rest.split_first_chunk().ok_or(ReplayError::Cut)?;
    let version = u16::from_le_bytes(*version);
    if version > FORMAT_VERSION {
        return Err(ReplayError::NewerFormat(version));
    }
    if file.len() > REPLAY_BYTES {
        return Err(ReplayError::TooLarge);
    }
    let (length, rest) = rest.split_first_chunk().ok_or(ReplayError::Cut)?;
    let (body, checksum) = (rest.split_at_checked(u32::from_le_bytes(*length) as usize))
        .filter(|(_, checksum)| checksum.len() >= CHECKSUM_BYTES)
        .ok_or(ReplayError::Cut)?;
    if blake3::hash(&file[..file.len() - checksum.len()]) != *checksum {
        return Err(ReplayError::Altered);
    }
    Ok(Reader(body))
}

struct Writer(Vec<u8>);

impl Writer {
    /// Unsigned LEB128.
    fn number(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.0.extend(text.as_bytes());
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], ReplayError> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(MALFORMED)?;
        self.0 = rest;
        Ok(*bytes)
    }

    fn number(&mut self) -> Result<u32, ReplayError> {
        let mut value = 0_u64;
        for shift in (0..u32::BITS).step_by(7) {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return value.try_into().map_err(|_| MALFORMED);
            }
        }
        Err(MALFORMED)
    }

    fn text(&mut self) -> Result<&'a str, ReplayError> {
        let length = self.number()? as usize;
        let (bytes, rest) = self.0.split_at_checked(length).ok_or(MALFORMED)?;
        self.0 = rest;
        str::from_utf8(bytes).map_err(|_| MALFORMED)
    }

    fn list<T>(
        &mut self,
        most: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, ReplayError>,
    ) -> Result<Vec<T>, ReplayError> {
        match self.number()? as usize {
            count if count > most => Err(MALFORMED),
            count => (0..count).map(|_| item(self)).collect(),
        }
    }
}
