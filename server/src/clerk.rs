//! The clerk: runs the hub's errands against the store.

use std::collections::VecDeque;

use arcade_protocol::{
    PlayerKey, Recording, Refusal, Replay, SaveId, Secret, ServerMessage, Timestamp,
};

use crate::errand::{Deposit, Errand, Finding, Read, Report, Task, Unfinished, Write};
use crate::output::ConnectionId;
use crate::store::{Store, StoreError};

/// Bounds the memory that a long outage of the database can take.
const MAX_BACKLOG: usize = 10_000;

/// The store's one writer.
pub struct Clerk {
    store: Store,
    entropy: Secret,
    recent_replay_bytes: u64,
    /// Runs and cut-off games that the database has not taken yet, oldest first.
    backlog: VecDeque<(Deposit, Timestamp)>,
}

impl Clerk {
    /// A clerk of `store`. The fresh secrets of loaded games come from `entropy`.
    pub fn new(store: Store, entropy: Secret, recent_replay_bytes: u64) -> Self {
        Self { store, entropy, recent_replay_bytes, backlog: VecDeque::new() }
    }

    /// Runs one errand. A report of success comes only after the commit.
    pub async fn run(&mut self, errand: Errand, now: Timestamp) -> Option<Report> {
        Some(Report(match errand.0 {
            Task::Read(id, question) => return Some(read(&self.store, id, question, now).await),
            Task::Write(id, player, write) => {
                let finding = self.write(id, player, write, now).await;
                finding.unwrap_or_else(|error| refused(id, error))
            }
            Task::Save(code, game) => {
                Finding::Saved(code, self.store.keep_game(&game, false, now).await.map_err(refusal))
            }
            Task::Deposit(deposit) => self.deposit(deposit, now).await?,
        }))
    }

    /// How many runs and games wait for the database to work again.
    pub(crate) fn backlog(&self) -> usize {
        self.backlog.len()
    }

    /// Tries to store the backlog.
    pub(crate) async fn retry(&mut self) {
        if let Err(error) = self.clear_backlog().await {
            tracing::warn!(%error, waiting = self.backlog.len(), "cannot store results yet");
        }
    }

    async fn deposit(&mut self, deposit: Deposit, now: Timestamp) -> Option<Finding> {
        // With older ones waiting the database is failing, and the next retry will do.
        if self.backlog.is_empty() {
            match self.store_deposit(&deposit, now).await {
                Ok(finding) => return finding,
                Err(error) => tracing::warn!(%error, "cannot store a result yet"),
            }
        }
        if self.backlog.len() < MAX_BACKLOG {
            self.backlog.push_back((deposit, now));
        } else {
            tracing::error!("a result was dropped: {MAX_BACKLOG} wait for the database");
        }
        None
    }

    async fn clear_backlog(&mut self) -> Result<(), StoreError> {
        while let Some((deposit, at)) = self.backlog.front() {
            self.store_deposit(deposit, *at).await?;
            self.backlog.pop_front();
        }
        Ok(())
    }

    async fn store_deposit(
        &self,
        deposit: &Deposit,
        at: Timestamp,
    ) -> Result<Option<Finding>, StoreError> {
        match *deposit {
            Deposit::Run(ref run) => self.store.add_run(run, at, self.recent_replay_bytes).await?,
            Deposit::CutOff(ref game) => self.store.keep_game(game, true, at).await?,
            Deposit::Achievement(id, player, achievement) => {
                let is_new = self.store.award(player, achievement, at).await?;
                let news = ServerMessage::Achieved(achievement.to_owned());
                return Ok(is_new.then_some(Finding::News(id, news)));
            }
        }
        Ok(None)
    }

    async fn write(
        &mut self,
        id: ConnectionId,
        player: PlayerKey,
        write: Write,
        now: Timestamp,
    ) -> Result<Finding, StoreError> {
        // The run to name or the game to load may still be in there.
        self.clear_backlog().await?;
        match write {
            Write::Shelf => {}
            Write::SkipName(run) => self.store.skip_name(player, run).await?,
            Write::Discard(save) => self.store.discard_game(player, save).await?,
            Write::Load(save) => {
                let simulate = Read::Simulate(player, save, self.entropy.draw());
                return Ok(Finding::Next(id, Box::new(Task::Read(id, simulate))));
            }
            Write::Continue(save, recording) => {
                let ranked = self.store.begin_continuation(player, save).await?;
                let game = Unfinished { player, ranked, recording: *recording };
                return Ok(Finding::Loaded(id, Box::new(game)));
            }
            Write::Name { run, nickname, may_claim, peer } => {
                let naming = self.store.name_run(player, run, &nickname, may_claim, now).await?;
                return Ok(Finding::Named(id, peer, naming));
            }
        }
        Ok(Finding::Answer(id, ServerMessage::Shelf(self.store.shelf(player).await?)))
    }
}

/// The game that a save holds, with its luck from `secret` from now on.
async fn simulate(
    store: &Store,
    player: PlayerKey,
    save: SaveId,
    secret: Secret,
) -> Result<Recording, StoreError> {
    let file = store.saved_file(player, save).await?;
    // A long game takes a while to simulate, and no tick may wait for that.
    let resume = move || Recording::resume(Replay::from_bytes(&file)?, secret);
    let unreadable = |cause| Refusal::Invalid(format!("The save cannot be loaded: {cause}."));
    Ok((tokio::task::spawn_blocking(resume).await)
        .map_err(|error| unreadable(error.to_string()))?
        .map_err(|error| unreadable(error.to_string()))?)
}

/// Answers a question. It changes nothing, so it need not wait for the clerk.
pub(crate) async fn read(store: &Store, id: ConnectionId, read: Read, now: Timestamp) -> Report {
    let answer = match read {
        Read::SignIn(key, nickname) => {
            // While the database fails, players duel as guests.
            let is_free = match &nickname {
                Some(nickname) => store.may_use(key, nickname).await.map_err(refusal) == Ok(true),
                None => false,
            };
            let name = nickname.filter(|_| is_free).map(|nickname| nickname.to_string());
            let is_new = match key {
                Some(key) => store.knows(key).await.map_err(refusal) == Ok(false),
                None => false,
            };
            return Report(Finding::SignedIn { id, key, name, is_new });
        }
        Read::Simulate(player, save, secret) => match simulate(store, player, save, secret).await {
            Ok(recording) => {
                let next = Task::Write(id, player, Write::Continue(save, Box::new(recording)));
                return Report(Finding::Next(id, Box::new(next)));
            }
            Err(error) => Err(error),
        },
        Read::Table(key, query) => store.table(&query, key, now).await.map(ServerMessage::Table),
        Read::Replay(run) => store.replay(run).await.map(ServerMessage::Replay),
    };
    Report(answer.map_or_else(|error| refused(id, error), |message| Finding::Answer(id, message)))
}

fn refused(id: ConnectionId, error: StoreError) -> Finding {
    Finding::Answer(id, ServerMessage::Refused(refusal(error)))
}

fn refusal(error: StoreError) -> Refusal {
    match error {
        StoreError::Refused(refusal) => refusal,
        StoreError::Database(_) => {
            tracing::error!(%error, "the database failed");
            Refusal::Storage(error.to_string())
        }
    }
}
