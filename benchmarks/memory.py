"""The memory of a tree of processes."""

import psutil


def largest_web_process(pid: int) -> float:
    """Resident megabytes."""
    web = [process for process in _tree(pid) if "granian" in " ".join(process.cmdline())]
    family = [member for process in web for member in _tree(process.pid)]
    return max(process.memory_info().rss for process in family) / 1e6


def whole_tree(pid: int) -> float:
    """Megabytes, with shared pages counted once where the system can tell."""
    sizes = (process.memory_full_info() for process in _tree(pid))
    return sum(getattr(size, "pss", size.rss) for size in sizes) / 1e6


def _tree(pid: int) -> list[psutil.Process]:
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]
