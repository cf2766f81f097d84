//! The rules of a knockout tournament: its check-in, its seeding, and who meets whom.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use arcade_protocol::{
    Bracket, BracketMatch, Competitor, Decision, MatchScore, Nickname, PlayerKey, Refusal,
    Timestamp, Tournament, TournamentAction, TournamentId, TournamentMatchInfo, TournamentPlan,
    TournamentStage, one_line, printable,
};
use arcade_rooms::{Account, DueMatch, Owner, TournamentMatchId};
use serde::{Deserialize, Serialize};

use crate::store::SAME_RESULT_SECONDS;

#[derive(Clone, Debug)]
pub(crate) struct Knockout {
    pub(crate) id: TournamentId,
    pub(crate) plan: TournamentPlan,
    pub(crate) opened: Timestamp,
    pub(crate) progress: TournamentStage,
    /// In the order of their check-in, and from the start on in that of their seeds.
    pub(crate) entrants: Vec<Entrant>,
    /// Round by round. The winners of `2 * n` and `2 * n + 1` meet in `n` of the later rounds.
    pub(crate) results: Vec<MatchRecord>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub(crate) nickname_id: Option<i64>,
    /// That of the nickname's owner.
    pub(crate) key: Option<PlayerKey>,
    pub(crate) shown: Competitor,
}

/// It is stored as JSON, so its names never change.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MatchRecord {
    /// See [`TournamentMatchId::attempt`].
    attempt: u32,
    #[serde(flatten)]
    pub(crate) score: MatchScore,
    /// When a room reported that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reported: Option<Timestamp>,
}

impl MatchRecord {
    /// What a room's report of `score`, made `at` that time, changes the score to.
    ///
    /// A match can have two rooms, one of them on a node that was cut off or on a server that was
    /// restored. Then what was played first stands, and what was played beats a no-show.
    fn after(self, score: MatchScore, at: Timestamp) -> Option<MatchScore> {
        let covers = |a: MatchScore, b: MatchScore| {
            a.wins[0] >= b.wins[0] && a.wins[1] >= b.wins[1] && a.draws >= b.draws
        };
        let is_first = self.reported.is_some_and(|later| at.0 + SAME_RESULT_SECONDS < later.0);
        let is_news = !covers(self.score, score);
        let stands = match (self.score.winner.map(|it| it.1), score.winner.map(|it| it.1)) {
            (None, None) => is_news && (is_first || covers(score, self.score)),
            // The room has ended, so no other report will come.
            (None, Some(Decision::NoShow)) => {
                return Some(MatchScore { winner: score.winner, ..self.score });
            }
            (None | Some(Decision::NoShow), Some(Decision::Played)) => true,
            (Some(Decision::Played), Some(Decision::Played)) => is_first,
            _ => false,
        };
        stands.then_some(score)
    }
}

fn refuse<T>(why: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::Invalid(why.into()))
}

/// `plan` with its title tidied, if it is within the limits.
pub(crate) fn checked(plan: &TournamentPlan) -> Result<TournamentPlan, Refusal> {
    let title =
        one_line("The title", &plan.title, TournamentPlan::TITLE_CHARACTERS).or_else(refuse)?;
    let (least, most) = TournamentPlan::WAIT_SECONDS.into_inner();
    if !TournamentPlan::BEST_OF.contains(&plan.best_of) {
        refuse("A match is the best of 1, 3, 5, 7 or 9 duels.")
    } else if !TournamentPlan::WAIT_SECONDS.contains(&plan.wait_seconds) {
        refuse(format!("The wait for a player is from {least} to {most} seconds."))
    } else {
        Ok(TournamentPlan { title, ..*plan })
    }
}

/// The seeds from the top of a bracket of `size` to its bottom, so that the best meet last.
fn seed_order(size: u8) -> Vec<u8> {
    match size {
        0 | 1 => vec![0],
        _ => seed_order(size / 2).into_iter().flat_map(|seed| [seed, size - 1 - seed]).collect(),
    }
}

impl Knockout {
    /// Refuses a player who cannot check in.
    pub(crate) fn find_place_for(&mut self, player: Option<PlayerKey>) -> Result<(), Refusal> {
        self.check_progress(TournamentStage::CheckIn)?;
        self.drop_the_keyless();
        if self.place_of(player).is_none() && self.entrants.len() >= Tournament::MAX_PLAYERS.into()
        {
            return refuse(format!("All {} places are taken.", Tournament::MAX_PLAYERS));
        }
        Ok(())
    }

    /// Adds `entrant`, in place of any entry of the same player.
    pub(crate) fn check_in(&mut self, entrant: Entrant) -> Result<(), Refusal> {
        self.find_place_for(entrant.key)?;
        match self.place_of(entrant.key) {
            Some(place) => self.entrants[usize::from(place)] = entrant,
            None => self.entrants.push(entrant),
        }
        Ok(())
    }

    pub(crate) fn withdraw(&mut self, player: PlayerKey) -> Result<(), Refusal> {
        self.check_progress(TournamentStage::CheckIn)?;
        self.entrants.retain(|entrant| entrant.key != Some(player));
        Ok(())
    }

    /// Carries out an organiser's move, and says in words what it did.
    pub(crate) fn rule(&mut self, ruling: &TournamentAction) -> Result<String, Refusal> {
        let id = self.id.0;
        Ok(match ruling {
            TournamentAction::CheckIn | TournamentAction::Withdraw => {
                return refuse("That is for a player to do.");
            }
            TournamentAction::Remove(name) => {
                self.check_progress(TournamentStage::CheckIn)?;
                let gone = self.entrants.remove(self.find(name)?.into());
                format!("removed {} from tournament {id}", gone.shown.label())
            }
            TournamentAction::Start => {
                self.start()?;
                format!("started tournament {id} with {} players", self.entrants.len())
            }
            &TournamentAction::Replay(number) => {
                self.overrule(number, None)?;
                format!("reopened match {number} of tournament {id}")
            }
            TournamentAction::Award { number, winner } => {
                let place = self.find(winner)?;
                self.overrule(*number, Some(place))?;
                let winner = self.entrants[usize::from(place)].shown.label();
                format!("gave match {number} of tournament {id} to {winner}")
            }
            TournamentAction::Cancel => {
                self.check_progress(TournamentStage::CheckIn)
                    .or(self.check_progress(TournamentStage::Running))?;
                self.progress = TournamentStage::Cancelled;
                format!("cancelled tournament {id}")
            }
        })
    }

    fn check_progress(&self, needed: TournamentStage) -> Result<(), Refusal> {
        match self.progress {
            progress if progress == needed => Ok(()),
            TournamentStage::CheckIn => refuse("The tournament has not started yet."),
            TournamentStage::Running => {
                refuse("The tournament has started, so its check-in is closed.")
            }
            TournamentStage::Finished => refuse("The tournament is over."),
            TournamentStage::Cancelled => refuse("The tournament was cancelled."),
        }
    }

    fn place_of(&self, player: Option<PlayerKey>) -> Option<u8> {
        let player = Some(player?);
        self.entrants.iter().position(|entrant| entrant.key == player).map(|place| place as u8)
    }

    fn find(&self, typed: &str) -> Result<u8, Refusal> {
        let sought = typed.parse::<Nickname>().map_err(|why| Refusal::Nickname(why.to_string()))?;
        let is_sought = |name: &str| Nickname::are_alike(name, sought.as_str());
        let found =
            self.entrants.iter().position(|it| it.shown.nickname.as_deref().is_some_and(is_sought));
        let absent = || Refusal::NotFound(format!("\"{sought}\" is not in this tournament."));
        found.map(|place| place as u8).ok_or_else(absent)
    }

    /// Those who were banned or erased after their check-in.
    fn drop_the_keyless(&mut self) {
        self.entrants.retain(|entrant| entrant.key.is_some());
    }

    /// Two entrants can become one player, by pairing. That player keeps the best place that is still
    /// in, and the other is given up.
    pub(crate) fn keep_one_place_each(&mut self) {
        let beaten = |it: &BracketMatch| {
            it.sides
                .into_iter()
                .flatten()
                .find(|&side| it.winner().is_some_and(|winner| winner != side))
        };
        let beaten: Vec<u8> = self.fixtures().iter().filter_map(beaten).collect();
        let mut places: Vec<u8> = (0..self.entrants.len() as u8).collect();
        places.sort_by_key(|place| beaten.contains(place));
        let mut seen = HashSet::new();
        for place in places {
            self.entrants[usize::from(place)].key.take_if(|key| !seen.insert(*key));
        }
        if self.progress == TournamentStage::CheckIn {
            self.entrants.retain(|it| it.key.is_some() || it.shown.nickname.is_none());
        }
    }

    fn start(&mut self) -> Result<(), Refusal> {
        self.check_progress(TournamentStage::CheckIn)?;
        self.drop_the_keyless();
        if self.entrants.len() < 2 {
            return refuse("A tournament needs two players who have checked in.");
        }
        self.entrants.sort_by_key(|entrant| Reverse(entrant.shown.rating));
        self.results = vec![MatchRecord::default(); self.entrants.len().next_power_of_two() - 1];
        for (index, fixture) in self.fixtures().iter().enumerate() {
            let is_bye = fixture.round == 1 && fixture.sides[1].is_none();
            self.results[index].score.winner = is_bye.then_some((0, Decision::Bye));
        }
        self.progress = TournamentStage::Running;
        Ok(())
    }

    /// Gives a match to `winner`, or has it played again. What followed from another winner is void.
    fn overrule(&mut self, number: u8, winner: Option<u8>) -> Result<(), Refusal> {
        self.check_progress(TournamentStage::Finished)
            .or(self.check_progress(TournamentStage::Running))?;
        let before = self.fixtures();
        let Some(index) = before.iter().position(|fixture| fixture.number == number) else {
            return refuse(format!("The matches are numbered from 1 to {}.", before.len()));
        };
        let sides = before[index].sides;
        if !before[index].has_both() {
            return refuse(format!("Match {number} does not have two players."));
        }
        let mut score = MatchScore::default();
        if let Some(winner) = winner {
            let Some(side) = (0..2).find(|&side| sides[usize::from(side)] == Some(winner)) else {
                let name = self.entrants[usize::from(winner)].shown.label();
                return refuse(format!("{name} is not in match {number}."));
            };
            score = MatchScore { winner: Some((side, Decision::Organiser)), ..before[index].score };
        }
        let attempt = self.results[index].attempt + 1;
        self.set(index, MatchRecord { attempt, score, reported: None });
        Ok(())
    }

    /// Takes a room's report, unless a ruling or another report has overtaken it. A decision is not
    /// changed once its winner has played again. Tells whether it was taken.
    pub(crate) fn record(
        &mut self,
        id: TournamentMatchId,
        score: MatchScore,
        at: Timestamp,
    ) -> bool {
        let index = usize::from(id.number).wrapping_sub(1);
        let Some(&known) = self.results.get(index).filter(|it| it.attempt == id.attempt) else {
            return false;
        };
        let next = self.results.get(self.results.len().div_ceil(2) + index / 2);
        let has_played_again =
            next.is_some_and(|next| next.score.wins != [0; 2] || next.score.draws > 0);
        let is_open = self.progress != TournamentStage::Cancelled && !has_played_again;
        let score = known.after(score, at).filter(|_| is_open);
        score
            .map(|score| self.set(index, MatchRecord { score, reported: Some(at), ..known }))
            .is_some()
    }

    /// Changes one match. What followed from another winner is void.
    fn set(&mut self, index: usize, record: MatchRecord) {
        let before = self.fixtures();
        self.results[index] = record;
        for (later, fixture) in before.iter().enumerate().skip(index + 1) {
            if fixture.has_both() && self.fixtures()[later].sides != fixture.sides {
                let attempt = self.results[later].attempt + 1;
                self.results[later] = MatchRecord { attempt, ..MatchRecord::default() };
            }
        }
        let is_won = self.results.last().is_some_and(|last| last.score.winner.is_some());
        self.progress = if is_won { TournamentStage::Finished } else { TournamentStage::Running };
    }

    fn fixtures(&self) -> Vec<BracketMatch> {
        let size = self.results.len() + 1;
        let seeds = seed_order(size as u8).into_iter();
        // Who comes to each side of each match. Winners join its end as they are found.
        let mut comers: Vec<_> =
            seeds.map(|seed| (usize::from(seed) < self.entrants.len()).then_some(seed)).collect();
        let fixture = |(index, record): (usize, &MatchRecord)| {
            let fixture = BracketMatch {
                number: index as u8 + 1,
                round: (size.ilog2() - (size - 1 - index).ilog2()) as u8,
                sides: [comers[2 * index], comers[2 * index + 1]],
                score: record.score,
                room: None,
            };
            comers.push(fixture.winner());
            fixture
        };
        self.results.iter().enumerate().map(fixture).collect()
    }

    /// Its line in a list, as `viewer` sees it.
    pub(crate) fn summary(&self, viewer: Option<PlayerKey>) -> Tournament {
        let winner = self.fixtures().last().and_then(BracketMatch::winner);
        let champion = winner.and_then(|place| self.entrants.get(usize::from(place)));
        Tournament {
            id: self.id,
            plan: self.plan.clone(),
            opened: self.opened,
            progress: self.progress,
            players: self.entrants.len() as u8,
            champion: champion.and_then(|it| it.shown.nickname.as_deref().map(printable)),
            own: self.place_of(viewer),
        }
    }

    /// The tournament as `viewer` sees it, but for its rooms.
    pub(crate) fn bracket(&self, viewer: Option<PlayerKey>, may_organise: bool) -> Bracket {
        let (tournament, fixtures) = (self.summary(viewer), self.fixtures());
        let entrants = self.entrants.iter().map(|entrant| entrant.shown.clone()).collect();
        Bracket { tournament, entrants, fixtures, may_organise }
    }

    /// The matches that can be played now. It was read after the erasure with that number.
    pub(crate) fn due(&self, last_erasure: i64) -> Vec<DueMatch> {
        let account = |place: u8| {
            let Entrant { key, shown, nickname_id } = &self.entrants[usize::from(place)];
            // The store has known the key since its check-in, and so needs no name of the server.
            let owner = key.map(|key| Owner { key, dialled: String::new(), last_erasure });
            Arc::new(Account {
                owner,
                name: shown.nickname.clone(),
                nickname_id: *nickname_id,
                bot: shown.bot,
                ..Account::default()
            })
        };
        let (bracket, best_of) = (self.bracket(None, false), self.plan.best_of);
        let due = |(fixture, record): (&BracketMatch, &MatchRecord)| {
            let places = fixture.due().filter(|_| self.progress == TournamentStage::Running)?;
            Some(DueMatch {
                id: TournamentMatchId {
                    tournament: self.id,
                    number: fixture.number,
                    attempt: record.attempt,
                },
                info: TournamentMatchInfo {
                    tournament: self.id,
                    round: bracket.round_name(fixture.round),
                    best_of,
                    is_decided: false,
                },
                players: places.map(account),
                higher_seed: (places[1] < places[0]).into(),
                wins: fixture.score.wins,
                draws: fixture.score.draws,
                no_show_timeout: Duration::from_secs(self.plan.wait_seconds.into()),
            })
        };
        bracket.fixtures.iter().zip(&self.results).filter_map(due).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Started. The last to check in has the best rating, and is called P0.
    fn started(players: u8) -> Knockout {
        let (id, plan, opened) = (TournamentId(1), TournamentPlan::default(), Timestamp(0));
        let (progress, entrants, results) = (TournamentStage::CheckIn, vec![], vec![]);
        let mut knockout = Knockout { id, plan, opened, progress, entrants, results };
        for seed in (0..players).rev() {
            let (nickname, rating) = (Some(format!("P{seed}")), 2000 - i16::from(seed));
            let (key, shown) =
                (Some(PlayerKey([seed; 32])), Competitor { nickname, bot: false, rating });
            knockout.check_in(Entrant { nickname_id: None, key, shown }).unwrap();
        }
        knockout.rule(&TournamentAction::Start).unwrap();
        knockout
    }

    /// The better seed wins each match. Gives how many there were.
    fn play_out(knockout: &mut Knockout) -> u8 {
        let mut played = 0;
        while let Some(due) = knockout.due(0).pop() {
            let winner = Some((due.higher_seed, Decision::Played));
            knockout.record(due.id, MatchScore { wins: [2, 2], draws: 0, winner }, Timestamp(0));
            played += 1;
        }
        played
    }

    #[test]
    fn at_every_size_the_best_seeds_get_the_byes_and_meet_last() {
        for players in 2..=Tournament::MAX_PLAYERS {
            let mut knockout = started(players);
            let mut byes: Vec<_> =
                knockout.fixtures().iter().filter_map(BracketMatch::winner).collect();
            byes.sort_unstable();
            assert_eq!(byes, Vec::from_iter(0..players.next_power_of_two() - players));

            assert_eq!(play_out(&mut knockout), players - 1);

            let bracket = knockout.bracket(None, false);
            assert_eq!(bracket.tournament.champion.as_deref(), Some("P0"));
            for round in bracket.rounds() {
                assert!(round.iter().all(|it| usize::from(it.winner().unwrap()) < round.len()));
            }
        }
    }

    #[test]
    fn a_ruling_voids_only_what_followed_from_another_winner() {
        let mut knockout = started(8);
        let stale = knockout.due(0)[0].id;
        play_out(&mut knockout);
        let award = |name: &str| TournamentAction::Award { number: 1, winner: name.into() };
        let undecided = |knockout: &Knockout| -> Vec<u8> {
            knockout
                .fixtures()
                .iter()
                .filter(|it| it.winner().is_none())
                .map(|it| it.number)
                .collect()
        };

        knockout.rule(&award("p0")).unwrap();
        assert_eq!((undecided(&knockout), knockout.progress), (vec![], TournamentStage::Finished));
        knockout.rule(&award("P7")).unwrap();
        assert_eq!(
            (undecided(&knockout), knockout.progress),
            (vec![5, 7], TournamentStage::Running)
        );
        knockout.rule(&TournamentAction::Replay(1)).unwrap();
        knockout.record(
            stale,
            MatchScore { wins: [2, 0], draws: 0, winner: Some((0, Decision::Played)) },
            Timestamp(0),
        );
        assert_eq!(undecided(&knockout), [1, 5, 7]);

        for (ruling, why) in [
            (award("P1"), "P1 is not in match 1."),
            (award("Zed"), "\"Zed\" is not in this tournament."),
            (TournamentAction::Replay(7), "Match 7 does not have two players."),
            (TournamentAction::Replay(0), "The matches are numbered from 1 to 7."),
            (TournamentAction::Start, "The tournament has started, so its check-in is closed."),
        ] {
            assert_eq!(knockout.rule(&ruling).unwrap_err().to_string(), why);
        }
    }

    #[test]
    fn a_stored_result_keeps_its_form() {
        let json = r#"{"attempt":1,"wins":[0,1],"draws":2,"winner":[1,"no_show"]}"#;
        let record: MatchRecord = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&record).unwrap(), json);
    }
}
