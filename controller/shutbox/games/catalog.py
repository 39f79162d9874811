"""The one place that lists the games. Nothing else imports a game's own package."""

from shutbox.games.liars.registration import LIARS_DICE
from shutbox.games.registration import Registration
from shutbox.games.shut.registration import SHUT_THE_BOX

# The keys are the games' ids. Cups and seasons are played in the first that is a `LeagueGame`.
CATALOG: dict[str, Registration] = {game.snapshot.name: game for game in (SHUT_THE_BOX, LIARS_DICE)}
