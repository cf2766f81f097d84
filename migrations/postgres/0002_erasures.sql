-- See the same change for SQLite.
CREATE TABLE erasures (
    key_hash BYTEA PRIMARY KEY,
    number   BIGINT NOT NULL
);

ALTER TABLE pairing_codes ADD COLUMN nickname TEXT;
