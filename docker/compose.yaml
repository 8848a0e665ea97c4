# A whole farm on one machine. docs/containers.md says how to start it.
name: kiln

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: kiln
      POSTGRES_PASSWORD_FILE: /run/secrets/database_password
    secrets: [database_password]
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [storage]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, kiln]
      interval: 2s
      retries: 30
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.18
    command: server -dir=/data -ip=s3 -master.telemetry=false -s3 -s3.config=/run/secrets/s3_identities -volume.max=0
    secrets: [s3_identities]
    volumes: [s3:/data]
    networks: [storage]
    # This also makes the bucket.
    healthcheck:
      test: [CMD-SHELL, "printf 's3.bucket.create -name kiln\\ns3.bucket.list\\n' | weed shell -master=s3:9333 | grep -q 'kiln.*size'"]
      interval: 10s
      timeout: 20s
      retries: 12
    restart: unless-stopped

  daemon:
    image: kiln-daemon
    build: {context: .., dockerfile: docker/Dockerfile, target: daemon}
    command: [--tls-cert, /run/secrets/tls_certificate, --tls-key, /run/secrets/tls_key, --max-size, "100",
              --public-url, "https://${PUBLIC_HOST:-localhost}:7481"]
    env_file: [secrets/daemon.env]
    environment:
      KILN_DATABASE: postgresql://kiln@postgres/kiln
      KILN_BLOBS: s3://kiln/farm
      AWS_ENDPOINT_URL: http://s3:8333
    secrets: [tls_certificate, tls_key]
    ports: ["7480:7480", "7481:7481"]
    networks: [storage, farm]
    depends_on:
      postgres: {condition: service_healthy}
      s3: {condition: service_healthy}
    restart: unless-stopped

  worker: &worker
    image: kiln-worker
    build: {context: .., dockerfile: docker/Dockerfile, target: worker}
    command: [--grace-seconds, "100"]
    environment:
      KILN_SERVER: daemon:7480
      KILN_TLS_CA: /run/secrets/tls_certificate
      KILN_TOKEN_FILE: /run/secrets/worker_token
    secrets: [tls_certificate, worker_token]
    networks: [farm]
    depends_on:
      daemon: {condition: service_healthy}
    stop_grace_period: 120s
    deploy:
      replicas: 2
      resources:
        limits: {cpus: "2", memory: 4G}
    restart: unless-stopped

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: [--grace-seconds, "100", --device, gpu]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu, graphics, utility]}]

networks:
  # Workers are not on this one.
  storage: {internal: true}
  farm: {}

volumes:
  postgres: {}
  s3: {}

secrets:
  database_password: {file: secrets/database_password}
  s3_identities: {file: secrets/s3.json}
  tls_certificate: {file: secrets/tls.crt}
  tls_key: {file: secrets/tls.key}
  worker_token: {file: secrets/worker_token}
