"""The arithmetic that `inspect --explain` shows."""

from collections.abc import Iterator

from perfcalc import display
from perfcalc.api.inspect.rows import CallPricer, PricedCall
from perfcalc.models.inspection.pricing import LaunchEstimate
from perfcalc.models.inspection.work import FollowedLaunch, KernelWork


def working(priced: PricedCall, pricer: CallPricer) -> Iterator[str]:
    for launch, estimate, row in (each for configs in priced.launches for each in configs):
        if launch.followed and estimate:
            words = (launch.kernel, row["sizes"], launch.config, f"on {row['chip']}")
            yield display.op_sizes(" ".join(filter(None, words))) + ":"
            lines = (*_accesses(launch.followed), *_parts(launch.followed.work, estimate, pricer))
            yield from (f"  {line}" for line in lines)


def _accesses(launch: FollowedLaunch) -> Iterator[str]:
    for each in launch.accesses:
        yield (
            f"{each.kind} at {each.source}: {display.size(each.useful_bytes)}, {each.width}, in "
            f"{each.sectors:,.0f} sectors, {display.percent(each.efficiency)} used"
        )
    for source, trips in launch.trips.items():
        yield f"loop at {source}: {display.counted(trips, 'trip')}"


def _parts(work: KernelWork, estimate: LaunchEstimate, pricer: CallPricer) -> Iterator[str]:
    gpu, c, found = pricer.launches.gpu, pricer.launches.constants, estimate.working
    share = work.programs_per_sm / work.programs

    def on_sm(count: float, what: str) -> str:
        return f"{count * share:,.0f} {what} on the busiest SM"

    formulas = {
        "memory": f"{display.size(work.dram_read_bytes)} read + "
        f"{display.size(work.dram_write_bytes)} written + "
        f"{display.size(work.spill_dram_bytes)} of spills, at up to "
        f"{display.bandwidth(gpu.dram.ceiling_bytes_per_s)}",
        "l2": f"{display.size(work.l2_read_bytes + work.spill_l2_bytes)} read in "
        f"{work.l2_read_lines:,.0f} requests, and {work.store_lines:,.0f} requests to store, with "
        f"{work.partial_sectors:,.0f} sectors partly filled",
        "l1": on_sm(work.load_lines + work.store_lines, "cache lines")
        + f", and {work.smem_clocks * share:,.0f} turns of shared memory",
        "tensor cores": on_sm(work.mma_clocks + work.wgmma_clocks, "clocks at their peak"),
        "issue": on_sm(work.instructions, "warp instructions") + ", up to 4 a clock",
        "special functions": on_sm(32 * work.special_instructions, "results")
        + f", {display.number(gpu.chip.need('sm.exp_per_clock'))} a clock",
        "atomics": f"{work.atomic_queue:,.0f} at one address × {c.atomic_queue_clocks} clocks",
        "tiny programs": f"{on_sm(work.programs, 'programs')} × {c.dispatch_clocks:.0f} clocks",
        "latency": f"{display.number(work.rounds)} in turn × {display.seconds(found.program_s)} a "
        f"program, which includes its arithmetic and loads of {display.seconds(found.latency_s)}",
    }
    for name in sorted(formulas, key=lambda name: -found.parts_s[name]):
        if found.parts_s[name] > estimate.estimate_s / 100:
            yield f"{name}: {formulas[name]} = {display.seconds(found.parts_s[name])}"
    yield (
        f"estimate: {display.seconds(c.start_us * 1e-6)} to start + the longest of those, and more "
        f"as the others near it = {display.seconds(estimate.estimate_s)}"
    )
