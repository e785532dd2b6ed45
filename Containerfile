# An image of latehome-server alone, with the game's page inside it. It has no shell, and no language for
# other people's bots. docs/internet.md says how to run it.
#
#     docker build -f Containerfile -t latehome-server .
#
# To use a program that is already built, and skip the first stage:
#
#     scripts/image-files dist/latehome-server-linux dist/image
#     docker build -f Containerfile -t latehome-server --build-context build=dist .

FROM docker.io/library/rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN LATEHOME_WEB=$(scripts/build-page) && export LATEHOME_WEB && \
    cargo build --release --locked --package latehome-server && \
    scripts/image-files target/release/latehome-server /image

FROM scratch
COPY --from=build /image/system/ /
COPY --from=build --chown=10001:10001 /image/writable/ /
USER 10001:10001
ENV PATH=/usr/bin
VOLUME /data
EXPOSE 27412/tcp 27412/udp
ENTRYPOINT ["latehome-server"]
CMD ["serve", "--data", "/data", "--no-discovery"]
