//! A recorded run that goes on beside the player's, and the player's own bests as such runs.

use std::rc::Rc;

use arcade_games::{Contest, Game, Record};
use arcade_protocol::limits::REPLAY_BYTES;
use arcade_protocol::{Playback, Replay, Tick};
use data_encoding::BASE64;

use crate::draw::{DIM, INK, Rect, Role, Style, TEXT};
use crate::ui::{Effect, Folder, Shared, StoredFile, Ui, View, Write};

/// Each file is the replay of the best in one contest, in Base64.
static FOLDER: Folder = Folder { name: "ghosts", max_bytes: REPLAY_BYTES };
/// The most ticks of waiting that a ghost skips in one of the player's.
const MAX_SKIPPED_TICKS: usize = 2000;

/// The run that is raced.
pub(crate) struct GhostRun {
    pub(crate) name: String,
    pub(crate) record: Record,
    pub(crate) replay: Replay,
}

pub(super) struct Ghost {
    run: Rc<GhostRun>,
    playback: Playback,
    previous: Game,
    /// The player's tick that it has kept up with.
    followed: Tick,
}

impl Ghost {
    pub(super) fn new(run: Rc<GhostRun>) -> Self {
        let playback = Playback::new(&run.replay);
        Self { playback, previous: run.replay.start(), followed: Tick(0), run }
    }

    /// Keeps up with the time that the player has played. It leaves out what the rules do not count
    /// as time, such as the wait for a first key.
    pub(super) fn follow(&mut self, (tick, own): (Tick, &Game)) {
        if std::mem::replace(&mut self.followed, tick) == tick {
            return;
        }
        let time = own.record().time_ms;
        self.previous.clone_from(self.playback.game());
        for _ in 0..MAX_SKIPPED_TICKS {
            if self.playback.game().record().time_ms >= time
                || !self.playback.step(&self.run.replay)
            {
                break;
            }
        }
    }

    /// Its state a tick ago and now, unless its run has ended.
    pub(super) fn games(&self) -> Option<[&Game; 2]> {
        let game = self.playback.game();
        game.placings().is_none().then_some([&self.previous, game])
    }

    /// Writes how far the player is ahead, and where the ghost is.
    pub(super) fn draw_lead(&self, ui: &mut Ui, view: &dyn View, own: &Game) {
        let (game, hues) = (self.playback.game(), ui.hues());
        let lead = i64::from(own.record().score) - i64::from(game.record().score);
        let (words, link, color) = match lead {
            0 => ("even".to_owned(), "with ", TEXT),
            1.. => (format!("{lead} ahead"), "of ", hues.green),
            _ => (format!("{} behind", -lead), "", hues.red.lighter()),
        };
        let place = match view.status(game).first().filter(|(name, _)| *name != "score") {
            _ if self.games().is_none() => " has finished".into(),
            Some((name, value)) => format!(", {name} {value}"),
            None => String::new(),
        };
        let (name, canvas) = (format!("{link}{}{place}", self.run.name), &mut ui.canvas);
        let (small, medium) = (Style::small(DIM.lighter()).at_most(200), Style::medium(color));
        let width =
            canvas.text_width(&name, small).min(200) + canvas.text_width(&words, medium) + 18;
        let area = Rect::new(4, 27, width, 20);
        canvas.wash(area, INK, 0.6);
        canvas.block(Role::Figure, |canvas| {
            let taken = canvas.text(area.x + 5, area.y + 3, &words, medium);
            canvas.text(area.x + taken + 13, area.y + 8, &name, small);
        });
    }
}

/// The replay of the player's best on this device, on its way from the shell.
pub(crate) struct StoredGhost {
    contest: Contest,
    answer: Shared<Option<Vec<StoredFile>>>,
}

fn file_name(contest: Contest) -> String {
    format!("{}.txt", contest.0)
}

impl StoredGhost {
    /// Replaces the contest's ghost.
    pub(super) fn keep(ui: &mut Ui, write: &Write, contest: Contest, file: &[u8]) {
        write.start(ui, &FOLDER, &file_name(contest), Some(BASE64.encode(file)));
    }

    pub(crate) fn read(ui: &mut Ui, contest: Contest) -> Self {
        let answer = Shared::default();
        ui.effects.push(Effect::List(&FOLDER, Rc::clone(&answer)));
        Self { contest, answer }
    }

    /// The replay file, once.
    pub(crate) fn take(&self) -> Option<Result<Vec<u8>, String>> {
        let found = self.answer.take()?.into_iter().find(|it| it.name == file_name(self.contest));
        let Some(StoredFile { name, text }) = found else {
            return Some(Err(
                "This device has no ghost of your best. Your next best leaves one.".into()
            ));
        };
        let file = text
            .and_then(|text| BASE64.decode(text.trim().as_bytes()).map_err(|it| it.to_string()));
        Some(file.map_err(|why| format!("The ghost {name} cannot be read: {why}.")))
    }
}
