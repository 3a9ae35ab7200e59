"""Whether a feed has gone quiet. One subtraction, so that a night with nothing new need not load Great Expectations."""

from datetime import datetime, timedelta

from etl.settings import Source
from etl.store.history import CheckResult, now


def check_freshness(source: Source, newest_data_at: datetime | None) -> CheckResult:
    days = (now() - newest_data_at) / timedelta(days=1) if newest_data_at else None
    if days is None or not source.max_age_days:
        status, detail = "not_applicable", None
    elif days <= source.max_age_days:
        status, detail = "pass", None
    else:
        status = "fail"
        detail = (
            f"the feed has brought nothing new for {days:.0f} days. Check the export that fills it, or raise "
            f"max_age_days ({source.max_age_days:g}) under [sources.{source.name}] in afqi.toml; 0 means never."
        )
    return CheckResult(source.name, "feed_is_fresh", "feed", "warn", status, days, detail)
