"""Brings each language's catalogue up to date with the source, compiles it, and writes its staff card."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

from shutbox.core.language import NAMES

ROOT = Path(__file__).parents[2]
PACKAGE, CARD = ROOT / "controller/shutbox", ROOT / "docs/staff-card.md"
LANGUAGES = [language for language in NAMES if language != "en"]
# A heading, a paragraph, or a cell of a table.
PASSAGE = re.compile(r"(?:(?<=^# )|(?<=\| )|^(?=[^#|\n]))[^|\n]*[^|\s]", re.MULTILINE)


class PageWords(HTMLParser):
    """What language.js translates."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.found: list[str] = []
        self.feed(markup)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += [
            value for name, value in attrs if value and name in ("alt", "aria-label", "placeholder")
        ]

    def handle_data(self, data: str) -> None:
        if (
            re.search("[a-z]", data) and self.lasttag != "script"
        ):  # the buttons' names are in capitals, and are engraved
            self.found.append(data.strip())


def template() -> Catalog:
    catalogue = Catalog()
    methods = [("**.py", "python"), ("**.js", "javascript")]
    options = {"**.js": {"parse_template_string": True}}
    for path, _, message, _, context in extract.extract_from_dir(PACKAGE, methods, options):
        catalogue.add(message, locations=[(path, None)], context=context)  # type: ignore[list-item]
    for path, passage in _passages():
        catalogue.add(passage, locations=[(path, None)])  # type: ignore[list-item]
    for entry in catalogue:
        entry.flags.clear()  # Babel takes "5% of" for a format
    return catalogue


def _passages() -> Iterator[tuple[str, str]]:
    for page in sorted(PACKAGE.glob("web/static/*.html")):
        yield from ((page.name, words) for words in PageWords(page.read_text()).found)
    yield from ((CARD.name, passage) for passage in PASSAGE.findall(CARD.read_text()))


def read(language: str) -> Catalog:
    path = PACKAGE / f"locale/{language}.po"
    return (
        pofile.read_po(BytesIO(path.read_bytes()), language)
        if path.exists()
        else Catalog(language, fuzzy=False)
    )


def forms(words: str | Sequence[str] | None) -> Sequence[str]:
    return [words or ""] if isinstance(words, str | None) else words


def compiled(catalogue: Catalog) -> bytes:
    mofile.write_mo(file := BytesIO(), catalogue)
    return file.getvalue()


def staff_card(catalogue: Catalog) -> str:
    def translated(found: re.Match[str]) -> str:
        message = catalogue.get(found[0])
        return str(message and message.string) or found[0]

    return PASSAGE.sub(translated, CARD.read_text())


def main() -> None:
    for language in LANGUAGES:
        catalogue = read(language)
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        with (PACKAGE / f"locale/{language}.po").open("wb") as file:
            pofile.write_po(
                file, catalogue, width=0, include_lineno=False, ignore_obsolete=True, sort_by_file=True
            )
        catalogue = read(language)
        (PACKAGE / f"locale/{language}.mo").write_bytes(compiled(catalogue))
        CARD.with_suffix(f".{language}.md").write_text(staff_card(catalogue))
        missing = sum(not all(forms(message.string)) for message in catalogue)
        print(f"{language}: {missing} of {len(catalogue)} are still to be translated")


if __name__ == "__main__":
    main()
