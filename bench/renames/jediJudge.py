"""Picks bindings with jedi and renames them. Reads a request from standard input, and writes the trials as JSON."""

import json
import random
import sys
from pathlib import Path

import jedi


def kind_of(name):
    """None for an import, a member and a method's receiver."""
    parent = name.parent()
    line = name.get_line_code()
    is_imported = name.module_path is None or name.goto()[:1] != [name] or line.lstrip().startswith(("import ", "from "))
    if is_imported or line[: name.column].endswith(".") or name.name in ("self", "cls") or name.name.startswith("__"):
        return None
    # Jedi gives the parameter `__x` the name `x`.
    if not line.startswith(name.name, name.column):
        return None
    if name.type == "param":
        return "parameter"
    return {"module": "topLevel", "function": "local"}.get(parent.type)


def offset_of(text, name):
    """In UTF-16 units."""
    lines = text.split("\n")
    before = "\n".join([*lines[: name.line - 1], lines[name.line - 1][: name.column]])
    return len(before.encode("utf-16-le")) // 2


def spot(name):
    """Names from two of jedi's scripts are never equal, so they are compared by place."""
    return name.module_path, name.line, name.column


def further_places(name, places, scripts):
    """What jedi's rename leaves out, though jedi itself says that it is the same variable: it stops where a parameter is
    assigned to, and looks for keyword arguments in the parameter's own file only."""
    found = list(places)
    for script in scripts:
        for other in script.namesakes.get(name.name, []):
            is_beside = other.module_path == name.module_path and other.is_definition() and other.parent() == name.parent()
            if is_beside and name.type == "param" and kind_of(other):
                found += script.get_references(other.line, other.column)
            elif spot(name) in map(spot, other.goto()):
                found.append(other)
    own_files = {script.path for script in scripts}
    return {spot(place): place for place in found if place.module_path in own_files}.values()


def renamed_texts(places, new_name, request):
    texts = {}
    for place in sorted(places, key=lambda each: (each.line, each.column), reverse=True):
        path = place.module_path.relative_to(request["root"]).as_posix()
        lines = texts.setdefault(path, request["files"][path].split("\n"))
        line = lines[place.line - 1]
        if line.startswith(place.name, place.column):
            lines[place.line - 1] = line[: place.column] + new_name + line[place.column + len(place.name) :]
    return {path: "\n".join(lines) for path, lines in texts.items()}


def trial_of(script, path, text, name, scripts, request, chance):
    kind = kind_of(name)
    places = script.get_references(name.line, name.column) if kind else []
    own = [place for place in places if place.module_path == name.module_path]
    definitions = [place for place in own if place.is_definition()]
    # A name with no other place has nothing to offer, and each variable counts once however often it is assigned.
    if len(places) < 2 or definitions[:1] != [name]:
        return None
    root = Path(request["root"])
    new_name = request["upperName"] if name.name[0].isupper() else request["lowerName"]
    changed = script.rename(name.line, name.column, new_name=new_name).get_changed_files()
    if not all(file.is_relative_to(root) for file in changed):
        return None
    uses = [place for place in own if not place.is_definition()]
    site = chance.choice(uses) if uses and chance.random() < request["shareAtUse"] else name
    start = offset_of(text, site)
    return {
        "kind": kind,
        "name": name.name,
        "isAtUse": site is not name,
        "path": path,
        "start": start,
        "end": start + len(name.name),
        "typed": new_name,
        "renamed": {
            file.relative_to(root).as_posix(): change.get_new_code().replace("\r\n", "\n") for file, change in changed.items()
        },
        "rechecked": renamed_texts(further_places(name, places, scripts), new_name, request),
    }


def main():
    request = json.load(sys.stdin)
    chance = random.Random(request["seed"])
    project = jedi.Project(request["root"])
    names = []
    scripts = []
    for path, text in request["files"].items():
        script = jedi.Script(text, path=Path(request["root"], path), project=project)
        script.namesakes = {}
        for name in script.get_names(all_scopes=True, references=True):
            script.namesakes.setdefault(name.name, []).append(name)
        scripts.append(script)
        names += [(script, path, text, name) for name in script.get_names(all_scopes=True)]
    chance.shuffle(names)
    trials = []
    while names and len(trials) < request["count"]:
        trial = trial_of(*names.pop(), scripts, request, chance)
        trials += [trial] if trial else []
    json.dump(trials, sys.stdout)


main()
