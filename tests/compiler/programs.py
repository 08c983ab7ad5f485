"""Writes random mappers. Each variable keeps to one family of types, but for `z`."""

EXPRESSIONS = {
    "int": [
        *("({int} + {int})", "({int} - {int})", "({int} * {int})", "({int} // {int})"),
        *("({int} % 7)", "len({text})", "len({list})", "int({text})", "{text}.find({text})"),
        *("({int} if {bool} else {int})", "({int} or {int})", "int({number})", "clip({int})"),
        *("sum(len(w) for w in {list} if {bool})", "counts.get({text}, {int})", "(maybe or 0)"),
        *("(j := {int})", "pair[1]"),
    ],
    "number": [
        *("{int}", "({number} + {number})", "({number} * {number})", "({number} / {number})"),
        *("({number} % {number})", "float({text})", "min({number}, {number})", "abs({number})"),
        *("round({number}, 1)", "clip({number})", "sum(numbers({list}))", "(-{number})"),
        "({number} if {bool} else {number})",
    ],
    "text": [
        *("{text}.upper()", "{text}.strip()", "{text}[{int}:]", "{text}[:2]", "{list}[{int}]"),
        *("({text} + {text})[:50]", "str({number})", "{text}.replace('a', 'é')", "pair[0]"),
        *("'-'.join({list})[:50]", "max({list}, key=len)", "({text} or {text})", "{text}[-1]"),
    ],
    "list": [
        *(
            "{text}.split()",
            "{text}.split(',')",
            "{list}[1:]",
            "sorted({list})",
            "[{text}, {text}]",
        ),
        *("[w.lower() for w in {list} if {bool}]", "list({text}[:4])"),
    ],
    "bool": [
        *(
            "({number} < {number})",
            "({int} == {number})",
            "({text} < {text})",
            "({text} in {text})",
        ),
        *("({bool} and {bool})", "({bool} or {bool})", "(not {text})", "{text}.isdigit()"),
        *("({text} in {list})", "(maybe is None)", "any(w > {text} for w in {list})"),
        *("({int} < {int} <= {int})", "(pair < ({text}, {int}))"),
    ],
}
LEAVES = {
    "int": ["i", "j", "n", "0", "1", "2", "-1", "3"],
    "number": ["x", "y", "i", "0.5", "2"],
    "text": ["s", "t", "line", "'a'", "'12'"],
    "list": ["words", "kept"],
    "bool": ["(n % 2 == 0)", "(i > j)", "(len(s) > 2)", "True"],
}
SIMPLE = [
    *("i = {int}", "j += {int}", "i, j = j, {int}", "x = {number}", "y += {number}", "s = {text}"),
    *("s, t = t, s", "s, t = {text}.split(',')", "words = {list}", "maybe = {int}", "maybe = None"),
    *("pair = {text}, {int}", "s, i = pair", "counts[{text}] = {int}", "late = {number}"),
    *("if len(kept) < 9: kept.append({text})", "z = {text}; z = len(z); i += z"),
    *("yield n, {text}, {number}", "yield n, 'state', i + j + x + y", "yield n, s + t, {int}"),
    *("if {bool}: yield n, 'late', late", "if {bool}: return"),
]
HEAD = """
def clip(value):
    if value > 9:
        return 9
    return value

def numbers(words):
    for word in words:
        try:
            yield float(word)
        except ValueError:
            yield 1

def mapper(record):
    n, line = record
    i = j = x = y = 0
    s, t, words, kept, counts, maybe, pair = line, "", line.split(), [], {}, None, ("a", 1)
    if n % 5:
        late = 1
"""


class Writer:
    def __init__(self, rng):
        self.rng = rng

    def mapper(self):
        body = [*self.block(8, 3, in_loop=False), "yield n, s + '|'.join(kept), i + j + x + y"]
        return HEAD + "".join(f"    {line}\n" for line in body)

    def fill(self, template, depth=2):
        text, *holes = template.split("{")
        for hole in holes:
            kind, after = hole.split("}")
            is_leaf = depth == 0 or self.rng.random() < 0.4
            choices = LEAVES[kind] if is_leaf else EXPRESSIONS[kind]
            # Python allows no := in the iterable of a comprehension.
            chosen = self.rng.choice([c for c in choices if ":=" not in c or depth == 2])
            text += self.fill(chosen, depth - 1) + after
        return text

    def block(self, most, depth, in_loop):
        count = self.rng.randint(max(1, most // 2), most)
        return [line for _ in range(count) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        def clause(head, looping=in_loop):
            return [self.fill(head), *(f"    {line}" for line in self.block(3, depth - 1, looping))]

        def perhaps(head):
            return clause(head) if self.rng.random() < 0.4 else []

        match self.rng.choice(["simple"] * 4 + ["if", "for", "while", "try"] * (depth > 0)):
            case "if":
                return clause("if {bool}:") + perhaps("elif {bool}:") + perhaps("else:")
            case "for":
                heads = ["t in {list}", "i in range({int} % 4)", "s in {text}[:3]", "x in (1, y)"]
                heads += [
                    "j, t in enumerate({list})",
                    "y in numbers({list})",
                    "s, i in zip(s, (1, j))",
                ]
                return clause(f"for {self.rng.choice(heads)}:", True) + perhaps("else:")
            case "while":
                turns = f"turns{depth}"
                loop = clause(f"while ({turns} := {turns} + 1) < 4 and {{bool}}:", True)
                return [f"{turns} = 0", *loop, *perhaps("else:")]
            case "try":
                caught = self.rng.choice(["ValueError", "(IndexError, ValueError)", "Exception"])
                return clause("try:") + clause(f"except {caught}:") + perhaps("else:")
        jumps = ["if {bool}: break", "if {bool}: continue", "break", "continue"] * in_loop
        return [self.fill(self.rng.choice(SIMPLE + jumps))]
