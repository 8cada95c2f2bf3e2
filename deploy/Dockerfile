# Build from the top of the checkout: docker build -f deploy/Dockerfile .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/ratings \
    && /opt/ratings/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/ratings /opt/ratings
RUN useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin ratings \
    && install --directory --owner ratings --group ratings /data
ENV PATH=/opt/ratings/bin:$PATH RATINGS_HOME=/data
USER 10001
WORKDIR /data
VOLUME /data
# The first night may have most of a season to pull.
HEALTHCHECK --interval=10m --timeout=1m --start-period=1h CMD ["ratings", "status"]
ENTRYPOINT ["ratings"]
CMD ["schedule"]
