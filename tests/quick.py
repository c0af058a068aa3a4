"""What `meson test` runs: the built library and command on the mock driver.

It needs Python's standard library alone, and neither a network nor root.
"""

import json
import os
import tempfile
import unittest
from pathlib import Path

import apitable
from harness import INVALID_OPERATION, Rig, Target

BUILD = Path(os.environ["CLSHIM_TEST_BUILD"])
FEATURES = os.environ["CLSHIM_TEST_FEATURES"].split()
ROUTED = [f.name for f in apitable.load() if not f.by_hand]


class Quick(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.rig = Rig(Target(BUILD.name, BUILD), Path(folder.name))

    def assert_says_it_lacks(self, result, variable):
        assert len(result.err.splitlines()) == 1, result.err
        assert f"{variable} has no effect, because this library was built without" in result.err

    def test_this_loader_is_the_one_under_test(self):
        assert self.rig.run("loader").values == {"loader": "clshim"}

    def test_every_call_reaches_its_own_driver_intact(self):
        self.rig.driver("old")
        self.rig.driver("new", icd2=1)
        for name in ("old", "new"):
            assert self.rig.run("sweep", name).values == dict.fromkeys(ROUTED, "ok")

    def test_function_past_the_end_of_a_short_table_is_refused(self):
        self.rig.driver("one", version="OpenCL 1.2 mock", slots=119, after="page")
        values = self.rig.run("sweep", "one").values
        assert (values["clFinish"], values["clCloneKernel"]) == ("ok", INVALID_OPERATION)

    def test_broken_registration_is_passed_over_and_logged(self):
        self.rig.register("gone", "/nowhere/libgone.so")
        self.rig.driver("one")
        result = self.rig.run("list", CLSHIM_LOG="warn")
        assert result.platforms == ["one"]
        assert "/nowhere/libgone.so" in result.err

    def test_setting_chooses_and_orders_drivers(self):
        for name in "abc":
            self.rig.driver(name)
        assert self.rig.run("list", CLSHIM_DRIVERS="c,a").platforms == ["c", "a"]

    def test_doctor_runs_a_kernel_and_names_a_crash(self):
        self.rig.driver("good", computes=1)
        self.rig.driver("bad", on_platforms="crash")
        result = self.rig.execute([BUILD / "tools/clshim", "doctor", "--json"], check=False)
        verdicts = {d["name"]: d["verdict"] for d in json.loads(result.out)["drivers"]}
        assert verdicts == {"good": "works", "bad": "crashes"}

    def test_trace_names_the_driver(self):
        self.rig.driver("one")
        result = self.rig.run("finish", "one", CLSHIM_TRACE=1, CLSHIM_TRACE_FILTER="clFinish")
        if "trace" in FEATURES:
            assert [call[:2] for call in result.calls] == [("one", "clFinish")]
        else:
            self.assert_says_it_lacks(result, "CLSHIM_TRACE")

    def test_probe_leaves_out_a_driver_that_crashes(self):
        self.rig.driver("good")
        if "probe" in FEATURES:
            self.rig.driver("bad", on_platforms="crash")
        result = self.rig.run("list", CLSHIM_PROBE=1)
        assert result.platforms == ["good"]
        if "probe" not in FEATURES:
            self.assert_says_it_lacks(result, "CLSHIM_PROBE")

    def test_driver_is_isolated_on_request(self):
        self.rig.driver("one")
        result = self.rig.run("sweep", "one", CLSHIM_ISOLATE="one")
        assert result.values == dict.fromkeys(ROUTED, "ok")
        if "isolation" in FEATURES:
            assert " isolated" in self.rig.run("list", CLSHIM_ISOLATE="one", CLSHIM_LOG="info").err
        else:
            self.assert_says_it_lacks(result, "CLSHIM_ISOLATE")

    def test_fallback_serves_a_missing_function(self):
        self.rig.driver("one", null="clEnqueueBarrier")
        result = self.rig.run("sweep", "one", CLSHIM_FALLBACK=1)
        is_refused = result.values["clEnqueueBarrier"] == INVALID_OPERATION
        assert is_refused == ("fallback" not in FEATURES)
        if is_refused:
            self.assert_says_it_lacks(result, "CLSHIM_FALLBACK")


if __name__ == "__main__":
    unittest.main()
