"""From single runs to a summary, a table and a plot."""

import statistics
from collections import defaultdict

COLUMNS = {
    "engine": ("engine", "{}"),
    "copies": ("copies", "{}"),
    "pages": ("pages", "{}"),
    "workers": ("workers", "{}"),
    "runs": ("runs", "{}"),
    "stdev": ("std dev (s)", "{:.3f}"),
    "median": ("median (s)", "{:.3f}"),
    "mean": ("mean (s)", "{:.3f}"),
    "speed_up": ("speed-up", "{:.2f}"),
    "reduction_share": ("in reductions", "{:.3%}"),
}


def summarise(runs):
    """A row for each setting. Speed-up is one worker's mean time over this setting's."""
    groups = defaultdict(list)
    for run in runs:
        groups[run["engine"], run["copies"], run["workers"]].append(run)
    rows = []
    for (engine, copies, workers), group in sorted(groups.items()):
        seconds = [run["seconds"] for run in group]
        alone = statistics.mean(run["seconds"] for run in groups[engine, copies, 1])
        reducing = sum(run["reduction_seconds"] for run in group)
        rows.append(
            {
                "engine": engine,
                "copies": copies,
                "pages": group[0]["pages"],
                "workers": workers,
                "runs": len(group),
                "stdev": statistics.stdev(seconds) if len(group) > 1 else None,
                "median": statistics.median(seconds),
                "mean": statistics.mean(seconds),
                "speed_up": alone / statistics.mean(seconds),
                "reduction_share": reducing / (workers * sum(seconds)),
            }
        )
    return rows


def disagreements(runs):
    """Runs whose counts per copy are not those of their engine's first run.

    The engines are not compared with each other: PDFBox's text is searched as it comes.
    """
    firsts, found = {}, []
    for run in runs:
        per_copy = {pattern: count / run["copies"] for pattern, count in run["counts"].items()}
        if firsts.setdefault(run["engine"], per_copy) != per_copy:
            found.append(f"COUNTS DIFFER: {run}, against {firsts[run['engine']]} a copy")
    return found


def table(rows):
    lines = [[title for title, _ in COLUMNS.values()]]
    for row in rows:
        cells = ((row[name], form) for name, (_, form) in COLUMNS.items())
        lines.append(["-" if value is None else form.format(value) for value, form in cells])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def plot(rows, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4), layout="constrained")
    times, speed_ups = figure.subplots(1, 2)
    series = defaultdict(list)
    for row in rows:
        series[f"{row['engine']}, {row['copies']} copies of {row['pages']} pages"].append(row)
    for label, points in series.items():
        workers = [point["workers"] for point in points]
        spread = [point["stdev"] or 0 for point in points]
        times.errorbar(workers, [point["mean"] for point in points], spread, marker="o", capsize=3)
        speed_ups.plot(workers, [point["speed_up"] for point in points], marker="o", label=label)
    counts = sorted({row["workers"] for row in rows})
    speed_ups.plot(counts, counts, ":", color="grey", label="linear")
    times.set(xlabel="workers", ylabel="mean seconds", xticks=counts, ylim=(0, None))
    speed_ups.set(xlabel="workers", ylabel="speed-up", xticks=counts)
    speed_ups.legend()
    figure.savefig(path, dpi=120)
