# From the repository's root: docker build -f deploy/Dockerfile -t rowline .
FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm install --global "$(node -p 'require("./package.json").packageManager')" \
 && pnpm install --frozen-lockfile \
 && pnpm --filter @rowline/cli build \
 && pnpm --filter @rowline/cli deploy --prod --legacy /opt/rowline

FROM node:24-slim
COPY --from=build /opt/rowline /opt/rowline
RUN ln -s /opt/rowline/bin/rowline.js /usr/local/bin/rowline \
 && install -d -o 1000 -g 1000 /var/lib/rowline
# The only folder that Rowline writes to, so the root file system can be read-only.
ENV NODE_ENV=production ROWLINE_STATE_DIR=/var/lib/rowline
VOLUME /var/lib/rowline
# The young generation's size on Node 20, where memory is measured. Later versions may choose a larger one.
ENV NODE_OPTIONS=--max-semi-space-size=16
# A number, because Kubernetes cannot check runAsNonRoot against a name.
USER 1000:1000
ENTRYPOINT ["rowline"]
CMD ["--help"]
