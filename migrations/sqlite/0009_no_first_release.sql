-- No program of version 0.1.0 shares a database any more. Those wrote saves without a token, and
-- banned a nickname by its mark alone.
DROP TRIGGER save_without_token;

INSERT INTO bans (nickname_id)
SELECT id FROM nicknames WHERE banned AND NOT EXISTS (
    SELECT 1 FROM bans WHERE nickname_id = nicknames.id OR bans.player_id = nicknames.player_id);
