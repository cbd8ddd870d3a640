"""A measured figure beside its target."""

from benchmarks.bench import Row


def verdict(name: str, figure: float, unit: str, target: float, *, at_most: bool = False) -> Row:
    met = figure <= target if at_most else figure >= target
    return {
        "Case": name,
        "Measured": f"{figure:.2f}{unit}",
        "Target": f"{'≤' if at_most else '≥'} {target:.4g}{unit}: {'met' if met else 'NOT MET'}",
    }
