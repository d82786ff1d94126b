"""The Vietnamese paper's Table 2: F1 on VLSP 2016 test, on gold words.

Run by `spacy project run table2`, which first trains the paper's best model.
"""

import argparse
from pathlib import Path

from runs import print_header, print_row, train
from scoring import score_on_gold_tokens

PUBLISHED = {
    ("BLSTM-CRF", "none"): 84.87,
    ("BLSTM-CRF", "Kyubyong"): 86.69,
    ("BLSTM-CRF", "Grave"): 85.80,
    ("BLSTM-CNN-CRF", "none"): 84.31,
    ("BLSTM-CNN-CRF", "Kyubyong"): 86.87,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kyubyong")
    parser.add_argument("grave", nargs="?", default="none")
    parser.add_argument("--gpu-id", default="-1")
    options = parser.parse_args()
    vectors = {"none": "null", "Kyubyong": options.kyubyong, "Grave": options.grave}

    print_header("Model", "Vectors", "Paper", "Ours")
    for (model, source), published in PUBLISHED.items():
        if vectors[source] == "none":
            print_row(model, source, f"{published:.2f}", "not run")
            continue
        if (model, source) == ("BLSTM-CNN-CRF", "Kyubyong"):
            pipeline = Path("training/vi_paper/model-best")
        else:
            overrides = ["--paths.vectors", vectors[source], "--gpu-id", options.gpu_id]
            if model == "BLSTM-CRF":
                overrides.append("--components.crf_ner.model.char_filters=0")
            pipeline = train(f"{model}_{source}", "configs/vi_paper.cfg", "vlsp2016", *overrides)
        ours = score_on_gold_tokens(pipeline, "vlsp2016")
        print_row(model, source, f"{published:.2f}", f"{ours:.2f}")


if __name__ == "__main__":
    main()
