"""Run every timing, each beside its peer, and print the ratios and whether they meet the targets.

    uv run --group peers python benchmarks/everything.py CORPUS... [--postgres URL] [--long]

Sweeps are timed on the first corpus, Cornac's HFT on the smallest, and serving on the largest.
Leave the machine idle meanwhile.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl


def run(name: str, *arguments: object) -> None:
    """Run another of these scripts, in a process of its own."""
    print(f"\n== {name} {' '.join(map(str, arguments))}", flush=True)
    script = Path(__file__).with_name(f"{name}.py")
    subprocess.run([sys.executable, script, *map(str, arguments)], check=True)


def reviews_in(corpus: Path) -> int:
    return int(pl.scan_parquet(corpus / "train.parquet").select(pl.len()).collect().item())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--postgres", metavar="URL", help="time a scratch database here too")
    parser.add_argument("--long", action="store_true", help="add growth, 500 rounds and the soak")
    options = parser.parse_args()
    first = options.corpora[0]
    smallest, largest = (pick(options.corpora, key=reviews_in) for pick in (min, max))
    stores = [[], *[["--postgres", options.postgres]] * bool(options.postgres)]
    with TemporaryDirectory() as kept:
        run("kernels", smallest)
        run("sweep", first)
        run("training", *options.corpora, "--hft", smallest, "--keep", kept)
        run("serving", largest, "--keep", Path(kept, largest.name))
        for corpus in dict.fromkeys([smallest, largest]):
            for store in stores:
                run("routes", corpus, "--keep", Path(kept, corpus.name), *store)
                run("commands", corpus, "--keep", Path(kept, corpus.name), *store)
        run("freshness", smallest, "--keep", Path(kept, smallest.name), *stores[-1])
        run("importing", largest, "--rows", 0)
        if options.long:
            run("growth", largest)
            run("growth", first, "--paper")
            run("soak", smallest, "--keep", Path(kept, smallest.name), *stores[-1])


if __name__ == "__main__":
    main()
