"""Runs clfold beside its peers on one device, checks the results, and writes table and chart."""

import argparse
import ctypes
import json
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import contenders
from cases import Array, Case, read_cases
from turns import Times, contest

OWN = ("clfold", "deterministic", "ceiling")


def installed_peers(folder: Path, gpu: bool) -> dict[str, contenders.Contender]:
    peers: dict[str, contenders.Contender] = {}
    libraries = {"CUB": "cub"} if gpu else {"oneDNN": "onednn", "CLBlast": "clblast"}
    modules: list[tuple[str, str, contenders.Contender]] = [
        ("PyTorch", "torch", contenders.torch_peer),
        ("torch.compile", "torch", partial(contenders.torch_peer, compiled=True)),
        ("JAX", "jax", contenders.jax_peer),
        ("CuPy", "cupy", contenders.cupy_peer),
    ]
    if not gpu:
        modules = [("NumPy", "numpy", contenders.numpy_peer)]
    for name, stem in libraries.items():
        if (folder / f"{stem}.so").exists():
            peers[name] = contenders.native(folder / f"{stem}.so")
    peers |= {name: run for name, module, run in modules if find_spec(module)}
    for name in [*libraries, *(module[0] for module in modules)]:
        if name not in peers:
            print(f"{name} is not installed, and is left out", file=sys.stderr)
    return peers


def agree(case: Case, ours: Array, theirs: Array) -> bool:
    tolerance = {"bf16": 2e-2, "f16": 4e-3, "f32": 1e-3, "f64": 1e-9}.get(case.type_name, 1e-6)
    if case.alg in ("min", "max", "any", "all", "argmin", "argmax"):
        tolerance = 0
    return bool(np.abs(ours - theirs).max() <= tolerance * np.abs(ours).max())


def run_case(
    case: Case, folder: Path, peers: dict[str, contenders.Contender]
) -> tuple[Times, list[str]]:
    """The times, and the peers whose results differ. clfold's have passed the host reference."""
    own = partial(contenders.native, folder / "own.so")
    everyone = (
        dict(zip(OWN, (own(), own("deterministic"), own(alg="ceiling")), strict=True)) | peers
    )
    times, results = contest({name: partial(run, case) for name, run in everyone.items()})
    if not times.keys() >= set(OWN):
        raise SystemExit(f"clfold failed on {case.name}")
    return times, [
        name
        for name in peers
        if name in times and not agree(case, results["clfold"], results[name])
    ]


def best_peer(times: Times) -> float | None:
    return min((time for name, time in times.items() if name not in OWN), default=None)


def table(
    rows: dict[str, Times], differing: dict[str, list[str]], peers: list[str], gpu: bool
) -> str:
    unit, scale = ("us", 1) if gpu else ("ms", 1000)
    heads = [f"clfold, {unit}", "of ceiling", "deterministic", *peers, "Best peer / clfold"]
    lines = [["Case", *heads], ["---", *["---:"] * len(heads)]]
    leads = {name: best / t["clfold"] for name, t in rows.items() if (best := best_peer(t))}
    for name, t in rows.items():
        cells = [
            f"{t[who] / scale:.1f}{'*' * (who in differing[name])}" if who in t else ""
            for who in ("clfold", "deterministic", *peers)
        ]
        lead = f"{leads[name]:.2f}" if name in leads else ""
        lines.append([name, cells[0], f"{t['ceiling'] / t['clfold']:.0%}", *cells[1:], lead])

    def mean(who: str, style: str) -> str:
        ratios = [t[who] / t["clfold"] for t in rows.values() if who in t]
        return format(geometric_mean(ratios), style) if ratios else ""

    means = [
        mean("ceiling", ".1%"),
        mean("deterministic", ".3f"),
        *(mean(who, ".2f") for who in peers),
    ]
    lead = f"{geometric_mean(leads.values()):.2f}" if leads else ""
    lines.append(["Geometric mean, over clfold's", "1", *means, lead])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def draw(rows: dict[str, Times], peers: list[str], device: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1.5 + 0.22 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for who, marker in zip(["clfold", *peers], "|os^Dv", strict=False):
        shares = [100 * t["ceiling"] / t.get(who, np.nan) for t in rows.values()]
        if who == "clfold":
            axes.barh(list(rows), shares, color="lightsteelblue", label=who)
        else:
            axes.plot(shares, list(rows), marker, markersize=4, label=who)
    axes.set(xlabel="% of the ceiling", title=device, ylim=(len(rows), -1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", type=Path, nargs="*", default=[Path(__file__).parent / "workloads.json"]
    )
    parser.add_argument(
        "--build", type=Path, default=Path("build/dev"), help="clfold's build folder"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("build"), help="gets each file's table and chart"
    )
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    folder = options.build.absolute() / "peers"
    describe = ctypes.CDLL(str(folder / "own.so")).peer_device
    describe.restype = ctypes.c_char_p
    kind, device = describe().decode().split(": ", 1)
    peers = installed_peers(folder, kind == "gpu")
    files = {path: read_cases(path) for path in options.files}
    if "torch.compile" in peers:
        contenders.compile_ahead([case for cases in files.values() for case in cases])

    for path, cases in files.items():
        rows, differing = {}, {}
        for case in cases:
            rows[case.name], differing[case.name] = run_case(case, folder, peers)
            print(
                case.name, {who: round(t, 1) for who, t in rows[case.name].items()}, file=sys.stderr
            )
        stem = options.output / f"{path.stem}-{kind}"
        text = f"{device}. A star marks results that differ from clfold's.\n\n"
        text += table(rows, differing, list(peers), kind == "gpu")
        print(text)
        stem.with_suffix(".md").write_text(text)
        stem.with_suffix(".json").write_text(json.dumps(rows, indent=1))
        draw(rows, list(peers), device, stem.with_suffix(".png"))


if __name__ == "__main__":
    main()
