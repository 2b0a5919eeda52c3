"""Works out what tokens cost, in whatever currency the user's prices are."""

SECONDS_PER_HOUR = 3600


def cost_per_million(cost_per_hour: float, tokens_per_s: float) -> float:
    return 1e6 * cost_per_hour / (SECONDS_PER_HOUR * tokens_per_s)
