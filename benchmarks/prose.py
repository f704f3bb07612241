"""The connected model's prose beside the quotations that it is written from, on some of the calls.

MEETSCOPE_LLM_URL=… MEETSCOPE_LLM_MODEL=… python -m benchmarks.prose [QUESTIONS]
"""

import random
import re
import sys
import time
from statistics import fmean, median

from benchmarks.corpora import calls_archive, print_table
from benchmarks.search_cases import PLAIN, call_questions
from benchmarks.search_quality import tells
from meetscope import MeetscopeError

if __name__ == "__main__":
    archive, plain = calls_archive(), [q for q in call_questions() if q.kind in PLAIN]
    random.Random(0).shuffle(plain)
    rows, seconds = [], []
    for question in plain[: int(sys.argv[1]) if sys.argv[1:] else 100]:
        answer, began = archive.ask(question.text), time.perf_counter()
        try:
            *_, prose = archive.write_answer(answer)
            seconds.append(time.perf_counter() - began)
        except MeetscopeError as error:
            prose = ""
            print(error, file=sys.stderr)
        print(f"{question.text}\n  {prose}", file=sys.stderr)
        is_told = [tells(question, answer, text) for text in (answer.answer, prose)]
        rows.append([*is_told, bool(prose), bool(re.search(r"\[\d\]", prose))])
    print_table(
        [
            "Questions",
            "Quotations tell it",
            "Prose tells it",
            "Written",
            "With a citation",
            "Median s",
        ],
        [
            [
                len(rows),
                *(f"{fmean(own):.2f}" for own in zip(*rows, strict=True)),
                f"{median(seconds):.1f}",
            ]
        ],
    )
