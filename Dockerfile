FROM python:3.14-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tableside \
    && /opt/tableside/bin/pip install --no-cache-dir --requirement requirements.txt

FROM python:3.14-slim
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin tableside \
    && install --directory --owner tableside --group tableside --mode 700 /data
COPY --from=build /opt/tableside /opt/tableside
WORKDIR /app
COPY Procfile ./
COPY deploy/start.sh deploy/
ENV PATH="/opt/tableside/bin:$PATH"
USER 10001:10001

# DATA_DIR is not set here, so that data never lands by default on a disk that does not last.
# There is no EXPOSE, because Dokku would publish that port in place of 80 and 443.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', int(os.getenv('PORT') or 3000)); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
CMD ["sh", "deploy/start.sh", "--host", "0.0.0.0", "--take-over"]
