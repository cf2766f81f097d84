//! The daily challenge: each day's secrets, and each player's one attempt at them.

use arcade_protocol::{
    BoardId, Daily, DailyAttempt, DailyCourse, Day, PlayerKey, Refusal, RunId, SaveId, Secret,
    TableQuery, Timestamp, Token,
};
use arcade_rooms::{Owner, StoredGame};
use sqlx::{AnyConnection, Row};

use super::sql::{Unsigned, flag};
use super::{Held, Reader, Result, Writer, key_of, not_found, players, record, saves, tables};

/// Refuses a day that has no daily, or none yet.
pub(crate) fn day_or_today(day: Option<Day>, now: Timestamp) -> Result<Day> {
    let today = Day::of(now);
    (Some(day.unwrap_or(today)).filter(|day| (Day(0)..=today).contains(day))).ok_or_else(|| {
        not_found(format!("There is no daily of that day. Today is {today} in UTC."))
    })
}

impl Writer {
    /// Gives the secret of a day's `board`, which is `fresh` if nobody has asked before, and the token
    /// of the game if this is the first attempt of `owner`.
    ///
    /// The attempt is spent together with a cut-off copy of the game that `start` makes. So it can be
    /// taken up whatever fails from here on, and no other process gives practice before it is over.
    pub(crate) async fn begin_attempt(
        &self,
        board: BoardId,
        fresh: Secret,
        owner: Option<&Owner>,
        now: Timestamp,
        start: impl FnOnce(Secret) -> Result<StoredGame>,
    ) -> Result<(Secret, Option<Token>)> {
        let (mut tx, id) = (self.begin().await?, board.to_string());
        let draw = sqlx::query(
            "INSERT INTO dailies (board, secret) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        );
        draw.bind(&id).bind(&fresh.0[..]).execute(&mut *tx).await?;
        let secret = sqlx::query_scalar("SELECT secret FROM dailies WHERE board = $1").bind(&id);
        let secret: Vec<u8> = secret.fetch_one(&mut *tx).await?;
        let secret = Secret(secret[..].try_into().map_err(sqlx::Error::decode)?);
        let mut token = None;
        if let Some(owner) = owner {
            let (player, game) = (players::player_id(&mut tx, owner).await?, start(secret)?);
            let spend = sqlx::query(
                "INSERT INTO daily_tries (player_id, day, board) VALUES ($1, $2, $3)
                 ON CONFLICT DO NOTHING",
            );
            let spend = spend.bind(player).bind(board.daily.map(|day| day.0)).bind(&id);
            let open = sqlx::query(
                "SELECT 1 FROM saves WHERE player_id = $1 AND daily = $2 AND game = $3 AND ranked",
            );
            let open = open.bind(player).bind(game.daily.map(|day| day.0)).bind(&game.rules);
            if spend.execute(&mut *tx).await?.rows_affected() > 0 {
                let holder = self.process().holder_id(Held::Games);
                saves::insert(&mut tx, player, &game, now, Some(holder)).await?;
                token = Some(game.token);
            } else if open.fetch_optional(&mut *tx).await?.is_some() {
                return Err(attempt_is_open().into());
            }
        }
        tx.commit().await?;
        Ok((secret, token))
    }

    /// The game in which `player` left their attempt at the daily with these `rules`, if it can go on.
    pub(crate) async fn cut_off_attempt(
        &self,
        player: PlayerKey,
        day: Day,
        rules: &str,
    ) -> Result<Option<SaveId>> {
        let query = sqlx::query_scalar(
            "SELECT s.id FROM saves s JOIN players p ON p.id = s.player_id
             WHERE p.key = $1 AND daily = $2 AND game = $3 AND ranked",
        );
        let query = query.bind(&player.0[..]).bind(day.0).bind(rules);
        Ok(query.fetch_optional(&self.pool).await?.map(SaveId))
    }

    /// Gives back the attempt with `token`, which found no room, and so has shown nothing of the course.
    pub(crate) async fn return_attempt(&self, board: BoardId, token: Token) -> Result<()> {
        let (mut tx, day) = (self.begin().await?, board.daily.map(|day| day.0));
        let query = sqlx::query(
            "DELETE FROM daily_tries WHERE day = $2 AND board = $3
             AND player_id = (SELECT player_id FROM saves WHERE token = $1 AND cut_off)",
        );
        query.bind(&token.0[..]).bind(day).bind(board.to_string()).execute(&mut *tx).await?;
        saves::delete_cut_off_copy(&mut tx, token).await?;
        Ok(tx.commit().await?)
    }
}

pub(crate) fn attempt_is_open() -> Refusal {
    Refusal::Invalid("Your try is open in another window.".into())
}

/// Notes the run that an attempt has led to, if `board` is a day's.
pub(super) async fn link_run(
    db: &mut AnyConnection,
    player: i64,
    board: &str,
    run: i64,
) -> Result<()> {
    let Some(day) = BoardId::find(board).and_then(|id| id.daily) else { return Ok(()) };
    let query = sqlx::query(
        "UPDATE daily_tries SET run_id = $4
         WHERE player_id = $1 AND day = $2 AND board = $3 AND run_id IS NULL",
    );
    query.bind(player).bind(day.0).bind(board).bind(run).execute(db).await?;
    Ok(())
}

/// Refuses a nickname's second run on a day's board. A spare key could bring one along as it is paired.
pub(super) async fn check_is_first(
    db: &mut AnyConnection,
    board: &str,
    nickname: i64,
) -> Result<()> {
    if BoardId::find(board).is_none_or(|id| id.daily.is_none()) {
        return Ok(());
    }
    // So that another node that enters this nickname waits until this one is done.
    let take = sqlx::query("UPDATE nicknames SET banned = banned WHERE id = $1");
    take.bind(nickname).execute(&mut *db).await?;
    let query = sqlx::query(
        "SELECT 1 FROM bests WHERE board = $1 AND days = 0 AND first_day = 0 AND nickname_id = $2",
    );
    match query.bind(board).bind(nickname).fetch_optional(db).await? {
        Some(_) => {
            Err(Refusal::Nickname("That nickname has had its try at this daily.".into()).into())
        }
        None => Ok(()),
    }
}

impl Reader {
    /// The challenge of `day`, or of today, as `viewer` sees it.
    pub(crate) async fn daily(
        &self,
        day: Option<Day>,
        viewer: Option<PlayerKey>,
        now: Timestamp,
    ) -> Result<Daily> {
        let (day, today) = (day_or_today(day, now)?, Day::of(now));
        let mut courses = Vec::new();
        for (_, layout) in arcade_games::courses() {
            let board = BoardId { layout, daily: Some(day) }.to_string();
            let first = TableQuery { limit: Some(1), ..TableQuery::top(&board) };
            courses.push(DailyCourse {
                players: tables::length(&self.pool, &board).await?,
                leader: self.table(&first, None, viewer, now).await?.rows.pop(),
                own: self.own_attempt(viewer, day, &board).await?,
                board,
            });
        }
        let streak = match viewer {
            Some(player) => self.streak(player, today).await?,
            None => 0,
        };
        let seconds_left = (day.plus(1).start().0 - now.0).max(0) as u32;
        Ok(Daily { day, seconds_left, streak, courses })
    }

    async fn own_attempt(
        &self,
        viewer: Option<PlayerKey>,
        day: Day,
        board: &str,
    ) -> Result<DailyAttempt> {
        let query = sqlx::query(
            "SELECT r.id, merit, score, time_ms, extras, coalesce(NOT banned, FALSE) AS has_row
             FROM daily_tries t JOIN players p ON p.id = t.player_id
             LEFT JOIN runs r ON r.id = t.run_id AND NOT is_removed
             LEFT JOIN nicknames n ON n.id = r.nickname_id
             WHERE p.key = $1 AND t.day = $2 AND t.board = $3",
        );
        let query = query.bind(key_of(viewer)).bind(day.0).bind(board);
        let Some(row) = query.fetch_optional(&self.pool).await? else {
            return Ok(DailyAttempt::Open);
        };
        let Some(run) = row.try_get("id")? else { return Ok(DailyAttempt::Spent) };
        let mut rank = None;
        if flag(&row, "has_row")? {
            rank = Some(tables::placing(&mut *self.pool.acquire().await?, RunId(run)).await?.rank);
        }
        Ok(DailyAttempt::Finished { record: record(&row)?, rank })
    }

    /// The days in a row with an attempt. Today need not have one yet. An attempt of a later day, made
    /// while the clock was ahead, does not count.
    pub(super) async fn streak(&self, player: PlayerKey, today: Day) -> Result<u32> {
        let query = sqlx::query_scalar(
            "WITH own AS (SELECT id FROM players WHERE key = $1)
             SELECT (SELECT max(day) FROM daily_tries WHERE player_id = (SELECT id FROM own)
                     AND day BETWEEN $2 - 1 AND $2) + 1
                  - (SELECT day FROM daily_tries t WHERE player_id = (SELECT id FROM own)
                     AND day <= $2 AND NOT EXISTS (
                         SELECT 1 FROM daily_tries WHERE player_id = t.player_id AND day = t.day - 1)
                     ORDER BY day DESC LIMIT 1)",
        );
        let streak: Option<_> =
            query.bind(&player.0[..]).bind(today.0).fetch_one(&self.pool).await?;
        Ok(streak.map_or(0, |Unsigned(days)| days))
    }
}
