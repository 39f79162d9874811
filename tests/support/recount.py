"""Counts the league again from the stored rows, in plain Python. It shares no code with the box."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing


class Recount:
    def __init__(self, database):
        with closing(sqlite3.connect(database)) as connection:
            self._names = dict(connection.execute("SELECT id, name FROM players"))
            facts = connection.execute("SELECT id, game, kind, details FROM facts ORDER BY id").fetchall()
        self.matches, self._merged, self._roster, self._season, self._latest = {}, {}, set(), None, {}
        for id, game, kind, details in facts:
            (self._in_league if game == "league" else self._in_game)(id, game, kind, json.loads(details))

    def _in_game(self, id, game, kind, fact):
        if kind == "match":
            rules, season = fact["rules"] | {"ante": 0}, self._season
            counts = (
                season and rules == season["rules"] | {"ante": 0} and self._roster >= set(fact["players"])
            )
            self.matches[id] = self._latest[game] = fact | {"game": game, "turns": [], "winners": None}
            self.matches[id]["season"] = counts and len(fact["players"]) > 1 and season["season"]
        elif kind == "turn":
            self._latest[game]["turns"].append(fact)
        elif kind == "result":
            self._latest[game]["winners"] = fact["winners"]
        elif kind == "correction" and fact["reopens_turn"]:
            self._latest[game]["turns"].pop()
            self._latest[game]["winners"] = None

    def _in_league(self, id, game, kind, fact):
        if kind == "void":
            self.matches[fact["match"]]["void"] = True
        elif kind == "player renamed":
            self._merged[fact["name"]] = fact["to"]
            self._roster.discard(fact["name"])
        elif kind.startswith("season"):
            self._season = fact if kind == "season" else None
        elif kind.startswith("player"):
            self._roster = self._roster.union(fact.get("names", ())) - {fact.get("name")}

    def name(self, id):
        return self.name(self._merged[id]) if id in self._merged else self._names[id]

    @property
    def roster(self):
        return {self.name(id) for id in self._roster}

    def _counted(self):
        return [match for match in self.matches.values() if match["game"] == "shut" and "void" not in match]

    def table(self, season):
        """Returns played, won, turns, shut boxes and the mean, by name. A season of None means all time."""
        played, won, scores = Counter(), Counter(), defaultdict(list)
        for match in self._counted():
            if season is None or (match["season"] == season and match["winners"] is not None):
                played.update({self.name(id) for id in match["players"] if match["winners"] is not None})
                won.update({self.name(id) for id in match["winners"] or ()})
                for turn in match["turns"]:
                    scores[self.name(turn["player"])].append(
                        turn["score"] if season else sum(turn["standing"])
                    )
        return {
            name: (played[name], won[name], len(made), made.count(0), sum(made) / len(made) if made else None)
            for name in {*played, *scores}
            for made in [scores[name]]
        }

    def history(self):
        """Returns each match's players, the players of its turns, and its winners."""
        return [
            (
                [self.name(id) for id in match["players"]],
                [self.name(turn["player"]) for turn in match["turns"]],
                [] if "void" in match else [self.name(id) for id in match["winners"] or ()],
            )
            for match in self.matches.values()
        ]

    def scores(self):
        """Returns every score that competes on a leaderboard, the best first."""
        return sorted(turn["score"] for match in self._counted() for turn in match["turns"])
