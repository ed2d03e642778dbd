"""Print the tasks that distill finds in each session, beside those that it should.

python -m bench.tasks FILE.jsonl
"""

import json
from pathlib import Path

from app.context.project_state import ProjectState, SessionTurn
from app.core.watch import Watch
from app.core.words import Role
from app.moves.distill.tasks import task, task_lines
from app.moves.distill.transcript import SessionLines
from bench import models as chosen


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    with chosen.loaded(options) as models:
        for case in map(json.loads, options.file.read_text("utf-8").splitlines()):
            lines = SessionLines(
                [SessionTurn(Role(one["role"]), one["text"]) for one in case["turns"]]
            )
            print("Wanted:", [(one["text"], one["due"]) for one in case["tasks"]])
            for line in task_lines(lines, models, Watch()):
                found = task(line, lines, ProjectState(), models, Watch())
                print(f"    {found.text} {found.change.due or ''} | {line.text}")


if __name__ == "__main__":
    main()
