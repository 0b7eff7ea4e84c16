"""Traces, exported over OTLP when the standard variables name an endpoint."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry import context
from opentelemetry.trace import NoOpTracer, Tracer
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@contextmanager
def open_tracer(environment: Mapping[str, str]) -> Iterator[Tracer]:
    """The spans still waiting are sent when the block ends."""
    declined = environment.get("OTEL_TRACES_EXPORTER", "").strip().lower() == "none"
    if declined or not any(environment.get(name) for name in _ENDPOINTS):
        yield NoOpTracer()
        return
    # These take 14 MB, which most servers have no use for.
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    named = environment.get("OTEL_SERVICE_NAME") or "service.name=" in environment.get(
        "OTEL_RESOURCE_ATTRIBUTES", ""
    )
    resource = Resource.create({} if named else {"service.name": "tableside"})
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    try:
        yield provider.get_tracer("tableside")
    finally:
        provider.shutdown()


@contextmanager
def in_callers_trace(headers: Mapping[str, str]) -> Iterator[None]:
    """Spans that start in the block join the trace that a `traceparent` header names."""
    if "traceparent" not in headers:
        yield
        return
    token = context.attach(TraceContextTextMapPropagator().extract(headers))
    try:
        yield
    finally:
        context.detach(token)
