"""clshim doctor --pid tries the drivers as the process, on made-up machines in an overlay."""

import pytest

from commands import compile_library
from doctors import LANDLOCKED, NODE, program, visit_gpu

AS_NOBODY = "setpriv --reuid nobody --regid nogroup --clear-groups"


@pytest.fixture
def service(linux):
    program(linux)
    return linux


def test_healthy_service_gets_no_finding_that_needs_action(service):
    (facts,) = visit_gpu(service, f"stay {AS_NOBODY} /stage/app; look")
    assert [finding for finding in facts["findings"] if finding["needs_action"]] == []
    assert facts["examined"] == "as that process, a test kernel ran correctly on 1 device"
    assert {"aspect": "user", "theirs": "nobody", "ours": "root"} in facts["process"]["differences"]


def test_trials_have_its_user_and_groups(service):
    script = f"""chown :video {NODE}; chmod 660 {NODE}; usermod -aG video nobody
    stay {AS_NOBODY} /stage/app; look; visit user; kill $pid
    stay setpriv --reuid nobody --regid nogroup --init-groups /stage/app; look"""
    without, shell, with_groups = visit_gpu(service, script)
    assert "the process has not taken that group" in without["problems"]["device_node"]["cause"]
    assert (shell["ok"], with_groups["ok"]) == (True, True)


def test_trials_have_its_mounts_even_where_the_command_is_out_of_sight(service):
    hidden = "mount -t tmpfs none /dev/dri; mount -t tmpfs none /stage/tools; exec /stage/app"
    (facts,) = visit_gpu(service, f"stay unshare -m sh -c '{hidden}'; look")
    assert "there is no /dev/dri/renderD*" in facts["problems"]["device_node_missing"]["cause"]


def test_trials_have_its_variables_and_limits(service):
    script = """stay env ZE_AFFINITY_MASK=9 /stage/app; look; kill $pid
    stay prlimit --as=2000000000 /stage/app; look"""
    needs = """({ long mmap(void *, long, int, int, int, long);
    !getenv("ZE_AFFINITY_MASK") && mmap(0, 1L << 33, 0, 0x4022, -1, 0) != -1; })"""
    variable, limit = visit_gpu(service, script, needs)
    assert variable["problems"]["variable_wrong"]["command"] == "unset ZE_AFFINITY_MASK"
    assert "LimitAS" in limit["problems"]["driver_call_refused"]["remedy"]


def test_its_preloaded_library_never_runs_with_more_rights_than_it_has(service):
    code = """#include <stdio.h>
    #include <unistd.h>
    __attribute__((constructor)) void note(void) {
        FILE *file = fopen("/tmp/ids", "a"); fprintf(file, "%d ", geteuid()); fclose(file); }"""
    compile_library(service, "libnote.so", code, folder=service.root / "stage")
    script = f"""stay {AS_NOBODY} env LD_PRELOAD=/stage/libnote.so /stage/app; look
    jq -nc --arg ids "$(cat /tmp/ids)" '{{findings: [], $ids}}'; kill $pid
    chmod u+s /stage/app; stay {AS_NOBODY} env LD_PRELOAD=/stage/libnote.so /stage/app; look"""
    _, noted, set_id = visit_gpu(service, script)
    assert (set(noted["ids"].split()), len(noted["ids"].split()) > 1) == ({"65534"}, True)
    assert (set_id["drivers"], set_id["settings"]) == ([], [])
    assert set_id["found"]["not_checked"]["cause"].startswith("no driver was tried")


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        (f"rm {NODE}", f"mknod -m 666 {NODE} c 1 3", "device_came_late"),
        ("mv /etc/OpenCL/vendors/gpu.icd /", "cp /gpu.icd /etc/OpenCL/vendors", "driver_came_late"),
    ],
)
def test_what_came_after_it_started_needs_a_restart(service, before, after, code):
    script = f"""{before}; stay clshim run -- /stage/app; sleep 0.05; {after}; look; kill $pid
    stay clshim run -- /stage/app; sleep 0.05; chmod 666 {NODE}; look"""
    late, restarted = visit_gpu(service, script)
    assert (list(late["problems"]), restarted["ok"]) == ([code], True)


def test_policy_that_cannot_be_taken_on_is_suspected_when_no_node_is_open(linux):
    program(linux, LANDLOCKED)
    script = "stay clshim run -- /stage/app; look; kill $pid; stay setpriv --nnp /stage/free; look"
    program(linux, name="free")
    refused, allowed = visit_gpu(linux, script)
    assert refused["problems"]["device_not_open"]["cause"].endswith("without its Landlock rules")
    assert (allowed["ok"], allowed["examined"].split("; ")[1:]) == (
        True,
        ["its Landlock rules could not be taken on"],
    )
