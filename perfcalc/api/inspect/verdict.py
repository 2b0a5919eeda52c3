"""The verdict of `inspect`: the time and its limit, the best setting, and the configs to drop."""

from collections import defaultdict
from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.inspect.rows import PricedCall, config_name
from perfcalc.report.columns import Record

_LIMITS = {
    "memory": "memory",
    "compute": "arithmetic",
    "l2": "the L2",
    "l1": "the L1 and shared memory",
    "issue": "instruction issue",
    "latency": "latency, with too little in flight",
    "few programs": "having too few programs",
    "tiny programs": "having too many tiny programs",
    "launch": "its launch",
}
_MOST_NAMED = 4


def contests_of(priced: list[PricedCall]) -> list[list[PricedCall]]:
    """Returns the settings of each function on each chip and set of inputs, the fastest first."""
    groups = defaultdict(list)
    for each in priced:
        groups[each.call.function, each.whole["chip"], each.call.problem].append(each)
    return [
        sorted(own, key=lambda each: each.whole["estimate_s"] or float("inf"))
        for own in groups.values()
    ]


def verdict(contests: list[list[PricedCall]], advice: list[Record]) -> str:
    if len(contests) > _MOST_NAMED:
        timed = [own[0] for own in contests if own[0].whole["estimate_s"]]
        sentences = [f"{len(timed)} of {len(contests)} cases have an estimate."]
        sentences += [_outcome(own, contests) for own in contests if len(own) > 1][:_MOST_NAMED]
    else:
        sentences = [_outcome(own, contests) for own in contests]
    sentences += _droppable([each for own in contests for each in own])
    if advice:
        top = max(advice, key=lambda each: float(each["share"] or 0))
        share, gain_s = (float(top[key] or 0) for key in ("share", "gain_s"))
        gain = display.percent(share) if share else display.seconds(gain_s)
        sentences.append(f"The largest gain, {gain}, is at {top['source']}: {top['kind']}.")
    return " ".join(sentences)


def _differing(priced: PricedCall, others: list[PricedCall]) -> list[str]:
    words = [{*each.call.sizes.split(), each.call.dtype.name} for each in others]
    own = [*priced.call.sizes.split(), priced.call.dtype.name]
    return [word for word in own if not all(word in each for each in words)]


def _outcome(contest: list[PricedCall], contests: list[list[PricedCall]]) -> str:
    best, *others = contest
    row, knobs = best.whole, _differing(best, contest)
    same = [each for own in contests for each in own if each.call.function == best.call.function]
    problem = [word for word in _differing(best, same) if word not in knobs]
    name = display.op_sizes(" ".join([best.call.function, *problem]))
    if not row["estimate_s"]:
        blocked = next((each for each in best.rows if each["reason"]), None)
        if blocked is None:
            return f"{name} launches no kernel."
        state = "cannot run" if blocked["fits"] is False else "has no estimate"
        return f"{name} {state} on {row['chip']}: {blocked['reason']}."
    limit = _LIMITS.get(row["limit"], row["limit"])
    estimate, low, high = (display.seconds(row[key]) for key in ("estimate_s", "low_s", "high_s"))
    took = f"{estimate} on {row['chip']} ({low} to {high}), limited by {limit}"
    tuned = [configs[0].launch for configs in best.launches if len(configs) > 1]
    knobs += dict.fromkeys(config_name(each.config, each.warps, each.stages) for each in tuned)
    if not knobs:
        return f"{name} takes {took}."
    rivals = [each.whole for each in others]
    rivals += [x.row for configs in best.launches for x in configs[1:] if len(best.call.items) == 1]
    level = sum(bool(each["low_s"]) and each["low_s"] <= row["high_s"] for each in rivals)
    doubt = f"; the range of {display.counted(level, 'other setting')} overlaps that" * bool(level)
    return f"{name} is fastest with {display.op_sizes(' '.join(knobs))}: {took}{doubt}."


def _droppable(priced: list[PricedCall]) -> Iterator[str]:
    """A config could be dropped if, at every size and on every chip, it is surely not the best."""
    is_needed: dict[str, dict[str, bool]] = defaultdict(dict)
    for configs in (configs for each in priced for configs in each.launches if len(configs) > 1):
        best = configs[0].estimate
        for launch, estimate, _ in configs:
            may_win = launch.fits and not (best and estimate and estimate.low_s > best.high_s)
            label = config_name(launch.config, launch.warps, launch.stages)
            is_needed[launch.kernel][label] = is_needed[launch.kernel].get(label) or may_win
    for kernel, configs_needed in is_needed.items():
        if dropped := [label for label, is_kept in configs_needed.items() if not is_kept]:
            yield f"The autotuner of {kernel} could drop {'; '.join(dropped)}."
