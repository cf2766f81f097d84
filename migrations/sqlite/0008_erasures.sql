-- The keys that have been erased, so that a result which was on its way cannot bring one back.
CREATE TABLE erasures (
    key_hash BLOB PRIMARY KEY,
    number   INTEGER NOT NULL -- counts the erasures, from 1
) STRICT, WITHOUT ROWID;

-- What the device that enters the code is to go by.
ALTER TABLE pairing_codes ADD COLUMN nickname TEXT;

-- A run that the operator has removed keeps its row, so that its game stays ended.
ALTER TABLE runs ADD COLUMN is_removed INTEGER NOT NULL DEFAULT FALSE;

-- What the duel took off the rating's deviation, so that it can be undone.
ALTER TABLE match_players ADD COLUMN narrowed REAL NOT NULL DEFAULT 0;
