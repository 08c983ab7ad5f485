"""Each operator, function and method gives what Python gives, over a grid of values."""

import ast
import bisect
import collections
import decimal
import functools
import itertools
import math
import operator
import posixpath
import re
from urllib import parse

import pytest

from redlib.reductions import MapUnion, Maximum, SkipNone
from tests.compiler import samples
from tests.compiler.harness import compare, define

# An expression's variables say what it is tried on.
DOMAINS = {
    **dict.fromkeys("ij", (samples.INTS, samples.ODD_INTS)),
    **dict.fromkeys("xy", (samples.FLOATS, samples.ODD_FLOATS)),
    **dict.fromkeys("st", (samples.TEXTS, samples.ODD_TEXTS)),
    **dict.fromkeys("de", (samples.NUMERALS, samples.ODD_NUMERALS)),
    **dict.fromkeys("mn", ([0, 1.5, 2, -3, -0.5, 7, 2.0], [2**49, -0.0, math.nan, 2**60])),
    **dict.fromkeys("pq", ([0, 1, 2, 3, -1, -2, 5, 9], [200, -200, 479, 2**40, -(2**40)])),
    **dict.fromkeys("uv", (samples.LISTS, [[2**62, 2**62]])),
    "l": (samples.URLS, samples.ODD_URLS),
    "k": ([0, 1, 2, 3, 5], [-1, 63, 64, 70]),
    "b": ([True, False], []),
    "o": ([1, None, 0, 5], []),
    "w": (["a", ",", "ab", " ", "é", "aa", "🙂"], [""]),
}
NAMES = {
    **{module.__name__: module for module in (bisect, functools, itertools, math, operator, re)},
    **{name: getattr(parse, name) for name in parse.__all__},
    "path": posixpath,
    "Counter": collections.Counter,
    "ROUND_HALF_UP": decimal.ROUND_HALF_UP,
    "Decimal": decimal.Decimal,
}

EXPRESSIONS = r"""
i + j ; i - j ; i * j ; i / j ; i // j ; i % j ; i & j ; i | j ; i ^ j ; divmod(i, j)
i ** k ; i << k ; i >> k ; round(i, -k) ; (-i, +i, ~i, abs(i)) ; i ** 2 ; pow(i, 3)
(i < j, i <= j, i == j, i != j, i > j, i >= j) ; 0 <= i < j <= 100 ; min(i, j), max(i, j, 3)
x + y ; x - y ; x * y ; x / y ; x // y ; x % y ; divmod(x, y) ; (-x, abs(x)) ; min(x, y), max(x, y)
(x < y, x <= y, x == y, x != y) ; (i < x, i == x, x <= i, x != i) ; i + x ; i * x ; x / i ; i // x
int(x) ; float(i) ; round(x) ; round(x, p) ; (math.floor(x), math.ceil(x), math.trunc(x)) ; bool(x)
math.sqrt(x) ; math.fabs(x) ; (math.isnan(x), math.isinf(x), math.isfinite(x), x.is_integer())
math.copysign(x, y) ; math.fmod(x, y) ; math.radians(x), math.degrees(x) ; math.hypot(x, y)
math.dist((x, 1), (y, 2.5)) ; math.gcd(i, j) ; math.isqrt(i) ; i.bit_length(), i.bit_count()
m + n ; m - n ; m * n ; m / n ; m // n ; m % n ; (-m, abs(m)) ; m ** 2 ; m + i ; m * x ; str(m)
(m < n, m == n, m == i) ; round(m, 1) ; round(m), int(m), float(m) ; max(m, n) ; [m, n, 1]
isinstance(m, int), isinstance(m, (float, str)) ; min(i, x) ; x if b else i ; sum([m, n, x])
b + b ; b & (i > 0) ; b * x ; -b ; str(b) ; b is True ; b == i ; not i ; i and j ; i or x ; s or t
o is None ; o == i ; o or 7 ; o + 1 ; str(o) ; bool(o) ; o in (None, 1) ; isinstance(o, int | None)
int(d) ; float(d) ; Decimal(d) ; Decimal(d) + Decimal(e) ; Decimal(d) - 2 ; -Decimal(d)
abs(Decimal(d)) * abs(Decimal(e)) ; Decimal(d) < Decimal(e) ; int(Decimal(d)), float(Decimal(d))
len(s) ; s[p] ; s[p:] ; s[:p] ; s[p:q] ; s[::-1] ; s[p::2] ; s[p:q:-2] ; s + t ; s * k ; list(s)
(s == t, s < t, s >= t) ; t in s ; w not in s ; s.startswith(t), s.endswith(t) ; bool(s)
s.startswith(("a", "П")) ; s.endswith(w, p) ; s.find(w), s.rfind(w) ; s.find(w, p, q) ; s.index(w)
s.count(t) ; s.count(w, p) ; s.replace(w, t) ; s.replace(w, "-", p) ; s.removeprefix(w)
s.removesuffix(w) ; s.split() ; s.split(",") ; s.split(w) ; s.split(w, p) ; s.split(maxsplit=p)
s.rsplit(w, p) ; s.rsplit(None, p) ; s.partition(w) ; s.rpartition(w) ; w.join(s.split())
s.strip(), s.lstrip(), s.rstrip() ; s.strip(t), s.lstrip(t), s.rstrip(t) ; "".join(reversed(s))
s.upper() ; s.lower() ; s.casefold() ; s.title() ; s.capitalize() ; s.isascii() ; s.splitlines()
s.isalpha(), s.isalnum(), s.isspace() ; s.isdigit(), s.isdecimal(), s.isnumeric()
s.islower(), s.isupper() ; d.zfill(p) ; s.ljust(k), s.rjust(k, "é") ; ord(s) ; chr(i) ; max(s)
str(i) ; str(x) ; f"{s}:{i}|{x}" ; f"{i:05d} {i:>6} {i:<4}|{s:^7}" ; f"{x:.2f} {x:08.3f} {i:.1f}"
"%s-%d-%5.1f%%" % (s, i, 2.25) ; "%03d|%-4s|" % (i, w) ; "{}/{:3}".format(s, i) ; format(x, ".0f")
s in ("a", "ab") ; s in {"a", "b", "c", "ab", "12", "Straße"} ; i in [1, 2, 3.0] ; x in (0.5, y)
re.findall(r"\w+", s) ; re.findall(r"(\w)(\w)", s) ; re.split(r"\s*,\s*", s) ; re.sub("a+", "é", s)
bool(re.fullmatch("[a-z ]*", s, re.I)) ; (found := re.search(r"(a)|(l)", s)) and found[2]
re.match(r"(?P<first>\w+)\W*(.*)", s).group("first", 2) ; re.match("(a)?(b)?", s).groups("-")
[(g.span(), g.start(1), g.end("l"), g[0]) for g in re.finditer(r"(a)?(?P<l>\w)\b", s)]
re.sub(r"(\w)(?P<b>b)?", r"\g<b>é\1", s) ; re.sub(r"\s*", "-", s, count=p)
re.sub(r"\w+", lambda g: g[0].upper(), s)
u[p] ; u[p:q] ; u[::-1] ; u[p:q:2] ; u + v ; u * p ; len(u) ; (u == v, u < v, u >= v) ; i in u
tuple(u) ; (i, *u) ; [*u, *v] ; u.count(i) ; u.index(i) ; tuple(u) == (1, 2, 3) ; (i, x)[0]
(i, s) < (j, "b") ; (i, j, 3)[p] ; (x, 1) == (y, 1) ; u + [0.5] ; (1, 2, 3, 4, 5, 6)[p:]
sum(u) ; sum(z * x for z in u) ; sum(u, 0.5) ; sum([x, y, 0.1, -x]) ; sum(z > i for z in u)
min(u), max(u) ; max(u, key=lambda z: z % 3) ; min(u, default=x) ; math.prod(u) ; any(u), all(u)
sorted(u) ; sorted(u, key=abs, reverse=True) ; sorted(s.split(), key=len) ; sorted([x, y, 1.0])
sorted(zip(u, v)) ; sorted(set(s)) ; list(enumerate(u, i)) ; list(zip(u, s, range(4)))
list(zip((i, 0.5), u)) ; list(zip(u, (z + 1 for z in v))) ; list(reversed(u)) ; list(range(p, q, 2))
list(range(9, i, -3)) ; i in range(-3, 20, 3) ; len(range(i, j)) ; list(reversed(range(k)))
list(map(str, u)) ; list(map(operator.mul, u, v)) ; list(filter(None, u)) ; next(iter(u), -1)
list(map(str.upper, s.split()))
next(z for z in u if z > i) ; [a * c for a in u for c in v if a < c]
list(itertools.pairwise(u)) ; list(itertools.combinations(u, 2)) ; list(itertools.chain(u, v))
functools.reduce(lambda a, c: a - c, u) ; sorted(zip(u, v), key=operator.itemgetter(1))
len(set(u)) ; sorted(set(u) & set(v)) ; sorted(set(u) | set(v)) ; sorted(set(u) - set(v))
(set(u) == set(v), set(u) <= set(v), set(u) > set(v), set(u).isdisjoint(v)) ; min(set(u))
sum(1 for z in set(s) if z < "m") ; list({z: z * 2 for z in u}.items()) ; dict(zip(u, v)).get(i)
Counter(s).most_common(2) ; Counter(u)[i] ; {"a": 1, "ab": 2}[s] ; {"n": i, "text": s}["text"]
{(1, "a"): 2, (0, "ab"): 3}.get((i, s), 0)
sorted(dict.fromkeys(s)) ; list(dict(a=i, c=j).values())
s.translate(str.maketrans("aé", "🙂b", ", ")) ; bisect.bisect(u, i), bisect.bisect_left(u, x)
list(itertools.product(u, w)) ; list(itertools.product(u, repeat=2)) ; round(abs(Decimal(d)), k)
Decimal(d).quantize(Decimal("0.1"), ROUND_HALF_UP) ; (Decimal(d) + 3).quantize(Decimal(e))
list(zip(*[u[z:] for z in range(k)])) ; list(zip(*s.split())) ; list(zip(*(u, s)))
list(itertools.chain.from_iterable([u, v])) ; (z := list(u)).remove(i) or z
((z := Counter(u)).update(v) or z).most_common()
tuple(urlsplit(l)) ; tuple(urlparse(l)) ; urlsplit(l).hostname ; urlparse(l).port
unquote(l), unquote_plus(l) ; parse_qs(urlsplit(l).query).get("q") ; parse_qsl(l, True)
path.splitext(l), path.basename(l), path.dirname(l)
1 if (lambda: s and s[0] == "a" or i)() else 2
"""


def cases(listing):
    return [each.strip() for line in listing.split("\n") for each in line.split(" ; ") if each]


def check(expression):
    used = {node.id for node in ast.walk(ast.parse(expression)) if isinstance(node, ast.Name)}
    names = [name for name in DOMAINS if name in used]
    mapper = define(
        f"""
        def mapper(record):
            index, {", ".join(names)} = record
            yield index, ({expression})
        """,
        **NAMES,
    )
    usual = list(itertools.product(*(DOMAINS[name][0] for name in names)))
    everything = itertools.product(*(DOMAINS[name][0] + DOMAINS[name][1] for name in names))
    rows = [*usual, *everything]
    rows = [row for row in rows if not _would_exhaust(expression, row)]
    records = [(index, *row) for index, row in enumerate(rows)]
    needless = compare(mapper, MapUnion(SkipNone(Maximum())), records, records[: len(usual)])
    assert [record for record in needless if record[0] < len(usual)] == []


def _would_exhaust(expression, row):
    """Python would fill the memory with a repeat, a pad or a range."""
    makes_many = re.search(r"list\(.*range|\* p|zfill", expression)
    return makes_many and any(type(value) is int and abs(value) > 10**6 for value in row)


@pytest.mark.parametrize("expression", cases(EXPRESSIONS))
def test_an_expression_means_what_it_does_in_python(expression):
    check(expression)
