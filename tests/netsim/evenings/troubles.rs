//! All that can happen to an evening.

use std::fs;
use std::path::{Path, PathBuf};

use arcade_protocol::{Call, Nickname, Request, Response, RunId, TournamentAction};
use arcade_server::Store;
use arcade_server::admin::{Operator, Target};
use arcade_server::sim::Fault;

use super::{CUP, Evening};
use crate::club::identity;
use crate::results::{deliver_spool, hold_spool_back};
use crate::world::secs;

impl Evening {
    pub(super) fn data(&self) -> PathBuf {
        self.scratch.path().join("data")
    }

    pub(super) fn make_trouble(&mut self) {
        let (who, trouble) =
            (self.dice.roll(self.people.len() as u32) as usize, self.dice.roll(24));
        eprintln!("trouble {trouble} for {}, under {:?}", self.people[who].name, self.fault);
        match trouble {
            0..3 => self.set_fault(Fault::LostAnswer),
            3..8 if self.fault != Fault::Cut => self.set_fault(Fault::Cut),
            3..5 => self.set_fault(Fault::None),
            // As on nodes, where the others take the rooms over after 8 s.
            5..8 => {
                self.stop(true, hold_spool_back);
                self.club.pass(secs(8));
            }
            8 => self.stop(true, |_| {}),
            9 => self.stop(false, |_| {}),
            10 | 11 => self.back_up_or_restore(),
            12 => self.hang_up(who),
            13 | 14 => self.pair(who),
            _ => self.operate_on(who),
        }
        self.club.settle();
        self.look();
    }

    pub(super) fn end_troubles(&mut self) {
        self.set_fault(Fault::None);
        self.club.settle();
        self.stop(true, deliver_spool);
    }

    fn set_fault(&mut self, fault: Fault) {
        self.fault = fault;
        self.club.server.set_fault(fault);
    }

    /// Some players come back at once, some late and some too late.
    fn stop(&mut self, is_clean: bool, meanwhile: fn(&Path)) {
        self.stop_around(is_clean, async |scratch| meanwhile(scratch));
    }

    fn stop_around(&mut self, is_clean: bool, meanwhile: impl AsyncFnOnce(&Path)) {
        let scratch = self.scratch.path();
        self.club.settle();
        self.club.server.restart_around(is_clean, async || meanwhile(scratch).await);
        self.fault = Fault::None;
        self.club.follow_operator();
        self.look();
        for who in 0..self.people.len() {
            self.hang_up(who);
            let person = &mut self.people[who];
            person.away_for = [0, 0, 0, 3, 70][self.dice.roll(5) as usize];
            person.missing_from = person.seat.as_ref().map(|seat| seat.code);
        }
    }

    fn back_up_or_restore(&mut self) {
        let (data, backup) = (self.data(), self.scratch.path().join("backup.db"));
        if !backup.exists() {
            self.club.settle();
            self.club.server.operate(async |_| Store::back_up(&data, &backup).await).unwrap();
            return self.shown.note_backup();
        }
        self.stop_around(true, async |scratch| {
            let replaced = Store::restore(&data, &backup).await.unwrap().unwrap();
            fs::rename(replaced, scratch.join("replaced.db")).unwrap();
            fs::remove_file(&backup).unwrap();
        });
        self.shown.note_restore();
        // The try may be as far as it was in the backup, or over.
        self.people.iter_mut().for_each(|person| person.has_tried = true);
    }

    /// `who` joins a spare key, or somebody with the same habit.
    fn pair(&mut self, who: usize) {
        let habit = self.people[who].habit;
        let friend =
            self.people.iter().position(|it| it.habit == habit && it.key != self.people[who].key);
        let friend = friend.filter(|_| self.dice.roll(2) == 0);
        let other = friend.map_or(100 + who as u16, |it| self.people[it].key);
        self.shown.paired.extend(friend.map(|it| [who, it]));
        let mut ask = |key, request| {
            let line = self.club.try_to_sign_in(key, "", false).ok()?;
            let response = self.club.call(line, Call::Request(request));
            self.club.disconnect(line);
            response
        };
        if let Some(Response::PairingCode(code)) = ask(other, Request::PairingCode) {
            ask(self.people[who].key, Request::Pair(code));
            self.people[who].has_tried = true;
        }
    }

    /// A command may be refused, as when its player has been erased before.
    fn operate_on(&mut self, who: usize) {
        // The operator cannot reach a database that the server cannot.
        self.set_fault(Fault::None);
        let (key, name) =
            (self.people[who].key, self.people[who].name.parse::<Nickname>().unwrap());
        let new: Nickname = format!("Renamed{}x", self.dice.roll(1_000_000)).parse().unwrap();
        let (player, alone) = (Target::Player(name.clone()), Target::Nickname(name.clone()));
        let address = Target::Address(format!("fd00:{key:x}::1").parse().unwrap());
        let (action, number) = (self.dice.roll(18), 2 + self.dice.roll(2) as u8);
        let fingerprint = identity(key).key().fingerprint();
        let done = self.club.server.operate(async |it: Operator| match action {
            0 | 1 => it.ban(&player, None, None).await,
            2 => it.ban(&alone, None, None).await,
            3 => it.ban(&address, None, None).await,
            4 => it.unban(&player).await.or(it.unban(&address).await),
            5 => it.kick(&player, None).await,
            6 | 7 => it.rename(&name, &new).await,
            8 => it.release(&name).await,
            9..12 => it.erase(&name, true).await,
            12 => it.drop_key(&name, &fingerprint).await,
            13 => it.remove_score(RunId(1)).await,
            14 => it.rule(CUP, &TournamentAction::Replay(number)).await,
            15 => it.rule(CUP, &TournamentAction::Award { number, winner: name.to_string() }).await,
            16 => it.announce("Last orders").await,
            _ => it.set_organiser(&name, true).await.and(it.pairing_code(&name).await),
        });
        eprintln!("action {action}: {done:?}");
        match (action, done) {
            (6 | 7, Ok(_)) if self.dice.roll(2) == 0 => self.people[who].name = new.to_string(),
            (9..12, Ok(erased)) => self.note_erasure(erased.strip_prefix("erased ").unwrap()),
            // They play on as a guest.
            (12, Ok(_)) => self.people.iter_mut().for_each(|person| person.has_tried = true),
            _ => {}
        }
    }

    /// Those who had one of the `names` come back under new ones.
    fn note_erasure(&mut self, names: &str) {
        self.shown.note_erasure(names.split(", "));
        self.check_erased();
        for (index, person) in self.people.iter_mut().enumerate() {
            if names.contains(&person.name) {
                self.shown.erased_people.push(index);
                person.name = format!("Newcomer{index}x{}", self.dice.roll(1000));
            }
        }
    }
}
