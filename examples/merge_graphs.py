"""Merge two weighted graphs, keeping the least weight of each edge."""

from redlib import IntegerMinimum, MapUnion

QUICKEST = MapUnion(MapUnion(IntegerMinimum()))

ROAD = {"Ayr": {"Bath": 410, "Cork": 690}, "Bath": {"Cork": 600}}
RAIL = {"Ayr": {"Bath": 395}, "Bath": {"Cork": 640, "Derby": 150}}

if __name__ == "__main__":
    for start, neighbours in sorted(QUICKEST.reduce(ROAD, RAIL).items()):
        for end, minutes in sorted(neighbours.items()):
            print(f"{start} to {end}: {minutes} min")
