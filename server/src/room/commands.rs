//! A player's commands: pause, restart, save and the like.

use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::{Command, Refusal, Schedule, ServerMessage};

use super::{Context, Room, Stage};
use crate::errand::Task;
use crate::output::ConnectionId;

fn invalid(why: &str) -> Result<(), Refusal> {
    Err(Refusal::Invalid(why.into()))
}

impl Room {
    pub(crate) fn command(
        &mut self,
        id: ConnectionId,
        command: Command,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        match (command, self.member_on(id)) {
            (Command::Leave, _) => self.leave(id, false, cx),
            (Command::Suspend, _) => self.leave(id, true, cx),
            (_, None) => return invalid("Only a player of this match can do that."),
            (Command::Pause, Some(index)) => self.set_paused(index, true, cx),
            (Command::Resume, Some(index)) => self.set_paused(index, false, cx),
            (Command::Restart, Some(index)) => self.ask_restart(index, cx),
            (Command::Pace(pace), _) => return self.set_pace(pace, cx),
            (Command::Save, _) => return self.save(cx),
            // An unfinished replay would give the secret away.
            (Command::Replay, _) if matches!(self.stage, Stage::Over(_)) => {
                cx.out.send(id, ServerMessage::Replay(self.recording.replay().to_bytes()));
            }
            (Command::Replay, _) => {
                return invalid("The round has not ended, so it has no replay.");
            }
            _ => return invalid("This server does not know that command."),
        }
        Ok(())
    }

    fn set_paused(&mut self, index: usize, paused: bool, cx: &mut Context) {
        if !self.is_under_way() {
            return;
        }
        let is_duel = self.is_duel();
        let member = &mut self.members[index];
        match (is_duel, paused) {
            (false, true) => self.stage = Stage::Paused,
            (false, false) => self.stage = Stage::Playing,
            (true, true) if member.hold_until.is_some() => return,
            (true, true) => member.spend_pause(cx.now),
            // Going on withdraws a wish to restart.
            (true, false) => (member.hold_until, member.wants_restart) = (None, false),
        }
        self.settle_holds(cx.now);
        self.tell_status(cx);
    }

    fn ask_restart(&mut self, index: usize, cx: &mut Context) {
        if matches!(self.stage, Stage::Waiting | Stage::Saving) {
            return;
        }
        self.catch_up(cx);
        self.members[index].wants_restart = true;
        if self.members.iter().all(|member| member.wants_restart) {
            self.recording.restart(cx.entropy.draw());
            (self.round, self.practice) = (self.round.wrapping_add(1), false);
            self.begin(cx);
            self.lines().for_each(|line| self.tell_round(line, cx.out));
        }
        self.tell_status(cx);
    }

    fn set_pace(&mut self, pace: u8, cx: &mut Context) -> Result<(), Refusal> {
        let terms = self.terms();
        if !terms.demo || !(1..=MAX_PACE).contains(&pace) {
            return invalid(&format!("Only auto play changes pace, from 1 to {MAX_PACE}."));
        }
        let rate = u32::from(terms.ticks_per_second) * u32::from(pace);
        self.schedule = Schedule { from: self.tick(), at: cx.now, rate };
        Ok(())
    }

    fn save(&mut self, cx: &mut Context) -> Result<(), Refusal> {
        if self.stage == Stage::Saving {
            return Ok(());
        }
        self.catch_up(cx);
        match self.unfinished().filter(|_| self.terms().saves && self.is_under_way()) {
            Some(game) => cx.out.errand(Task::Save(self.code, game)),
            None => {
                return invalid("Only a signed-in player's solo game in progress can be saved.");
            }
        }
        self.stage = Stage::Saving;
        Ok(())
    }

    /// The store's answer to a save. After a failure the game is still there, to try again.
    pub(crate) fn saved(&mut self, result: Result<(), Refusal>, cx: &mut Context) {
        if self.stage != Stage::Saving {
            return;
        }
        self.stage = Stage::Paused;
        let line = self.members[0].line;
        let is_stored = result.is_ok();
        if let Some(line) = line {
            cx.out.send(
                line.id,
                result.map_or_else(ServerMessage::Refused, |()| ServerMessage::Saved),
            );
        }
        if is_stored {
            self.give_up_seat(0, false, cx);
        }
    }
}
