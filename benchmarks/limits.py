"""Time and peak memory on extreme inputs: python benchmarks/limits.py PIPELINE"""

import resource
import sys
import time

from runs import print_header, print_row

from spacy_vn_ta.loading import load_pipeline

INPUTS = {
    "100,000 characters without punctuation": ["Lê Khoát và " * 8_333],
    "1,000,000 characters without punctuation": ["Lê Khoát và " * 83_333],
    "A token of 100,000 characters among 1,000 sentences": [
        "ế" * 100_000,
        *["Ông An ở Huế."] * 1000,
    ],
    "A Doc of 500,000 tokens among 1,000 sentences": ["a " * 500_000, *["Ông An ở Huế."] * 1000],
}


def main(pipeline: str) -> None:
    nlp = load_pipeline(pipeline)
    nlp("Ông An ở Huế.")
    print_header("Input", "CPU seconds", "Peak MB so far")
    for name, texts in INPUTS.items():
        start = time.process_time()
        for doc in nlp.pipe(texts):
            _ = doc.ents
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print_row(name, f"{time.process_time() - start:.2f}", f"{peak:,.0f}")


if __name__ == "__main__":
    main(sys.argv[1])
