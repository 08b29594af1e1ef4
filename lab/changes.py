"""Seeded changes to a Terraform configuration, made with no knowledge of what eksgate looks for.

The configuration must be as `terraform fmt` leaves it, because indentation is what shows where a block ends.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

BLOCK = re.compile(r'^(resource|module) ((?:"[^"]+" )+)\{\n.*?^\}\n', re.M | re.S)
# An argument, an entry of a map or a nested block: its first line, and the deeper lines and closing bracket that follow.
MEMBER = re.compile(r"^( +)[\w\"][^\n]*\n(?:(?:\1 [^\n]*\n|\n)+\1[]})][^\n]*\n)?", re.M)
ALTERNATIVES = [
    ("true", "false"), ('"CONFIG_MAP"', '"API_AND_CONFIG_MAP"', '"API"'), ('"Allow"', '"Deny"'), ('"SPOT"', '"ON_DEMAND"'),
    ("EKSViewPolicy", "EKSEditPolicy", "EKSAdminPolicy", "EKSClusterAdminPolicy"), ('"view"', '"edit"', '"admin"'),
    ('"AL2_x86_64"', '"AL2023_x86_64_STANDARD"', '"BOTTLEROCKET_x86_64"'), ('"EC2_LINUX"', '"STANDARD"'), ('"/"', '"/teams/"'),
    ('"StringEquals"', '"StringLike"', '"StringNotEquals"'), ('"tcp"', '"udp"'), ('"Group"', '"User"'),
]
NAMES = r"(?:\w+_)?(?:name|namespace|account|role|group|username)|\w*(?:groups|namespaces|accounts)"


@dataclass
class Change:
    what: str
    text: str
    plan_args: list[str] = field(default_factory=list)


def address_of(block: re.Match[str]) -> str:
    return ("module." if block[1] == "module" else "") + ".".join(block[2].replace('"', "").split())


def mention(address: str) -> str:
    return rf"(?<![\w.]){re.escape(address)}(?![\w-])"


def splice(text: str, span: tuple[int, int], new: str) -> Change:
    start, end = span
    line = text.count("\n", 0, start) + 1
    return Change(f"line {line}: {text[start:end].strip().partition(chr(10))[0]} -> {new or 'nothing'}", text[:start] + new + text[end:])


def without(text: str, address: str) -> str:
    """Removes a block, its place in each depends_on, and the blocks that cannot stand without it."""
    text = BLOCK.sub(lambda block: "" if address_of(block) == address else block[0], text)
    text = re.sub(r"depends_on = \[.*", lambda line: re.sub(mention(address) + "(, )?", "", line[0]), text)
    for block in BLOCK.finditer(text):
        if re.search(mention(address), block[0]):
            text = without(text, address_of(block))
    return text


def deletions(text: str, _: list[str]) -> Iterator[Change]:
    for block in BLOCK.finditer(text):
        yield Change(address_of(block), without(text, address_of(block)))
    for line in re.finditer(r"^ +[\w\"]", text, re.M):
        if member := MEMBER.match(text, line.start()):
            yield splice(text, member.span(), "")
    for element in re.finditer(r', "[^"\n]+"(?=[],])', text):
        yield splice(text, element.span(), "")


def renames(text: str, _: list[str]) -> Iterator[Change]:
    """A name changes in one place, and then in every place that spells it."""
    for found in re.finditer(rf'\b(?:{NAMES}) += \[?"([^"\n]+)"', text):
        yield splice(text, found.span(1), f"{found[1]}-new")
        if text.count(whole := f'"{found[1]}"') > 1:
            yield Change(f"every {whole}", re.sub(rf"(?<==) (\[?){re.escape(whole)}", rf' \1"{found[1]}-new"', text))


def rekeys(text: str, _: list[str]) -> Iterator[Change]:
    """An address changes with no moved block: the label of a block, or a key of a map."""
    for block in BLOCK.finditer(text):
        address, end = address_of(block), block.end(2) - len('" ')
        yield Change(address, re.sub(mention(address), f"{address}_new", f"{text[:end]}_new{text[end:]}"))
    for key in re.finditer(r'^ {4,}([a-z-]+)(?= += (?:\{$|"))', text, re.M):
        change = splice(text, key.span(1), f"{key[1]}-new")
        yield Change(change.what, change.text.replace(f'["{key[1]}"].', f'["{key[1]}-new"].'))


def replacements(text: str, state: list[str]) -> Iterator[Change]:
    for address in state:
        if not re.search(r"(^|\.)data\.", address):
            yield Change(address, text, [f"-replace={address}"])


def toggles(text: str, _: list[str]) -> Iterator[Change]:
    for choices in ALTERNATIVES:
        for found in re.finditer("|".join(choices), text):
            yield from (splice(text, found.span(), other) for other in choices if other != found[0])


def versions(text: str, _: list[str]) -> Iterator[Change]:
    for found in re.finditer(r'version += "v?\d+\.(\d+)', text):
        yield from (splice(text, found.span(1), str(int(found[1]) + step)) for step in (-2, -1, 1, 2))


def sizes(text: str, _: list[str]) -> Iterator[Change]:
    for found in re.finditer(r"(?<== )\d+$|(?<=\d/)\d+", text, re.M):
        n = int(found[0])
        yield from (splice(text, found.span(), str(other)) for other in sorted({0, n // 2, n + 1, n * 2} - {n}))


KINDS: dict[str, Callable[[str, list[str]], Iterator[Change]]] = {
    "delete": deletions, "rename": renames, "re-key": rekeys, "replace": replacements, "toggle": toggles, "version": versions, "size": sizes,
}


def shuffled(text: str, state: list[str], seed: str) -> Iterator[Change]:
    """Every change once. The kind is drawn first, so that a kind with few changes comes up as often as the others."""
    random = Random(seed)
    left = {kind: changes for kind, make in KINDS.items() if (changes := list(make(text, state)))}
    while left:
        kind = random.choice(list(left))
        change = left[kind].pop(random.randrange(len(left[kind])))
        if not left[kind]:
            del left[kind]
        yield Change(f"{kind} {change.what}", change.text, change.plan_args)
