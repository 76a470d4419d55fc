from django.db import migrations

# A refit comes due two seconds after the first new event, and so takes in those that follow it.
CREATE = """
INSERT INTO recommender_sitestate (parameters_version, tally_version, prepared)
VALUES (0, 0, false);

CREATE FUNCTION events_added() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO recommender_profile AS profile (user_id, last_event_at, refit_due_at)
    SELECT user_id, max(timestamp), now() + interval '2 seconds'
    FROM changed GROUP BY user_id ORDER BY user_id
    ON CONFLICT (user_id) DO UPDATE SET
        history_version = profile.history_version + 1,
        last_event_at = greatest(profile.last_event_at, excluded.last_event_at),
        refit_due_at = least(profile.refit_due_at, excluded.refit_due_at),
        tallied = false;
    RETURN NULL;
END $$;

CREATE FUNCTION events_removed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE recommender_profile
    SET history_version = history_version + 1, refit_due_at = now(), tallied = false
    WHERE user_id = ANY(ARRAY(SELECT DISTINCT user_id FROM changed));
    RETURN NULL;
END $$;

CREATE FUNCTION profile_removed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE recommender_sitestate SET user_was_deleted = true WHERE NOT user_was_deleted;
    RETURN NULL;
END $$;

CREATE TRIGGER removed AFTER DELETE ON recommender_profile
FOR EACH ROW EXECUTE FUNCTION profile_removed();

CREATE TRIGGER added AFTER INSERT ON catalog_event REFERENCING NEW TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION events_added();
CREATE TRIGGER edited_to AFTER UPDATE ON catalog_event REFERENCING NEW TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION events_added();
CREATE TRIGGER edited_from AFTER UPDATE ON catalog_event REFERENCING OLD TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION events_removed();
CREATE TRIGGER removed AFTER DELETE ON catalog_event REFERENCING OLD TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION events_removed();
"""
DROP = "DROP FUNCTION events_added, events_removed, profile_removed CASCADE; DELETE FROM recommender_sitestate;"


class Migration(migrations.Migration):
    dependencies = [("recommender", "0001_initial"), ("catalog", "0002_version_trigger")]
    operations = [migrations.RunSQL([CREATE], [DROP])]
