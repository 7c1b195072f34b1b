"""Time the first use on a machine, and check that the inner loops became vector instructions.

    uv run --group peers python benchmarks/kernels.py CORPUS

Use a small corpus. Kernels are compiled into a throwaway folder.
"""

import argparse
import pickle
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import llvmlite.binding as llvm
from service import embedded, import_corpus, jmars_server, show, train

INNER_LOOPS = ("_sweep", "_improve_rows", "_sum_emphasis", "_infer", "shortlist", "scores_of")
PRODUCT = re.compile(r"= f?mul [a-z ]*(?:<(\d+) x (?:float|i32)>|float)")
LEAST_SHARE = 0.5


def vector_share(cached: Path) -> float:
    """Return the share of a kernel's multiplications that take eight numbers or more at once."""
    _, _, (_, bitcode) = pickle.loads(cached.read_bytes())[0]  # as numba wrote it a moment ago
    lanes = [int(count or 1) for count in PRODUCT.findall(str(llvm.parse_bitcode(bitcode)))]
    return sum(count >= 8 for count in lanes) / len(lanes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    with TemporaryDirectory() as store, TemporaryDirectory() as cache:
        environment = embedded(Path(store)) | {"NUMBA_CACHE_DIR": cache}
        import_corpus(environment, corpus)
        first, second = (train(environment, corpus).seconds for _ in range(2))
        with jmars_server(environment) as server:
            print(f"The first training takes {first:.0f} s, and the second {second:.0f} s.")
            print(f"The first server is ready in {server.seconds_to_ready:.0f} s.")
        for name in INNER_LOOPS:
            share = min(map(vector_share, Path(cache).rglob(f"*.{name}-*.nbc")))
            figure = f"{share:.0%} of its multiplications are of vectors"
            show(name, figure, share >= LEAST_SHARE, f"{LEAST_SHARE:.0%}")


if __name__ == "__main__":
    main()
