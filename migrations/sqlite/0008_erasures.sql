-- The keys that have been erased, so that a result which was on its way cannot bring one back.
CREATE TABLE erasures (
    key_hash BLOB PRIMARY KEY,
    number   INTEGER NOT NULL -- counts the erasures, from 1
) STRICT, WITHOUT ROWID;

-- What the device that enters the code is to go by.
ALTER TABLE pairing_codes ADD COLUMN nickname TEXT;
