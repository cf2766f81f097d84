//! The achievements that players have earned.

use arcade_protocol::{Earned, PlayerKey, Timestamp};
use sqlx::AnyConnection;

use super::{Reader, Result};

/// Gives `player` an achievement, and tells whether it is new to them.
pub(super) async fn add(
    db: &mut AnyConnection,
    player: i64,
    id: &str,
    at: Timestamp,
) -> Result<bool> {
    let query = sqlx::query(
        "INSERT INTO achievements (player_id, id, earned) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
    );
    Ok(query.bind(player).bind(id).bind(at.0).execute(db).await?.rows_affected() > 0)
}

impl Reader {
    pub(super) async fn achievements(&self, player: PlayerKey) -> Result<Vec<Earned>> {
        let query = sqlx::query_as(
            "SELECT a.id, earned FROM achievements a JOIN players p ON p.id = player_id
             WHERE key = $1 ORDER BY earned DESC",
        );
        let rows: Vec<(String, i64)> = query.bind(&player.0[..]).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(id, at)| Earned { id, at: Timestamp(at) }).collect())
    }
}
