"""The memory and processor time of all a server's processes, from /proc. Elsewhere, zero."""

import re
from collections.abc import Iterator
from pathlib import Path


def processes(pid: int) -> Iterator[Path]:
    """The /proc folders of a process and all its descendants. None outside Linux."""
    if (own := Path(f"/proc/{pid}")).is_dir():
        yield own
        for children in own.glob("task/*/children"):
            for child in children.read_text().split():
                yield from processes(int(child))


def megabytes(pid: int) -> tuple[float, float]:
    text = "".join((process / "smaps_rollup").read_text() for process in processes(pid))
    sums = (sum(map(int, re.findall(rf"^{key}: +(\d+)", text, re.M))) for key in ("Pss", "Rss"))
    return tuple(kilobytes * 1024 / 1e6 for kilobytes in sums)


def peak_megabytes(pid: int) -> float:
    """The most that each process has had resident, summed."""
    text = "".join((process / "status").read_text() for process in processes(pid))
    return sum(map(int, re.findall(r"^VmHWM:\s+(\d+)", text, re.M))) * 1024 / 1e6


def cpu_seconds(pid: int) -> float:
    stats = (
        (process / "stat").read_text().rpartition(")")[2].split() for process in processes(pid)
    )
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / 100
