-- Every finished online duel and party. Ids grow, and are never used again.
CREATE TABLE matches (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    token     BLOB NOT NULL UNIQUE, -- makes storing and rating a match twice impossible
    game      TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    cause     TEXT NOT NULL, -- rules, time_up or forfeit
    time_ms   INTEGER NOT NULL,
    finished  INTEGER NOT NULL
) STRICT;
CREATE INDEX public_matches ON matches (id) WHERE is_public;

CREATE TABLE match_players (
    match_id    INTEGER NOT NULL REFERENCES matches,
    seat        INTEGER NOT NULL,
    is_public   INTEGER NOT NULL, -- the match's, repeated for the index below
    player_id   INTEGER REFERENCES players,
    nickname_id INTEGER REFERENCES nicknames,
    guest_name  TEXT, -- a name that nobody owned
    bot         INTEGER NOT NULL,
    place       INTEGER NOT NULL,
    rating      INTEGER, -- after the match, if it was rated
    change      INTEGER,
    PRIMARY KEY (match_id, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX matches_by_player ON match_players (player_id, match_id) WHERE player_id IS NOT NULL;
CREATE INDEX matches_by_nickname ON match_players (nickname_id, match_id) WHERE is_public;
CREATE INDEX rated_by_nickname ON match_players (nickname_id, bot, match_id, rating)
    WHERE rating IS NOT NULL;
ALTER TABLE nicknames ADD COLUMN public_matches INTEGER NOT NULL DEFAULT 0;

CREATE TABLE match_replays (
    match_id INTEGER PRIMARY KEY REFERENCES matches,
    written  INTEGER NOT NULL UNIQUE, -- the bytes of all of them ever stored, up to this one
    file     BLOB NOT NULL
) STRICT;

-- One nickname's duels against another. Each pair has a row in both directions.
CREATE TABLE rivalries (
    nickname_id INTEGER NOT NULL REFERENCES nicknames,
    is_public   INTEGER NOT NULL,
    opponent_id INTEGER NOT NULL REFERENCES nicknames,
    games       INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    losses      INTEGER NOT NULL,
    used        REAL NOT NULL DEFAULT 0, -- of the most that the opponent may move the rating: -1 to 1
    is_counted  INTEGER NOT NULL DEFAULT FALSE, -- whether they are among `ratings.opponents`
    PRIMARY KEY (nickname_id, is_public, opponent_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX rivalries_by_games ON rivalries (nickname_id, is_public, games);

CREATE TABLE ratings (
    nickname_id  INTEGER NOT NULL REFERENCES nicknames,
    bot          INTEGER NOT NULL, -- which of the two ladders
    rating       REAL NOT NULL,
    deviation    REAL NOT NULL,
    volatility   REAL NOT NULL,
    games        INTEGER NOT NULL,
    opponents    INTEGER NOT NULL, -- the established players whom it has met
    played       INTEGER NOT NULL,
    listed_until INTEGER NOT NULL, -- a midnight, or 0 unless it is established
    banned       INTEGER NOT NULL DEFAULT FALSE, -- the nickname's, repeated for the index below
    band         INTEGER NOT NULL AS (CAST(rating / 16 AS INTEGER)) STORED,
    PRIMARY KEY (nickname_id, bot)
) STRICT, WITHOUT ROWID;
CREATE INDEX ladders ON ratings (bot, banned, band DESC, rating DESC, nickname_id, listed_until)
    WHERE listed_until > 0;

-- How many of `ratings` that are not banned share a band and a last day on the ladder. A rank is
-- then a sum of these and a short count. The triggers below keep them.
CREATE TABLE bands (
    bot          INTEGER NOT NULL,
    listed_until INTEGER NOT NULL,
    band         INTEGER NOT NULL,
    players      INTEGER NOT NULL,
    PRIMARY KEY (bot, listed_until, band)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO bands VALUES (new.bot, new.listed_until, new.band, NOT new.banned)
    ON CONFLICT DO UPDATE SET players = players + excluded.players;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE bands SET players = players - (NOT old.banned)
    WHERE (bot, listed_until, band) = (old.bot, old.listed_until, old.band);
END;
CREATE TRIGGER rating_changed AFTER UPDATE OF rating, listed_until, banned ON ratings BEGIN
    INSERT INTO bands VALUES (old.bot, old.listed_until, old.band, -(NOT old.banned)),
                             (new.bot, new.listed_until, new.band, NOT new.banned)
    ON CONFLICT DO UPDATE SET players = players + excluded.players;
END;

-- The latest public results, in the order in which they became public.
CREATE TABLE results (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    match_id INTEGER,
    run_id   INTEGER
) STRICT;

-- The secret of each day's course, under the id of that day's table. It is drawn at random.
CREATE TABLE dailies (
    board  TEXT PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT, WITHOUT ROWID;

-- A row is made as the one try that counts begins.
CREATE TABLE daily_tries (
    player_id INTEGER NOT NULL REFERENCES players,
    day       INTEGER NOT NULL, -- days since 1970
    board     TEXT NOT NULL,
    run_id    INTEGER,
    PRIMARY KEY (player_id, day, board)
) STRICT, WITHOUT ROWID;
ALTER TABLE saves ADD COLUMN daily INTEGER; -- the day whose challenge it is

-- `bests` now keeps past days and weeks, so their rows are worked out again.
INSERT INTO bests (board, days, first_day, nickname_id, demerit, run_id)
SELECT board, days, first_day, nickname_id, -merit, id FROM (
    SELECT *, row_number() OVER (
        PARTITION BY board, days, first_day, nickname_id ORDER BY merit DESC, id) AS place
    FROM (SELECT r.id, board, nickname_id, merit, days,
                 finished / 86400 - (finished / 86400 + 3) % days AS first_day
          FROM runs r JOIN nicknames n ON n.id = nickname_id, (SELECT 1 AS days UNION SELECT 7)
          WHERE NOT banned))
WHERE place = 1 ON CONFLICT DO NOTHING;
