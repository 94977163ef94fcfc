-- A copy of the database has the same rows of servers. So only connections to this database may be ended.
CREATE OR REPLACE FUNCTION lifeboard.end_terms(resigning text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    ended record;
BEGIN
    FOR ended IN SELECT id, address, expires FROM lifeboard.servers WHERE expires <= clock_timestamp() OR address = resigning ORDER BY id LOOP
        PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = current_database() AND application_name = 'lifeboard ' || ended.address AND usename = current_user
                AND pid <> pg_backend_pid() AND backend_start < ended.expires;
        DELETE FROM lifeboard.servers WHERE id = ended.id AND (expires <= clock_timestamp() OR address = resigning);
    END LOOP;
END $$;
