"""The one place that knows which kind a source is."""

from etl.settings import Source
from etl.sources.adapter import Adapter
from etl.sources.export import Export
from etl.sources.mimic import Mimic


def adapter_for(source: Source) -> Adapter:
    return Mimic(source) if source.name == "mimic" else Export(source)
