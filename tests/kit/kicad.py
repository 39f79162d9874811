"""Reads KiCad's files with none of the code that wrote them."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
HW = ROOT / "hw"
BOARDS = HW / "boards"


def kicad_python(*arguments):
    return subprocess.run(
        ["/usr/bin/python3", *map(str, arguments)], cwd=ROOT, capture_output=True, text=True
    )


def make_kit(folder, *options):
    return kicad_python("-m", "hw.generator", folder, *options)


def parse(path):
    stack = [[]]
    for token in re.findall(r'"(?:[^"\\]|\\.)*"|[()]|[^\s()]+', path.read_text()):
        if token == "(":
            stack.append([])
        elif token == ")":
            done = stack.pop()
            stack[-1].append(done)
        else:
            stack[-1].append(token.strip('"'))
    return stack[0][0]


def every(node, kind):
    return [child for child in node if isinstance(child, list) and child[0] == kind]


def first(node, kind):
    return every(node, kind)[0]


def xy(node):
    return round(float(node[1]), 2), round(float(node[2]), 2)


def footprints(path):
    return {first(each, "property")[2]: each for each in every(parse(path), "footprint")}


def board_nets(path):
    """The net of each part's pin."""
    return {
        (reference, int(pad[1])): first(pad, "net")[2]
        for reference, footprint in footprints(path).items()
        for pad in every(footprint, "pad")
        if every(pad, "net") and not first(pad, "net")[2].startswith("unconnected")
    }


def outline(path):
    """The least and greatest x of the board's edge."""
    edges = [line for line in every(parse(path), "gr_line") if first(line, "layer")[1] == "Edge.Cuts"]
    xs = [xy(first(line, "start"))[0] for line in edges]
    return min(xs), max(xs)
