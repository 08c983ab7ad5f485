"""Programs, their input, and the pairs that every engine and every generated program must give."""

import math
import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

EXAMPLES = Path(__file__).parents[2] / "examples"


class Case(NamedTuple):
    program: str
    lines: list
    pairs: list
    settings: tuple = ()
    flags: tuple = ()

    def write(self, folder):
        """The paths of the program and its input."""
        (folder / "program.mr").write_text(self.program, encoding="utf-8")
        (folder / "input.txt").write_text("".join(f"{x}\n" for x in self.lines), encoding="utf-8")
        return folder / "program.mr", folder / "input.txt"


def example(name):
    return (EXAMPLES / f"{name}.mr").read_text(encoding="utf-8")


def exact_sum(values):
    return float(sum(map(Fraction, values)))


rng = random.Random(1)
VOCABULARY = ["the", "The", "don't", "'quoted'", "a1b", "x" * 15, "y" * 16, "z" * 70, "--", "it's,"]
PROSE = [" ".join(rng.choices(VOCABULARY, k=rng.randrange(20))) for _ in range(3000)]
WORDS = Counter(re.findall("[A-Z][A-Z']*", " ".join(PROSE).upper()))
FOREIGN = "Café—straße l’été 'ΟΔΟΣ 3слова e\u0301"
FOREIGN_WORDS = ["Café", "straße", "l’été", "ΟΔΟΣ", "слова", "e\u0301"]
PIXELS = [[rng.randrange(256) for _ in range(3)] for _ in range(20_000)]
SAMPLES = [(round(rng.uniform(-50, 50), rng.randrange(9)), rng.gauss(0, 1e6)) for _ in range(9000)]
POINTS = [[round(rng.uniform(-10, 10), 2) for _ in range(3)] for _ in range(3000)]
CENTRES = [(-5, 0, 0), (5, 5.5, 0), (0, -5, 5)]
CLUSTERS = [min(range(3), key=lambda c: math.dist(point, CENTRES[c])) for point in POINTS]


def spaced(rows):
    return [" ".join(map(str, row)) for row in rows]


def cluster(number):
    members = [point for point, c in zip(POINTS, CLUSTERS, strict=True) if c == number]
    return [exact_sum(column) for column in zip(*members, strict=True)], len(members)


def regression_sums():
    terms = [(x, y, x * x, x * y) for x, y in SAMPLES]
    return (len(terms), *map(exact_sum, zip(*terms, strict=True)))


FIVE = {
    "word_count": Case(
        example("word_count"),
        [*PROSE, FOREIGN],
        list((WORDS + Counter(map(str.upper, FOREIGN_WORDS))).items()),
    ),
    "word_length": Case(
        example("word_length"),
        [*PROSE, FOREIGN],
        list(Counter(min(len(w), 40) for w in [*WORDS.elements(), *FOREIGN_WORDS]).items()),
        ("LONGEST=40",),
    ),
    "histogram": Case(
        example("histogram"),
        [*spaced(PIXELS), "", " \t"],
        list(Counter(256 * at + v for pixel in PIXELS for at, v in enumerate(pixel)).items()),
    ),
    "linear_regression": Case(
        example("linear_regression"), spaced(SAMPLES), [(0, regression_sums())]
    ),
    "kmeans": Case(
        example("kmeans"),
        spaced([*point, 0] for point in POINTS),
        [(number, cluster(number)) for number in range(3)],
        ("centres=" + ";".join(spaced(CENTRES)),),
        ("moved = true",),
    ),
}

LOOSE_KMEANS = r"""
int dim = 2
int grid_size
boolean modified
vector<Point> means

@Type point(d: vector<int>,
            cluster: int,

    point(d: vector<int>, cluster: int)
        this.d = d
        this.cluster = cluster
    ,
    normalize(): Point
        for (int i = 0; i < dim; ++i)
            d[i] /= cluster
        cluster = 1
        this,

    sq_dist(p: point): uint {
        uint sum = 0
        for (int i = 0; i < dim; i++) {
            int diff = d[i] - p.d[i]
            sum += diff * diff
        }
        sum
    },
    generate(): void {
        for (int j = 0; j < dim; j++)
            d[j] = rand() % grid_size
    }
)

@MapReduce<KmeansMR, long, POINT,
           int, point, " *:* ">
    @Map(key, p)
        uint min_dist = max_int()   \\ the best so far
        ulonglong min_idx = 0
        for (int j = 0; j < means.size(); j++)
            uint cur_dist = p.sq_dist(means[j])
            if (cur_dist < min_dist)
                min_dist = cur_dist
                min_idx = j
        if (p.cluster != (int) min_idx)
            p.cluster = min_idx
            modified = true
        emit(min_idx, point(p.d, 1))

    @Reduce(key, values)
        point total = point(vector<int>(dim), 0)
        for (int i = 0; i < length(values); i++)
            for (int j = 0; j < dim; j++)
                total.d[j] += values[i].d[j]
            total.cluster += values[i].cluster
        emit(key, total.normalize())
"""

ARITHMETIC = """
@type pair(a: long, b: long)
@type results(quotient: long, rest: long, ratio: double, cut: int, bits: long, words: string)
@MapReduce<Arithmetic, long, pair, pair, results, "1:1">{
    @Map(key, p){
        if (p.b == 0) {
            emit(p, results(0, 0, p.a / 0.0, 0, 0, "none"))
            return
        }
        int cut = 1.0 * p.a / p.b
        long bits = (p.a << 2 | 1) ^ ~p.b & 0xFF
        string words = p.a < 0 && !(p.b < 0) ? "minus " + abs(p.a)
            : "" + sqrt(p.b * p.b) + (p.a > 0)
        emit(p, results(p.a / p.b, p.a % p.b, (double) p.a / p.b, cut, bits, words))
    }
    @IdentityReducer
}
"""

CONTROL = """
vector<int> primes = {2, 3, 5}
int limit = primes[2] * 2
@type span(low: int, high: int, widen(by: int): int { low -= by; high += by; high - low })
span start = span(0, 1)
string label = "a\\"b\\\\u0022 */ ??/"

@MapReduce<Control, long, int, string, long>{
    @Map(key, n){
        long steps = 0
        for (long m = n; m != 1; steps++) {
            if (m % 2 == 0) { m /= 2; continue }
            m = 3 * m + 1
        }
        emit("collatz", steps)

        for (int i = 0; i < limit; i++)
            if (i == 2)
                i += 5
            else if (i == 9)
                break
            else
                emit("turns", i)

        vector<int> copy = primes
        copy[0] = n
        copy.push_back(7)
        vector<vector<int>> grid(2, copy)
        grid[1][0]++
        for (int p : primes) emit("primes", p)
        emit("grid", grid[0][0] * 100 + grid[1][0] + grid[1].size() * 10000)

        int at = 0
        while (at < 4 && copy[at++] != 3) {}
        emit("at", at)

        span s = start
        emit("span", s.high + s.widen(n) * 100 + s.high * 10000)

        string shout = "ΟΔΟΣ Ab"
        toLower(shout)
        if (shout[5] == 'a' && shout < "ω")
            emit(shout, length(shout))
        emit(label, max_int() + n)
    }
    @SumReducer
}
"""

IN_ORDER = """
boolean repeated = false
boolean never = false
@MapReduce<InOrder, long, text, string, string, "*:2">
    @Map(position, line)
        tokenize(line)
            emit(token[0], token + position)
        if (position < 0)
            never = true
    @Reduce(letter, words)
        string all = ""
        for (string word : words)
            all += word
        if (words.size() > 1)
            repeated = true
        emit(letter, all)
        emit("count", "" + length(words))
"""

SUMS = """
@type row(key: long, whole: long, real: double)
@type both(whole: long, real: double)
@type nested(inner: both, positive: boolean)
@MapReduce<Sums, long, row, long, nested, "%s">
    @Map(k, r)
        emit(r.key, nested(both(r.whole, r.real), r.whole > 0))
    @SumReducer
"""
SUMMED = [
    *((0, 2**62, x) for x in (1e16, 1.0, -1e16)),
    *((-7, -(2**62), x) for x in (1e308, 1e308, -1e308)),
    *((5_000_000, 1, x) for x in (1e100, 1, 1e-100, -1e100, -1)),
    (3, 0, 2.0**-44),
    *((1, n, x) for n, x in ((3, "inf"), (-3, 1))),
    *((2, 0, x) for x in (-1e-320, 1e300, 1e150, -5e-324, -1e300, -1e150)),
]
TOTALS = [
    (0, ((3 * 2**62, 1.0), 3)),
    (-7, ((-3 * 2**62, 1e308), 0)),
    (5_000_000, ((5, 1e-100), 5)),
    (3, ((0, 2.0**-44), 0)),
    (1, ((0, math.inf), 1)),
    (2, ((0, -1e-320 - 5e-324), 0)),
]

VECTORS = """
@type row(name: string, counts: vector<int>, weight: double)
@type totals(counts: vector<int>, weights: vector<double>)
@MapReduce<Vectors, long, row, string, totals>
    @Map(k, r)
        totals t
        t.counts = r.counts
        if (r.weight != 0)
            t.weights.push_back(r.weight)
        emit(r.name, t)
    @SumReducer
"""

WIDE = """
@type wide(%s, last: double)
wide base
@MapReduce<Wide, long, double, double, wide>
    @Map(k, x)
        wide copy = base
        copy.last = k
        emit(x, copy)
    @IdentityReducer
""" % ", ".join(f"f{n}: int" for n in range(20))  # noqa: UP031

CONTAINERS = """
@type item(name: string, tags: vector<int>,
    find(wanted: int): int {
        for (int i = 0; i < tags.size(); i++)
            for (int j = 1; j <= 2; j++)
                if (tags[i] * j == wanted)
                    return i
        -1
    },
    tag(n: int): void { tags.push_back(n) },
    doubled(more: vector<int>): vector<int> {
        more[0] *= 2
        more
    }
)
@type report(found: vector<int>, items: vector<item>, reals: vector<double>, tests: vector<boolean>)
vector<string> names
item first = item("first", {1})
for (int n = 2; n < 4; n++)
    first.tag(n)
double scale = 0.5

@MapReduce<Containers, long, vector<double>, boolean, report> {
    @Map(k, xs) {
        vector<item> items = {first, item(names[k], {})}
        items[1].tag(int("7"))
        items[0].tags[0] += xs.size()
        vector<int> twice = first.doubled(items[1].tags)
        vector<int> many = {k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, k, 9}
        report r
        r.found = {first.find(6), first.find(5), twice[0], many[23] >> 1, floor(xs[0])}
        r.reals = {max(xs[0], 1), xs[1] % 2, pow(xs[1], 2), ceil(xs[0]) * scale, -abs(xs[0])}
        r.tests = {names[0] < names[1], xs.empty() ^ true, xs[0] ? k : 1}
        r.items = items
        items[0].tags.clear()
        emit(k == 0, r)
    }
    @Reduce(key, reports) {
        reports[0].items[1].name += 1.5
        emit(!key, reports[0])
    }
}
"""
REPORT = (
    [2, -1, 14, 4, -2],
    [("first", [3, 2, 3]), ('é"1.5', [7])],
    [1.0, 1.5, 12.25, -0.5, -1.5],
    [False, True, False],
)

ODD_REALS = """
@type real(x: double, shown: string)
@MapReduce<Lines, long, double, int, real>
    @Map(k, x)
        for (double y : {x, sqrt(x), floor(x), ceil(x), x % 0, x % 2})
            emit(k, real(y, ""))
    @Reduce(k, reals)
        string shown
        for (real r : reals)
            shown += r.x + " "
        emit(k, real(0, shown))
"""
AS_IN_C = {
    "-0.5": "-0.5 nan -1.0 -0.0 nan -0.5 ",
    "-0": "-0.0 -0.0 -0.0 -0.0 nan -0.0 ",
    "1e300": "1e+300 1e+150 1e+300 1e+300 nan 0.0 ",
    "inf": "inf inf inf inf nan nan ",
    "nan": "nan nan nan nan nan nan ",
}

# Python, Java and C++ each read `--set`, and this holds the three together.
SETTINGS = """
@type row(name: string, numbers: vector<int>, on: boolean)
@type all(whole: int, real: double, phrase: string, none: vector<int>, grid: vector<vector<double>>,
          rows: vector<row>)
int whole
double real
string phrase
vector<int> none = {1}
vector<vector<double>> grid
vector<row> rows
@MapReduce<Settings, long, text, boolean, all>
    @Map(k, line)
        emit(true, all(whole, real, phrase, none, grid, rows))
    @IdentityReducer
"""
SET = {
    "whole= +007 ": 7,
    "real=-.5E1": -5.0,
    "phrase= a;  [é] ": " a;  [é] ",
    "none=[]": [],
    "grid=[1, 2.5];;\r\n\xa0\n3\t-inf;": [[1, 2.5], [3, -math.inf]],
    "rows=a,[b] 1 2 true; é\xa00": [("a,[b]", [1, 2], True), ("é", [], False)],
}

MORE = {
    "odd_reals": Case(ODD_REALS, [*AS_IN_C], [*enumerate((0, x) for x in AS_IN_C.values())]),
    "settings": Case(SETTINGS, [""], [(True, tuple(SET.values()))], tuple(SET)),
    "containers": Case(CONTAINERS, ["-1.5 3.5"], [(False, REPORT)], ('names=é" z',)),
    "wide_type": Case(
        WIDE,
        ["1.5", "0", "1.5"],
        [(x, (*range(20), k)) for k, x in enumerate([1.5, 0, 1.5])],
        (f"base={spaced([range(21)])[0]}",),
    ),
    "loose_kmeans": Case(
        LOOSE_KMEANS,
        ["1 2 0", "-4 -5 0", "9 9 0", "12 8 1"],
        [(0, ([-1, -1], 1)), (1, ([10, 8], 1))],
        ("means=0 0 1; 10 10 1",),
        ("modified = true",),
    ),
    "arithmetic": Case(
        ARITHMETIC,
        ["7 2", "-7 2", "7 -2", "-1 0"],
        [
            ((7, 2), (3, 1, 3.5, 3, 29 ^ 253, "2.0true")),
            ((-7, 2), (-3, -1, -3.5, -3, -27 ^ 253, "minus 7")),
            ((7, -2), (-3, 1, -3.5, -3, 29 ^ 1, "2.0true")),
            ((-1, 0), (0, 0, -math.inf, 0, 0, "none")),
        ],
    ),
    "control": Case(
        CONTROL,
        ["6"],
        [
            *{"collatz": 8, "turns": 9, "primes": 10, "grid": 40607, "at": 2}.items(),
            *{"span": 71301, "οδοσ ab": 7, 'a"b\\u0022 */ ??/': 2**31 + 5}.items(),
        ],
    ),
    "in_order": Case(
        IN_ORDER,
        ["az by ax", *[""] * 200_000, "aw", "bv"],
        [("a", "az0ax0aw200001"), ("b", "by0bv200002"), ("count", "3"), ("count", "2")],
        flags=("never = false", "repeated = true"),
    ),
    "sums_in_an_array": Case(SUMS % "*:2", spaced(SUMMED), TOTALS),
    "sums_of_keys_said_to_be_unique": Case(SUMS % "1:1", spaced(SUMMED), TOTALS),
    "vectors": Case(
        VECTORS,
        ["a 1 2 0.5", "a 10 20 30 0.25", "b 0"],
        [("a", ([11, 22, 30], [0.75])), ("b", ([], []))],
    ),
}

ALL = FIVE | MORE

DICE = """
@MapReduce<Dice, long, text, int, long, "*:6">
    @Map(position, line)
        emit(rand() % 6, 1)
        emit(6, rand())
    @SumReducer
"""
