# One image per service:
#   docker build --build-arg SERVICE=tls-controller --tag REGISTRY/keelson/tls-controller:0.1.0 .

# The bundle is plain JavaScript, so one native build serves every architecture.
FROM --platform=$BUILDPLATFORM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund
ARG SERVICE
RUN node scripts/bundle.mjs "apps/${SERVICE:?pass --build-arg SERVICE=<a folder of apps>}" \
  && cp "apps/${SERVICE}/dist/main.js" /main.mjs

FROM gcr.io/distroless/nodejs24-debian12:nonroot
LABEL org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /main.mjs /source/LICENSE /app/
# A number, because the kubelet cannot check runAsNonRoot against a name.
USER 65532:65532
EXPOSE 8080 8081
ENTRYPOINT ["/nodejs/bin/node", "/app/main.mjs"]
