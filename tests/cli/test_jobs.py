"""Loading gives the same result with any number of threads, and on either instruction set."""

import gzip
import os

from generate import as_script, profile
from support import Case, output, report, save

TEXT = "".join(as_script(profile(seed, 1500)) + f"stray line number {seed}\n\n" for seed in range(8))


class Jobs(Case):
    def test_results_and_line_numbers_are_identical(self):
        path = save(TEXT)
        for view in ("info", "folded", "samples"):
            expected = output(path, "-r", view, "-j", 1, env={**os.environ, "TPROF_PORTABLE": "1"})
            for jobs in (1, 2, 7):
                self.assertEqual(output(path, "-r", view, "-j", jobs), expected)
        line = TEXT[: TEXT.index("stray line number 3")].count("\n") + 1
        self.assertIn(f"capture.txt:{line}: skipped", output(path, "-r", "info", "-j", 4).decode())

    def test_a_compressed_pipe(self):
        self.assertEqual(output("-r", "folded", "-j", 3, stdin=gzip.compress(TEXT.encode(), 1)), output(save(TEXT), "-r", "folded"))

    def test_the_memory_cap_stops_at_the_same_sample(self):
        found = [report("overhead", save(TEXT), "--max-memory", "1M", "-j", jobs) for jobs in (1, 4)]
        self.assertEqual(found[0], found[1])
        self.assertTrue(found[0]["partial"] and 0 < found[0]["samples"] < 12000)
