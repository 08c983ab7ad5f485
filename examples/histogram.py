"""How many pixels of an image have each level of red, green and blue."""

import numpy as np

from redlib import ArrayRows, Count, Each, Job, MapUnion


def levels(pixel: tuple[int, int, int]) -> tuple[tuple[int, int], ...]:
    red, green, blue = pixel
    return (red, 1), (green, 1), (blue, 1)


job = Job(levels, Each(MapUnion(Count()), MapUnion(Count()), MapUnion(Count())))

if __name__ == "__main__":
    image = np.random.default_rng(0).binomial(255, (0.7, 0.5, 0.2), (1080, 1920, 3))
    histograms = job.run(ArrayRows(image.astype(np.uint8).reshape(-1, 3)))
    for colour, counts in zip(("red", "green", "blue"), histograms, strict=True):
        print(f"The commonest level of {colour} is {max(counts, key=counts.get)}")
