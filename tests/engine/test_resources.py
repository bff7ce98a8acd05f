"""The limits of a container."""

import pytest

from gridproof.processes.resources import cores_granted, memory_granted

VERSION_2 = {
    "proc/self/cgroup": "0::/jobs/mine",
    "sys/fs/cgroup/jobs/cpu.max": "150000 100000",
    "sys/fs/cgroup/jobs/memory.max": "1000",
    "sys/fs/cgroup/jobs/memory.current": "400",
    "sys/fs/cgroup/jobs/memory.stat": "anon 300\ninactive_file 100",
    "sys/fs/cgroup/jobs/mine/cpu.max": "max 100000",
    "sys/fs/cgroup/jobs/mine/memory.max": "max",
}
VERSION_1 = {
    "proc/self/cgroup": "4:memory:/mine\n3:cpu,cpuacct:/mine",
    "sys/fs/cgroup/cpu,cpuacct/mine/cpu.cfs_quota_us": "200000",
    "sys/fs/cgroup/cpu,cpuacct/mine/cpu.cfs_period_us": "100000",
    "sys/fs/cgroup/memory/mine/memory.limit_in_bytes": "1000",
    "sys/fs/cgroup/memory/mine/memory.usage_in_bytes": "400",
    "sys/fs/cgroup/memory/mine/memory.stat": "total_inactive_file 100",
}


@pytest.mark.parametrize(("files", "granted"), [(VERSION_2, (2, [700])), (VERSION_1, (2, [700])), ({}, (None, []))])
def test_control_groups(tmp_path, files, granted):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert (cores_granted(str(tmp_path)), list(memory_granted(str(tmp_path)))) == granted
