"""A throw-away PostgreSQL cluster, with TLS."""

import os
import random
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import trustme

PASSWORD = "correct-horse"


def programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off PATH. None if not installed."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def free_port():
    """One below the ephemeral range, so that no client takes it during a restart."""
    while True:
        port = random.SystemRandom().randrange(15000, 30000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


class Postgres:
    def __init__(self):
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="nimatron-pg-"))
        self.port = free_port()
        self.root_certificate = self.folder / "root.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.root_certificate)
        identity = self.folder / "server.pem"
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(identity)
        identity.chmod(0o600)
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            for path in [self.folder, *self.folder.iterdir()]:
                shutil.chown(path, self.user)

        self.run("initdb", "--no-sync", "-E", "UTF8", "-U", "nimatron", "-A", "password", "--pwfile=password")
        with open(self.folder / "data/postgresql.conf", "a") as settings:
            # The tests crash processes and not the machine, so syncing would only slow them.
            settings.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
                f"fsync = off\nssl = on\nssl_cert_file = '{identity}'\nssl_key_file = '{identity}'\n"
            )
        self.start()

    def run(self, program, *arguments, check=True):
        command = [programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL, check=check)

    def start(self):
        self.run("pg_ctl", "-l", "log", "-w", "start")

    def crash(self):
        self.run("pg_ctl", "-m", "immediate", "-w", "stop")

    def url(self, name):
        return f"postgres://nimatron:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        execute(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self.run("pg_ctl", "-m", "immediate", "-w", "stop", check=False)
        shutil.rmtree(self.folder)


def execute(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


def dump(url):
    """The whole database as plain SQL statements."""
    command = [programs() / "pg_dump", "--no-owner", "--inserts", url]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\", "SET ")))
