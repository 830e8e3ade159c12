"""Each family alone, then all of them mixed. STRANDKV_SEED chooses other commands."""

import os
import unittest

from differential import find_mismatches
from harness.family import all_families

SEED = int(os.environ.get("STRANDKV_SEED", "1"))


class DifferentialTest(unittest.TestCase):
    def assert_agreement(self, names: list[str], count: int) -> None:
        if reports := find_mismatches(names, SEED, count):
            self.fail("\n\n".join([f"differential.py {' '.join(names)} --seed {SEED} --count {count}", *reports]))

    def test_each_family_behaves_as_in_redis(self) -> None:
        for name in all_families():
            with self.subTest(name):
                self.assert_agreement([name], 3000)

    def test_all_families_together_behave_as_in_redis(self) -> None:
        self.assert_agreement(list(all_families()), 10_000)
