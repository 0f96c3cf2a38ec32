"""One game in the terminal."""

from rich.console import Console
from rich.text import Text

from balance.base.words import counted
from balance.model.replay import Story

STEPS_AT_EACH_END = 15
MOST_STEPS_IN_FULL = 60


def print_story(console: Console, heading: str, story: Story, *, in_full: bool) -> None:
    texts = story.log["text"]
    width = len(f"{len(texts):,}")

    def print_steps(steps: range) -> None:
        lines = (f"{story.step.capitalize()} {at + 1:>{width},}  {texts[at]}" for at in steps)
        # Laying out a million lines would take minutes, so they go straight to the file.
        console.file.writelines(f"{line}\n" for line in lines)

    console.print(Text(heading, "bold"), end="\n\n")
    console.print(Text("\n".join(story.opening)), end="\n\n")
    steps = range(len(texts))
    if in_full or len(steps) <= MOST_STEPS_IN_FULL:
        print_steps(steps)
    else:
        print_steps(steps[:STEPS_AT_EACH_END])
        skipped = counted(len(steps) - 2 * STEPS_AT_EACH_END, f"more {story.step}")
        console.print(Text(f"  … {skipped}; --all shows them …", "dim"))
        print_steps(steps[-STEPS_AT_EACH_END:])
    console.print()
    for number, sentence in enumerate(story.ending):
        console.print(Text(sentence, "" if number else "bold"))
