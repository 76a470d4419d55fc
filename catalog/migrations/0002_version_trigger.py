from django.db import migrations

CREATE = """
INSERT INTO catalog_catalogversion (token) VALUES (gen_random_uuid());

CREATE FUNCTION catalog_changed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE catalog_catalogversion SET token = gen_random_uuid();
    RETURN NULL;
END $$;

CREATE TRIGGER items_changed
AFTER DELETE OR UPDATE OF hidden, removed, embedded, category_id, published_at ON catalog_item
FOR EACH STATEMENT EXECUTE FUNCTION catalog_changed();

CREATE TRIGGER categories_changed AFTER UPDATE ON catalog_category
FOR EACH STATEMENT EXECUTE FUNCTION catalog_changed();
"""
DROP = "DROP FUNCTION catalog_changed CASCADE; DELETE FROM catalog_catalogversion;"


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]
    operations = [migrations.RunSQL([CREATE], [DROP])]
