-- One row.
CREATE TABLE lifeboard.service (
    -- It keeps the NATS subjects of two services apart.
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    admin_token text
);
INSERT INTO lifeboard.service DEFAULT VALUES;

-- A row for each term of a server. The leases of its boards last as long as the row does.
CREATE TABLE lifeboard.servers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Names the process: on NATS, and in its connections' application_name.
    address text NOT NULL,
    -- The version of what it says over NATS. NULL for a server that runs alone.
    dialect integer,
    expires timestamptz NOT NULL,
    is_leaving boolean NOT NULL DEFAULT false,
    -- What its boards' generations take, in sixteenths of a core.
    load integer NOT NULL DEFAULT 0,
    -- JSON: who is on each of its boards.
    report text NOT NULL DEFAULT '{}'
);

CREATE TABLE lifeboard.boards (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    -- Of its rows.
    format integer NOT NULL,
    -- The lease. It is void if there is no such server.
    owner bigint,
    epoch bigint NOT NULL DEFAULT 0,
    commits bigint NOT NULL DEFAULT 0,
    -- Those that changed its players or invitations.
    roster_commits bigint NOT NULL DEFAULT 0,
    bytes bigint NOT NULL DEFAULT 0
);

CREATE TABLE lifeboard.rows (
    board bigint NOT NULL REFERENCES lifeboard.boards ON DELETE CASCADE,
    kind text COLLATE "C" NOT NULL,
    id bigint NOT NULL,
    body bytea NOT NULL,
    crc bigint NOT NULL,
    PRIMARY KEY (board, kind, id)
);
-- Compressing a checkpoint would hold up the acks behind it.
ALTER TABLE lifeboard.rows ALTER body SET STORAGE EXTERNAL;

CREATE TABLE lifeboard.codes (
    code text PRIMARY KEY,
    board bigint NOT NULL REFERENCES lifeboard.boards ON DELETE CASCADE,
    token text NOT NULL,
    expires timestamptz NOT NULL
);

-- Ends the terms that have run out, and those of `resigning`. Their connections go first: one may hold a lock.
CREATE FUNCTION lifeboard.end_terms(resigning text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    ended record;
BEGIN
    FOR ended IN SELECT id, address, expires FROM lifeboard.servers WHERE expires <= clock_timestamp() OR address = resigning ORDER BY id LOOP
        PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE application_name = 'lifeboard ' || ended.address AND usename = current_user AND pid <> pg_backend_pid()
                AND backend_start < ended.expires;
        DELETE FROM lifeboard.servers WHERE id = ended.id AND (expires <= clock_timestamp() OR address = resigning);
    END LOOP;
END $$;

-- Returns the new term, or else the dialect of a server that this one cannot work with: 0 if that runs alone.
CREATE FUNCTION lifeboard.begin_term(own_address text, own_dialect integer, seconds float8, OUT term bigint, OUT clash integer)
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM lifeboard.service FOR UPDATE;
    SELECT coalesce(dialect, 0) INTO clash FROM lifeboard.servers WHERE (dialect = own_dialect) IS NOT TRUE LIMIT 1;
    IF clash IS NULL THEN
        INSERT INTO lifeboard.servers (address, dialect, expires)
            VALUES (own_address, own_dialect, clock_timestamp() + make_interval(secs => seconds)) RETURNING id INTO term;
    END IF;
END $$;

-- The servers that can take a board. Each board weighs one, and its generations more.
CREATE VIEW lifeboard.loads AS
    SELECT id, load + (SELECT count(*) FROM lifeboard.boards WHERE owner = servers.id) AS weight
    FROM lifeboard.servers WHERE NOT is_leaving AND expires > clock_timestamp() + interval '1.5 seconds';

-- Returns a board's owner, choosing one if it has none. If that is the asker, the epoch is new, and all earlier
-- leases are void. There is no row if there is no such board.
CREATE FUNCTION lifeboard.place(target bigint, asker bigint) RETURNS TABLE (term bigint, address text, epoch bigint)
LANGUAGE plpgsql AS $$
BEGIN
    SELECT servers.id INTO term FROM lifeboard.boards JOIN lifeboard.servers ON servers.id = boards.owner WHERE boards.id = target;
    IF term IS NULL THEN
        -- One choice at a time, so that each sees the last.
        PERFORM FROM lifeboard.service FOR UPDATE;
        UPDATE lifeboard.boards SET owner = (SELECT id FROM lifeboard.loads ORDER BY weight, id <> asker, id LIMIT 1)
            WHERE id = target AND NOT EXISTS (SELECT FROM lifeboard.servers WHERE servers.id = boards.owner);
    END IF;
    UPDATE lifeboard.boards SET epoch = boards.epoch + 1 WHERE id = target AND owner = asker;
    RETURN QUERY SELECT servers.id, servers.address, boards.epoch
        FROM lifeboard.boards LEFT JOIN lifeboard.servers ON servers.id = boards.owner WHERE boards.id = target;
END $$;

-- Writes a batch, unless the lease is not the board's present one. With no term, the board must have no owner.
CREATE FUNCTION lifeboard.write(
    target bigint, term bigint, lease_epoch bigint, new_format integer,
    deleted_kinds text[], firsts bigint[], lasts bigint[],
    kinds text[], ids bigint[], bodies bytea[], crcs bigint[]
) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    change record;
    growth bigint := 0;
    freed bigint;
BEGIN
    -- The lock keeps the lease from moving until this has committed.
    PERFORM FROM lifeboard.boards WHERE id = target AND epoch = lease_epoch AND CASE
        WHEN term IS NULL THEN NOT EXISTS (SELECT FROM lifeboard.servers WHERE servers.id = owner)
        ELSE owner = term AND EXISTS (SELECT FROM lifeboard.servers WHERE servers.id = term AND expires > clock_timestamp())
    END FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    FOR change IN SELECT * FROM unnest(deleted_kinds || kinds, firsts || ids, lasts || ids) AS span (kind, first, last) LOOP
        WITH deleted AS (
            DELETE FROM lifeboard.rows WHERE board = target AND kind = change.kind COLLATE "C" AND id BETWEEN change.first AND change.last
            RETURNING octet_length(body) AS bytes
        ) SELECT coalesce(sum(bytes), 0) INTO freed FROM deleted;
        growth := growth - freed;
    END LOOP;
    WITH inserted AS (
        INSERT INTO lifeboard.rows SELECT target, * FROM unnest(kinds, ids, bodies, crcs) RETURNING octet_length(body) AS bytes
    ) SELECT growth + coalesce(sum(bytes), 0) INTO growth FROM inserted;
    UPDATE lifeboard.boards
        SET format = new_format, bytes = bytes + growth, commits = commits + 1,
            roster_commits = roster_commits + ((deleted_kinds || kinds) && ARRAY['players', 'invites'])::integer
        WHERE id = target;
    RETURN true;
END $$;
