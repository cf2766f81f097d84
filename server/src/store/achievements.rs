//! The achievements that players have earned.

use arcade_protocol::{Earned, PlayerKey, Timestamp};

use super::{Result, Store, players};

impl Store {
    /// Gives `player` an achievement, and tells whether it is new to them.
    pub(crate) async fn award(&self, player: PlayerKey, id: &str, now: Timestamp) -> Result<bool> {
        let mut tx = self.begin().await?;
        let player = players::enrol(&mut tx, player).await?;
        let query = sqlx::query(
            "INSERT INTO achievements (player_id, id, earned) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        );
        let added = query.bind(player).bind(id).bind(now.0).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(added.rows_affected() > 0)
    }

    pub(super) async fn achievements(&self, player: PlayerKey) -> Result<Vec<Earned>> {
        let query = sqlx::query_as(
            "SELECT a.id, earned FROM achievements a JOIN players p ON p.id = player_id
             WHERE key = ? ORDER BY earned DESC",
        );
        let rows: Vec<(String, i64)> = query.bind(&player.0[..]).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(id, at)| Earned { id, at: Timestamp(at) }).collect())
    }
}
