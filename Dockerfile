# An image with both programs, for CI systems other than GitHub's and for use as a container action.
FROM --platform=$BUILDPLATFORM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
      -ldflags "-s -w -X github.com/eksgate/eksgate/internal/support/version.release=$VERSION" \
      -o /out/ ./cmd/eksgate ./cmd/action \
 && mv /out/action /out/eksgate-action

FROM alpine:3.23
# Git reads the trusted revision, from a mounted checkout that belongs to another user.
RUN apk add --no-cache ca-certificates git \
 && git config --system --add safe.directory '*'
COPY --from=build /out/ /usr/local/bin/
# No USER: GitHub mounts the workspace for root.
ENTRYPOINT ["eksgate"]
