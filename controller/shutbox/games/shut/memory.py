"""What Shut the Box keeps through a power cut, and how that ranks against the settings file."""

from dataclasses import dataclass, field, replace

from shutbox.games.shut.replay import Moment
from shutbox.games.shut.table import Table


@dataclass(frozen=True)
class Memory:
    table: Table
    settings: Table  # the empty table that the settings file gave when this was saved
    by_button: dict[int, bool] = field(default_factory=dict)
    moments: tuple[Moment, ...] = field(default=(), compare=False)  # a flip alone is not worth a write

    def under(self, settings: Table) -> "Memory":
        """Choices made on the box outrank the file until it is edited. A match in play finishes first."""
        fresh = replace(settings, purse=self.table.chips, day=self.table.day)
        if settings.rules.tiles != self.table.rules.tiles:
            return Memory(fresh, settings)
        if settings == self.settings or self.table.in_play:
            return self
        best = self.table.best if settings.rules == self.table.rules else None
        return replace(self, table=replace(fresh, best=best), settings=settings)
