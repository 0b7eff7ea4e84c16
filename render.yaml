# A Blueprint for Render: one server and its database. See docs/deploying.md.
services:
  - type: web
    name: tableside
    runtime: python
    buildCommand: pip install --requirement requirements.txt
    startCommand: sh deploy/start.sh --host 0.0.0.0 --take-over
    healthCheckPath: /healthz
    envVars:
      - key: DATABASE_URL
        fromDatabase:
          name: tableside-data
          property: connectionString
      - key: ADMIN_TOKEN
        generateValue: true
      - key: APP_URL
        sync: false
      - key: TRUSTED_PROXIES
        sync: false

databases:
  - name: tableside-data
    ipAllowList: []
