//! The replay file. `docs/api/replays.md` has the layout.
//!
//! It is read and written field by field, so that it depends on no struct's layout.

use arcade_games::{Input, RULES, RoomKind, SeatId, Setup, Spec};

use super::{Replay, ReplayError};
use crate::limits::{INPUTS_PER_TICK, KEYS_PER_TICK, REPLAY_BYTES, REPLAY_EVENTS, REPLAY_TICKS};
use crate::{Cause, Secret, Tick, TimedInput, codec, printable};

const MAGIC: &[u8; 8] = b"ARCADE\x1aR";
pub(super) const FORMAT_VERSION: u16 = 2;
const FORMAT_1_SEATS: usize = 2;
const PIECE_EVENTS: usize = 1024;
const CHECKSUM_BYTES: usize = 32;
/// A file stores a cause as its position here.
const CAUSES: [Option<Cause>; 4] =
    [None, Some(Cause::Rules), Some(Cause::TimeUp), Some(Cause::Forfeit)];
/// The position of a forfeit. The seat is added to it.
const FORFEIT: usize = 3;

impl Replay {
    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.file_with(&self.names, &self.events)
    }

    /// How many pieces are full, and so will not change as the match goes on. A match is stored in
    /// pieces while it is played, so that storing it again costs no more for being long.
    pub fn full_pieces(&self) -> u32 {
        (self.events.len() / PIECE_EVENTS) as u32
    }

    /// The file, with only the key events of one piece. It names nobody, since a piece is kept
    /// unchanged while players come, go and are erased.
    pub fn piece(&self, number: u32) -> Vec<u8> {
        let events = self.events.chunks(PIECE_EVENTS).nth(number as usize);
        self.file_with(&[], events.unwrap_or_default())
    }

    /// Reads pieces up to the first that is not full, which says how the match stands.
    pub fn from_pieces(pieces: &[Vec<u8>]) -> Result<Self, ReplayError> {
        let mut events = Vec::new();
        for piece in pieces {
            let mut replay = Self::from_bytes(piece)?;
            let is_last = replay.events.len() < PIECE_EVENTS;
            events.append(&mut replay.events);
            if is_last {
                replay.events = events;
                let is_whole = replay.events.is_sorted_by_key(|it| it.tick) && replay.is_in_order();
                return if is_whole { Ok(replay) } else { Err(MALFORMED) };
            }
        }
        Err(ReplayError::Inconsistent("a piece of it is missing"))
    }

    fn file_with(&self, names: &[String], events: &[TimedInput]) -> Vec<u8> {
        let (game, version) = self.setup.rules();
        let mut body = Writer(Vec::new());
        body.text(game);
        body.number(version.into());
        body.text(&codec::encode_json(&self.setup));
        body.number(names.len() as u32);
        names.iter().for_each(|name| body.text(name));
        body.number(self.ticks.0);
        let cause = CAUSES.iter().position(|&cause| cause == self.cause).unwrap_or_default();
        body.number((cause + self.forfeit.map_or(0, SeatId::index)) as u32);
        body.number(self.secrets.len() as u32);
        for (from, secret) in &self.secrets {
            body.number(from.0);
            body.0.extend(secret.0);
        }
        body.number(events.len() as u32);
        let mut previous = Tick(0);
        for event in events {
            body.number(event.tick.since(previous));
            body.0.push(event.input.to_byte());
            previous = event.tick;
        }
        let length = (body.0.len() as u32).to_le_bytes();
        let mut file = [MAGIC, &format_for(self.spec).to_le_bytes()[..], &length, &body.0].concat();
        file.extend(blake3::hash(&file).as_bytes());
        file
    }

    /// Reads a file. [`Self::simulate`] then tells whether its keys lead to its end.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReplayError> {
        let (format, mut body) = checked_body(file)?;
        let (game, version) = (body.text()?, body.number()?);
        let version = u16::try_from(version).unwrap_or(u16::MAX);
        if !RULES.contains(&(game, version)) {
            return Err(ReplayError::NewerRules(printable(game), version));
        }
        let setup = codec::decode_json::<Setup>(body.text()?).ok();
        let (spec, setup) = (setup.filter(|setup| setup.rules() == (game, version)))
            .and_then(|setup| Some((setup.spec().ok()?, setup)))
            .ok_or(ReplayError::Inconsistent("its set-up cannot be played"))?;
        let names = body.list(SeatId::MAX, |body| body.text().map(printable))?;
        let ticks = Tick(body.number()?);
        let (cause, forfeit) = read_end(&mut body)?;
        let secrets =
            body.list(usize::MAX, |body| Ok((Tick(body.number()?), Secret(body.array()?))))?;
        let mut tick = Tick(0);
        let events = body.list(REPLAY_EVENTS, |body| {
            tick = tick + body.number()?;
            let [byte] = body.array()?;
            Ok(TimedInput { tick, input: Input::from_byte(byte).ok_or(MALFORMED)? })
        })?;
        let replay = Self { setup, spec, names, ticks, cause, forfeit, secrets, events };
        let is_whole = body.0.is_empty() && format == format_for(spec);
        if is_whole && replay.is_in_order() { Ok(replay) } else { Err(MALFORMED) }
    }

    fn is_in_order(&self) -> bool {
        let (seats, has_lobby) = (self.spec.seats, self.spec.has_lobby());
        let is_playable = |&TimedInput { tick, input }: &TimedInput| {
            (Tick(1)..=self.ticks).contains(&tick)
                && input.seat.index() < seats
                && (has_lobby || !input.key.is_room_key())
        };
        let most = if has_lobby { INPUTS_PER_TICK } else { KEYS_PER_TICK * FORMAT_1_SEATS };
        self.ticks.0 <= REPLAY_TICKS
            && self.secrets.first().is_some_and(|(from, _)| *from == Tick(0))
            && self.secrets.is_sorted_by(|a, b| a.0 < b.0)
            && self.events.iter().all(is_playable)
            && self.events.chunk_by(|a, b| a.tick == b.tick).all(|keys| keys.len() <= most)
            && self
                .forfeit
                .is_none_or(|seat| self.spec.room == RoomKind::Duel && seat.index() < seats)
    }
}

const MALFORMED: ReplayError = ReplayError::Inconsistent("a field holds an impossible value");

/// The oldest format that holds such a match, so that as many releases as possible can read it.
fn format_for(spec: Spec) -> u16 {
    if spec.seats <= FORMAT_1_SEATS { 1 } else { FORMAT_VERSION }
}

fn read_end(body: &mut Reader) -> Result<(Option<Cause>, Option<SeatId>), ReplayError> {
    let end = body.number()? as usize;
    let forfeit = end.checked_sub(FORFEIT).map(|index| SeatId::new(index).ok_or(MALFORMED));
    Ok((CAUSES[end.min(FORFEIT)], forfeit.transpose()?))
}

/// The format of `file` and the part between its header and its checksum, once both are found right.
fn checked_body(file: &[u8]) -> Result<(u16, Reader<'_>), ReplayError> {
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
    Ok((version, Reader(body)))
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
