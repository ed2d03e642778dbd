"""Print what distill finds in each session, beside the tasks that it should.

python -m bench.tasks FILE.jsonl
"""

import json
from pathlib import Path

from app.context.project_state import ProjectState, SessionTurn
from app.core.watch import Watch
from app.core.words import Role
from app.moves.distill import distill
from bench import models as chosen


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    with chosen.loaded(options) as models:
        for case in map(json.loads, options.file.read_text("utf-8").splitlines()):
            turns = [SessionTurn(Role(one["role"]), one["text"]) for one in case["turns"]]
            print("Wanted:", [(one["text"], one["due"]) for one in case["tasks"]])
            for one in distill(ProjectState(), turns, models, Watch()):
                print(f"    {one.kind}: {one.text} {one.change.due or '' if one.change else ''}")


if __name__ == "__main__":
    main()
