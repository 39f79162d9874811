"""The types that every package shares: events, commands, facts, errors and languages."""
