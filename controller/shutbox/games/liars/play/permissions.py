"""What anyone may do on a locked box. Every other command needs the code, and so does any new one.

The box holds no chips for this game, so it cannot tell a friendly match from one that is for stakes.
"""

from shutbox.core.commands import Command
from shutbox.games.liars.play import commands
from shutbox.games.liars.play.state import State

ALWAYS_OPEN = (
    commands.BeginMatch,
    commands.BeginRound,
    commands.GiveAnswer,
    commands.SetPlayers,
    commands.SeatPlayers,
)


def is_open(state: State, command: Command) -> bool:
    """Returns whether anyone may give this command on a locked box."""
    if isinstance(command, commands.TakeBack):  # Anyone may take back a bid that is only half entered.
        return len(state.prompts) < 2 or state.prompts[-1].asks == "face" or state.prompts[-2].asks == "who"
    return isinstance(command, ALWAYS_OPEN)
