"""Small manuscripts, for the moves that read a whole one."""

from app.context.book import Book, Scene
from app.context.project_state import Heading
from app.core.words import ProseKind

FERRY = (
    """Mara Quill came home on the last ferry. She had green eyes and her father's long stride.
The house on the point was hers now. Old Tobias drowned that same night. The village buried him
on the Sunday, and Mara wore a red coat to the church. The mill had three chimneys.

Dr. Farrow read the lesson. He was a tall man with a white beard. Afterwards Farrow gave Mara a
brass key, and would not say what it opened.""",
    """The week went slowly in Saltby. Tom Reed brought the post, and his brown eyes missed nothing.
Tom was Mara's cousin. He had never left Saltby.

“The key opens the loft,” said Tom. “Your father kept the letters there.”

Mara put on a blue coat and went out. She burned the letters on the beach, because they named her
mother's lover.""",
    """At the quay Tobias mended his nets and nodded to her. A gull went over. Tears stood in Mara's
blue eyes. Smoke rose from the five chimneys of the mill. She could still smell the burnt letters
on her hands.

Mara threw the key into the sea, and left Saltby by the morning boat.""",
)


def book_of(*texts):
    """Each text is a chapter, whose id is its number."""
    numbers = [str(number) for number in range(1, len(texts) + 1)]
    outline = [Heading(number, f"Chapter {number}", ProseKind.CHAPTER, 0) for number in numbers]
    return Book([*map(Scene, numbers, texts)], outline)


def spaced(text):
    return " ".join(text.split())


def write(mentat, texts=FERRY):
    """The path of a new project with these chapters, and the id of each."""
    project = mentat.project()
    return project, [
        mentat.post(f"{project}/prose", title=f"Chapter {number}", text=text)["id"]
        for number, text in enumerate(texts, 1)
    ]
