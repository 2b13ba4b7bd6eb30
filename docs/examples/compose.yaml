# One replica. From the root of the checkout, with the .env that "awx-policy-bot register" wrote:
#   docker compose -f docs/examples/compose.yaml up --build --detach
name: awx-policy-bot
services:
  app:
    build: ../..
    env_file: ../../.env
    # Put a reverse proxy with TLS in front, and pass on only /api/github/webhooks.
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp] # helm's scratch copy of a chart
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
