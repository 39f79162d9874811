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
    """Collects the words in a page that language.js translates."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.found: list[str] = []
        self.feed(markup)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += [
            value for name, value in attrs if value and name in ("alt", "aria-label", "placeholder")
        ]

    def handle_data(self, data: str) -> None:
        # Text with no lower case is a button's engraved name, which is not translated.
        if re.search("[a-z]", data) and self.lasttag != "script":
            self.found.append(data.strip())


def template() -> Catalog:
    """Returns a catalogue of every English message in the code, the pages and the staff card."""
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
    """Returns a language's catalogue, which is empty if the language is new."""
    path = PACKAGE / f"locale/{language}.po"
    if not path.exists():
        return Catalog(language, fuzzy=False)
    return pofile.read_po(BytesIO(path.read_bytes()), language)


def forms(words: str | Sequence[str] | None) -> Sequence[str]:
    """Returns a message's singular and plural forms, or its only one."""
    if isinstance(words, str | None):
        return [words or ""]
    return words


def compiled(catalogue: Catalog) -> bytes:
    file = BytesIO()
    mofile.write_mo(file, catalogue)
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
