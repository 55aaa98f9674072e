# The server. deploy/compose.yaml puts it behind HTTPS: see docs/hosting.md.
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/scorekeeper \
    && /opt/scorekeeper/bin/pip install --no-cache-dir "/source[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/scorekeeper /opt/scorekeeper
# A new volume takes its owner and its permissions from this folder.
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin scorekeeper \
    && install -d -o scorekeeper -g scorekeeper -m 700 /data
ENV PATH=/opt/scorekeeper/bin:$PATH \
    SCOREKEEPER_DATA=/data \
    SCOREKEEPER_PORT=8000
USER 10001:10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", \
    "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"SCOREKEEPER_PORT\"]}/health')"]
# With no shell in between, the signal to stop reaches the server itself.
ENTRYPOINT ["scorekeeper"]
CMD ["serve"]
