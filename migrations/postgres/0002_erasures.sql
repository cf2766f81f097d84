-- See the same change for SQLite.
CREATE TABLE erasures (
    key_hash BYTEA PRIMARY KEY,
    number   BIGINT NOT NULL
);

ALTER TABLE pairing_codes ADD COLUMN nickname TEXT;
ALTER TABLE runs ADD COLUMN is_removed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE match_players ADD COLUMN narrowed DOUBLE PRECISION NOT NULL DEFAULT 0;
