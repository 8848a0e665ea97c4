# From the repository's root:
#   docker build -f docker/Dockerfile --target daemon -t kiln-daemon .
#   docker build -f docker/Dockerfile --target worker -t kiln-worker .
ARG BASE=debian:13-slim

FROM ${BASE} AS build
WORKDIR /kiln
# The packages first, so that a change of source keeps their layer.
COPY dev ./
COPY tools/packages.txt tools/
RUN ./dev install
COPY . .
RUN ./dev build \
 && strip build/bin/* \
 && docker/runtime-packages.sh build/bin/kiln build/bin/kilnd >daemon.txt \
 && docker/runtime-packages.sh build/bin/kiln build/bin/kiln-worker build/bin/kiln-job build/bin/*.so >worker.txt

FROM ${BASE} AS runtime
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/kiln kiln
COPY LICENSE /usr/share/doc/kiln/
ENV HOME=/var/lib/kiln
WORKDIR /var/lib/kiln

FROM runtime AS daemon
COPY --from=build /kiln/daemon.txt /usr/share/doc/kiln/packages.txt
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive xargs -a /usr/share/doc/kiln/packages.txt apt-get install -y -qq --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
COPY --from=build /kiln/build/bin/kiln /kiln/build/bin/kilnd /usr/local/bin/
USER 10001:10001
EXPOSE 7480 7481
# With TLS or without. The certificate need not name loopback.
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
  CMD curl -fsk --noproxy '*' https://127.0.0.1:7481/healthz || curl -fs --noproxy '*' http://127.0.0.1:7481/healthz
ENTRYPOINT ["kiln", "serve", "--listen", "0.0.0.0:7480", "--workers", "0", "--log-format", "json"]

FROM runtime AS worker
COPY --from=build /kiln/worker.txt /usr/share/doc/kiln/packages.txt
COPY --from=build /usr/share/doc/fonts-dejavu-core/copyright /usr/share/doc/kiln/font-copyright
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive xargs -a /usr/share/doc/kiln/packages.txt apt-get install -y -qq --no-install-recommends ca-certificates libegl-mesa0 libgl1-mesa-dri \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
# NVIDIA's container runtime brings the driver when it is asked for graphics. Without one, this file is passed over.
COPY docker/10_nvidia.json /usr/share/glvnd/egl_vendor.d/
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,utility
COPY --from=build /kiln/build/bin/kiln /kiln/build/bin/kiln-worker /kiln/build/bin/kiln-job /usr/local/bin/
COPY --from=build /kiln/build/bin/kiln-pictures.so /kiln/build/bin/kiln-video.so /usr/local/lib/kiln/
USER 10001:10001
HEALTHCHECK --interval=20s --start-period=60s CMD find /tmp/kiln-healthy -mmin -1 | grep -q .
ENTRYPOINT ["kiln", "worker", "--health-file", "/tmp/kiln-healthy", "--log-format", "json"]
