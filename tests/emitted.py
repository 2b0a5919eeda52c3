"""The keys that reports really hold, with the kind of value under each.

`samples/emitted.json` has them for every case that is pinned. A report may gain keys, but none may
go or change its kind. `PIN=1 pytest -p no:xdist -k pinned` adds new cases and keys, and drops none.
"""

import json
import os
from pathlib import Path

SNAPSHOT = Path(__file__).parent / "samples/emitted.json"
KINDS = {bool: "flag", int: "number", float: "number", str: "text", list: "list", dict: "object"}


def emitted(document):
    found = {key: KINDS[type(value)] for key, value in document.items()}
    for part in ("summary", "rows", "environment", "samples", "advice"):
        records = document.get(part, [])
        for record in [records] if isinstance(records, dict) else records:
            for key, value in record.items():
                name = f"{part}.{key}"
                found[name] = KINDS.get(type(value)) or found.get(name, "null")
    # These describe the machine that the tests run on, and may be null on another.
    return found | {key: "null" for key in found if key.startswith("environment.")}


def check_pinned(case, document):
    found, snapshot = emitted(document), json.loads(SNAPSHOT.read_text())
    pinned = dict(word.split(":") for word in snapshot.get(case, "").split())
    if os.environ.get("PIN"):
        snapshot[case] = " ".join(f"{key}:{kind}" for key, kind in (found | pinned).items())
        SNAPSHOT.write_text(json.dumps(snapshot, indent=0, sort_keys=True) + "\n")
        return
    lost = {
        key: kind
        for key, kind in pinned.items()
        if key not in found or kind not in ("null", found[key])
    }
    assert not lost, f"{case} no longer emits {lost}"
    assert not found.keys() - pinned.keys(), "new keys are promises too: pin them with PIN=1"
