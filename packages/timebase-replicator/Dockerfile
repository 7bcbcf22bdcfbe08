# From the repository's root: docker build -f packages/timebase-replicator/Dockerfile -t timebase-replicator .
# This file has not been built yet: the project's own CI machine has no Docker engine.
FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm install --global "$(node -p 'require("./package.json").packageManager')" \
 && pnpm install --frozen-lockfile \
 && pnpm --filter "@rowline/timebase-replicator..." build \
 && pnpm --filter @rowline/timebase-replicator deploy --prod --legacy /opt/replicator

FROM node:24-slim
COPY --from=build /opt/replicator /opt/replicator
ENV NODE_ENV=production METRICS_HOST=0.0.0.0
# It writes no files, so the root file system can be read-only.
USER 1000:1000
ENTRYPOINT ["node", "/opt/replicator/bin/timebase-replicator.js"]
