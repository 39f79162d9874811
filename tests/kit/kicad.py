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
    return {first(each, "fp_text")[2]: each for each in every(parse(path), "footprint")}


def board_nets(path):
    """The net of each part's pin."""
    return {
        (reference, int(pad[1])): first(pad, "net")[2]
        for reference, footprint in footprints(path).items()
        for pad in every(footprint, "pad")
        if every(pad, "net")
    }


def outline(path):
    """The least and greatest x of the board's edge."""
    edges = [line for line in every(parse(path), "gr_line") if first(line, "layer")[1] == "Edge.Cuts"]
    xs = [xy(first(line, "start"))[0] for line in edges]
    return min(xs), max(xs)


def schematic_pins(path):
    """Each part's pin, with its name in KiCad's library, and the net that its wire leads to."""
    sheet = parse(path)
    library = {symbol[1]: symbol for symbol in every(first(sheet, "lib_symbols"), "symbol")}
    names = {xy(first(label, "at")): label[1] for label in every(sheet, "global_label")}
    placed = [(first(each, "lib_id")[1], xy(first(each, "at")), each) for each in every(sheet, "symbol")]
    names |= {
        at: kind.removeprefix("power:") for kind, at, _ in placed if kind in ("power:GND", "power:+3V3")
    }
    wires = dict(map(xy, first(wire, "pts")[1:]) for wire in every(sheet, "wire"))
    found = {}
    for kind, (x, y), symbol in placed:
        for pin in (pin for unit in every(library[kind], "symbol") for pin in every(unit, "pin")):
            right, up = xy(first(pin, "at"))
            end = wires.get((round(x + right, 2), round(y - up, 2)))
            if end and not kind.startswith("power:"):
                key = first(symbol, "property")[2], int(first(pin, "number")[1])
                found[key] = first(pin, "name")[1], names[end]
    return found


def schematic_nets(path):
    return {pin: net for pin, (_, net) in schematic_pins(path).items()}
