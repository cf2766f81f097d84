//! An operator's commands. They work on the database, and through it on the servers that run on it.
//!
//! Each gives the text to print.

mod follower;
mod reports;

use std::time::Duration;

use arcade_protocol::{
    Bracket, MatchId, Nickname, PairingCode, PastMatch, PlayerKey, RunId, Secret, Timestamp,
    Tournament, TournamentAction, TournamentId, TournamentPlan, one_line,
};
use arcade_rooms::Peer;
use tokio::time::{Instant, sleep};

pub(crate) use self::follower::Follower;
use crate::access::Ban;
use crate::store::{Actor, Order, Reader, Selection, StoreError, Writer};
use crate::{AddressRange, AdminError, Store};

/// How long a running server has to answer.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
const POLL_PERIOD: Duration = Duration::from_millis(20);
/// How long a pairing code from the operator works. It has to reach its player first.
const CODE_HOURS: i64 = 24;
/// The most characters of a reason or an announcement.
const LINE_CHARACTERS: usize = 200;

type Result<T> = std::result::Result<T, AdminError>;

/// Whom a ban or a kick is for.
#[derive(Clone, Debug)]
pub enum Target {
    /// The owner of a nickname, and anybody who shows it.
    Player(Nickname),
    /// A nickname alone.
    Nickname(Nickname),
    /// Whoever comes from these addresses.
    Address(AddressRange),
}

/// The operator of a store, at one moment.
#[derive(Clone, Copy)]
pub struct Operator<'a> {
    /// The database to work on.
    pub store: &'a Store,
    /// The time that its actions are recorded with.
    pub now: Timestamp,
}

fn line(what: &str, text: Option<&str>) -> Result<Option<String>> {
    text.map(|text| one_line(what, text, LINE_CHARACTERS)).transpose().map_err(AdminError::Refused)
}

/// `lines` one under another, or `none` if there are none.
pub fn list(lines: impl IntoIterator<Item = String>, none: &str) -> String {
    let text = lines.into_iter().collect::<Vec<_>>().join("\n");
    if text.is_empty() { none.into() } else { text }
}

/// Running servers.
impl Operator<'_> {
    fn actor(self) -> Actor<'static> {
        Actor("the operator", self.now)
    }

    async fn reader(self) -> Reader {
        self.store.reader(Peer::SERVER).await
    }

    async fn writer(self) -> Result<Writer> {
        Ok(self.store.writer(Peer::SERVER).await?)
    }

    async fn servers(self) -> Result<usize> {
        Ok(self.reader().await.servers().await?)
    }

    /// The answer of each running server. There may be none.
    async fn tell_all(self, order: Order) -> Result<Vec<String>> {
        if self.servers().await? == 0 {
            return Ok(Vec::new());
        }
        let id = self.writer().await?.give_order(&order, self.now).await?;
        let began = Instant::now();
        let answers = loop {
            sleep(POLL_PERIOD).await;
            let answers = self.reader().await.answers(id).await?;
            if answers.len() >= self.servers().await? || began.elapsed() > ANSWER_TIMEOUT {
                break answers;
            }
        };
        self.writer().await?.withdraw_order(id, self.now).await?;
        if answers.is_empty() && self.servers().await? > 0 {
            Err(AdminError::NoAnswer)
        } else {
            Ok(answers)
        }
    }

    /// The same for an order that needs a server.
    async fn ask(self, order: Order) -> Result<Vec<String>> {
        let answers = self.tell_all(order).await?;
        if answers.is_empty() { Err(AdminError::NoServer) } else { Ok(answers) }
    }

    /// Gives an order whose answers are numbers, and adds them up.
    async fn count(self, order: Order) -> Result<usize> {
        Ok(self.ask(order).await?.iter().filter_map(|count| count.parse::<usize>().ok()).sum())
    }

    /// Waits until the running servers have acted on all that is stored.
    pub async fn catch_up(self) -> Result<()> {
        self.tell_all(Order::CatchUp).await.map(drop)
    }

    /// Each running server's name, uptime and counts.
    pub async fn status(self) -> Result<String> {
        Ok(self.ask(Order::Status).await?.join("\n\n"))
    }

    /// Everybody who is connected.
    pub async fn who(self) -> Result<String> {
        Ok(self.ask(Order::Who).await?.join("\n\n"))
    }

    /// The open rooms, unlisted ones too.
    pub async fn rooms(self) -> Result<String> {
        Ok(self.ask(Order::Rooms).await?.join("\n\n"))
    }

    /// Shows a line of text to everybody who is connected, or connects in the next minutes.
    pub async fn announce(self, text: &str) -> Result<String> {
        let text = line("The announcement", Some(text))?.unwrap_or_default();
        let clients = self.count(Order::Announce(text.clone())).await?;
        self.writer().await?.note(self.actor(), &format!("announced: {text}")).await?;
        Ok(format!("announced; clients connected: {clients}"))
    }

    /// Disconnects `target`, who can come back.
    pub async fn kick(self, target: &Target, reason: Option<&str>) -> Result<String> {
        let terms = Ban { reason: line("The reason", reason)?, ..Ban::default() }.terms();
        let why = format!("The server's operator has put you out{}.", terms.trim_end_matches('.'));
        let (mut keys, mut name, mut address) = (Vec::new(), None, None);
        match target {
            Target::Player(nickname) | Target::Nickname(nickname) => {
                let owner = self.reader().await.owner_of(nickname).await;
                keys.extend(owner.iter().flat_map(|owner| &owner.keys).map(|&(key, _)| key));
                name = Some(nickname.to_string());
            }
            Target::Address(range) => address = Some(range.as_banned().to_string()),
        }
        let whom = name.clone().or(address.clone()).unwrap_or_default();
        if self.count(Order::Kick { keys, name, address, why }).await? == 0 {
            return Err(AdminError::Refused(format!(
                "{whom} is not here. `arcade admin who` lists who is, and an address needs --address."
            )));
        }
        self.writer().await?.note(self.actor(), &format!("kicked {whom}{terms}")).await?;
        Ok(format!("kicked {whom}"))
    }

    /// The latest actions of operators and organisers.
    pub async fn log(self, limit: u32) -> Result<String> {
        let actions = self.reader().await.actions(0, i64::MAX, limit).await?.into_iter();
        let lines =
            actions.map(|it| format!("{}  {} {}", Timestamp(it.done).minute(), it.actor, it.words));
        Ok(list(lines, "no actions"))
    }
}

/// Players.
impl Operator<'_> {
    /// Keeps `target` out, for good unless there is an `until`.
    pub async fn ban(
        self,
        target: &Target,
        reason: Option<&str>,
        until: Option<Timestamp>,
    ) -> Result<String> {
        let ban = Ban { reason: line("The reason", reason)?, until, ..Ban::default() };
        if ban.has_expired(self.now) {
            return Err(AdminError::Refused("The end of the ban has passed already.".into()));
        }
        let (nickname, is_personal) = match target {
            Target::Player(nickname) => (nickname, true),
            Target::Nickname(nickname) => (nickname, false),
            Target::Address(range) => {
                self.writer().await?.ban_address(self.actor(), range.as_banned(), &ban).await?;
                return Ok(format!("banned {}{}", range.as_banned(), ban.terms()));
            }
        };
        if is_personal && nickname.as_str().parse::<AddressRange>().is_ok() {
            let why =
                format!("{nickname} is an address. To ban it as one, use --address {nickname}.");
            self.reader().await.owner_of(nickname).await.map_err(|_| AdminError::Refused(why))?;
        }
        let (names, has_owner) =
            self.writer().await?.ban(self.actor(), nickname, is_personal, &ban).await?;
        let (name, others) = names.split_first().map_or(("", &[][..]), |(name, rest)| (name, rest));
        let mut done = format!("banned {name}{}", ban.terms());
        if !others.is_empty() {
            done += &format!("\nwith their other nicknames: {}", others.join(", "));
        } else if is_personal && !has_owner {
            done += "\nno key owns that nickname, so only the nickname is banned";
        }
        Ok(done)
    }

    /// Lifts the ban on `target`.
    pub async fn unban(self, target: &Target) -> Result<String> {
        let range = match target {
            Target::Player(name) | Target::Nickname(name) => {
                return Ok(self.writer().await?.unban(self.actor(), name).await?);
            }
            Target::Address(range) => range.as_banned(),
        };
        self.writer().await?.unban_address(self.actor(), range).await?;
        let others = self.reader().await.bans().await?.into_iter();
        let others = others.filter(|ban| !ban.has_expired(self.now));
        let wider = others.filter_map(|ban| ban.address).filter(|other| other.contains(&range));
        let wider = wider.map(|other| format!("\nthe ban on {other} still covers it"));
        Ok(format!("unbanned {range}{}", wider.collect::<String>()))
    }

    /// The bans that are in force.
    pub async fn bans(self) -> Result<String> {
        let mut bans = self.reader().await.bans().await?;
        bans.retain(|ban| !ban.has_expired(self.now));
        let describe = |ban: Ban| {
            let kind = if ban.keys.is_empty() { "nickname" } else { "player" };
            let names = || format!("{kind} {}", ban.names.join(", "));
            let terms =
                ban.renamed_to.as_ref().map_or(ban.terms(), |new| format!(": renamed to {new}"));
            ban.address.map_or_else(names, |range| format!("address {range}")) + &terms
        };
        Ok(list(bans.into_iter().map(describe), "no bans"))
    }

    /// Changes a nickname. Its scores and its rating stay.
    pub async fn rename(self, old: &Nickname, new: &Nickname) -> Result<String> {
        Ok(self.writer().await?.rename(self.actor(), old, new).await?)
    }

    /// Takes a nickname from its owner, so that whoever enters it next has it.
    pub async fn release(self, nickname: &Nickname) -> Result<String> {
        Ok(self.writer().await?.release(self.actor(), nickname).await?)
    }

    /// Takes a run out of the tables. Its nickname's next best takes its place.
    pub async fn remove_score(self, run: RunId) -> Result<String> {
        Ok(self.writer().await?.remove_score(self.actor(), run).await?)
    }

    /// Takes a team's run out of the tables. The team's next best takes its place.
    pub async fn remove_team_score(self, id: MatchId) -> Result<String> {
        Ok(self.writer().await?.remove_team_score(self.actor(), id).await?)
    }

    /// The newest matches before `before`, unlisted ones too.
    pub async fn matches(self, before: Option<MatchId>, limit: u32) -> Result<Vec<PastMatch>> {
        Ok(self.reader().await.history(Selection::All, before, 0, limit).await?.items)
    }

    /// The replay file of a match, even of an unlisted one.
    pub async fn match_replay(self, id: MatchId) -> Result<Vec<u8>> {
        Ok(self.reader().await.any_match_replay(id).await?)
    }

    /// The nicknames and keys of a nickname's owner.
    pub async fn keys(self, nickname: &Nickname) -> Result<String> {
        let owner = self.reader().await.owner_of(nickname).await?;
        let keys = owner.keys.iter().map(|&(key, is_dropped)| {
            format!("key {}{}", key.fingerprint(), if is_dropped { " (dropped)" } else { "" })
        });
        Ok(list([format!("nicknames {}", owner.nicknames.join(", "))].into_iter().chain(keys), ""))
    }

    /// Makes a code that adds a device's key to a nickname's owner.
    pub async fn pairing_code(self, nickname: &Nickname) -> Result<String> {
        let (code, until) =
            (PairingCode::draw(&mut Secret::random()), Timestamp(self.now.0 + 3600 * CODE_HOURS));
        let name = self.writer().await?.issue_code(self.actor(), nickname, code, until).await?;
        Ok(format!(
            "code {code}\nWhoever enters it under SETTINGS, OTHER DEVICES becomes {name}. It works once, until {}.",
            until.minute()
        ))
    }

    /// Stops one key from signing in, and disconnects its player.
    pub async fn drop_key(self, nickname: &Nickname, fingerprint: &str) -> Result<String> {
        let owner = self.writer().await?.drop_key(self.actor(), nickname, fingerprint).await?;
        // A server knows a connection by its player, and not by which of their keys it proved.
        self.disconnect(&owner.keys, "One of your keys was dropped. Connect again.").await?;
        Ok(format!("dropped that key of {}, and any pairing code of theirs", owner.name))
    }

    /// With `is_sure` false, it only says what would go.
    pub async fn erase(self, nickname: &Nickname, is_sure: bool) -> Result<String> {
        // What waits in a spool file may be all that there is of them.
        self.writer().await?.commit_spooled(u64::MAX).await?;
        let reader = self.reader().await;
        let owner = match reader.owner_of(nickname).await {
            Err(StoreError::Refused(_)) if reader.has_guest(nickname).await? => None,
            owner => Some(owner?),
        };
        drop(reader);
        let names = owner.as_ref().map_or(nickname.to_string(), |it| it.nicknames.join(", "));
        match (owner, is_sure) {
            (owner, false) => {
                let what = owner
                    .map_or("name and the match replays", |_| "keys, scores, saves and ratings");
                return Err(AdminError::Refused(format!(
                    "This would delete the {what} of {names} for good. To do so, add --yes."
                )));
            }
            (Some(owner), true) => {
                // First, so that the opponent of a duel that they forfeit has a rated win.
                self.disconnect(&owner.keys, "Your data on this server is being erased.").await?;
                self.writer().await?.erase(self.actor(), nickname).await?;
            }
            (None, true) => {
                self.tell_all(Order::Forget(nickname.to_string())).await?;
                self.writer().await?.erase_guest(self.actor(), nickname).await?;
            }
        }
        // The servers write their checkpoints anew, so the old ones can be wiped only after that.
        let wiped = async {
            self.catch_up().await?;
            Ok::<_, AdminError>(self.writer().await?.wipe_deleted().await?)
        };
        Ok(match wiped.await {
            Ok(()) => format!("erased {names}"),
            Err(error) => {
                format!(
                    "erased {names}\nTraces may stay in the database's files until the next erasure. {error}"
                )
            }
        })
    }

    async fn disconnect(self, keys: &[(PlayerKey, bool)], why: &str) -> Result<()> {
        let keys = keys.iter().map(|&(key, _)| key).collect();
        let kick = Order::Kick { keys, name: None, address: None, why: why.into() };
        self.tell_all(kick).await.map(drop)
    }
}

/// Tournaments.
impl Operator<'_> {
    /// Sets whether a nickname's owner may open and run tournaments.
    pub async fn set_organiser(self, nickname: &Nickname, may: bool) -> Result<String> {
        Ok(self.writer().await?.set_organiser(self.actor(), nickname, may).await?)
    }

    /// Who may open and run tournaments.
    pub async fn organisers(self) -> Result<String> {
        Ok(list(self.reader().await.organisers().await?, "no organisers"))
    }

    /// Opens a tournament's check-in.
    pub async fn open_tournament(self, plan: &TournamentPlan) -> Result<TournamentId> {
        Ok(self.writer().await?.open_tournament(self.actor(), plan).await?)
    }

    /// Carries out an organiser's action on a tournament.
    pub async fn rule(self, id: TournamentId, ruling: &TournamentAction) -> Result<String> {
        Ok(self.writer().await?.rule(self.actor(), id, ruling).await?)
    }

    /// The open tournaments, and then the newest.
    pub async fn tournaments(self, limit: u32) -> Result<Vec<Tournament>> {
        let page = self.reader().await.tournaments(0, limit).await?;
        Ok(page.items.iter().map(|knockout| knockout.summary(None)).collect())
    }

    /// A tournament's entrants and matches.
    pub async fn bracket(self, id: TournamentId) -> Result<Bracket> {
        Ok(self.reader().await.tournament(id).await?.bracket(None, true))
    }

    /// The address by which players reach a running server, if one runs.
    pub async fn address(self) -> Result<Option<arcade_protocol::ServerAddress>> {
        Ok(self.tell_all(Order::Address).await?.iter().find_map(|address| address.parse().ok()))
    }
}
