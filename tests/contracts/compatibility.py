"""Whether readers and writers of a pinned JSON Schema still work with a newer one.

Old and new run side by side, so a field may only be added, as optional; an enumeration may only grow; a pattern
may only be dropped.
"""

_PROSE = {"title", "description", "examples", "$defs"}


def resolved(schema, root):
    target = root["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {key: value for key, value in {**target, **schema}.items() if key not in {*_PROSE, "$ref"}}


def breaks(old, new):  # noqa: C901  # one branch for each keyword
    def compare(before, after, path):
        before, after = resolved(before, old), resolved(after, new)
        for key in sorted(before.keys() | after.keys()):
            yield from compare_keyword(key, before.get(key), after.get(key), path)

    def compare_keyword(key, before, after, path):
        if key == "properties":
            for name, field in (before or {}).items():
                kept = (after or {}).get(name)
                yield from [f"{path}.{name} is gone"] if kept is None else compare(field, kept, f"{path}.{name}")
        elif key == "enum" and before and after:
            yield from (f"{path} has lost {word!r}" for word in before if word not in after)
        elif key in ("items", "additionalProperties") and isinstance(before, dict) and isinstance(after, dict):
            yield from compare(before, after, f"{path}[]")
        elif key in ("anyOf", "prefixItems") and len(before or ()) == len(after or ()):
            for pair in zip(before, after, strict=True):
                yield from compare(*pair, path)
        elif key == "required":
            yield from (f"{path}.{name} has changed in being required" for name in set(before or ()) ^ set(after or ()))
        elif key == "pattern" and after is None:
            return
        # A default that is an object grows with its fields, which are compared one by one.
        elif before != after and not (key == "default" and isinstance(before, dict)):
            yield f"{path} has changed its {key}"

    return list(compare(old, new, "$"))
