"""The error of `predict` on measured ops: `python -m benchmarks.accuracy CHIP FILE`.

FILE is a `bench` result or a CSV with `time_us`. `op_list.py` draws fresh ops to measure.
"""

import statistics
import sys

import perfcalc


def main(chip, path):
    report = perfcalc.predict(ops=path, chip=chip)
    groups = {"16-bit matmuls, aligned": [r for r in report.rows if r["kernel"] == "matmul"]}
    groups |= {"all rows": report.rows}
    for row in sorted(report.rows, key=lambda row: row["op"]):
        groups.setdefault(row["op"] + " backward" * ("backward" in row["shape"]), []).append(row)
    print("| Ops | Count | Mean error | Median, signed | In range |")
    for label, rows in groups.items():
        errors = [row["error"] for row in rows]
        print(
            f"| {label} | {len(rows)} | {statistics.mean(map(abs, errors)):.2%} | "
            f"{statistics.median(errors):+.1%} | "
            f"{statistics.mean(row['in_range'] for row in rows):.1%} |"
        )
    print(f"{report.summary['under_bound']} beat the bound")


if __name__ == "__main__":
    main(*sys.argv[1:])
