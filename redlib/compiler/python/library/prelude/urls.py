"""URLs and paths. What is out of the ordinary is left to Python."""

from __future__ import annotations

import posixpath
import re
from typing import Any
from urllib import parse

from redlib.compiler.python.library.prelude.intrinsics import fail, named_tuple, percent_decoded
from redlib.compiler.python.library.registry import function

# Python drops some control characters, and a space in front.
_PLAIN = re.compile(r"[^\0-\x1f]*")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*")


@function(parse.urlsplit)
def urlsplit(url: Any) -> Any:
    if url.startswith(" ") or not _PLAIN.fullmatch(url):
        fail()
    rest, _, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    scheme, colon, rest = path.partition(":")
    if colon and (scheme in ("https", "http") or _SCHEME.fullmatch(scheme)):
        path = rest
    else:
        scheme = ""
    netloc = ""
    if path.startswith("//"):
        rest = path.removeprefix("//")
        netloc = rest.partition("/")[0]
        path = rest.removeprefix(netloc)
    if "[" in netloc or "]" in netloc or not netloc.isascii():
        fail()
    return named_tuple(parse.SplitResult, scheme.lower(), netloc, path, query, fragment)


@function(parse.urlparse)
def urlparse(url: Any) -> Any:
    scheme, netloc, path, query, fragment = urlsplit(url)
    if ";" in path:
        fail()
    return named_tuple(parse.ParseResult, scheme, netloc, path, "", query, fragment)


@function(parse.SplitResult.hostname.fget)  # type: ignore[attr-defined]
def hostname(url: Any) -> Any:
    host = url.netloc.rpartition("@")[2].partition(":")[0]
    return fail() if "%" in host else host.lower() or None


@function(parse.SplitResult.port.fget)  # type: ignore[attr-defined]
def port(url: Any) -> Any:
    digits = url.netloc.rpartition("@")[2].partition(":")[2]
    if not digits:
        return None
    return int(digits) if digits.isdigit() and int(digits) < 2**16 else fail()


@function(parse.unquote)
def unquote(string: Any) -> Any:
    return percent_decoded(string)


@function(parse.unquote_plus)
def unquote_plus(string: Any) -> Any:
    return percent_decoded(string.replace("+", " "))


@function(parse.parse_qsl)
def parse_qsl(qs: Any, keep_blank_values: Any = False) -> Any:
    fields = (field.partition("=") for field in qs.split("&") if field)
    return [(unquote_plus(k), unquote_plus(v)) for k, _, v in fields if v or keep_blank_values]


@function(parse.parse_qs)
def parse_qs(qs: Any, keep_blank_values: Any = False) -> Any:
    values: Any = {}
    for name, value in parse_qsl(qs, keep_blank_values):
        values.setdefault(name, []).append(value)
    return values


@function(posixpath.basename)
def basename(path: Any, /) -> Any:
    return path.rpartition("/")[2]


@function(posixpath.dirname)
def dirname(path: Any, /) -> Any:
    folder = path.removesuffix(basename(path))
    return folder.rstrip("/") or folder


@function(posixpath.splitext)
def splitext(path: Any, /) -> Any:
    stem = basename(path).rpartition(".")[0]
    suffix = basename(path).removeprefix(stem) if stem.lstrip(".") else ""
    return path.removesuffix(suffix), suffix
