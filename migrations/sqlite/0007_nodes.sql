-- What nodes must know of a room without reading its image. A data folder has the columns too, so that
-- both databases take the same statements.
ALTER TABLE checkpoints ADD COLUMN soloist BLOB; -- the key of a solo room's player
ALTER TABLE checkpoints ADD COLUMN is_fixture INTEGER NOT NULL DEFAULT FALSE; -- a tournament's match
