from django.db import migrations

CREATE = """
INSERT INTO catalog_catalogversion (token) VALUES (gen_random_uuid());

CREATE FUNCTION catalog_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE catalog_catalogversion SET token = gen_random_uuid();
    -- A statement of its own sees the schedules of whoever held the row before.
    UPDATE catalog_catalogversion SET next_change_at = least(
        (SELECT min(starts_at) FROM catalog_item
         WHERE off_schedule AND starts_at IS NOT NULL AND coalesce(expires_at, 'infinity') > greatest(starts_at, clock_timestamp())),
        (SELECT min(expires_at) FROM catalog_item WHERE NOT off_schedule));
    RETURN NULL;
END $$;

CREATE TRIGGER items_changed
AFTER DELETE OR UPDATE OF hidden, removed, embedded, duplicate_of_id, category_id, source_id, tags,
    language, is_short, published_at, boost, pinned_slot, starts_at, expires_at ON catalog_item
FOR EACH STATEMENT EXECUTE FUNCTION catalog_changed();

CREATE FUNCTION check_schedule() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.off_schedule = coalesce(NEW.starts_at > clock_timestamp() OR NEW.expires_at <= clock_timestamp(), false);
    RETURN NEW;
END $$;

CREATE TRIGGER scheduled BEFORE INSERT OR UPDATE OF starts_at, expires_at ON catalog_item
FOR EACH ROW EXECUTE FUNCTION check_schedule();

-- When a story's original goes, a copy takes its place, and all the others point to that one.
CREATE FUNCTION keep_story() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    original int8 = (SELECT coalesce(duplicate_of_id, id) FROM catalog_item WHERE id = NEW.id);
    heir int8 = (SELECT min(id) FILTER (WHERE NOT (removed OR off_schedule OR hidden))
                 FROM catalog_item WHERE duplicate_of_id = original);
BEGIN
    IF heir IS NOT NULL AND
        (SELECT (removed OR expires_at <= clock_timestamp()) AND NOT hidden
         FROM catalog_item WHERE id = original)
    THEN
        UPDATE catalog_item SET duplicate_of_id = nullif(heir, id)
        WHERE id = original OR duplicate_of_id = original;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER came_or_went AFTER UPDATE OF removed, hidden, starts_at, expires_at ON catalog_item
FOR EACH ROW WHEN (NEW.embedded AND
    (OLD.removed, OLD.hidden, OLD.off_schedule, OLD.expires_at) IS DISTINCT FROM
    (NEW.removed, NEW.hidden, NEW.off_schedule, NEW.expires_at))
EXECUTE FUNCTION keep_story();

CREATE TRIGGER categories_changed AFTER UPDATE ON catalog_category
FOR EACH STATEMENT EXECUTE FUNCTION catalog_changed();
"""
DROP = "DROP FUNCTION catalog_changed, check_schedule, keep_story CASCADE; DELETE FROM catalog_catalogversion;"


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]
    operations = [migrations.RunSQL([CREATE], [DROP])]
