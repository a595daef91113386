"""Distributed traces in JSON: Zipkin's API v2, Jaeger's query service, and OpenTelemetry's OTLP.

A trace is a tree, a span is a node labelled `service: operation`, and siblings go by start time.
"""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from subdue_dist.common.io.notes import Caution, excerpt
from treemine.formats.document import Document
from treemine.formats.records.linked import Cycle, linked_forest
from treemine.formats.records.values import Located
from treemine.model.forest import Forest, Name
from treemine.model.origins import Listed

MISSING = "<missing span>"
_FAULTS: dict[type, str] = {KeyError: "lacks {}"}
_FAULTS |= dict.fromkeys((TypeError, AttributeError), "has a field of the wrong type")


class Span(NamedTuple):
    trace: str
    id: str
    parent: str
    service: str
    operation: str
    start: int
    is_shared: bool = False
    """In Zipkin, the server's half of a call may have the id of the client's half."""
    kind: str = ""
    host: str = ""


def kind_of(values: list[Located]) -> str | None:
    """The system that wrote these records, going by the first. Objects may be tuples of pairs."""
    first = values[0][0] if values else None
    fields = _first_object(first)
    if {"traceId", "id"} <= fields.keys() and not _ZIPKIN_FIELDS.isdisjoint(fields):
        return "Zipkin"
    trace = _first_object(fields.get("data", first))
    if {"traceID", "spanID", "operationName"} <= _first_object(trace.get("spans", first)).keys():
        return "Jaeger"
    export = _first_object(fields.get("result", first))
    groups = _first_object(export.get("resourceSpans", export.get("batches")))
    return None if groups.keys().isdisjoint(_SCOPES) else "OpenTelemetry"


def _first_object(value: Any) -> dict[str, Any]:
    value = value[0] if isinstance(value, list) and value else value
    return dict(value) if isinstance(value, dict | tuple) else {}


def read(document: Document, text: str, values: list[Located]) -> Forest:
    """Objects must be dictionaries, and numbers their text."""
    kind, by_trace = kind_of(values), dict[str, list[Span]]()
    assert kind is not None
    document.note(f"{kind} traces: labels are 'service: operation'; --format json reads keys")
    for number, (value, offset) in enumerate(values):
        try:
            for span in _READERS[kind](value):
                "".join(span[:5])  # raises TypeError unless all are text
                # Some of Zipkin's tracers keep only the lower 64 bits of a trace's id.
                trace = span.trace[-16:] if kind == "Zipkin" else span.trace
                by_trace.setdefault(trace, []).append(span)
        except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as fault:
            wrong = _FAULTS.get(type(fault), "has a start time that is no number").format(fault)
            cause = f"record {number} is not as {kind} writes it: it {wrong}"
            raise document.error_at(cause, text, offset) from None
    nodes: list[Span] = []
    parents: list[int] = []
    for spans in by_trace.values():
        merged, above = _linked(sorted(spans, key=attrgetter("start")))
        parents += [parent + len(nodes) if parent >= 0 else -1 for parent in above]
        nodes += merged
    labels = [": ".join(filter(None, (span.service, span.operation.strip()))) for span in nodes]
    try:
        forest, order = linked_forest(labels, parents)
    except Cycle as cycle:
        cause = f"the parents from span {excerpt(nodes[cycle.row].id)} go round in a circle"
        raise document.error_at(cause, text, text.find(nodes[cycle.row].id)) from None
    if MISSING in forest.labels:
        document.note(Caution(f"spans whose parent is not in the file are below a node {MISSING}"))
    traces: list[Name | None] = [nodes[order[root]].trace for root in forest.tree_start[:-1]]
    return forest.named(Listed(traces, [nodes[row].id for row in order]))


def _linked(spans: list[Span]) -> tuple[list[Span], list[int]]:
    """The spans of one trace, each once, and the index of each one's parent."""
    by_key = _merged(spans)
    merged, index = list(by_key.values()), {key: at for at, key in enumerate(by_key)}
    servers = {key[:2]: at for key, at in index.items() if key[1:]}
    # Where the client's half is lost, the server's stands for the call.
    whole = {key[0]: at for key, at in index.items()}
    whole |= {key[0]: at for key, at in index.items() if not key[1:]}
    parents = []
    for at, span in enumerate(merged):
        parent = whole[span.id] if whole[span.id] != at else whole.get(span.parent, -1)
        if servers and whole[span.id] == at:
            parent = servers.get((span.parent, span.service), parent)
            parent = index.get((span.parent, span.service, span.host), parent)
        parents.append(parent)
    tops = [at for at, parent in enumerate(parents) if parent < 0]
    if len(tops) > 1:
        root = next((at for at in tops if not merged[at].parent), -1)
        parents = [len(merged) if up < 0 and at != root else up for at, up in enumerate(parents)]
        parents.append(root)
        merged.append(Span(spans[0].trace, "", "", "", MISSING, 0))
    return merged, parents


def _merged(spans: list[Span]) -> dict[tuple[str, ...], Span]:
    """Join the parts in which a span was reported. A server's half is known by its host too."""
    clients = {x.id: x.service for x in spans if x.kind == "CLIENT" and not x.is_shared}
    hosts = {(span.id, span.service): span.host for span in spans if span.host}
    by_key: dict[tuple[str, ...], Span] = {}
    for span in spans:
        key: tuple[str, ...] = (span.id,)
        # Some tracers forget to say that a span is shared.
        if span.is_shared or (
            span.id in clients
            and (span.kind == "SERVER" or span.service not in ("", clients[span.id]))
        ):
            key += span.service, span.host or hosts.get((span.id, span.service), "")
        if key in by_key:
            early, late = by_key[key], span
            if not early.start:  # what comes after a span's end has no time, and knows less
                early, late = late, early
            span = Span._make(one or other for one, other in zip(early, late, strict=True))
        by_key[key] = span
    return dict(sorted(by_key.items(), key=lambda item: item[1].start))


def _zipkin(value: Any) -> Iterator[Span]:
    """A span, or a list of them as `/api/v2/traces` gives."""
    for span in value if isinstance(value, list) else [value]:
        endpoint = _zipkin_endpoint(span)
        yield Span(
            span["traceId"],
            span["id"],
            "" if (parent := span.get("parentId")) in (None, span["id"]) else parent,
            endpoint.get("serviceName") or "",
            span.get("name") or "",
            _time(span.get("timestamp")),
            span.get("shared") is True,
            span.get("kind") or "",
            str(endpoint.get("ipv4") or endpoint.get("ipv6") or ""),
        )


def _zipkin_endpoint(span: dict[str, Any]) -> Any:
    """API v1 has an endpoint on each annotation, and none on the span."""
    endpoints = (note.get("endpoint") for note in span.get("annotations") or ())
    return span.get("localEndpoint") or next(filter(None, endpoints), {})


def _jaeger(value: Any) -> Iterator[Span]:
    """An answer of the query service, one trace of it, or a span that holds its process."""
    data = value.get("data", value)
    for trace in data if isinstance(data, list) else [data]:
        for span in trace.get("spans", [trace]):
            links = [x for x in span.get("references") or () if x["traceID"] == span["traceID"]]
            links.sort(key=lambda link: link.get("refType") == "FOLLOWS_FROM")
            process = span.get("process") or trace["processes"][span["processID"]]
            yield Span(
                span["traceID"],
                span["spanID"],
                links[0]["spanID"] if links else _unless_zero(span.get("parentSpanID")),
                process["serviceName"],
                span["operationName"],
                _time(span.get("startTime")),
            )


def _open_telemetry(value: Any) -> Iterator[Span]:
    """A request of OTLP/JSON, which leaves out the fields that have their default value."""
    export = value.get("result", value)
    for group in export.get("resourceSpans") or export.get("batches") or ():
        attributes = (group.get("resource") or {}).get("attributes") or ()
        names = (x["value"].get("stringValue") for x in attributes if x["key"] == "service.name")
        service = next(names, None) or ""
        for scope in (scope for key in _SCOPES for scope in group.get(key) or ()):
            for span in scope.get("spans") or ():
                yield Span(
                    _one_case(span["traceId"]),
                    _one_case(span["spanId"]),
                    _one_case(_unless_zero(span.get("parentSpanId"))),
                    service,
                    span.get("name") or "",
                    _time(span.get("startTimeUnixNano")),
                )


def _one_case(id_: str) -> str:
    """OTLP's ids are hexadecimal, in either case. Protobuf's own JSON has them in base 64."""
    return id_ if id_.endswith("=") else id_.lower()


def _time(text: str | None) -> int:
    """Nanoseconds have more digits than a float holds."""
    return int(text if text.isdigit() else float(text)) if text else 0


def _unless_zero(id_: str | None) -> str:
    return id_ if id_ and id_.strip("0") else ""


_ZIPKIN_FIELDS = {"localEndpoint", "remoteEndpoint", "parentId", "annotations", "binaryAnnotations"}
_SCOPES = "scopeSpans", "instrumentationLibrarySpans"
_READERS: dict[str, Callable[[Any], Iterator[Span]]] = {
    "Zipkin": _zipkin,
    "Jaeger": _jaeger,
    "OpenTelemetry": _open_telemetry,
}
