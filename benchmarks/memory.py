"""The memory of a tree of processes."""

import psutil

from benchmarks.timing import Figure


def largest_web_process(work: str, pid: int) -> Figure:
    web = [process for process in _tree(pid) if "granian" in " ".join(process.cmdline())]
    family = [member for process in web for member in _tree(process.pid)]
    size = max((process.memory_full_info() for process in family), key=lambda size: size.rss)
    note = f"{size.uss / 1e6:.0f} MB of that is its alone"
    return Figure(work, size.rss / 1e6, "MB resident", most=250, note=note)


def whole_tree(pid: int) -> float:
    """Megabytes, with shared pages counted once where the system can tell."""
    sizes = (process.memory_full_info() for process in _tree(pid))
    return sum(getattr(size, "pss", size.rss) for size in sizes) / 1e6


def _tree(pid: int) -> list[psutil.Process]:
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]
