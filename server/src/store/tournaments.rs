//! Tournaments. One is read whole, changed by its rules, and written back under its row's lock.

use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{
    Competitor, Ladder, MatchScore, Nickname, Page, PlayerKey, Rating, Timestamp, TournamentAction,
    TournamentId, TournamentPlan, TournamentStage, codec,
};
use arcade_rooms::{Owner, TournamentMatchId};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::sql::{Query, built, flag, for_rows, player_key, row, unsigned, variant};
use super::{Actor, Reader, Result, Writer, invalid, not_found, players};
use crate::tournaments::knockout::{self, Entrant, Knockout};

/// The most tournaments that are at their check-in or under way.
pub(crate) const OPEN_TOURNAMENTS: u32 = 10;
const IS_OPEN: &str = "progress IN ('check_in', 'running')";
const COLUMNS: &str = "id, title, best_of, wait_seconds, opened, progress, results";

fn knockout(row: &AnyRow) -> sqlx::Result<Knockout> {
    Ok(Knockout {
        id: TournamentId(row.try_get("id")?),
        plan: TournamentPlan {
            title: row.try_get("title")?,
            best_of: unsigned(row, "best_of")?,
            wait_seconds: unsigned(row, "wait_seconds")?,
        },
        opened: Timestamp(row.try_get("opened")?),
        progress: variant(row, "a tournament", "progress")?,
        entrants: Vec::new(),
        results: serde_json::from_str(row.try_get("results")?).map_err(sqlx::Error::decode)?,
    })
}

/// Until the start, an entrant's rating is that of today.
fn entrant(row: &AnyRow, progress: TournamentStage) -> sqlx::Result<Entrant> {
    let today =
        row.try_get::<Option<f64>, _>("today")?.filter(|_| progress == TournamentStage::CheckIn);
    let rating = today.map_or(row.try_get("rating"), |rating| Ok(rating.round() as i16))?;
    Ok(Entrant {
        nickname_id: row.try_get("nickname_id")?,
        key: player_key(row, "key")?,
        shown: Competitor { nickname: row.try_get("name")?, bot: flag(row, "bot")?, rating },
    })
}

/// The tournaments that `query` gives. A banned entrant has no name and no key.
async fn load(db: &mut AnyConnection, query: Query) -> Result<Vec<Knockout>> {
    let mut knockouts = query.try_map(|row| knockout(&row)).fetch_all(&mut *db).await?;
    for knockout in &mut knockouts {
        let query = sqlx::query(
            "SELECT e.nickname_id, e.bot, e.rating, name, key, r.rating AS today FROM entrants e
             LEFT JOIN nicknames n ON n.id = e.nickname_id AND NOT n.banned
             LEFT JOIN players p ON p.id = n.player_id
             LEFT JOIN ratings r ON r.nickname_id = n.id AND r.bot = e.bot
             WHERE tournament_id = $1 ORDER BY place",
        );
        let progress = knockout.progress;
        let entrants = query.bind(knockout.id.0).try_map(|row| entrant(&row, progress));
        knockout.entrants = entrants.fetch_all(&mut *db).await?;
        knockout.keep_one_place_each();
    }
    Ok(knockouts)
}

async fn load_open(db: &mut AnyConnection) -> Result<Vec<Knockout>> {
    load(db, built(&["SELECT ", COLUMNS, " FROM tournaments WHERE ", IS_OPEN, " ORDER BY id DESC"]))
        .await
}

async fn load_one(db: &mut AnyConnection, sql: &[&str], id: TournamentId) -> Result<Knockout> {
    let found = load(db, built(sql).bind(id.0)).await?.pop();
    found.ok_or_else(|| not_found(format!("This server has no tournament {}.", id.0)))
}

/// Reads a tournament with an update that changes nothing. That locks its row, so that another writer
/// waits until this one is done.
async fn lock(db: &mut AnyConnection, id: TournamentId) -> Result<Knockout> {
    load_one(db, &["UPDATE tournaments SET opened = opened WHERE id = $1 RETURNING ", COLUMNS], id)
        .await
}

async fn save(db: &mut AnyConnection, knockout: &Knockout) -> Result<()> {
    let (id, progress) = (knockout.id.0, serde_json::json!(knockout.progress));
    let query = sqlx::query("UPDATE tournaments SET progress = $2, results = $3 WHERE id = $1");
    let results = codec::encode_json(&knockout.results);
    query.bind(id).bind(progress.as_str()).bind(results).execute(&mut *db).await?;
    sqlx::query("DELETE FROM entrants WHERE tournament_id = $1").bind(id).execute(&mut *db).await?;
    let entrants = (0_i64..).zip(&knockout.entrants);
    let rows =
        entrants.map(|(place, it)| row![id, place, it.nickname_id, it.shown.bot, it.shown.rating]);
    let insert = "INSERT INTO entrants (tournament_id, place, nickname_id, bot, rating) VALUES {}";
    for_rows(db, insert, rows.collect()).await?;
    Ok(())
}

/// Takes what a room reports of its match, and tells whether that has changed anything.
pub(super) async fn record(
    db: &mut AnyConnection,
    id: TournamentMatchId,
    score: MatchScore,
    at: Timestamp,
) -> Result<bool> {
    let mut knockout = match lock(db, id.tournament).await {
        // A spool file can outlast a restore of the database.
        Err(super::StoreError::Refused(_)) => return Ok(false),
        other => other?,
    };
    if !knockout.record(id, score, at) {
        return Ok(false);
    }
    save(db, &knockout).await.map(|()| true)
}

impl Reader {
    pub(crate) async fn tournament(&self, id: TournamentId) -> Result<Knockout> {
        let select = ["SELECT ", COLUMNS, " FROM tournaments WHERE id = $1"];
        load_one(&mut *self.snapshot().await?, &select, id).await
    }

    /// The open ones, newest first.
    pub(crate) async fn open_tournaments(&self) -> Result<Vec<Knockout>> {
        load_open(&mut *self.snapshot().await?).await
    }

    /// A page of all of them: the open ones first, and the newest first.
    pub(crate) async fn tournaments(&self, offset: u32, limit: u32) -> Result<Page<Knockout>> {
        let order = " DESC, id DESC LIMIT $1 OFFSET $2";
        let query = built(&["SELECT ", COLUMNS, " FROM tournaments ORDER BY ", IS_OPEN, order]);
        let limit = limit.clamp(1, TABLE_ROWS);
        let query = query.bind(i64::from(limit) + 1).bind(i64::from(offset));
        Ok(Page::of(load(&mut *self.snapshot().await?, query).await?, limit))
    }
}

impl Writer {
    /// Opens a tournament's check-in, unless one with that title is open already.
    pub(crate) async fn open_tournament(
        &self,
        actor: Actor<'_>,
        plan: &TournamentPlan,
    ) -> Result<TournamentId> {
        let (plan, mut tx) = (knockout::checked(plan)?, self.begin_exclusive().await?);
        let open = load_open(&mut tx).await?;
        let namesake = open
            .iter()
            .find(|it| it.progress == TournamentStage::CheckIn && it.plan.title == plan.title);
        if let Some(same) = namesake {
            let why = format!("\"{}\" is open already. Choose another title.", plan.title);
            return if same.plan == plan { Ok(same.id) } else { Err(invalid(why)) };
        } else if open.len() >= OPEN_TOURNAMENTS as usize {
            let why =
                format!("{OPEN_TOURNAMENTS} tournaments are open. Finish or cancel one first.");
            return Err(invalid(why));
        }
        let query = sqlx::query_scalar(
            "INSERT INTO tournaments (title, best_of, wait_seconds, opened, progress, results)
             VALUES ($1, $2, $3, $4, 'check_in', '[]') RETURNING id",
        );
        let query = query
            .bind(&plan.title)
            .bind(i16::from(plan.best_of))
            .bind(i32::from(plan.wait_seconds));
        let id: i64 = query.bind(actor.1.0).fetch_one(&mut *tx).await?;
        actor.commit(tx, format!("opened tournament {id}: {}", plan.title)).await?;
        Ok(TournamentId(id))
    }

    /// Checks `owner` in under `nickname`, which they claim if it is free and `admit` agrees.
    pub(crate) async fn check_in(
        &self,
        id: TournamentId,
        (owner, nickname, ladder): (&Owner, &Nickname, Ladder),
        admit: players::Admit<'_>,
    ) -> Result<()> {
        let mut tx = self.begin().await?;
        let mut knockout = lock(&mut tx, id).await?;
        let player = players::player_id(&mut tx, owner).await?;
        // First, since `admit` spends an allowance that no rollback gives back.
        knockout.find_place_for(Some(owner.key))?;
        let nickname_id = Some(players::claim(&mut tx, player, nickname, admit).await?);
        let shown = Competitor {
            nickname: None,
            bot: ladder == Ladder::Bots,
            rating: Rating::START.points,
        };
        knockout.check_in(Entrant { nickname_id, key: Some(owner.key), shown })?;
        save(&mut tx, &knockout).await?;
        Ok(tx.commit().await?)
    }

    pub(crate) async fn withdraw(&self, id: TournamentId, player: PlayerKey) -> Result<()> {
        let mut tx = self.begin().await?;
        let mut knockout = lock(&mut tx, id).await?;
        knockout.withdraw(player)?;
        save(&mut tx, &knockout).await?;
        Ok(tx.commit().await?)
    }

    /// Carries out an organiser's move, and says in words what it did.
    pub(crate) async fn rule(
        &self,
        actor: Actor<'_>,
        id: TournamentId,
        ruling: &TournamentAction,
    ) -> Result<String> {
        let mut tx = self.begin().await?;
        let mut knockout = lock(&mut tx, id).await?;
        let done = knockout.rule(ruling)?;
        save(&mut tx, &knockout).await?;
        actor.commit(tx, done).await
    }
}
