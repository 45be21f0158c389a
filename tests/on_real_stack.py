"""Run a command with PostgreSQL and Redis on loopback: python -m tests.on_real_stack make test"""

import os
import subprocess
import sys

from tests.stack import free_port, postgres_server, redis_server

if __name__ == "__main__":
    with postgres_server() as database, redis_server(port := free_port()):
        stack = {"DATABASE_URL": database, "REDIS_URL": f"redis://127.0.0.1:{port}/0"}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | stack).returncode)
