"""TeX's conditions, as far as the source alone settles them: constants and the author's own switches."""

import re

# `\\iff` is a sign, and a test that takes its branches in braces has no `\\fi`.
_TOKEN = re.compile(
    r"\\(?:newif|(?P<alias>let))\s*\\if(?P<declared>[A-Za-z]+)(?(alias)\s*=?\s*\\if(?P<value>true|false)\b)"
    r"|\\if(?!f\b)(?P<test>0|[A-Za-z]*+(?!\{))|\\(?P<word>[A-Za-z]+)|\\."
)


def without_false_branches(source: str) -> str:
    """Drop the branches that are not typeset. Both branches of an unknown condition are kept."""
    switches = {"true": True, "false": False, "0": False}
    branches: list[bool | None] = []
    pieces, end = [], 0
    for token in _TOKEN.finditer(source):
        word, is_shown = token["word"] or "", False not in branches
        setting = re.fullmatch(r"(.+)(true|false)", word)
        kept = ""
        if token["declared"]:
            switches[token["declared"]] = token["value"] == "true"
        elif token["test"] is not None:
            branches.append(switches.get(token["test"]))
            kept = token[0] if branches[-1] is None else ""
        elif word == "else" and branches:
            branches[-1] = None if branches[-1] is None else not branches[-1]
        elif word == "fi" and branches:
            branches.pop()
        elif setting and setting[1] in switches:
            switches[setting[1]] = setting[2] == "true" if is_shown else switches[setting[1]]
        else:
            continue
        pieces.append(source[end : token.start()] + kept if is_shown else "")
        end = token.end()
    # A condition that is never closed is part of a macro, which may never be used.
    return source if False in branches else "".join([*pieces, source[end:]])
