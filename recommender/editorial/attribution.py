"""Which page an item was opened from."""

from catalog.models import Event

# A caller's clock may run a little behind ours, or give whole seconds.
_CLOCK_SLACK = "interval '1 minute'"
_HELD_IT = "user_id = event.user_id AND event.item_id = ANY(items)"

# Rows of (page_id, item_id), each pair once. A watch goes to the page that it quotes, or else to
# the reader's latest page that held the item.
OPENS = f"""
    SELECT DISTINCT page_id, item_id FROM (
        SELECT item_id, coalesce(
            (SELECT id FROM recommender_servedpage
             WHERE visit = split_part(event.page, '.', 1) AND visit || '.' || number = event.page
             AND {_HELD_IT}),
            (SELECT id FROM recommender_servedpage
             WHERE {_HELD_IT} AND served_at <= event.timestamp + {_CLOCK_SLACK}
             ORDER BY served_at <= event.timestamp DESC, id DESC LIMIT 1)) AS page_id
        FROM catalog_event event
        WHERE type = {Event.Type.WATCH.value}
        AND timestamp >= (SELECT min(served_at) FROM recommender_servedpage) - {_CLOCK_SLACK}
        OFFSET 0
    ) attributed WHERE page_id IS NOT NULL"""
