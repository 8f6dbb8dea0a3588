"""Statistics for a list of temperature readings.

Put the cursor at the end of this file and start typing. Tab accepts the grey text.
"""


def lowest(readings):
    """Return the lowest reading."""
    if not readings:
        raise ValueError("no readings")
    return min(readings)


def average(readings):
    """Return the average reading."""
    if not readings:
        raise ValueError("no readings")
    return sum(readings) / len(readings)


def highest(readings):
    """Return the highest reading."""
    if not
