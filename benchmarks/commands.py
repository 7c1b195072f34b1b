"""Time the commands that work on a trained store, start-up included.

    uv run --group peers python benchmarks/commands.py CORPUS [--postgres URL] [--keep FOLDER]

Run it on a small corpus and a large one, with and without --postgres. The slowest come first.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from service import import_corpus, jmars, parser, trained_store

QUICK = (
    "migrate",
    "models list",
    "models activate 1",
    "models unpin",
    "jobs list",
    "keys create timed",
    "keys list",
    "keys revoke 1",
)


def main() -> None:
    options = parser(__doc__).parse_args()
    with trained_store(options) as environment, TemporaryDirectory() as scratch:
        costs = {command: jmars(environment, *command.split()) for command in QUICK}
        costs["import, all unchanged"] = import_corpus(environment, options.corpus)
        for form in ("parquet", "jsonl", "csv"):
            arguments = "export", Path(scratch, form), "--format", form
            costs[f"export --format {form}"] = jmars(environment, *arguments)
        if not options.postgres:
            costs["backup"] = jmars(environment, "backup", Path(scratch, "backup"))
    for name, (seconds, gigabytes) in sorted(costs.items(), key=lambda each: -each[1].seconds):
        print(f"{f'jmars {name}':<32}{seconds:6.2f} s {gigabytes:5.2f} GB")


if __name__ == "__main__":
    main()
